/** Shows one result beside its source: the input and the hints above, and expected beside actual below. */

import * as vscode from "vscode";
import { caseDocument, comparisonOf } from "./caseText";
import { closeTabs, makeBothPanes, panesBeside } from "./layout";
import type { CaseResult } from "./protocol";
import type { Solution } from "./solution";

const SCHEME = "judge";
/** The addresses are fixed, so that the next result appears in the same editors. */
const CASE = vscode.Uri.from({ scheme: SCHEME, path: "/Case" });
const EXPECTED = vscode.Uri.from({ scheme: SCHEME, path: "/Expected" });
const ACTUAL = vscode.Uri.from({ scheme: SCHEME, path: "/Actual" });

/** Lenses are redrawn later than the text. So a lens names no case, and this runs its command on the one that is shown. */
const ON_SHOWN_CASE = "judge.onShownCase";

export interface Shown {
  solution: Solution;
  /** A typed input has no item. It stays in the top pane, so its result goes below. */
  item: vscode.TestItem | undefined;
  result: CaseResult;
}

export class Viewer implements vscode.TextDocumentContentProvider, vscode.CodeLensProvider, vscode.Disposable {
  private readonly contentChanged = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.contentChanged.event;
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  private shown: Shown | undefined;
  /** Editors open one step after another, and results may arrive faster than that. */
  private arranging: Promise<void> = Promise.resolve();
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.languages.registerCodeLensProvider({ scheme: SCHEME, pattern: CASE.path }, this),
    vscode.commands.registerCommand(ON_SHOWN_CASE, async (command: string) => {
      if (this.shown?.item) {
        await vscode.commands.executeCommand(command, this.shown.item);
      }
    }),
  );

  constructor() {
    // VS Code restores the tabs of the last window, but their results are gone.
    this.show(undefined);
  }

  show(shown: Shown | undefined): void {
    this.shown = shown;
    const arrange = (): Promise<void> | undefined => (this.shown === shown ? this.arrange(shown) : undefined);
    this.arranging = this.arranging.then(arrange, arrange);
  }

  /** The solution whose result is in the active editor. */
  get activeSolution(): Solution | undefined {
    return vscode.window.activeTextEditor?.document.uri.scheme === SCHEME ? this.shown?.solution : undefined;
  }

  /** Closes a result that no longer holds. */
  closeIf(isOutdated: (shown: Shown) => boolean): void {
    if (this.shown && isOutdated(this.shown)) {
      this.show(undefined);
    }
  }

  private async arrange(shown: Shown | undefined): Promise<void> {
    if (!shown) {
      await closeTabs((tab) => isCaseTab(tab) || isDiffTab(tab));
      return;
    }
    const { solution, item, result } = shown;
    const hasDiff = comparisonOf(result) !== undefined;
    const caseText = await this.refreshed(CASE, "judge-case");
    const panes = hasDiff || !item ? await makeBothPanes(solution.uri) : panesBeside(solution.uri);
    const column = item ? panes.top : panes.bottom;
    const beside = { preserveFocus: true, preview: false, selection: new vscode.Range(0, 0, 0, 0) };
    await vscode.window.showTextDocument(caseText, { ...beside, viewColumn: column });
    if (hasDiff) {
      await Promise.all([this.refreshed(EXPECTED, "judge-output"), this.refreshed(ACTUAL, "judge-output")]);
      await showDiff(panes.bottom);
    }
    await closeTabs((tab) => (isDiffTab(tab) && !hasDiff) || (isCaseTab(tab) && tab.group.viewColumn !== column));
    this.lensesChanged.fire();
  }

  /** The language carries the editor's settings from package.json, such as that a narrow diff stays side by side. */
  private async refreshed(uri: vscode.Uri, language: string): Promise<vscode.TextDocument> {
    this.contentChanged.fire(uri);
    const document = await vscode.workspace.openTextDocument(uri);
    return document.languageId === language ? document : vscode.languages.setTextDocumentLanguage(document, language);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    if (!this.shown) {
      return "";
    }
    const { solution, item, result } = this.shown;
    if (uri.path === CASE.path) {
      return caseDocument(solution.name, result, item === undefined);
    }
    return comparisonOf(result)?.[uri.path === EXPECTED.path ? "expected" : "actual"] ?? "";
  }

  provideCodeLenses(): vscode.CodeLens[] {
    if (!this.shown?.item) {
      return [];
    }
    const { found } = this.shown.result;
    return [
      found ? lens("Keep as a Case", "judge.keep") : lens("Edit", "judge.editCase"),
      ...(found?.where ? [lens("Correct the Constraints", "judge.correctConstraints")] : []),
      lens("Run Again", "judge.runCase"),
    ];
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

/** A lens above the first line would be scrolled out of view, so it is below the heading. */
function lens(title: string, command: string): vscode.CodeLens {
  return new vscode.CodeLens(new vscode.Range(1, 0, 1, 0), { title, command: ON_SHOWN_CASE, arguments: [command] });
}

/** The diff's group becomes the active one even without the focus, and Ctrl+S would then miss the source. */
async function showDiff(viewColumn: vscode.ViewColumn): Promise<void> {
  const isInFront = ({ activeTab, viewColumn: own }: vscode.TabGroup): boolean =>
    own === viewColumn && activeTab !== undefined && isDiffTab(activeTab);
  if (vscode.window.tabGroups.all.some(isInFront)) {
    return;
  }
  const active = vscode.window.activeTextEditor;
  const options = { preserveFocus: true, preview: false, viewColumn };
  await vscode.commands.executeCommand("vscode.diff", EXPECTED, ACTUAL, "Expected ↔ Actual", options);
  if (active?.viewColumn !== undefined && active.viewColumn !== viewColumn) {
    const unchanged = { preserveFocus: true, viewColumn: active.viewColumn };
    await vscode.commands.executeCommand("vscode.open", active.document.uri, unchanged);
  }
}

function isCaseTab({ input }: vscode.Tab): boolean {
  return input instanceof vscode.TabInputText && input.uri.scheme === SCHEME;
}

function isDiffTab({ input }: vscode.Tab): boolean {
  return input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME;
}
