/** Runs a solution on an input that the user types, which becomes no case. */

import * as vscode from "vscode";
import { panesBeside } from "./layout";
import type { Handlers } from "./protocol";
import type { Solution } from "./solution";
import type { Workbench } from "./workbench";

/** package.json gives the file with this name a language of its own, which its menu and its lens go by. */
const FILE_NAME = "Typed input";

export class TypedInput implements vscode.Disposable {
  /** It is a file in the extension's own storage, so it lasts and nobody is asked where to save it. */
  private readonly file: vscode.Uri;
  private readonly lens = vscode.languages.registerCodeLensProvider("judge-typed", {
    provideCodeLenses: () => [
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title: "Run on This Input", command: "judge.runTyped" }),
    ],
  });

  constructor(
    private readonly workbench: Workbench,
    storage: vscode.Uri,
  ) {
    this.file = vscode.Uri.joinPath(vscode.Uri.file(storage.fsPath), FILE_NAME);
  }

  get isActive(): boolean {
    return vscode.window.activeTextEditor?.document.uri.fsPath === this.file.fsPath;
  }

  async open(solution: Solution): Promise<void> {
    const creation = new vscode.WorkspaceEdit();
    creation.createFile(this.file, { ignoreIfExists: true });
    await vscode.workspace.applyEdit(creation);
    await vscode.window.showTextDocument(this.file, { viewColumn: panesBeside(solution.uri).top, preview: false });
  }

  async run(solution: Solution): Promise<void> {
    const { workbench } = this;
    const stdin = (await vscode.workspace.openTextDocument(this.file)).getText();
    if (!(await workbench.save(solution))) {
      return;
    }
    const { folder, argument } = solution.invocation;
    const diagnostics: Handlers["diagnostics"] = (event) => workbench.showProblems(solution, event.diagnostics);
    const args = ["run", argument, "--input=-"];
    const last = await workbench.activities.perform(solution, "typed input", [], ({ signal, progress }) =>
      workbench.launcher.callOrComplain({ args, folder, stdin, signal, on: { progress, diagnostics } }),
    );
    if (last.case && last.case.outcome !== "skipped") {
      workbench.viewer.show({ solution, item: undefined, result: { ...last.case, name: "typed input" } });
    } else if (last.summary) {
      workbench.viewer.closeIf(({ item }) => item === undefined);
      const { label, text, message } = last.summary;
      void workbench.launcher.tell(vscode.window.showErrorMessage, `${label}: ${message ?? text}`);
    }
  }

  dispose(): void {
    this.lens.dispose();
  }
}
