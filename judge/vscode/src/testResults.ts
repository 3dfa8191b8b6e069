/** Puts the judge's results into a test run of VS Code. */

import * as vscode from "vscode";
import { comparisonOf, explanationOf } from "./caseText";
import type { CaseResult, Outcome } from "./protocol";
import type { Solution } from "./solution";

/** The window keeps and stores every text of a test run, so later failures get only their explanation. */
const MAX_COMPARISONS = 20;

export class TestResults {
  private comparisons = 0;

  constructor(readonly run: vscode.TestRun) {}

  /** A case may come again with a further hint. VS Code keeps the earlier messages, so only what is new is added. */
  record(solution: Solution, item: vscode.TestItem, result: CaseResult): void {
    const earlier = solution.resultOf(item);
    solution.setResult(item, result);
    const known = earlier ? explanationOf(earlier) : [];
    const news = explanationOf(result).filter((line) => !known.includes(line));
    if (earlier?.label === result.label && news.length === 0) {
      return;
    }
    const message = new vscode.TestMessage(`${result.label}: ${news.join("; ")}`);
    const comparison = earlier ? undefined : comparisonOf(result);
    if (comparison && this.comparisons++ < MAX_COMPARISONS) {
      message.expectedOutput = comparison.expected;
      message.actualOutput = comparison.actual;
    }
    this.setState(item, result.outcome, message, result.cpu_ms);
  }

  /** What is neither right nor wrong must look like neither, so it gets the state of a test that could not run. */
  setState(item: vscode.TestItem, outcome: Outcome, message: vscode.TestMessage, milliseconds?: number): void {
    if (outcome === "passed") {
      this.run.passed(item, milliseconds);
    } else if (outcome === "failed") {
      this.run.failed(item, message, milliseconds);
    } else if (outcome === "skipped") {
      this.run.skipped(item);
    } else {
      this.run.errored(item, message, milliseconds);
    }
  }
}
