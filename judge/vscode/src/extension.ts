/** Connects the commands of package.json to their work. */

import * as vscode from "vscode";
import { copyBundle } from "./bundle";
import { addCase, deleteCase, editCase } from "./cases";
import { Listener } from "./listener";
import { registerNewAnswers } from "./newAnswer";
import { Runner } from "./runner";
import { Search } from "./search";
import type { Solution } from "./solution";
import type { ChosenCase } from "./solutions";
import { pasteStatement } from "./statement";
import { TypedInput } from "./typedInput";
import { Verifier } from "./verify";
import { Workbench } from "./workbench";

/** A menu passes its test item or its file. The key and the palette pass nothing. */
type Target = vscode.TestItem | vscode.Uri | undefined;
type Command = (target: Target) => unknown;

export function activate(context: vscode.ExtensionContext): void {
  const workbench = new Workbench();
  const { solutions, viewer } = workbench;
  const runner = new Runner(workbench);
  const search = new Search(workbench, runner);
  const typedInput = new TypedInput(workbench, context.globalStorageUri);
  const verifier = new Verifier(workbench);
  const listener = new Listener(workbench, context.workspaceState);

  const onSolution = (work: (solution: Solution) => Promise<unknown>): Command => {
    return async (target) => {
      // The typed input and a result belong to a solution, but are none of its files.
      const isFromEditor = target === undefined || (target instanceof vscode.Uri && !solutions.at(target));
      const besideSource = typedInput.isActive ? solutions.latest : viewer.activeSolution;
      const solution = isFromEditor && besideSource ? besideSource : await solutions.choose(target);
      await (solution && work(solution));
    };
  };
  const onCase = (work: (chosen: ChosenCase) => Promise<unknown>): Command => {
    return async (target) => {
      const chosen = await solutions.chooseCase(target instanceof vscode.Uri ? undefined : target);
      await (chosen && work(chosen));
    };
  };

  /** The judge keeps the texts of a case that passes only when it is run alone. */
  const showCase = async ({ solution, item }: ChosenCase): Promise<void> => {
    const result = solution.resultOf(item);
    if (result?.texts) {
      viewer.show({ solution, item, result });
    } else {
      await runner.run(solution, [item]);
    }
  };

  const commands: Record<string, Command> = {
    run: onSolution((solution) => (typedInput.isActive ? typedInput.run(solution) : runner.runFromEditor(solution))),
    runFailed: onSolution((solution) => runner.runFailed(solution)),
    runTyped: onSolution((solution) => (typedInput.isActive ? typedInput.run(solution) : typedInput.open(solution))),
    runCase: onCase(({ solution, item }) => runner.run(solution, [item])),
    showCase: onCase(showCase),
    addCase: onSolution((solution) => addCase(workbench, solution)),
    editCase: onCase(editCase),
    deleteCase: onCase((chosen) => deleteCase(workbench, chosen)),
    search: onSolution((solution) => search.start(solution)),
    keep: onSolution((solution) => search.keep(solution)),
    correctConstraints: onSolution((solution) => search.correctConstraints(solution)),
    pasteStatement: onSolution((solution) => pasteStatement(workbench, solution)),
    copyBundle: onSolution((solution) => copyBundle(workbench, solution)),
    verify: () => verifier.verifyOpenProblem(),
    verifyAll: () => verifier.verifyAll(),
    listen: () => listener.choose(true),
    stopListening: () => listener.choose(false),
    cancel: () => workbench.activities.cancelAll(),
  };
  for (const [name, command] of Object.entries(commands)) {
    context.subscriptions.push(vscode.commands.registerCommand(`judge.${name}`, command));
  }
  context.subscriptions.push(workbench, runner, verifier, listener, typedInput, registerNewAnswers());
}
