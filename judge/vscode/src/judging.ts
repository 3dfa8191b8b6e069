/** Judges one solution on some of its items, and shows each result as it arrives. */

import * as vscode from "vscode";
import type { Activity } from "./activities";
import { asNotification, forTerminal } from "./plain";
import { problemsOfError } from "./problems";
import type { LastEvents } from "./process";
import type { CaseResult, Handlers, JudgeError, Outcome, Summary } from "./protocol";
import type { Solution } from "./solution";
import type { TestResults } from "./testResults";
import type { Workbench } from "./workbench";

/** `all` includes the cases that the judge has yet to list. */
export type Choice = vscode.TestItem[] | "all";

/** The result that is most worth showing comes first. */
const BY_URGENCY: Outcome[] = ["failed", "doubtful", "undecided", "passed", "skipped"];

function isMoreUrgent(one: { outcome: Outcome }, other: { outcome: Outcome }): boolean {
  return BY_URGENCY.indexOf(one.outcome) < BY_URGENCY.indexOf(other.outcome);
}

export class Judging {
  private readonly solution: Solution;
  private shown: { item: vscode.TestItem; result: CaseResult } | undefined;

  constructor(
    private readonly workbench: Workbench,
    private readonly activity: Activity,
    private readonly results: TestResults,
    private readonly choice: Choice,
  ) {
    this.solution = activity.solution;
  }

  async run(): Promise<void> {
    const { solution, workbench, choice } = this;
    const { signal, startedAt } = this.activity;
    workbench.statusBar.setVerdict(solution, undefined);
    workbench.showProblems(solution, []);
    solution.item.description = "";
    this.enqueue(choice === "all" ? solution.allItems : choice);

    const onCases = await this.judgeCases();
    // A summary has a message only if the program could not be judged at all, as after a compile error.
    const onFoundInput = onCases?.message ? undefined : await this.judgeFoundInput();
    workbench.edits.followRun(solution, startedAt);
    if (signal.aborted) {
      return;
    }
    const summary =
      onCases && onFoundInput && isMoreUrgent(onFoundInput, onCases) ? onFoundInput : (onCases ?? onFoundInput);
    workbench.statusBar.setVerdict(solution, summary && { summary: this.qualified(summary), startedAt });
    if (!this.shown) {
      workbench.viewer.closeIf(
        (shown) => shown.solution === solution && shown.item !== undefined && this.isChosen(shown.item),
      );
    }
  }

  private isChosen(item: vscode.TestItem): boolean {
    return this.choice === "all" || this.choice.includes(item);
  }

  /** A pass of some cases must not look like a pass of all. */
  private qualified(summary: Summary): Summary {
    const all = this.solution.allItems.length;
    const chosen = this.choice === "all" ? all : this.choice.length;
    return chosen < all ? { ...summary, text: `only ${chosen} of ${all} cases · ${summary.text}` } : summary;
  }

  private enqueue(items: vscode.TestItem[]): void {
    for (const item of items) {
      this.solution.setResult(item, undefined);
      this.results.run.enqueued(item);
    }
  }

  private async judgeCases(): Promise<Summary | undefined> {
    const { solution, choice } = this;
    // Where there is no case at all, the judge is asked all the same, and says how to get one.
    if (solution.foundItem && !solution.caseItems.some((item) => this.isChosen(item))) {
      return undefined;
    }
    const selection = choice === "all" ? [] : choice.flatMap((item) => solution.caseOf(item)?.select ?? []);
    const last = await this.call(selection, {
      cases: (list) => {
        if (choice === "all") {
          const enqueued = new Set(solution.caseItems);
          solution.setCases(list);
          this.enqueue(solution.caseItems.filter((item) => !enqueued.has(item)));
        }
      },
      case: (result) => {
        const item = solution.itemNamed(result.name);
        if (item && this.isChosen(item)) {
          this.record(item, result);
        }
      },
      diagnostics: ({ diagnostics }) => this.workbench.showProblems(solution, diagnostics),
    });
    return this.conclude(last);
  }

  private async judgeFoundInput(): Promise<Summary | undefined> {
    const { solution } = this;
    const { found, foundItem } = solution;
    if (!found?.found || !foundItem || !this.isChosen(foundItem)) {
      return undefined;
    }
    const { select, input } = found.found;
    const last = await this.call(select, {
      case: (again) => {
        // The judge may also run the case that says which subtask applies.
        if (again.name === input) {
          this.record(foundItem, asFoundAgain(found, again));
        }
      },
      diagnostics: ({ diagnostics }) => this.workbench.addProblems(solution, diagnostics),
    });
    const result = solution.resultOf(foundItem);
    if (!result || result.outcome === "skipped") {
      return this.conclude(last);
    }
    return { outcome: result.outcome, label: result.label, text: `on ${found.name}`, message: null };
  }

  private call(selection: string[], handlers: Handlers): Promise<LastEvents> {
    const { folder, argument } = this.solution.invocation;
    const { signal, progress } = this.activity;
    const on: Handlers = {
      ...handlers,
      progress,
      text: ({ text }) => this.results.run.appendOutput(forTerminal(text)),
    };
    return this.workbench.launcher.call({ args: ["run", argument, ...selection], folder, signal, on });
  }

  private record(item: vscode.TestItem, result: CaseResult): void {
    this.results.record(this.solution, item, result);
    if (this.deservesShowing(item, result)) {
      this.shown = { item, result };
      this.workbench.viewer.show({ solution: this.solution, item, result });
    }
  }

  /** The first failure in case order is shown, or else a case that could not be checked, or a case that runs alone. */
  private deservesShowing(item: vscode.TestItem, result: CaseResult): boolean {
    const { shown } = this;
    if (result.outcome === "skipped") {
      return false;
    } else if (result.outcome === "passed") {
      return this.choice !== "all" && this.choice.length === 1;
    } else if (!shown || shown.item === item) {
      return true;
    } else if (result.outcome === shown.result.outcome) {
      return (item.sortText ?? "") < (shown.item.sortText ?? "");
    }
    return isMoreUrgent(result, shown.result);
  }

  /** Gives the solution's own item what no case shows, such as a compile error or a score that falls short. */
  private conclude({ summary, error }: LastEvents): Summary | undefined {
    const { solution, results } = this;
    if (error) {
      results.run.errored(solution.item, new vscode.TestMessage(error.message));
      void this.explain(error);
      return { outcome: "undecided", label: "Not judged", text: "see the report", message: error.message };
    }
    if (!summary || summary.outcome === "passed") {
      return summary;
    }
    const isShownByCase = solution.allItems.some((item) => solution.resultOf(item)?.outcome === summary.outcome);
    if (summary.message !== null || !isShownByCase) {
      const message = new vscode.TestMessage(summary.message ?? `${summary.label}: ${summary.text}`);
      solution.item.description = summary.label;
      results.setState(solution.item, summary.outcome, message);
    }
    return summary;
  }

  private async explain(error: JudgeError): Promise<void> {
    const { solution } = this;
    this.workbench.addProblems(solution, problemsOfError(error));
    const offer = solution.caseItems.length === 0 && error.path === null ? "Add a Case" : "Show Details";
    const choice = await vscode.window.showErrorMessage(asNotification(error.message), offer);
    if (choice === "Add a Case") {
      await vscode.commands.executeCommand("judge.addCase", solution.uri);
    } else if (choice === "Show Details") {
      await vscode.commands.executeCommand("testing.showMostRecentOutput");
    }
  }
}

/** `judge run` takes any input as legal, so the doubts of the search still apply to a failure on it. */
function asFoundAgain(found: CaseResult, again: CaseResult): CaseResult {
  const result = { ...again, name: found.name, found: found.found };
  const isStillDoubtful = found.outcome === "doubtful" && again.outcome === "failed";
  return isStillDoubtful ? { ...result, outcome: "doubtful", label: `${again.label}?` } : result;
}
