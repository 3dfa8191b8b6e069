/** Adds, edits and deletes cases. They are files, so the user works on them in ordinary editors. */

import * as path from "node:path";
import * as vscode from "vscode";
import { closeTabs, makeBothPanes, panesBeside } from "./layout";
import { NEW_ANSWER_SCHEME } from "./newAnswer";
import { asNotification } from "./plain";
import type { Solution } from "./solution";
import type { ChosenCase } from "./solutions";
import type { Workbench } from "./workbench";

export async function addCase({ launcher, solutions }: Workbench, solution: Solution): Promise<void> {
  const { folder, argument } = solution.invocation;
  const { saved } = await launcher.callOrComplain({ args: ["add", argument, "--empty"], folder });
  if (saved) {
    await solutions.discover(solution.uri);
    await openFiles(solution, solution.file(saved.path), newFile(solution, saved.answer));
  }
}

export async function editCase({ solution, item }: ChosenCase): Promise<void> {
  const listed = solution.caseOf(item);
  if (!listed?.input) {
    await explainMissingFile({ solution, item });
    return;
  }
  const answer = listed.answer === null ? newFile(solution, listed.new_answer) : solution.file(listed.answer);
  await openFiles(solution, solution.file(listed.input), answer);
}

export async function deleteCase({ solutions, viewer }: Workbench, { solution, item }: ChosenCase): Promise<void> {
  const listed = solution.caseOf(item);
  if (item === solution.foundItem) {
    solution.setFound(undefined);
  } else if (!listed?.input) {
    await explainMissingFile({ solution, item });
    return;
  } else if (!(await deleteFiles([listed.input, listed.answer].flatMap((file) => (file ? solution.file(file) : []))))) {
    return;
  }
  viewer.closeIf((shown) => shown.item === item);
  await solutions.discover(solution.uri);
}

/** Returns whether the user has agreed, and the files are gone. */
async function deleteFiles(files: vscode.Uri[]): Promise<boolean> {
  const names = files.map((file) => path.basename(file.fsPath)).join(" and ");
  if (!(await vscode.window.showWarningMessage(asNotification(`Delete ${names}?`), { modal: true }, "Delete"))) {
    return false;
  }
  // A workspace edit can be undone.
  const deletion = new vscode.WorkspaceEdit();
  for (const file of files) {
    deletion.deleteFile(file, { ignoreIfNotExists: true });
  }
  const isDeletedAnswer = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText &&
    input.uri.scheme === NEW_ANSWER_SCHEME &&
    files.some(({ fsPath }) => fsPath === input.uri.fsPath);
  // VS Code closes the tabs of ordinary files by itself.
  await closeTabs(isDeletedAnswer);
  return vscode.workspace.applyEdit(deletion);
}

function newFile(solution: Solution, answer: string | null): vscode.Uri | undefined {
  return answer === null ? undefined : solution.file(answer).with({ scheme: NEW_ANSWER_SCHEME });
}

async function openFiles(solution: Solution, input: vscode.Uri, answer: vscode.Uri | undefined): Promise<void> {
  const { top, bottom } = answer ? await makeBothPanes(solution.uri) : panesBeside(solution.uri);
  // Unlike `showTextDocument`, this command leaves a huge file to VS Code, which asks before it opens one.
  if (answer) {
    await vscode.commands.executeCommand("vscode.open", answer, { viewColumn: bottom, preview: false });
  }
  await vscode.commands.executeCommand("vscode.open", input, { viewColumn: top, preview: false });
}

async function explainMissingFile({ solution, item }: ChosenCase): Promise<void> {
  const [savedIn] = solution.savedIn;
  const where = savedIn
    ? `Another tool keeps it in ${path.basename(savedIn.fsPath)}.`
    : "It is generated, was found by a search, or is in a zip.";
  const message = `The case ${solution.caseOf(item)?.name ?? item.label} has no file of its own. ${where}`;
  if (await vscode.window.showInformationMessage(asNotification(message), ...(savedIn ? ["Open That File"] : []))) {
    await vscode.commands.executeCommand("vscode.open", savedIn);
  }
}
