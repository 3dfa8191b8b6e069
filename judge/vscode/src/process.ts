/** Starts `judge`, and passes on its events. This is the only module that starts a process. */

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Events, type Handlers, PROTOCOL } from "./protocol";

/** The judge takes at most two seconds to clean up after SIGTERM. Its programs end with it even after SIGKILL. */
const KILL_AFTER_MS = 5000;
const KEPT_STDERR_CHARS = 2000;

export interface Call {
  args: string[];
  folder: string;
  stdin?: string;
  signal?: AbortSignal;
  on?: Handlers;
}

/** The last event of each kind. It is empty if the call was cancelled. */
export type LastEvents = Partial<Events>;

/** The executable is not a judge that this extension can work with. */
export class UnusableJudge extends Error {
  constructor(readonly fault: "missing" | "too old" | "too new") {
    super(`judge is ${fault}`);
  }
}

/** Resolves when the process has ended. A judge that dies without saying why gives an `error` event all the same. */
export async function callJudge(executable: string, call: Call): Promise<LastEvents> {
  const isCancelled = (): boolean => call.signal?.aborted === true;
  if (isCancelled()) {
    return {};
  }
  if (!existsSync(call.folder)) {
    return failure(`the folder ${call.folder} does not exist`);
  }
  const judge = new JudgeProcess(executable, call);
  const last: LastEvents = {};
  try {
    for await (const line of judge.lines) {
      // A program that is killed by the cancellation has no verdict, so later events are dropped.
      if (!isCancelled()) {
        receive(line, last, call.on ?? {});
      }
    }
  } catch (error) {
    judge.stop();
    throw error;
  } finally {
    await judge.ended;
  }
  if (isCancelled()) {
    return {};
  }
  if (!last.start) {
    throw new UnusableJudge(judge.hasStarted ? "too old" : "missing");
  }
  if (!last.end) {
    return failure(`judge ended unexpectedly (${await judge.ended}) ${judge.stderr}`.trim());
  }
  return last;
}

function failure(message: string): LastEvents {
  return { error: { message, path: null, line: null } };
}

function receive(line: string, last: LastEvents, handlers: Handlers): void {
  if (!last.start && !line.startsWith('{"event":"start"')) {
    throw new UnusableJudge("too old");
  }
  // A judge that is killed may leave half a line. That it has sent no `end` is reported.
  if (!line.endsWith("}")) {
    return;
  }
  const event = JSON.parse(line) as { event: keyof Events } & Events[keyof Events];
  dispatch(event.event, event, last, handlers);
  if (last.start?.protocol !== PROTOCOL) {
    throw new UnusableJudge("too new");
  }
}

function dispatch<Name extends keyof Events>(name: Name, event: Events[Name], last: LastEvents, on: Handlers): void {
  last[name] = event;
  on[name]?.(event);
}

class JudgeProcess {
  readonly lines: AsyncIterable<string>;
  /** It resolves to how the process has ended, in words. */
  readonly ended: Promise<string>;
  stderr = "";
  private readonly child;

  constructor(executable: string, { args, folder, stdin, signal }: Call) {
    // The texts for a terminal get their colours, since the Test Results panel is one.
    const env = { ...process.env, CLICOLOR_FORCE: "1" };
    this.child = spawn(executable, ["--events", ...args], { cwd: folder, env });
    this.lines = createInterface({ input: this.child.stdout });
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_CHARS);
    });
    // The judge may refuse a text before it has read all of it, and then says why in an event.
    this.child.stdin.on("error", () => undefined).end(stdin);
    // A failure to start shows in `hasStarted`, and `close` follows it too.
    this.child.on("error", () => undefined);
    const stop = (): void => {
      this.stop();
    };
    signal?.addEventListener("abort", stop);
    this.ended = new Promise((resolve) => {
      this.child.on("close", (status, killedBy) => {
        signal?.removeEventListener("abort", stop);
        resolve(killedBy ?? `exit status ${status}`);
      });
    });
  }

  get hasStarted(): boolean {
    return this.child.pid !== undefined;
  }

  stop(): void {
    if (this.hasStarted && this.child.kill("SIGTERM")) {
      setTimeout(() => this.child.kill("SIGKILL"), KILL_AFTER_MS).unref();
    }
  }
}
