/** The test runs: from the key, from the Testing view, and after each save in a continuous run. */

import * as vscode from "vscode";
import { type Choice, Judging } from "./judging";
import { signalOf } from "./launcher";
import type { Solution } from "./solution";
import { mayAffectVerdicts } from "./solutions";
import { TestResults } from "./testResults";
import type { Workbench } from "./workbench";

/** Saves come in bursts, and the key that has caused one starts a run of its own. */
const AFTER_SAVE_MS = 150;

export class Runner implements vscode.Disposable {
  private readonly profile: vscode.TestRunProfile;
  private readonly continuous = new Set<vscode.TestRunRequest>();
  private readonly afterSave = new Map<Solution, NodeJS.Timeout>();
  private readonly revealed = new WeakSet<Solution>();
  private readonly saves = vscode.workspace.onDidSaveTextDocument((document) => this.followSave(document));

  constructor(private readonly workbench: Workbench) {
    const handle = async (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> => {
      if (request.continuous) {
        this.continuous.add(request);
        token.onCancellationRequested(() => this.continuous.delete(request));
      } else {
        await this.carryOut(request, workbench.solutions.all);
      }
    };
    const { controller } = workbench.solutions;
    this.profile = controller.createRunProfile("Judge", vscode.TestRunProfileKind.Run, handle, true, undefined, true);
  }

  /** Judges a solution on these of its items, or on all. */
  run(solution: Solution, items = [solution.item]): Promise<void> {
    return this.carryOut(this.requestFor(items), [solution]);
  }

  /** The first run of a solution brings its cases into view. After that, the side bar is the user's to arrange. */
  async runFromEditor(solution: Solution): Promise<void> {
    if (!this.revealed.has(solution)) {
      this.revealed.add(solution);
      // Revealing a case expands the solution's row, and revealing that row then scrolls up to it.
      for (const item of [...solution.allItems.slice(0, 1), solution.item]) {
        await vscode.commands.executeCommand("vscode.revealTestInExplorer", item);
      }
      await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
    }
    await this.run(solution);
  }

  async runFailed(solution: Solution): Promise<void> {
    const hasFailed = (item: vscode.TestItem): boolean =>
      !["passed", "skipped", undefined].includes(solution.resultOf(item)?.outcome);
    const failed = solution.allItems.filter(hasFailed);
    await this.run(solution, failed.length > 0 ? failed : undefined);
  }

  /** Starts a test run that the caller fills in and ends. */
  startRun(items: vscode.TestItem[]): vscode.TestRun {
    return this.createRun(this.requestFor(items));
  }

  private requestFor(items: vscode.TestItem[]): vscode.TestRunRequest {
    return new vscode.TestRunRequest(items, undefined, this.profile);
  }

  /** The run is not stored: in a later window, its verdicts would stand beside files that may have changed. */
  private createRun(request: vscode.TestRunRequest): vscode.TestRun {
    return this.workbench.solutions.controller.createTestRun(request, undefined, false);
  }

  private async carryOut(request: vscode.TestRunRequest, solutions: Solution[]): Promise<void> {
    const { workbench } = this;
    const results = new TestResults(this.createRun(request));
    const cancelled = AbortSignal.any([signalOf(results.run.token), workbench.activities.signal]);
    try {
      for (const solution of solutions) {
        const choice = choiceIn(request, solution);
        if (cancelled.aborted || (choice !== "all" && choice.length === 0)) {
          continue;
        }
        // A continuous run follows a save, and the user may be typing again.
        if (!request.continuous && !(await workbench.save(solution))) {
          continue;
        }
        clearTimeout(this.afterSave.get(solution));
        await workbench.activities.perform(solution, "run", [cancelled], (activity) =>
          new Judging(workbench, activity, results, choice).run(),
        );
      }
    } finally {
      results.run.end();
    }
  }

  /** A file that is neither a solution nor a case, such as a header or a checker, counts for the latest solution. */
  private followSave(document: vscode.TextDocument): void {
    if (this.continuous.size === 0 || !mayAffectVerdicts(document)) {
      return;
    }
    const { solutions } = this.workbench;
    const owners = solutions.usersOf(document.uri);
    for (const solution of owners.length === 0 && solutions.latest ? [solutions.latest] : owners) {
      clearTimeout(this.afterSave.get(solution));
      this.afterSave.set(
        solution,
        setTimeout(() => void this.continueOn(solution), AFTER_SAVE_MS),
      );
    }
  }

  private async continueOn(solution: Solution): Promise<void> {
    const choices = [...this.continuous].map((request) => choiceIn(request, solution));
    const items = [...new Set(choices.flatMap((choice) => (choice === "all" ? solution.item : choice)))];
    if (items.length > 0) {
      await this.carryOut(new vscode.TestRunRequest(items, undefined, this.profile, true), [solution]);
    }
  }

  dispose(): void {
    this.saves.dispose();
    this.afterSave.forEach(clearTimeout);
  }
}

/** What a request asks for of one solution, which may be nothing. */
function choiceIn({ include, exclude = [] }: vscode.TestRunRequest, solution: Solution): Choice {
  if (exclude.includes(solution.item)) {
    return [];
  }
  const isWhole = include?.includes(solution.item) ?? true;
  const chosen = solution.allItems.filter((item) => (isWhole || include?.includes(item)) && !exclude.includes(item));
  return isWhole && chosen.length === solution.allItems.length ? "all" : chosen;
}
