// What is seen from a gaze.

import * as native from "../askance_js.js";
import { asJson, checkedGaze, flatFixations, imageOf, partsOf } from "./arguments.js";
import { Presenter, show } from "./canvas.js";
import { init } from "./engine.js";
import { Helpers } from "./helpers.js";
import { trail } from "./memory.js";

/** @import { Memory } from "./memory.js" */
/** @import { Gaze, Pixels, Rendering, Viewing } from "./types.js" */

/**
 * @typedef {object} Fallback
 * @property {boolean} [fallback] Go on with the CPU if the GPU is missing or fails, as `auto` does, even with the back end `gpu`.
 */

/**
 * @typedef {object} Remembering
 * @property {Memory} [memory] Keep this many of the gaze's earlier fixations clear, or all. They are found by the times of the calls. Default: 0.
 */

/**
 * @typedef {object} Helped
 * @property {number} [workers] In a browser, on the CPU, so many more workers each render a strip. Each holds its own copy of the prepared picture. Default: up to 3, by the cores and the picture's size.
 */

/**
 * Its calls are done in turn. Given any `earlier` fixations, those stay clear, in place of the `memory`'s.
 * @typedef {object} Prepared
 * @property {"gpu" | "cpu"} backend
 * @property {string | undefined} whyCpu In a few words, while the CPU renders.
 * @property {string | undefined} warning The cause, once the CPU has taken over from a GPU that failed.
 * @property {number} workers How many more workers were ready to help at the last call.
 * @property {(gaze: Gaze, earlier?: Gaze[]) => Promise<ImageData>} render Under Node, which has no `ImageData`, it gives that shape.
 * @property {(canvas: HTMLCanvasElement | OffscreenCanvas, gaze: Gaze, earlier?: Gaze[]) => Promise<void>} draw Unless fixations are remembered, nothing is read back from the GPU. A gaze is skipped if a later one is waiting.
 * @property {(gaze: Gaze, earlier?: Gaze[]) => Promise<ImageBitmap>} bitmap What `draw` shows, for a worker to hand to its page.
 * @property {(image: Pixels) => Promise<void>} update Takes a new picture of the same size.
 * @property {() => Promise<void>} free Gives its memory back and ends its workers, without waiting for the garbage collector.
 */

const MOST_WORKERS = 16;

/** @type {FinalizationRegistry<Helpers>} For a picture that is dropped without `free`. */
const abandoned = new FinalizationRegistry((helpers) => helpers.stop());

/** @type {Map<string, Promise<native.Renderer>>} */
const renderers = new Map();

/**
 * Does all the work that does not depend on the gaze. On the CPU, it and each rendering hold up the calling thread.
 * @param {Pixels} image
 * @param {Viewing & Rendering & Fallback & Remembering & Helped} [options]
 * @returns {Promise<Prepared>}
 */
export async function prepare(image, { backend = "auto", fallback = false, memory = 0, workers, ...options } = {}) {
  const [[rgba, width, height], json, key] = [partsOf(image), asJson(options), `${backend} ${fallback}`];
  await init();
  // Bad options are refused before they can cost a renderer.
  const ppd = native.pixels_per_degree(json);
  const fixations = await trail(memory ?? 0, ppd);
  const count = workers ?? undefined;
  if (count !== undefined && !(Number.isInteger(count) && count >= 0 && count <= MOST_WORKERS)) {
    throw new TypeError(`workers is ${JSON.stringify(workers)}; give a whole number from 0 to ${MOST_WORKERS}`);
  }
  const renderer = renderers.get(key) ?? native.Renderer.open(backend, fallback);
  renderers.set(key, renderer);
  /** @param {unknown} error */
  const reopen = (error) => {
    // Its device may be lost.
    renderers.delete(key);
    throw error;
  };
  /** @type {native.Prepared | undefined} */
  let prepared = await renderer.then((opened) => opened.prepare(rgba, width, height, json)).catch(reopen);
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  const helpers = new Helpers([rgba, width, height], json, !prepared.is_on_gpu() && native.renders_in_strips(json) ? count : 0);
  const presenter = new Presenter();
  /** @type {WeakMap<object, object>} The last call to draw on each canvas. */
  const newest = new WeakMap();

  /** @param {native.Prepared} prepared */
  function noteBackend(prepared) {
    handle.backend = prepared.is_on_gpu() ? "gpu" : "cpu";
    handle.workers = helpers.ready;
    handle.whyCpu = prepared.why_cpu();
    handle.warning ??= prepared.take_warning();
  }

  /** @type {<T>(work: (prepared: native.Prepared) => T | Promise<T>) => Promise<T>} */
  const inTurn = (work) => {
    const turn = last.then(async () => {
      if (!prepared) throw new Error("the picture has been freed; prepare it again");
      const result = await work(prepared);
      noteBackend(prepared);
      return result;
    });
    last = turn.catch(() => {});
    return turn;
  };

  /** @typedef {[x: number, y: number, earlier: Float64Array]} Look */

  /** @type {(gaze: Gaze, earlier: Gaze[] | undefined) => Look} It is asked at the call, since time decides what is a fixation. */
  const lookAt = (gaze, earlier) => [...checkedGaze(gaze), flatFixations(earlier ?? fixations.follow(gaze))];

  /** @type {(prepared: native.Prepared, look: Look) => Promise<ImageData>} */
  async function inMemory(prepared, [x, y, earlier]) {
    const shared = earlier.length === 0 ? await helpers.render(prepared, { x, y, width, height, ppd }) : undefined;
    return imageOf(shared ?? (await prepared.render(x, y, earlier).catch(reopen)), width);
  }

  /** @type {(prepared: native.Prepared, look: Look) => Promise<ImageBitmap | undefined>} */
  async function onGpu(prepared, [x, y, earlier]) {
    if (earlier.length > 0) return;
    const [device, texture] = prepared.render_texture(x, y);
    // A canvas throws if its device is lost. Rendering to memory then meets the loss, and deals with it.
    const bitmap = texture && (await presenter.bitmapOf(device, texture).catch(() => undefined));
    if (prepared.confirm_texture()) return bitmap;
    bitmap?.close();
  }

  /** @type {(prepared: native.Prepared, look: Look) => Promise<ImageBitmap>} */
  async function asBitmap(prepared, look) {
    if (!("createImageBitmap" in globalThis)) throw new Error("there are no bitmaps or canvases outside a browser; use render()");
    return (await onGpu(prepared, look).catch(reopen)) ?? createImageBitmap(await inMemory(prepared, look));
  }

  /** @type {Prepared} */
  const handle = {
    backend: "cpu",
    whyCpu: undefined,
    warning: undefined,
    workers: 0,
    async render(gaze, earlier) {
      const look = lookAt(gaze, earlier);
      return inTurn((prepared) => inMemory(prepared, look));
    },
    async draw(canvas, gaze, earlier) {
      const look = lookAt(gaze, earlier);
      newest.set(canvas, look);
      await inTurn(async (prepared) => newest.get(canvas) === look && show(canvas, await asBitmap(prepared, look)));
    },
    async bitmap(gaze, earlier) {
      const look = lookAt(gaze, earlier);
      return inTurn((prepared) => asBitmap(prepared, look));
    },
    update: (image) =>
      inTurn((prepared) => {
        const parts = partsOf(image);
        prepared.update(...parts);
        helpers.update(parts);
      }),
    async free() {
      const turn = last.then(() => {
        helpers.stop();
        prepared?.free();
        prepared = undefined;
      });
      await (last = turn);
    },
  };
  noteBackend(prepared);
  abandoned.register(handle, helpers);
  return handle;
}

/**
 * What is seen of `image` with the eye on `gaze`. For several gazes, `prepare` it once.
 * @param {Pixels} image
 * @param {Gaze} gaze
 * @param {Viewing & Rendering & Fallback} [options]
 * @returns {Promise<ImageData>}
 */
export async function render(image, gaze, options) {
  const prepared = await prepare(image, { workers: 0, ...options });
  return prepared.render(gaze).finally(prepared.free);
}

/**
 * How many of a picture's pixels span a degree under these options. It rejects any that `prepare` would.
 * @param {Viewing & Rendering} [options]
 * @returns {Promise<number>}
 */
export async function pixelsPerDegree(options = {}) {
  await init();
  return native.pixels_per_degree(asJson(options));
}
