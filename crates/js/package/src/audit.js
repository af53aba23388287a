// What is wrong with a screenshot.

import * as native from "../askance_js.js";
import { auditingParts, partsOf } from "./arguments.js";
import { init } from "./engine.js";

/** @import { Auditing, Box, Pixels } from "./types.js" */

/**
 * What one rule finds wrong with one element.
 * @typedef {object} Finding
 * @property {string} rule
 * @property {"error" | "warning"} level
 * @property {Box} box
 * @property {string[]} observers Those who are affected.
 * @property {string} title
 * @property {string} message
 * @property {string} fix
 * @property {string[]} colours The two that are too alike, if it is about colours.
 * @property {string | null} suggested_colour In place of the first of those.
 * @property {number} cause Findings with one cause have one number, from 1.
 */

/**
 * The main fields of what `askance audit --json` prints, and the last four. The others are there too.
 * @typedef {object} Audited
 * @property {number} format
 * @property {boolean} passed Whether none of the `findings` is an error.
 * @property {string[]} observers
 * @property {Record<string, number>} checked How many elements each rule decided.
 * @property {Finding[]} findings From the worst.
 * @property {{rule: string, selector: string, why: string}[]} undecided A selector is a box, such as `24,16,90x34`.
 * @property {string} summary The counts, as a sentence.
 * @property {string[]} notes The zoom that each observer with low vision needs.
 * @property {boolean} looks_dense Whether nearly all its text is large, as it is when `scale` is too low.
 * @property {string[]} warnings
 */

/**
 * Finds text that is too faint or too small, as `askance audit` does in a screenshot.
 * @param {Pixels} image
 * @param {Auditing} [options]
 * @returns {Promise<Audited>}
 */
export async function audit(image, options = {}) {
  const [parts, request] = [partsOf(image), auditingParts(options)];
  await init();
  return Object.assign({}, ...JSON.parse(native.audit(...parts, ...request)));
}
