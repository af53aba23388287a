// What can be seen and read from a gaze.

import * as native from "../askance_js.js";
import { asJson, checkedBox, checkedGaze, checkingAsJson, imageOf, partsOf } from "./arguments.js";
import { init } from "./engine.js";

/** @import { Box, Checking, Gaze, Pixels, Viewing } from "./types.js" */

/**
 * @typedef {"visible" | "readable" | "stands_out" | "comfortable" | "recognisable"} Question
 * @typedef {{answer: "yes" | "no"} | {answer: "cannot_tell" | "does_not_apply", why: string}} Answer
 * @typedef {Record<Answer["answer"], number>} Counts
 */

/**
 * A target from one gaze. A score runs from 0 to 1, and passes from 0.5.
 * @typedef {object} GazeVerdict
 * @property {Gaze} gaze
 * @property {number} eccentricity_deg
 * @property {number} visible
 * @property {number | null} readable Null if it has no letters.
 * @property {number} stands_out
 * @property {number} rank
 * @property {number} rank_of The number of elements that it is ranked among.
 * @property {Record<Question, Answer>} answers
 * @property {{visible: number | null, readable: number | null}} within_deg How near the gaze must be, on its present side.
 * @property {{score: string, why: string, text: string}[]} advice For each score that it fails, and for text that is hard to read.
 */

/**
 * @typedef {object} Judged
 * @property {string} name
 * @property {Box} box
 * @property {{visible: number | null, readable: number | null}} reach_deg
 * @property {{visible: Gaze[] | null, readable: Gaze[] | null}} reach The outlines of the same.
 * @property {GazeVerdict[]} from One for each gaze.
 */

/**
 * The main fields of what `askance check --json` prints. The others are there too.
 * @typedef {object} Findings
 * @property {number} format
 * @property {{ppd: number, in_words: string}} geometry
 * @property {string} observer
 * @property {number} clutter
 * @property {{gaze: Gaze, assumed: boolean}[]} gazes
 * @property {Judged[]} targets
 * @property {Record<Question, Counts>} counts
 * @property {{rule: string, passed: boolean, counts: Counts, failures: string[]}[]} rules
 * @property {boolean} passed
 * @property {string[]} warnings
 */

/**
 * @typedef {GazeVerdict & Pick<Judged, "reach"> & {words: [heading: string, cell: string][], remarks: string[]}} Described
 * A target from one gaze, with its row of the command's table, and its advice as sentences.
 */

/**
 * A picture that is ready to be judged from gaze after gaze. Its calls throw on bad input.
 * @typedef {object} Survey
 * @property {Gaze} firstFixation The likeliest place of a first look.
 * @property {number} clutter From 0 to 100.
 * @property {(box: Box, gaze: Gaze) => Described} judge As `check` does. It throws for a box that holds only background.
 * @property {(point: Gaze) => Box | null} elementAt The smallest of the nearest elements, within a degree.
 * @property {(gaze: Gaze) => [box: Box, isLegible: boolean][]} letters
 * @property {(gaze?: Gaze) => ImageData} attentionMap Where people look first or, from a gaze, next, as coarse colours to stretch over the picture.
 * @property {() => ImageData} clutterMap The same for clutter.
 * @property {() => void} free Gives its memory back, without waiting for the garbage collector.
 */

/**
 * Whether each target can be seen and read from each gaze, and from where it can.
 * @param {Pixels} image
 * @param {Viewing & Checking} [options]
 * @returns {Promise<Findings>}
 */
export async function check(image, options = {}) {
  const [json, parts] = [checkingAsJson(options), partsOf(image)];
  await init();
  const [findings, warnings] = JSON.parse(native.check(...parts, json));
  return { ...findings, warnings };
}

/** @param {native.Figure} figure */
function mapOf(figure) {
  const map = imageOf(figure.rgba, figure.width);
  figure.free();
  return map;
}

/**
 * Does the part of `check` that depends on neither a gaze nor a target.
 * @param {Pixels} image
 * @param {Viewing} [options]
 * @returns {Promise<Survey>}
 */
export async function survey(image, options = {}) {
  const [parts, json] = [partsOf(image), asJson(options)];
  await init();
  /** @type {native.Survey | undefined} */
  let held = new native.Survey(...parts, json);
  const surveyed = () => {
    if (!held) throw new Error("the survey has been freed; make it again");
    return held;
  };
  const [x, y] = held.first_fixation();
  return {
    firstFixation: [x, y],
    clutter: held.clutter(),
    judge: (box, gaze) => JSON.parse(surveyed().judge(...checkedGaze(gaze), checkedBox(box))),
    elementAt: (point) => JSON.parse(surveyed().element_at(...checkedGaze(point))),
    letters: (gaze) => JSON.parse(surveyed().letters(...checkedGaze(gaze))),
    attentionMap: (gaze) => mapOf(surveyed().attention_map(...(gaze ? checkedGaze(gaze) : []))),
    clutterMap: () => mapOf(surveyed().clutter_map()),
    free() {
      held?.free();
      held = undefined;
    },
  };
}
