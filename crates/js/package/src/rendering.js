// What is seen from a gaze.

import * as native from "../askance_js.js";
import { asJson, checkedGaze, imageOf, partsOf } from "./arguments.js";
import { Presenter, show } from "./canvas.js";
import { init } from "./engine.js";

/** @import { Gaze, Pixels, Rendering, Viewing } from "./types.js" */

/**
 * @typedef {object} Fallback
 * @property {boolean} [fallback] Go on with the CPU if the GPU is missing or fails, as `auto` does, even with the back end `gpu`.
 */

/**
 * Its calls are done in turn.
 * @typedef {object} Prepared
 * @property {"gpu" | "cpu"} backend
 * @property {string | undefined} whyCpu In a few words, while the CPU renders.
 * @property {string | undefined} warning The cause, once the CPU has taken over from a GPU that failed.
 * @property {(gaze: Gaze) => Promise<ImageData>} render Under Node, which has no `ImageData`, it gives that shape.
 * @property {(canvas: HTMLCanvasElement | OffscreenCanvas, gaze: Gaze) => Promise<void>} draw Nothing is read back from the GPU. A gaze is skipped if a later one is waiting.
 * @property {(gaze: Gaze) => Promise<ImageBitmap>} bitmap What `draw` shows, for a worker to hand to its page.
 * @property {(image: Pixels) => Promise<void>} update Takes a new picture of the same size.
 * @property {() => Promise<void>} free Gives its memory back, without waiting for the garbage collector.
 */

/** @type {Map<string, Promise<native.Renderer>>} */
const renderers = new Map();

/**
 * Does all the work that does not depend on the gaze. On the CPU, it and each rendering hold up the calling thread.
 * @param {Pixels} image
 * @param {Viewing & Rendering & Fallback} [options]
 * @returns {Promise<Prepared>}
 */
export async function prepare(image, { backend = "auto", fallback = false, ...options } = {}) {
  const [[rgba, width, height], json, key] = [partsOf(image), asJson(options), `${backend} ${fallback}`];
  await init();
  // Bad options are refused before they can cost a renderer.
  native.pixels_per_degree(json);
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
  const presenter = new Presenter();
  /** @type {WeakMap<object, object>} The last call to draw on each canvas. */
  const newest = new WeakMap();

  /** @param {native.Prepared} prepared */
  function noteBackend(prepared) {
    handle.backend = prepared.is_on_gpu() ? "gpu" : "cpu";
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

  /** @type {(prepared: native.Prepared, gaze: Gaze) => Promise<ImageData>} */
  const inMemory = async (prepared, gaze) => imageOf(await prepared.render(...gaze).catch(reopen), width);

  /** @type {(prepared: native.Prepared, gaze: Gaze) => Promise<ImageBitmap | undefined>} */
  async function onGpu(prepared, gaze) {
    const [device, texture] = prepared.render_texture(...gaze);
    // A canvas throws if its device is lost. Rendering to memory then meets the loss, and deals with it.
    const bitmap = texture && (await presenter.bitmapOf(device, texture).catch(() => undefined));
    if (prepared.confirm_texture()) return bitmap;
    bitmap?.close();
  }

  /** @type {(prepared: native.Prepared, gaze: Gaze) => Promise<ImageBitmap>} */
  async function asBitmap(prepared, gaze) {
    if (!("createImageBitmap" in globalThis)) throw new Error("there are no bitmaps or canvases outside a browser; use render()");
    return (await onGpu(prepared, gaze).catch(reopen)) ?? createImageBitmap(await inMemory(prepared, gaze));
  }

  /** @type {Prepared} */
  const handle = {
    backend: "cpu",
    whyCpu: undefined,
    warning: undefined,
    render: (gaze) => inTurn((prepared) => inMemory(prepared, checkedGaze(gaze))),
    async draw(canvas, gaze) {
      const call = { gaze: checkedGaze(gaze) };
      newest.set(canvas, call);
      await inTurn(async (prepared) => newest.get(canvas) === call && show(canvas, await asBitmap(prepared, gaze)));
    },
    bitmap: (gaze) => inTurn((prepared) => asBitmap(prepared, checkedGaze(gaze))),
    update: (image) => inTurn((prepared) => prepared.update(...partsOf(image))),
    async free() {
      const turn = last.then(() => {
        prepared?.free();
        prepared = undefined;
      });
      await (last = turn);
    },
  };
  noteBackend(prepared);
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
  const prepared = await prepare(image, options);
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
