/** Knows when each solution was last changed, so that no result passes for that of a text which was never judged. */

import { statSync } from "node:fs";
import * as vscode from "vscode";
import type { Activities } from "./activities";
import type { Solution } from "./solution";
import { mayAffectVerdicts, type Solutions } from "./solutions";

export class Edits implements vscode.Disposable {
  private readonly edited = new vscode.EventEmitter<void>();
  readonly onDidEdit = this.edited.event;
  private readonly lastEdit = new WeakMap<Solution, number>();
  /** When the latest results in the Testing view were started, unless they are marked as outdated already. */
  private readonly lastRun = new WeakMap<Solution, number>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly solutions: Solutions,
    activities: Activities,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument((change) => this.followDocument(change)),
      solutions.onDidChangeCases((solution) => {
        // A run lists the cases for itself, so they are no news to it.
        if (!activities.on(solution).some(({ kind }) => kind === "run")) {
          this.record(solution, Date.now());
        }
      }),
    );
  }

  wasEditedSince(solution: Solution, time: number): boolean {
    return (this.lastEdit.get(solution) ?? 0) > time || solution.unsavedDocument !== undefined;
  }

  /** Call this when a test run has all its results for a solution. */
  followRun(solution: Solution, startedAt: number): void {
    this.lastRun.set(solution, startedAt);
    this.markIfOutdated(solution);
  }

  /** Any solution may use a file that is neither a solution nor a case, such as a header or a checker. */
  private followDocument({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (!mayAffectVerdicts(document) || (!document.isDirty && contentChanges.length === 0)) {
      return;
    }
    // A document is reloaded some time after its file was written, and a run may have started in between.
    const writtenAt = (): number => statSync(document.uri.fsPath, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    const time = document.isDirty ? Date.now() : writtenAt();
    const users = this.solutions.usersOf(document.uri);
    for (const solution of users.length > 0 ? users : this.solutions.all) {
      this.record(solution, Math.min(time, Date.now()));
    }
  }

  private record(solution: Solution, time: number): void {
    this.lastEdit.set(solution, Math.max(time, this.lastEdit.get(solution) ?? 0));
    this.markIfOutdated(solution);
    this.edited.fire();
  }

  private markIfOutdated(solution: Solution): void {
    const startedAt = this.lastRun.get(solution);
    if (startedAt !== undefined && this.wasEditedSince(solution, startedAt)) {
      this.lastRun.delete(solution);
      this.solutions.controller.invalidateTestResults(solution.item);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
