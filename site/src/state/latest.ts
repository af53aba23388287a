// Work that follows the page's state. It does one request at a time, and skips those that are outdated before their turn.

import { computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";
import { causeOf } from "./messages";

export interface Done<Request, Result> {
  request: Request;
  result?: Result;
  problem?: string;
}

const running = signal(0);

/** Whether anything on show is about to change. */
export const isBusy = computed(() => running.value > 0);

export async function whileBusy<Result>(work: () => Promise<Result>): Promise<Result> {
  running.value = running.peek() + 1;
  try {
    return await work();
  } finally {
    running.value = running.peek() - 1;
  }
}

export class Latest<Request, Result> {
  /** The last request that was done. It may be an earlier one than is wanted now. */
  readonly done = signal<Done<Request, Result> | null>(null);
  readonly isWorking = signal(false);
  readonly stop: () => void;
  readonly #wanted: ReadonlySignal<Request | null>;
  readonly #work: (request: Request) => Promise<Result>;
  /** The JSON of the request that was last begun. */
  #begun = "";

  /** `request` gives null while nothing is wanted. Requests with the same JSON are the same. */
  constructor(request: () => Request | null, work: (request: Request) => Promise<Result>) {
    [this.#wanted, this.#work] = [computed(request), work];
    this.stop = effect(() => {
      const wanted = this.#wanted.value;
      if (this.isWorking.value || !wanted || JSON.stringify(wanted) === this.#begun) return;
      this.#begun = JSON.stringify(wanted);
      untracked(() => whileBusy(() => this.#do(wanted)));
    });
  }

  async #do(request: Request): Promise<void> {
    this.isWorking.value = true;
    this.done.value = await this.#work(request).then(
      (result) => ({ request, result }),
      (error) => ({ request, problem: causeOf(error) }),
    );
    this.isWorking.value = false;
  }
}
