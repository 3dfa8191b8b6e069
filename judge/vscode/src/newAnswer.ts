/**
 * Lets the user edit an answer file that does not exist yet.
 *
 * An empty file would demand an empty output, so the file is made only when some text is saved.
 */

import { existsSync } from "node:fs";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

export const NEW_ANSWER_SCHEME = "judge-answer";

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions();
}

const files: vscode.FileSystemProvider = {
  async stat({ fsPath }) {
    const { mtimeMs, size } = existsSync(fsPath) ? await stat(fsPath) : { mtimeMs: 0, size: 0 };
    return { type: vscode.FileType.File, ctime: 0, mtime: mtimeMs, size };
  },
  async readFile({ fsPath }) {
    return existsSync(fsPath) ? await readFile(fsPath) : new Uint8Array();
  },
  async writeFile({ fsPath }, content) {
    if (content.length > 0 || existsSync(fsPath)) {
      await mkdir(path.dirname(fsPath), { recursive: true });
      await writeFile(fsPath, content);
    }
  },
  onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
  watch: () => vscode.Disposable.from(),
  readDirectory: () => [],
  createDirectory: refuse,
  delete: refuse,
  rename: refuse,
};

export function registerNewAnswers(): vscode.Disposable {
  return vscode.workspace.registerFileSystemProvider(NEW_ANSWER_SCHEME, files, { isCaseSensitive: true });
}
