/** Copies the one file to submit. */

import * as vscode from "vscode";
import type { Handlers } from "./protocol";
import type { Solution } from "./solution";
import type { Workbench } from "./workbench";

export async function copyBundle(workbench: Workbench, solution: Solution): Promise<void> {
  if (!(await workbench.save(solution))) {
    return;
  }
  const { launcher } = workbench;
  const { folder, argument } = solution.invocation;
  const warnings: string[] = [];
  const warning: Handlers["warning"] = ({ message }) => void warnings.push(message);
  const startedAt = Date.now();
  const { bundle, summary } = await workbench.activities.perform(solution, "bundle", [], ({ signal, progress }) =>
    launcher.callOrComplain({ args: ["bundle", argument], folder, signal, on: { progress, warning } }),
  );
  if (!summary) {
    return;
  }
  const { showErrorMessage, showInformationMessage, showWarningMessage } = vscode.window;
  if (!bundle) {
    void launcher.tell(showErrorMessage, `Nothing was copied: ${summary.text}.`);
    return;
  }
  if (workbench.edits.wasEditedSince(solution, startedAt)) {
    warnings.push("it lacks the edits that you made meanwhile");
  }
  await vscode.env.clipboard.writeText(bundle.code);
  const message = [`Copied ${summary.text}.`, ...warnings.map((why) => `But ${why}.`)].join(" ");
  void launcher.tell(warnings.length > 0 ? showWarningMessage : showInformationMessage, message);
}
