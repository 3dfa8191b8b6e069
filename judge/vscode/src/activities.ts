/** The work that is under way on each solution. */

import * as vscode from "vscode";
import type { Progress } from "./protocol";
import type { Solution } from "./solution";

/** New work cancels the earlier work of its own kind, whose results would be mixed with its own. Other kinds go on. */
export type Kind = "run" | "typed input" | "search" | "bundle";

export class Activity {
  readonly startedAt = Date.now();
  readonly signal: AbortSignal;
  /** What it is doing, in a few words. */
  status = "starting";
  private readonly controller = new AbortController();

  constructor(
    readonly solution: Solution,
    readonly kind: Kind,
    cancellations: AbortSignal[],
    private readonly onProgress: () => void,
  ) {
    this.signal = AbortSignal.any([this.controller.signal, ...cancellations]);
  }

  /** It is the handler of the judge's `progress` events. */
  readonly progress = ({ status, done, total }: Progress): void => {
    this.status = done > 0 && done < total ? `${done}/${total}` : status;
    this.onProgress();
  };

  cancel(): void {
    this.controller.abort();
  }
}

export class Activities {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly running = new Set<Activity>();
  private cancellation = new AbortController();

  /** It is aborted when the user next cancels all work. */
  get signal(): AbortSignal {
    return this.cancellation.signal;
  }

  /** The newest comes last. */
  on(solution: Solution): Activity[] {
    return [...this.running].filter((activity) => activity.solution === solution);
  }

  async perform<T>(
    solution: Solution,
    kind: Kind,
    cancellations: AbortSignal[],
    work: (activity: Activity) => Promise<T>,
  ): Promise<T> {
    for (const earlier of this.on(solution).filter((activity) => activity.kind === kind)) {
      earlier.cancel();
    }
    const activity = new Activity(solution, kind, [this.signal, ...cancellations], () => this.changed.fire());
    this.running.add(activity);
    this.changed.fire();
    try {
      return await work(activity);
    } finally {
      this.running.delete(activity);
      this.changed.fire();
    }
  }

  cancelOn(solution: Solution): void {
    for (const activity of this.on(solution)) {
      activity.cancel();
    }
  }

  cancelAll(): void {
    this.cancellation.abort();
    this.cancellation = new AbortController();
  }
}
