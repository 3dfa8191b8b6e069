/** Keeps `judge listen` running, and opens the source of each problem that Competitive Companion sends. */

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { pathSetting, settings } from "./launcher";
import type { Handlers, Received } from "./protocol";
import { fileIn } from "./solution";
import type { Workbench } from "./workbench";

const SETTINGS = ["listen", "path", "port", "template", "language"].map((name) => `judge.${name}`);
/** The key under which a workspace remembers that the user has started or stopped the listener. */
const CHOICE = "listens";

export class Listener implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("judge.listener", vscode.StatusBarAlignment.Left, -1);
  private running: AbortController | undefined;
  /** It is set once the judge listens. */
  private port: number | undefined;
  /** The last listener holds its port until it has ended. */
  private ended: Promise<void> = Promise.resolve();
  private lastBatch: string | null = null;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly workbench: Workbench,
    private readonly memory: vscode.Memento,
  ) {
    this.item.name = "Judge: Competitive Companion";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      workbench.solutions.onDidChangeLatest(() => this.draw()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.followSettings()),
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (SETTINGS.some((name) => change.affectsConfiguration(name))) {
          void this.followSettings();
        }
      }),
    );
    void this.followSettings();
  }

  async choose(listens: boolean): Promise<void> {
    if (listens && !contestFolder()) {
      void vscode.window.showInformationMessage("Open a folder first. The problems are saved in it.");
      return;
    }
    this.restart(listens);
    await this.memory.update(CHOICE, listens);
  }

  private async followSettings(): Promise<void> {
    const [mode, folder] = [settings().get("listen"), contestFolder()];
    if (folder && vscode.workspace.isTrusted) {
      const choice = this.memory.get<boolean>(CHOICE);
      this.restart(mode === "auto" ? (choice ?? (await isForContests(folder))) : mode === "always");
    }
  }

  private restart(listens: boolean): void {
    this.running?.abort();
    [this.running, this.port] = [undefined, undefined];
    this.draw();
    const folder = contestFolder();
    if (listens && folder) {
      const own = (this.running = new AbortController());
      const listen = (): Promise<void> => this.listen(folder, own);
      this.ended = this.ended.then(listen, listen);
    }
  }

  private draw(): void {
    const { item, port } = this;
    const isOn = port !== undefined;
    item.text = isOn ? "$(plug) Companion" : "$(debug-disconnect) Companion is off";
    item.tooltip = isOn ? `Problems that are sent to port ${port} are saved here. Click to stop.` : "Click to listen";
    item.command = isOn ? "judge.stopListening" : "judge.listen";
    if (isOn || this.workbench.solutions.latest) {
      item.show();
    } else {
      item.hide();
    }
  }

  private async listen({ uri }: vscode.WorkspaceFolder, own: AbortController): Promise<void> {
    const [template, port] = [pathSetting("template"), settings().get<number | null>("port", null)];
    const args = [
      ...["listen", `--lang=${settings().get("language", "cpp")}`],
      ...(template === "" ? [] : [`--template=${template}`]),
      ...(port === null ? [] : [`--port=${port}`]),
    ];
    const on: Handlers = {
      listening: (event) => {
        this.port = event.port;
        this.draw();
      },
      received: (problem) => void this.open(uri.fsPath, problem),
      warning: ({ message }) => void this.workbench.launcher.tell(vscode.window.showWarningMessage, message),
    };
    await this.workbench.launcher.callOrComplain({ args, folder: uri.fsPath, signal: own.signal, on });
    if (this.running === own) {
      this.restart(false);
    }
  }

  /** Of a whole contest, the first problem stays in front. */
  private async open(folder: string, { source, batch }: Received): Promise<void> {
    const background = batch !== null && batch === this.lastBatch;
    this.lastBatch = batch;
    if (source !== null) {
      const file = fileIn(folder, source);
      const options = { viewColumn: vscode.ViewColumn.One, preview: false, preserveFocus: background, background };
      await vscode.commands.executeCommand("vscode.open", file, options);
      await this.workbench.solutions.discover(file);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

function contestFolder(): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file");
}

/** Every window that listens saves every problem, which must not happen in an unrelated project, or among one problem's cases. */
async function isForContests(folder: vscode.WorkspaceFolder): Promise<boolean> {
  const names = (await vscode.workspace.fs.readDirectory(folder.uri)).map(([name]) => name);
  const isSetUpOnly = names.every((name) => /^(\.|template\.|judge\.toml$|library$)/.test(name));
  if (isSetUpOnly || names.includes(".cph")) {
    return true;
  }
  // An author's problem has its cases in a data folder, and a received one has them beside its manifest.
  const isReceived = (name: string): boolean =>
    ["problem.toml", "1.in"].every((file) => existsSync(path.join(folder.uri.fsPath, name, file)));
  return names.some(isReceived);
}
