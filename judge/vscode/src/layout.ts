/** Makes room beside a source for two texts, one above the other. */

import * as vscode from "vscode";

export interface Panes {
  top: vscode.ViewColumn;
  bottom: vscode.ViewColumn;
}

const SOURCE_BESIDE_TWO_PANES = { orientation: 0, groups: [{ size: 0.5 }, { size: 0.5, groups: [{}, {}] }] };

/** The first two editor groups that do not show the source. VS Code makes the first of them when it is used. */
export function panesBeside(source: vscode.Uri): Panes {
  const own = vscode.window.visibleTextEditors.find(({ document }) => document.uri.fsPath === source.fsPath);
  const { One, Two, Three } = vscode.ViewColumn;
  return { top: own?.viewColumn === Two ? One : Two, bottom: own?.viewColumn === Three ? One : Three };
}

/** A user who already has three groups keeps that layout. */
export async function makeBothPanes(source: vscode.Uri): Promise<Panes> {
  if (vscode.window.tabGroups.all.length < 3) {
    await vscode.commands.executeCommand("vscode.setEditorLayout", SOURCE_BESIDE_TWO_PANES);
  }
  return panesBeside(source);
}

export async function closeTabs(matches: (tab: vscode.Tab) => boolean): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(matches);
  if (tabs.length > 0) {
    await vscode.window.tabGroups.close(tabs, true);
  }
}
