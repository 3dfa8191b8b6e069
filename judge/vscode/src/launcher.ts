/** Every call of the judge goes through here, which checks the workspace's trust and explains what goes wrong. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import { asNotification, withoutColours } from "./plain";
import { type Call, callJudge, type LastEvents, UnusableJudge } from "./process";

const INSTALL_COMMAND = "cargo install --locked --path judge";

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("judge");
}

/** The value of a setting that names a file. No shell is there to expand its `~`. */
export function pathSetting(name: string): string {
  return settings()
    .get(name, "")
    .replace(/^~(?=\/)/, homedir);
}

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => {
    controller.abort();
  });
  return controller.signal;
}

export class Launcher implements vscode.Disposable {
  /** It has the text that a terminal would show, for the commands that are no test runs. */
  readonly log = vscode.window.createOutputChannel("Judge", "judge-case");
  private readonly closing = new AbortController();

  /** For work that the user has asked for. The result is empty if nothing could be started. */
  async call(call: Call): Promise<LastEvents> {
    if (!vscode.workspace.isTrusted) {
      void explainTrust();
      return {};
    }
    try {
      return await this.start({ ...call, on: { text: ({ text }) => this.addToLog(text), ...call.on } });
    } catch (error) {
      if (!(error instanceof UnusableJudge)) {
        throw error;
      }
      void explainInstallation(error);
      return {};
    }
  }

  /** Like `call`, and shows the judge's error, if there is one. */
  async callOrComplain(call: Call): Promise<LastEvents> {
    const last = await this.call(call);
    if (last.error) {
      void this.tell(vscode.window.showErrorMessage, last.error.message);
    }
    return last;
  }

  /** For work in the background, which must not bother someone whose project has nothing to do with contests. */
  async callQuietly(call: Call): Promise<LastEvents> {
    return vscode.workspace.isTrusted ? this.start(call).catch(() => ({})) : {};
  }

  addToLog(text: string): void {
    this.log.append(withoutColours(text));
  }

  /** Shows a message with a button for the log. One with no button would be cut after its first line. */
  async tell(show: typeof vscode.window.showInformationMessage, message: string): Promise<void> {
    if (await show(asNotification(message), "Show Details")) {
      this.log.show(true);
    }
  }

  private start(call: Call): Promise<LastEvents> {
    const signal = AbortSignal.any([this.closing.signal, ...(call.signal ? [call.signal] : [])]);
    return callJudge(pathSetting("path") || "judge", { ...call, signal });
  }

  /** If the editor is killed before this, each judge notices that nobody reads its events, and stops. */
  dispose(): void {
    this.closing.abort();
    this.log.dispose();
  }
}

async function explainTrust(): Promise<void> {
  const message = "Judge builds and runs this folder's programs, so it does nothing until you trust the folder.";
  if (await vscode.window.showWarningMessage(message, "Manage Trust")) {
    await vscode.commands.executeCommand("workbench.trust.manage");
  }
}

/** VS Code replaces a notification that has the same text, so there is only ever one. */
async function explainInstallation({ fault }: UnusableJudge): Promise<void> {
  const name = pathSetting("path") || "judge";
  const install = `in a copy of the judge's repository, run “${INSTALL_COMMAND}”`;
  const message = {
    missing: `Cannot start “${name}”. To install it, ${install}. If it is installed, give its path in the settings.`,
    "too old": `“${name}” is too old for this extension, or is another program. To update it, ${install}.`,
    "too new": `“${name}” is too new for this extension. Install the .vsix of the same release.`,
  }[fault];
  const choice = await vscode.window.showErrorMessage(asNotification(message), "Copy the Command", "Open Settings");
  if (choice === "Copy the Command") {
    await vscode.env.clipboard.writeText(INSTALL_COMMAND);
  } else if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "judge.path");
  }
}
