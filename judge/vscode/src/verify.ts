/** Runs `judge verify`, and puts its findings in the Problems panel. */

import * as path from "node:path";
import * as vscode from "vscode";
import { signalOf } from "./launcher";
import { asNotification } from "./plain";
import { type Problem, Problems, problemsOfError } from "./problems";
import type { Findings, Handlers } from "./protocol";
import type { Workbench } from "./workbench";

export class Verifier implements vscode.Disposable {
  private readonly problems = new Problems();
  private running = new AbortController();

  constructor(private readonly workbench: Workbench) {}

  /** The judge finds the problem that a folder is in. */
  async verifyOpenProblem(): Promise<void> {
    const file = vscode.window.activeTextEditor?.document.uri;
    await (file?.scheme === "file" ? this.verify(path.dirname(file.fsPath)) : this.verifyAll());
  }

  async verifyAll(): Promise<void> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    if (folders.length === 0) {
      void vscode.window.showInformationMessage("Open the folder of a problem or a contest first.");
      return;
    }
    const chosen = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
    if (chosen) {
      await this.verify(chosen.uri.fsPath);
    }
  }

  private async verify(folder: string): Promise<void> {
    const { launcher, activities } = this.workbench;
    await vscode.workspace.saveAll();
    this.running.abort();
    this.running = new AbortController();
    const replaced = this.running.signal;
    this.problems.clear();
    const options = { location: vscode.ProgressLocation.Notification, title: "Verifying", cancellable: true };
    const { summary, error } = await vscode.window.withProgress(options, (notification, token) => {
      const on: Handlers = {
        progress: ({ status, done, total }) => {
          notification.report({ message: asNotification(`${status} (${done}/${total})`) });
        },
        findings: (findings) => {
          this.problems.replace(findings.problem, folder, problemsOf(findings));
        },
      };
      return launcher.callOrComplain({
        args: ["verify"],
        folder,
        signal: AbortSignal.any([replaced, activities.signal, signalOf(token)]),
        on,
      });
    });
    if (error) {
      this.problems.replace("", folder, problemsOfError(error));
    }
    if (summary) {
      const { showInformationMessage, showWarningMessage } = vscode.window;
      const show = summary.outcome === "passed" ? showInformationMessage : showWarningMessage;
      void launcher.tell(show, `Verified: ${summary.label} · ${summary.text}`);
      await vscode.commands.executeCommand("workbench.actions.view.problems");
    }
  }

  dispose(): void {
    this.problems.dispose();
  }
}

/** A check that was not made is listed too, so that an empty panel means that all is well. */
function problemsOf({ path: problemPath, findings, not_checked }: Findings): Problem[] {
  const withHelp = findings.map(({ mend, ...finding }) => ({
    ...finding,
    path: finding.path || problemPath,
    message: mend === undefined ? finding.message : `${finding.message}\n${mend}`,
  }));
  const gaps = not_checked.map(({ what, why }): Problem => {
    return { severity: "note", path: problemPath, line: null, message: `not checked: ${what}: ${why}` };
  });
  return [...withHelp, ...gaps];
}
