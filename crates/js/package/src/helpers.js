// Other workers that each render a strip of the picture on the CPU. They share no memory, and so need no special headers.

import * as native from "../askance_js.js";
import source from "../helper_source.js";

/** @typedef {[rgba: Uint8Array, width: number, height: number]} Parts */
/** @typedef {{ module: WebAssembly.Module, parts: Parts, json: string } | { strip: [x: number, y: number, top: number, bottom: number] }} Request */

/** Unless told otherwise, there are at most so many, and all their copies of the picture have at most so many pixels. */
const MOST_HELPERS = 3;
const MOST_PIXELS = 6e6;

/** A smaller picture is rendered about as soon as a helper could answer. */
const LEAST_PIXELS = 2e5;

/** A picture that is replaced sooner after its first rendering, as a video's frame is, is not worth preparing again. */
const LASTING_MS = 150;

/** Most of the work lies within so many degrees of the gaze. A row through it costs about so many more than one far off. */
const [BUSY_DEGREES, BUSY_ROWS] = [10, 3];

/** @type {(pixels: number) => number} */
function usualCount(pixels) {
  const spareCores = (globalThis.navigator?.hardwareConcurrency ?? 1) - 1;
  return pixels < LEAST_PIXELS ? 0 : Math.min(MOST_HELPERS, spareCores, Math.floor(MOST_PIXELS / pixels));
}

/** @type {(count: number, height: number, gazeY: number, ppd: number) => number[]} Where strips of equal work start, and then the height. */
function cuts(count, height, gazeY, ppd) {
  let total = 0;
  const before = Array.from({ length: height }, (_, y) => (total += 1 + BUSY_ROWS * Math.max(0, 1 - Math.abs(y - gazeY) / (BUSY_DEGREES * ppd))));
  return [...Array.from({ length: count }, (_, strip) => before.findIndex((sum) => sum > (strip * total) / count)), height];
}

class Helper {
  /** @type {Array<(answer: Uint8Array | null | undefined) => void>} */
  #waiting = [];
  /** @type {Worker | undefined} */
  #worker;
  #address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

  constructor() {
    try {
      this.#worker = new Worker(this.#address, { name: "askance helper" });
      this.#worker.onmessage = ({ data }) => (data === undefined ? this.stop() : this.#waiting.shift()?.(data));
      this.#worker.onerror = (event) => (event.preventDefault(), this.stop());
    } catch {
      // The page's policy forbids it.
      this.stop();
    }
  }

  get isIdle() {
    return this.#waiting.length === 0;
  }

  /** @type {(request: Request) => Promise<Uint8Array | null | undefined>} Undefined if it has failed, and so stopped. */
  async ask(request) {
    try {
      this.#worker?.postMessage(request);
    } catch {
      this.stop();
    }
    return this.#worker && new Promise((settle) => this.#waiting.push(settle));
  }

  stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    URL.revokeObjectURL(this.#address);
    this.#waiting.splice(0).forEach((settle) => settle(undefined));
  }
}

/**
 * Nothing waits for them. They are sent a picture that has lasted and is rendered again, and each takes a strip once it has prepared
 * that. The calling thread does the work of any that fails.
 */
export class Helpers {
  /** @type {Helper[]} */
  #all = [];
  /** @type {Helper[]} Those that hold the present picture. */
  #ready = [];
  /** @type {{ parts: Parts, sent: Set<Helper>, firstRendered?: number } | undefined} The present picture, until all have been sent it. */
  #unsent;
  #count;
  #json;

  /**
   * @param {Parts} parts
   * @param {string} json The options.
   * @param {number | undefined} count
   */
  constructor(parts, json, count = usualCount(parts[1] * parts[2])) {
    this.#count = "Worker" in globalThis ? count : 0;
    this.#json = json;
    this.update(parts);
  }

  get ready() {
    return this.#ready.length;
  }

  /** @param {Parts} parts */
  update([rgba, width, height]) {
    this.#ready = [];
    this.#unsent = this.#count > 0 ? { parts: [rgba.slice(), width, height], sent: new Set() } : undefined;
  }

  #send() {
    const [unsent, ready, now] = [this.#unsent, this.#ready, performance.now()];
    if (!unsent || now - (unsent.firstRendered ??= now) < LASTING_MS) return;
    while (this.#all.length < this.#count) this.#all.push(new Helper());
    // One that is still busy with an older picture is sent this one later, so that none piles up.
    for (const helper of this.#all.filter((it) => it.isIdle && !unsent.sent.has(it))) {
      unsent.sent.add(helper);
      helper.ask({ module: native.own_module(), parts: unsent.parts, json: this.#json }).then((answer) => answer === null && ready.push(helper));
    }
    if (unsent.sent.size === this.#count) this.#unsent = undefined;
  }

  /**
   * Gives the whole rendering, or nothing if no helper is ready.
   * @param {native.Prepared} prepared
   * @param {{ x: number, y: number, width: number, height: number, ppd: number }} look
   * @returns {Promise<Uint8Array | undefined>}
   */
  async render(prepared, { x, y, width, height, ppd }) {
    this.#send();
    const helpers = this.#ready.slice(0, Math.floor(height / 64));
    if (helpers.length === 0) return;
    const tops = cuts(helpers.length + 1, height, y, ppd);
    /** @type {(number: number) => [number, number, number, number]} */
    const strip = (number) => [x, y, tops[number], tops[number + 1]];
    const answers = helpers.map((helper, index) => helper.ask({ strip: strip(index + 1) }));
    const rgba = new Uint8Array(4 * width * height);
    rgba.set(prepared.render_rows(...strip(0)));
    for (const [index, answer] of answers.entries()) {
      const rows = await answer;
      if (!rows) this.#ready.splice(this.#ready.indexOf(helpers[index]), 1);
      rgba.set(rows ?? prepared.render_rows(...strip(index + 1)), 4 * width * tops[index + 1]);
    }
    return rgba;
  }

  stop() {
    this.#all.forEach((helper) => helper.stop());
    [this.#ready, this.#unsent] = [[], undefined];
  }
}
