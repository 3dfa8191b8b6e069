/** Saves the clipboard as a problem's statement, from which a search reads what a legal input is. */

import * as vscode from "vscode";
import { asLabel } from "./plain";
import type { Solution } from "./solution";
import type { Workbench } from "./workbench";

const PREVIEW_CHARS = 120;

/** Returns whether the judge has saved the text. It refuses one in which it cannot read the input's format. */
export async function pasteStatement({ launcher }: Workbench, solution: Solution): Promise<boolean> {
  const stdin = await vscode.env.clipboard.readText();
  const { folder, argument } = solution.invocation;
  const { saved } = await launcher.callOrComplain({
    args: ["add", argument, "--statement", "--strict"],
    folder,
    stdin,
  });
  if (saved) {
    vscode.window.setStatusBarMessage(asLabel(`Saved ${saved.path}`), 5000);
  }
  return saved !== undefined;
}

/** Asks until a statement is saved or the user does without one. It is undefined if the user cancels. */
export async function offerStatement(
  workbench: Workbench,
  solution: Solution,
  title: string,
): Promise<"saved" | "declined" | undefined> {
  const start = (await vscode.env.clipboard.readText()).trim().slice(0, PREVIEW_CHARS);
  const paste = {
    label: "$(clippy) Use the Clipboard as the Statement",
    detail:
      start === "" ? "It is empty. You can copy the page now, and then choose this." : asLabel(`It starts: ${start}`),
  };
  const decline = {
    label: "$(debug-step-over) Search Without It",
    detail: "The format is guessed from the cases, so more failures are doubtful.",
  };
  const placeHolder = "No statement yet. Copy the problem's whole page in your browser.";
  for (;;) {
    // The list stays open while the user is in the browser.
    const picked = await vscode.window.showQuickPick([paste, decline], { title, placeHolder, ignoreFocusOut: true });
    if (picked !== paste) {
      return picked && "declined";
    }
    if (await pasteStatement(workbench, solution)) {
      return "saved";
    }
  }
}
