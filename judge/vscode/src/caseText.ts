/** Writes what is known of a case as one plain document. */

import type { CaseResult, Text } from "./protocol";

/** A longer input comes last, so that it hides nothing else. */
const SHORT_INPUT_LINES = 15;

export interface Comparison {
  expected: string;
  actual: string;
}

/** The two sides for the diff editor, if a case has failed with an output that differs from its answer. */
export function comparisonOf({ texts }: CaseResult): Comparison | undefined {
  if (!texts?.differ || !texts.answer || !texts.output) {
    return undefined;
  }
  return { expected: texts.answer.text, actual: texts.output.text };
}

/** The first difference or the cause of the failure, what to check before believing it, and the hints. */
export function explanationOf({ message, found, hints }: CaseResult): string[] {
  const checks = (found?.checks ?? []).map((check) => `check: ${check}`);
  return [message, ...checks, ...hints.map((hint) => `hint: ${hint}`)].filter((line) => line !== "");
}

/** The answer and the output are left out if the diff editor shows them. A typed input is in view already. */
export function caseDocument(source: string, result: CaseResult, isTyped = false): string {
  const heading = `${result.label}  ${source} · ${result.name} · ${result.usage}`;
  const paragraphs = [
    [heading, ...explanationOf(result), ...remarksOn(result)].join("\n"),
    ...sectionsOf(result, isTyped),
  ];
  return `${paragraphs.join("\n\n")}\n`;
}

function remarksOn(result: CaseResult): string[] {
  const { texts } = result;
  if (!texts || !comparisonOf(result)) {
    return [];
  }
  if (texts.from_line !== null) {
    return [`note: the texts are long, so only their first difference is shown, from line ${texts.from_line}`];
  }
  return texts.answer?.clipped || texts.output?.clipped
    ? ["note: the texts are long, so only their starts are shown"]
    : [];
}

function sectionsOf(result: CaseResult, isTyped: boolean): string[] {
  const { texts } = result;
  if (!texts) {
    return [];
  }
  const isInDiffEditor = comparisonOf(result) !== undefined;
  const input = isTyped ? [] : section("Input", texts.input);
  const others = [
    ...section("The test that failed", texts.failed_test),
    ...section("Interaction, with > before the program's lines", texts.transcript),
    ...(isInDiffEditor ? [] : section("Output", texts.output)),
    ...section("Standard error", texts.stderr),
    ...(isInDiffEditor ? [] : section("Expected", texts.answer)),
  ];
  const isInputShort = !texts.input.clipped && texts.input.text.split("\n").length <= SHORT_INPUT_LINES;
  return isInputShort ? [...input, ...others] : [...others, ...input];
}

function section(title: string, content: Text | null): string[] {
  if (!content) {
    return [];
  }
  const state = content.text === "" ? " (empty)" : content.clipped ? " (only a part)" : "";
  return [`── ${title}${state} ──\n${content.text}`.replace(/\n$/, "")];
}
