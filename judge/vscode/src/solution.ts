/** One source that is judged, with its cases and their last results, and its items in the Testing view. */

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { settings } from "./launcher";
import { asLabel } from "./plain";
import type { CaseList, CaseResult, ListedCase } from "./protocol";

/** The menus in package.json tell the kinds of item apart by how their ids start. */
const SOLUTION_ID = "solution:";
const CASE_ID = "case:";
const FOUND_ID = "found:";

/** VS Code gives a new item the last result of an earlier one with the same id, so no id is used twice. */
let itemsMade = 0;

/** Where the judge is started for a source, and how the source is named to it. */
export class Invocation {
  readonly folder: string;
  readonly argument: string;

  constructor(source: vscode.Uri) {
    const workspace = settings().get("runIn") === "workspace" ? vscode.workspace.getWorkspaceFolder(source) : undefined;
    this.folder = workspace?.uri.fsPath ?? problemFolderOf(source.fsPath);
    const relative = path.relative(this.folder, source.fsPath);
    this.argument = relative.startsWith("-") ? `./${relative}` : relative;
  }
}

/** The cases of a Cargo project are not among its sources. */
function problemFolderOf(source: string): string {
  const folder = path.dirname(source);
  const project = folder.replace(/\/src(\/bin)?$/, "");
  return existsSync(path.join(project, "Cargo.toml")) ? project : folder;
}

/** A path in an event is relative to the folder that the judge runs in, unless it is absolute. */
export function fileIn(folder: string, pathInEvent: string): vscode.Uri {
  return vscode.Uri.file(path.resolve(folder, pathInEvent));
}

export class Solution {
  readonly name: string;
  readonly item: vscode.TestItem;
  /** The files in which other tools keep some of its cases. */
  savedIn: vscode.Uri[] = [];
  /** The failure that a search has found, until it is kept as a case. */
  found: CaseResult | undefined;
  foundItem: vscode.TestItem | undefined;
  /** They are in case order. */
  private itemsByName = new Map<string, vscode.TestItem>();
  private caseFiles = new Set<string>();
  private readonly cases = new WeakMap<vscode.TestItem, ListedCase>();
  private readonly results = new WeakMap<vscode.TestItem, CaseResult | undefined>();

  constructor(
    readonly uri: vscode.Uri,
    private readonly controller: vscode.TestController,
  ) {
    this.name = path.basename(uri.fsPath);
    this.item = this.createItem(SOLUTION_ID, vscode.workspace.asRelativePath(uri), uri);
  }

  get invocation(): Invocation {
    return new Invocation(this.uri);
  }

  /** The source's document, if it has edits that are not in the file. */
  get unsavedDocument(): vscode.TextDocument | undefined {
    return vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.fsPath === this.uri.fsPath);
  }

  file(pathInEvent: string): vscode.Uri {
    return fileIn(this.invocation.folder, pathInEvent);
  }

  get caseItems(): vscode.TestItem[] {
    return [...this.itemsByName.values()];
  }

  /** Its cases, and then the input that a search has found. */
  get allItems(): vscode.TestItem[] {
    return [...this.caseItems, ...(this.foundItem ? [this.foundItem] : [])];
  }

  itemNamed(name: string): vscode.TestItem | undefined {
    return this.itemsByName.get(name);
  }

  caseOf(item: vscode.TestItem): ListedCase | undefined {
    return this.cases.get(item);
  }

  resultOf(item: vscode.TestItem): CaseResult | undefined {
    return this.results.get(item);
  }

  hasCaseFile(file: vscode.Uri): boolean {
    return this.caseFiles.has(file.fsPath);
  }

  /** Cases that stay keep their items, and so their last results. Returns whether any has come or gone. */
  setCases({ cases, saved_in }: CaseList): boolean {
    const { folder } = this.invocation;
    const paths = [...cases.flatMap(({ input, answer, new_answer }) => [input, answer, new_answer]), ...saved_in];
    this.caseFiles = new Set(paths.flatMap((file) => (file === null ? [] : fileIn(folder, file).fsPath)));
    this.savedIn = saved_in.map((file) => fileIn(folder, file));

    const earlier = this.itemsByName;
    this.itemsByName = new Map();
    for (const [index, listed] of cases.entries()) {
      const item = earlier.get(listed.name) ?? this.addChild(CASE_ID, listed.name, folder, listed.input);
      item.sortText = String(index).padStart(9, "0");
      this.itemsByName.set(listed.name, item);
      this.cases.set(item, listed);
    }
    const gone = [...earlier].filter(([name]) => !this.itemsByName.has(name));
    for (const [, item] of gone) {
      this.item.children.delete(item.id);
    }
    return gone.length > 0 || earlier.size !== this.itemsByName.size;
  }

  setFound(found: CaseResult | undefined): void {
    if (this.foundItem) {
      this.item.children.delete(this.foundItem.id);
    }
    this.found = found;
    this.foundItem = found && this.addChild(FOUND_ID, found.name, this.invocation.folder, found.found?.input ?? null);
    if (this.foundItem) {
      this.foundItem.sortText = "last";
    }
  }

  setResult(item: vscode.TestItem, result: CaseResult | undefined): void {
    // VS Code adds the time. It would keep the earlier description in place of an undefined one.
    item.description = result?.label ?? "";
    this.results.set(item, result);
  }

  /** With a range, a click on a failed item opens its input with the comparison in it. */
  private addChild(kind: string, name: string, folder: string, input: string | null): vscode.TestItem {
    const item = this.createItem(kind, name, input === null ? undefined : fileIn(folder, input));
    item.range = input === null ? undefined : new vscode.Range(0, 0, 0, 0);
    this.item.children.add(item);
    return item;
  }

  private createItem(kind: string, name: string, file: vscode.Uri | undefined): vscode.TestItem {
    return this.controller.createTestItem(`${kind}${itemsMade++}`, asLabel(name), file);
  }
}
