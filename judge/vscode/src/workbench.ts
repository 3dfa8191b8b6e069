/** What the commands share: the judge, the solutions, and the places where results appear. */

import * as vscode from "vscode";
import { Activities } from "./activities";
import { Edits } from "./edits";
import { Launcher } from "./launcher";
import { asNotification } from "./plain";
import { Problems } from "./problems";
import type { Diagnostic } from "./protocol";
import type { Solution } from "./solution";
import { Solutions } from "./solutions";
import { StatusBar } from "./statusBar";
import { Viewer } from "./viewer";

export class Workbench implements vscode.Disposable {
  readonly launcher = new Launcher();
  readonly solutions = new Solutions(this.launcher);
  readonly activities = new Activities();
  readonly edits = new Edits(this.solutions, this.activities);
  readonly statusBar = new StatusBar(this.solutions, this.activities, this.edits);
  readonly viewer = new Viewer();
  private readonly problems = new Problems();
  private readonly deletions = this.solutions.onDidForget((solution) => {
    this.activities.cancelOn(solution);
    this.showProblems(solution, []);
    this.viewer.closeIf((shown) => shown.solution === solution);
  });

  showProblems(solution: Solution, diagnostics: Diagnostic[]): void {
    this.problems.replace(solution.uri.toString(), solution.invocation.folder, diagnostics);
  }

  /** For work on other inputs than the cases, which does not show that the earlier problems are gone. */
  addProblems(solution: Solution, diagnostics: Diagnostic[]): void {
    this.problems.add(solution.uri.toString(), solution.invocation.folder, diagnostics);
  }

  /** The judge reads files, so what the user sees has to be in them. Returns whether that is so for the source. */
  async save(solution: Solution): Promise<boolean> {
    await vscode.workspace.saveAll();
    // The Testing view saves too. This waits for a save that is under way, which `saveAll` does not.
    const unsaved = solution.unsavedDocument;
    if (unsaved && !(await unsaved.save()) && unsaved.isDirty) {
      void vscode.window.showErrorMessage(asNotification(`${solution.name} could not be saved, so it was not judged.`));
      return false;
    }
    return true;
  }

  dispose(): void {
    const { launcher, solutions, edits, statusBar, viewer, problems, deletions } = this;
    vscode.Disposable.from(launcher, solutions, edits, statusBar, viewer, problems, deletions).dispose();
  }
}
