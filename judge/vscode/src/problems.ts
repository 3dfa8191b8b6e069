/** Fills the Problems panel. */

import * as vscode from "vscode";
import type { Diagnostic, JudgeError } from "./protocol";
import { fileIn } from "./solution";

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  note: vscode.DiagnosticSeverity.Information,
};
/** VS Code ends a range at the end of its line. */
const END_OF_LINE = 10_000;

export type Problem = Diagnostic & { code?: string };

/** An error of the judge is a problem only if it names a file. */
export function problemsOfError({ path, line, message }: JudgeError): Problem[] {
  return path ? [{ severity: "error", path, line, message }] : [];
}

interface Marker {
  file: vscode.Uri;
  diagnostic: vscode.Diagnostic;
}

/** Several solutions may have errors in one header, so each group of markers is replaced on its own. */
export class Problems implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("judge");
  private readonly groups = new Map<string, Marker[]>();

  /** The paths are those of a judge that runs in `folder`. */
  replace(group: string, folder: string, problems: Problem[]): void {
    this.groups.delete(group);
    this.add(group, folder, problems);
  }

  /** Leaves out a problem if the group has one of the same severity on its line. */
  add(group: string, folder: string, problems: Problem[]): void {
    const earlier = this.groups.get(group) ?? [];
    const markers = problems.map((problem) => ({ file: fileIn(folder, problem.path), diagnostic: convert(problem) }));
    this.groups.set(group, [...earlier, ...markers.filter((marker) => !earlier.some((it) => isAlike(it, marker)))]);
    this.collection.clear();
    // VS Code merges the entries that name the same file.
    this.collection.set([...this.groups.values()].flat().map(({ file, diagnostic }) => [file, [diagnostic]]));
  }

  clear(): void {
    this.groups.clear();
    this.collection.clear();
  }

  dispose(): void {
    this.collection.dispose();
  }
}

function isAlike(one: Marker, other: Marker): boolean {
  const isSameLine = one.file.fsPath === other.file.fsPath && one.diagnostic.range.isEqual(other.diagnostic.range);
  return isSameLine && one.diagnostic.severity === other.diagnostic.severity;
}

function convert({ severity, line, message, code }: Problem): vscode.Diagnostic {
  const index = Math.max((line ?? 1) - 1, 0);
  const range = new vscode.Range(index, 0, index, line === null ? 0 : END_OF_LINE);
  const diagnostic = new vscode.Diagnostic(range, message || severity, SEVERITIES[severity]);
  diagnostic.source = "judge";
  diagnostic.code = code;
  return diagnostic;
}
