// Verdicts, maps and the audit. They are always of the whole picture, in its own pixels.

import { audit, survey, type Audited, type Auditing, type Box, type Described, type Gaze, type Survey, type Viewing } from "askance";
import { boxPath } from "../drawing";
import { clipped, cropped, pixelsOf, type Source } from "./source";

export type MapName = "attention" | "clutter" | "legibility";

export interface Subject {
  source: Source;
  options: Viewing;
}

export interface Question extends Subject {
  gaze: Gaze;
  boxes: Box[];
  map: MapName | null;
  /** Whether the gaze is meant, so that attention starts from it. */
  isPinned: boolean;
}

export interface Answers {
  /** For each box, or why it cannot be judged. */
  verdicts: (Described | string)[];
  clutter: number;
  heat?: ImageData;
  /** As the data of SVG paths. */
  letters?: { legible: string; illegible: string };
}

export interface Findings extends Audited {
  /** The worst element of each of the first causes. */
  closeUps: ImageData[];
}

const MOST_CLOSE_UPS = 50;

/** In CSS pixels of the picture: the margin of a close-up, and its greatest width and height. */
const [MARGIN, WIDEST, TALLEST] = [8, 300, 72];

let held: { key: string; survey: Survey } | undefined;

async function surveyOf({ source, options }: Subject): Promise<Survey> {
  const key = JSON.stringify([source.id, options]);
  if (held?.key !== key) {
    held?.survey.free();
    held = undefined;
    held = { key, survey: await survey(await pixelsOf(source), options) };
  }
  return held.survey;
}

export async function firstFixation(subject: Subject): Promise<Gaze> {
  return (await surveyOf(subject)).firstFixation;
}

export async function elementAt({ point, ...subject }: Subject & { point: Gaze }): Promise<Box | null> {
  return (await surveyOf(subject)).elementAt(point);
}

function verdictOn(surveyed: Survey, box: Box | null, gaze: Gaze): Described | string {
  if (!box) return "it lies outside this picture";
  try {
    return surveyed.judge(box, gaze);
  } catch (error) {
    if (!(error instanceof Error) || error instanceof WebAssembly.RuntimeError) throw error;
    return error.message;
  }
}

export async function judge({ gaze, boxes, map, isPinned, ...subject }: Question): Promise<Answers> {
  const surveyed = await surveyOf(subject);
  const answers: Answers = { verdicts: boxes.map((box) => verdictOn(surveyed, clipped(box, subject.source), gaze)), clutter: surveyed.clutter };
  if (map === "attention") answers.heat = surveyed.attentionMap(isPinned ? gaze : undefined);
  if (map === "clutter") answers.heat = surveyed.clutterMap();
  if (map === "legibility") {
    answers.letters = { legible: "", illegible: "" };
    for (const [box, isLegible] of surveyed.letters(gaze)) answers.letters[isLegible ? "legible" : "illegible"] += boxPath(box, 1);
  }
  return answers;
}

export async function findProblems({ source, options }: { source: Source; options: Auditing & { scale: number } }): Promise<Findings> {
  const image = await pixelsOf(source);
  const audited = await audit(image, options);
  const [margin, widest, tallest] = [MARGIN, WIDEST, TALLEST].map((length) => Math.round(length * options.scale));
  const worst = audited.findings.filter((finding, index, all) => finding.cause !== all[index - 1]?.cause);
  const closeUps = worst.slice(0, MOST_CLOSE_UPS).map(({ box: [x, y, width, height] }) => {
    const [left, top] = [Math.max(0, x - margin), Math.max(0, y - margin)];
    return cropped(image, [left, top, Math.min(width + 2 * margin, widest, image.width - left), Math.min(height + 2 * margin, tallest, image.height - top)]);
  });
  return { ...audited, closeUps };
}
