// The parts of the model, for those who study it.

import * as native from "../askance_js.js";
import { asJson, checkedGaze, imageOf, partsOf } from "./arguments.js";
import { init } from "./engine.js";

/** @import { Gaze, Pixels, Rendering, Viewing } from "./types.js" */

/**
 * One MIP level of a picture, from 0 to 7, or one band of spatial frequency, from 0 to 11. Both count from the finest.
 * @param {Pixels} image
 * @param {"level" | "band"} kind
 * @param {number} number
 * @param {Viewing} [options]
 * @returns {Promise<{image: ImageData, title: string}>}
 */
export async function layer(image, kind, number, options = {}) {
  if (!["level", "band"].includes(kind) || !Number.isInteger(number)) throw new TypeError('that is no layer; give "level" or "band", and a whole number');
  const [parts, json] = [partsOf(image), asJson(options)];
  await init();
  const figure = native.layer(...parts, kind === "band", number, json);
  const made = { image: imageOf(figure.rgba, figure.width), title: figure.title };
  figure.free();
  return made;
}

/**
 * The edges of the cells of the mode `sectors`, as lines through points of a picture of this size.
 * @param {{width: number, height: number}} size
 * @param {Gaze} gaze
 * @param {Viewing & Rendering} [options]
 * @returns {Promise<Gaze[][]>}
 */
export async function cells({ width, height }, gaze, options = {}) {
  await init();
  return JSON.parse(native.cells(width, height, ...checkedGaze(gaze), asJson(options)));
}
