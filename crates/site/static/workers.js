// The page's workers. Each starts when it is first called, and again after it has crashed.

/** @typedef {[Uint8Array<ArrayBuffer>, number] | Blob | ImageBitmap | null} Payload RGBA with its width, or a file. */
/** @typedef {[string, Uint8Array<ArrayBuffer>]} Reply JSON, and bytes. */
/** @typedef {{reply: Reply} | {problem: string, isFatal: boolean}} Outcome */

// A worker from a blob is under the page's content security policy. One from a file would need a header.
const script = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL("worker.js", import.meta.url))};`], { type: "text/javascript" }),
);

export class Workers {
  /** @type {Map<string, {worker: Worker, waiting: ((outcome: Outcome) => void)[]}>} */
  #running = new Map();
  #module;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /** @param {string} name */
  start(name) {
    const worker = new Worker(script, { type: "module", name });
    /** @type {((outcome: Outcome) => void)[]} */
    const waiting = [];
    /** @param {Outcome} outcome */
    const end = (outcome) => {
      worker.terminate();
      this.#running.delete(name);
      waiting.splice(0).forEach((settle) => settle(outcome));
    };
    worker.onmessage = ({ data }) => (data.isFatal ? end(data) : waiting.shift()?.(data));
    worker.onerror = () => end({ problem: "a worker could not be started; reload the page", isFatal: true });
    worker.postMessage(this.#module);
    this.#running.set(name, { worker, waiting });
    return { worker, waiting };
  }

  /**
   * The payload is handed over, not copied.
   * @param {string} name
   * @param {string} request
   * @param {Payload} payload
   * @returns {Promise<Reply>}
   */
  call(name, request, payload) {
    const { worker, waiting } = this.#running.get(name) ?? this.start(name);
    const transfer = Array.isArray(payload) ? [payload[0].buffer] : payload instanceof ImageBitmap ? [payload] : [];
    return new Promise((resolve, reject) => {
      worker.postMessage({ request, payload }, transfer);
      waiting.push((outcome) => ("reply" in outcome ? resolve(outcome.reply) : reject(new Error(outcome.problem))));
    });
  }
}
