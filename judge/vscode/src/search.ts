/** Find a Failing Input: asks what a search needs, runs it, and keeps what it finds. */

import * as path from "node:path";
import * as vscode from "vscode";
import { settings, signalOf } from "./launcher";
import { asLabel, asNotification, forTerminal } from "./plain";
import type { LastEvents } from "./process";
import type { CaseResult, Handlers, SolutionFacts, Summary } from "./protocol";
import type { Runner } from "./runner";
import type { Solution } from "./solution";
import { listCall } from "./solutions";
import { offerStatement } from "./statement";
import { TestResults } from "./testResults";
import type { Workbench } from "./workbench";

const TITLE = "Find a Failing Input";

interface Choices {
  /** The trusted solution, unless the judge is to use its own default. */
  against?: string;
  /** The user's corrections of the constraints, which add up. */
  where: string[];
  seed: number;
}

interface Finished {
  last: LastEvents;
  /** The text that a terminal would show. */
  report: string;
  startedAt: number;
}

export class Search {
  /** Those of the last search that the judge has accepted. */
  private readonly choices = new WeakMap<Solution, Choices>();
  private readonly declinedStatement = new WeakSet<Solution>();

  constructor(
    private readonly workbench: Workbench,
    private readonly runner: Runner,
  ) {}

  async start(solution: Solution): Promise<void> {
    const { workbench } = this;
    if (!(await workbench.save(solution))) {
      return;
    }
    const { solution: facts } = await workbench.launcher.callOrComplain(listCall(solution.uri));
    if (!facts) {
      return;
    }
    if (facts.wants_statement && !this.declinedStatement.has(solution)) {
      const answer = await offerStatement(workbench, solution, TITLE);
      if (answer === undefined) {
        return;
      } else if (answer === "declined") {
        this.declinedStatement.add(solution);
      }
    }
    const trusted = await pickTrusted(solution, facts);
    if (trusted) {
      await this.search(solution, { against: trusted.against, where: [], seed: 1 });
    }
  }

  /** The judge has suggested constraints that would allow a doubtful input. The user holds them against the statement. */
  async correctConstraints(solution: Solution, value = solution.found?.found?.where ?? ""): Promise<void> {
    const corrected = await vscode.window.showInputBox({
      title: TITLE,
      prompt: "Correct these constraints by the statement, or add some, as in n <= 2e5; distinct(a)",
      value,
      ignoreFocusOut: true,
    });
    if (!corrected?.trim() || !(await this.workbench.save(solution))) {
      return;
    }
    const earlier = this.choices.get(solution);
    const { error } = await this.search(solution, {
      ...earlier,
      where: [...(earlier?.where ?? []), corrected],
      seed: 1,
    });
    if (error) {
      await this.correctConstraints(solution, corrected);
    }
  }

  async keep(solution: Solution): Promise<void> {
    const found = solution.found?.found;
    if (!found?.input) {
      void vscode.window.showInformationMessage(`There is nothing to keep. Use “${TITLE}” first.`);
      return;
    }
    const { folder, argument } = solution.invocation;
    const files = [`--input=${found.input}`, ...(found.answer === null ? [] : [`--answer=${found.answer}`])];
    const { saved } = await this.workbench.launcher.callOrComplain({ args: ["add", argument, ...files], folder });
    if (saved) {
      solution.setFound(undefined);
      await this.runner.run(solution);
    }
  }

  private async search(solution: Solution, choices: Choices): Promise<LastEvents> {
    const finished = await this.callWithProgress(solution, choices);
    const { last } = finished;
    if (last.summary) {
      this.choices.set(solution, choices);
      if (last.case?.found) {
        this.showFailure(solution, last.case, last.summary, finished);
      } else {
        void this.showNoFailure(solution, last.summary, choices, finished);
      }
    }
    return last;
  }

  private async callWithProgress(solution: Solution, { against, where, seed }: Choices): Promise<Finished> {
    const { workbench } = this;
    const { folder, argument } = solution.invocation;
    const args = ["stress", argument, `--seed=${seed}`, `--duration=${settings().get("searchSeconds", 30)}s`];
    args.push(...(against === undefined ? [] : [`--against=${against}`]), ...where.map((text) => `--where=${text}`));
    const title = asNotification(`Searching ${solution.name}`);
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    return vscode.window.withProgress(options, (notification, token) =>
      workbench.activities.perform(solution, "search", [signalOf(token)], async ({ signal, progress, startedAt }) => {
        let report = "";
        const on: Handlers = {
          progress: (event) => {
            progress(event);
            notification.report({ message: asNotification(event.status) });
          },
          text: ({ text }) => {
            report += text;
            workbench.launcher.addToLog(text);
          },
          diagnostics: ({ diagnostics }) => workbench.addProblems(solution, diagnostics),
        };
        const last = await workbench.launcher.callOrComplain({ args, folder, signal, on });
        return { last, report, startedAt };
      }),
    );
  }

  private showFailure(solution: Solution, result: CaseResult, summary: Summary, { report, startedAt }: Finished): void {
    const { viewer, statusBar, edits } = this.workbench;
    solution.setFound(result);
    const item = solution.foundItem;
    if (item) {
      const run = this.runner.startRun([item]);
      run.appendOutput(forTerminal(report));
      new TestResults(run).record(solution, item, result);
      run.end();
      edits.followRun(solution, startedAt);
      viewer.show({ solution, item, result });
      statusBar.setVerdict(solution, { summary, startedAt });
    }
  }

  private async showNoFailure(
    solution: Solution,
    summary: Summary,
    choices: Choices,
    finished: Finished,
  ): Promise<void> {
    const { launcher, edits } = this.workbench;
    const isOutdated = edits.wasEditedSince(solution, finished.startedAt);
    const message = `${solution.name}${isOutdated ? ", as it was before your edits" : ""}: ${summary.text}.`;
    if (summary.outcome !== "passed" || isOutdated) {
      await launcher.tell(vscode.window.showWarningMessage, message);
      return;
    }
    const choice = await vscode.window.showInformationMessage(
      asNotification(message),
      "Search Further",
      "Show Details",
    );
    if (choice === "Show Details") {
      launcher.log.show(true);
    } else if (choice === "Search Further" && (await this.workbench.save(solution))) {
      await this.search(solution, { ...choices, seed: finished.last.report?.report.stress?.[0]?.next_seed ?? 1 });
    }
  }
}

type TrustedPick = vscode.QuickPickItem & { against?: string; browses?: boolean };

/** It is undefined if the user cancels. */
async function pickTrusted(solution: Solution, { trusted, others }: SolutionFacts): Promise<TrustedPick | undefined> {
  const none = {
    label: "$(circle-slash) None",
    description: "finds only crashes and timeouts, unless there is a checker",
  };
  const picks: TrustedPick[] = [
    trusted === null ? none : { label: asLabel(trusted), description: "the judge's own choice" },
    ...others.map((file) => ({ label: asLabel(file), against: file })),
    { label: "$(folder-opened) Another File…", browses: true },
  ];
  const placeHolder = "Choose a brute force, or any solution whose answers you trust";
  const picked = await vscode.window.showQuickPick(picks, { title: TITLE, placeHolder, ignoreFocusOut: true });
  if (!picked?.browses) {
    return picked;
  }
  const defaultUri = vscode.Uri.file(path.dirname(solution.uri.fsPath));
  const [file] = (await vscode.window.showOpenDialog({ title: placeHolder, defaultUri })) ?? [];
  return file && { ...picked, against: file.fsPath };
}
