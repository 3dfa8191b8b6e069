/** The events of `judge --events`, as far as the extension uses them. `docs/events.md` describes all their fields. */

export const PROTOCOL = 1;

export type Outcome = "passed" | "failed" | "doubtful" | "undecided" | "skipped";
export type Severity = "error" | "warning" | "note";

export interface Text {
  text: string;
  clipped: boolean;
}

export interface ListedCase {
  name: string;
  select: string[];
  input: string | null;
  answer: string | null;
  new_answer: string | null;
}

export interface CaseList {
  cases: ListedCase[];
  saved_in: string[];
}

export interface SolutionFacts {
  trusted: string | null;
  others: string[];
  wants_statement: boolean;
}

export interface FoundInput {
  input: string | null;
  answer: string | null;
  select: string[];
  checks: string[];
  where: string | null;
}

export interface CaseTexts {
  input: Text;
  answer: Text | null;
  output: Text | null;
  differ: boolean;
  from_line: number | null;
  stderr: Text | null;
  transcript: Text | null;
  failed_test: Text | null;
}

export interface CaseResult {
  name: string;
  outcome: Outcome;
  label: string;
  cpu_ms: number;
  usage: string;
  message: string;
  hints: string[];
  texts: CaseTexts | null;
  found: FoundInput | null;
}

export interface Summary {
  outcome: Outcome;
  label: string;
  text: string;
  message: string | null;
}

export interface Progress {
  status: string;
  done: number;
  total: number;
}

export interface Diagnostic {
  severity: Severity;
  path: string;
  line: number | null;
  message: string;
}

export interface Findings {
  problem: string;
  path: string;
  findings: (Diagnostic & { code: string; mend?: string })[];
  not_checked: { what: string; why: string }[];
}

export interface Received {
  source: string | null;
  batch: string | null;
}

export interface JudgeError {
  message: string;
  path: string | null;
  line: number | null;
}

/** The fields of each event, by its name. */
export interface Events {
  start: { protocol: number; version: string };
  progress: Progress;
  text: { text: string };
  cases: CaseList;
  solution: SolutionFacts;
  case: CaseResult;
  diagnostics: { diagnostics: Diagnostic[] };
  findings: Findings;
  summary: Summary;
  report: { report: { stress?: { next_seed: number }[] } };
  saved: { path: string; answer: string | null };
  bundle: { code: string };
  listening: { port: number };
  received: Received;
  warning: { message: string };
  error: JudgeError;
  end: { status: number };
}

/** An event with no handler is ignored, so a later judge may add some. */
export type Handlers = { [Name in keyof Events]?: (event: Events[Name]) => void };
