/** The solutions that the user has opened, and which of them a command is meant for. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Launcher } from "./launcher";
import { NEW_ANSWER_SCHEME } from "./newAnswer";
import { asLabel, asNotification } from "./plain";
import type { Call, LastEvents } from "./process";
import { Invocation, Solution } from "./solution";

/** Files arrive in bursts, such as an input with its answer. */
const RELIST_AFTER_MS = 300;

export interface ChosenCase {
  solution: Solution;
  item: vscode.TestItem;
}

export function listCall(source: vscode.Uri): Call {
  const { folder, argument } = new Invocation(source);
  return { args: ["list", argument], folder, on: { text: () => undefined } };
}

/** A typed input, a result or a log is part of no solution. */
export function mayAffectVerdicts({ uri, languageId }: vscode.TextDocument): boolean {
  return (uri.scheme === "file" || uri.scheme === NEW_ANSWER_SCHEME) && languageId !== "judge-typed";
}

export class Solutions implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("judge", "Judge");
  /** The solution that was last in the active editor. */
  latest: Solution | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeLatest = this.changed.event;
  private readonly casesChanged = new vscode.EventEmitter<Solution>();
  readonly onDidChangeCases = this.casesChanged.event;
  private readonly forgotten = new vscode.EventEmitter<Solution>();
  /** Its source was deleted or renamed. */
  readonly onDidForget = this.forgotten.event;
  private readonly byPath = new Map<string, Solution>();
  /** Opening one of these files again starts no process, until a file is created somewhere. */
  private readonly withoutCases = new Set<string>();
  private relisting: NodeJS.Timeout | undefined;
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(private readonly launcher: Launcher) {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*", false, true, false);
    this.controller.refreshHandler = async () => {
      this.withoutCases.clear();
      for (const { uri } of [...this.all, ...vscode.workspace.textDocuments]) {
        await this.discover(uri);
      }
    };
    this.subscriptions = [
      this.controller,
      this.changed,
      watcher,
      watcher.onDidCreate(() => {
        this.relistSoon();
      }),
      watcher.onDidDelete((deleted) => {
        this.forgetBelow(deleted);
        this.relistSoon();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.followActiveEditor()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => {
        this.relistSoon();
      }),
    ];
    void this.followActiveEditor();
  }

  get all(): Solution[] {
    return [...this.byPath.values()];
  }

  at(file: vscode.Uri): Solution | undefined {
    return file.scheme === "file" ? this.byPath.get(file.fsPath) : undefined;
  }

  /** The solution that an item of the Testing view belongs to. */
  of(item: vscode.TestItem): Solution | undefined {
    const source = (item.parent ?? item).uri;
    return source && this.at(source);
  }

  /** The solution for a command: that of the menu's item or file, or else of the active editor. It says why if there is none. */
  async choose(target?: vscode.TestItem | vscode.Uri): Promise<Solution | undefined> {
    if (target && !(target instanceof vscode.Uri)) {
      return this.of(target);
    }
    const file = target ?? vscode.window.activeTextEditor?.document.uri;
    const known = file && (this.at(file) ?? this.ownerOf(file));
    if (known) {
      return known;
    }
    if (file?.scheme === "file") {
      return this.chooseUnknown(file);
    }
    if (file?.scheme === "untitled" || !this.latest) {
      void vscode.window.showInformationMessage("Save your solution as a file, open it, and try again.");
      return undefined;
    }
    return this.latest;
  }

  /** The case of a menu's item, or else one that the user picks. */
  async chooseCase(target?: vscode.TestItem): Promise<ChosenCase | undefined> {
    const solution = await this.choose(target);
    if (!solution) {
      return undefined;
    }
    if (target?.parent) {
      return { solution, item: target };
    }
    const picks = solution.allItems.map((item) => ({ label: item.label, description: item.description, item }));
    const picked = await vscode.window.showQuickPick(picks, { title: asLabel(`The cases of ${solution.name}`) });
    return picked && { solution, item: picked.item };
  }

  /** The solution that has this file as one of its cases. */
  private ownerOf(file: vscode.Uri): Solution | undefined {
    return [this.latest, ...this.all].find((solution) => solution?.hasCaseFile(file));
  }

  /** The solutions whose results depend on this file, as far as that is known. */
  usersOf(file: vscode.Uri): Solution[] {
    return this.all.filter((solution) => solution === this.at(file) || solution.hasCaseFile(file));
  }

  /** Reads a file's cases again. It becomes a solution only if it has some, so that other projects stay as they are. */
  async discover(file: vscode.Uri): Promise<void> {
    if (file.scheme !== "file" || this.withoutCases.has(file.fsPath)) {
      return;
    }
    const listing = await this.launcher.callQuietly(listCall(file));
    if (this.at(file) || listing.cases?.cases.length) {
      this.adopt(file, listing);
    }
    if (!this.at(file)) {
      this.withoutCases.add(file.fsPath);
    }
  }

  private async chooseUnknown(file: vscode.Uri): Promise<Solution | undefined> {
    const listing = await this.launcher.callOrComplain(listCall(file));
    const solution = this.adopt(file, listing);
    if (solution) {
      this.setLatest(solution);
      return solution;
    }
    if (!listing.end || listing.error) {
      return undefined;
    }
    // A verdict for another file than the user meant would mislead, so that one is only offered.
    const { latest } = this;
    const message = `${path.basename(file.fsPath)} is not a solution in a language that the judge knows.`;
    const offers = latest ? [`Use ${latest.name}`] : [];
    return (await vscode.window.showInformationMessage(asNotification(message), ...offers)) ? latest : undefined;
  }

  private adopt(file: vscode.Uri, { cases, solution: facts }: LastEvents): Solution | undefined {
    if (!cases || !facts) {
      return undefined;
    }
    const solution = this.at(file) ?? new Solution(file, this.controller);
    if (!this.at(file)) {
      this.byPath.set(file.fsPath, solution);
      this.controller.items.add(solution.item);
      this.publishPaths();
    }
    if (solution.setCases(cases)) {
      this.casesChanged.fire(solution);
    }
    return solution;
  }

  private async followActiveEditor(): Promise<void> {
    const activeFile = (): vscode.Uri | undefined => vscode.window.activeTextEditor?.document.uri;
    const file = activeFile();
    if (!file) {
      return;
    }
    this.setLatest(this.at(file) ?? this.latest);
    await this.discover(file);
    if (activeFile()?.fsPath === file.fsPath) {
      this.setLatest(this.at(file) ?? this.latest);
    }
  }

  private setLatest(solution: Solution | undefined): void {
    this.latest = solution;
    this.changed.fire();
  }

  private relistSoon(): void {
    this.withoutCases.clear();
    clearTimeout(this.relisting);
    this.relisting = setTimeout(() => {
      void (this.latest ? this.discover(this.latest.uri) : this.followActiveEditor());
    }, RELIST_AFTER_MS);
  }

  private forgetBelow(deleted: vscode.Uri): void {
    const isGone = ({ uri }: Solution): boolean => `${uri.fsPath}${path.sep}`.startsWith(deleted.fsPath + path.sep);
    for (const solution of this.all.filter(isGone)) {
      this.byPath.delete(solution.uri.fsPath);
      this.controller.items.delete(solution.item.id);
      this.forgotten.fire(solution);
      this.publishPaths();
    }
    if (this.latest && isGone(this.latest)) {
      this.setLatest(undefined);
    }
  }

  /** The editor's title has the judge's buttons only for these files. */
  private publishPaths(): void {
    void vscode.commands.executeCommand("setContext", "judge.solutions", [...this.byPath.keys()]);
  }

  dispose(): void {
    clearTimeout(this.relisting);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
