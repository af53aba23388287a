// The page's side of its workers. Each starts when it is first called, and again after it has crashed.

import { engine } from "../state/engine";
import { whileBusy } from "../state/latest";
import type { Jobs, Outcome } from "./worker";
import address from "./worker?worker&url";

// A worker from a blob is under the page's content security policy. One from a file would need a header.
const script = URL.createObjectURL(new Blob([`import ${JSON.stringify(new URL(address, location.href))};`], { type: "text/javascript" }));

type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

interface Running {
  worker: Worker;
  waiting: ((outcome: Outcome) => void)[];
  isReleased?: boolean;
}

export class WorkerClient {
  #running?: Running;
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  #start(module: WebAssembly.Module): Running {
    const running: Running = { worker: new Worker(script, { type: "module", name: this.#name }), waiting: [] };
    const end = (outcome: Outcome) => {
      running.worker.terminate();
      if (this.#running === running) this.#running = undefined;
      running.waiting.splice(0).forEach((settle) => settle(outcome));
    };
    running.worker.onmessage = ({ data }) => (data.isFatal || (running.isReleased && running.waiting.length === 1) ? end(data) : running.waiting.shift()?.(data));
    running.worker.onerror = () => end({ problem: "a part of askance could not be downloaded; check the connection, and reload the page", isFatal: true });
    running.worker.postMessage(module);
    return running;
  }

  /** Gives its memory back, once it has done what it was asked. */
  release(): void {
    const running = this.#running;
    this.#running = undefined;
    if (!running) return;
    running.isReleased = true;
    if (running.waiting.length === 0) running.worker.terminate();
  }

  call<Job extends keyof Jobs>(job: Job, request: Parameters<Jobs[Job]>[0], transfer: Transferable[] = []): Promise<Result<Job>> {
    return whileBusy<Result<Job>>(async (): Promise<Result<Job>> => {
      const module = await engine;
      const { worker, waiting } = (this.#running ??= this.#start(module));
      worker.postMessage({ job, request }, transfer);
      const outcome = await new Promise<Outcome>((settle) => waiting.push(settle));
      if ("problem" in outcome) throw new Error(outcome.problem);
      return outcome.result as Result<Job>;
    });
  }
}
