/** The item in the status bar that has the state of the latest solution. */

import * as vscode from "vscode";
import type { Activities } from "./activities";
import type { Edits } from "./edits";
import { asLabel } from "./plain";
import type { Outcome, Summary } from "./protocol";
import type { Solution } from "./solution";
import type { Solutions } from "./solutions";

const LOOKS: Record<Outcome, { icon: string; background?: string }> = {
  passed: { icon: "pass" },
  failed: { icon: "error", background: "statusBarItem.errorBackground" },
  doubtful: { icon: "question", background: "statusBarItem.warningBackground" },
  undecided: { icon: "question", background: "statusBarItem.warningBackground" },
  skipped: { icon: "circle-slash" },
};

interface Verdict {
  summary: Summary;
  /** It holds only for the files as they were then. */
  startedAt: number;
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("judge.result", vscode.StatusBarAlignment.Left);
  private readonly verdicts = new WeakMap<Solution, Verdict | undefined>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly solutions: Solutions,
    private readonly activities: Activities,
    private readonly edits: Edits,
  ) {
    this.item.name = "Judge";
    const changes = [solutions.onDidChangeLatest, activities.onDidChange, edits.onDidEdit];
    this.subscriptions = vscode.Disposable.from(this.item, ...changes.map((onChange) => onChange(() => this.draw())));
  }

  setVerdict(solution: Solution, verdict: Verdict | undefined): void {
    this.verdicts.set(solution, verdict);
    this.draw();
  }

  private draw(): void {
    const { item } = this;
    const solution = this.solutions.latest;
    if (!solution) {
      item.hide();
      return;
    }
    const name = asLabel(solution.name);
    const activity = this.activities.on(solution).at(-1);
    const verdict = this.verdicts.get(solution);
    item.backgroundColor = undefined;
    if (activity) {
      item.text = `$(loading~spin) ${name}: ${asLabel(activity.status)}`;
      item.tooltip = "Click to cancel";
      item.command = "judge.cancel";
    } else if (verdict && !this.edits.wasEditedSince(solution, verdict.startedAt)) {
      const { outcome, label, text } = verdict.summary;
      const { icon, background } = LOOKS[outcome];
      item.text = `$(${icon}) ${asLabel(label)} ${name}: ${asLabel(text)}`;
      item.tooltip = "Show the report of the last run";
      item.command = "testing.showMostRecentOutput";
      item.backgroundColor = background === undefined ? undefined : new vscode.ThemeColor(background);
    } else {
      item.text = `$(play) Judge ${name}`;
      item.tooltip = "Save and judge";
      item.command = { title: "Judge", command: "judge.run", arguments: [solution.uri] };
    }
    item.show();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
