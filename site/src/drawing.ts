// What is drawn over a picture, in its pixels. The stage shows it as SVG, and a download paints it on a canvas.

import type { Box, Gaze } from "askance";

export interface Shape {
  /** The data of an SVG path. */
  path: string;
  colour: string;
  /** Of its line, in CSS pixels. A shape with none is filled, and a line wider than 1 has an `EDGE`. */
  width?: number;
  isDashed?: boolean;
}

export interface Label {
  text: string;
  at: Gaze;
  /** Of its background. Its letters are white. */
  colour: string;
  /** Where its top-left corner lies from `at`, in its own widths and heights. */
  shift: [number, number];
}

export interface Drawing {
  shapes: Shape[];
  labels: Label[];
}

/** Lines are dark with a light edge, so that they show on anything. */
export const EDGE = "#ffffffe6";

/** In CSS pixels. */
export const LABEL_HEIGHT = 20;

export const COLOURS = {
  error: "#b3182b",
  warning: "#7a4b00",
  undecided: "#4a4a4a",
  target: "#5b21b6",
  gaze: "#111111",
  readable: "#0a56b0",
  visible: "#c25a00",
};

export function boxPath([x, y, width, height]: Box, margin = 0): string {
  return `M${x - margin},${y - margin}h${width + 2 * margin}v${height + 2 * margin}h${-width - 2 * margin}z`;
}

export function joined(...drawings: (Partial<Drawing> | false | null | undefined)[]): Drawing {
  return { shapes: drawings.flatMap((it) => (it && it.shapes) || []), labels: drawings.flatMap((it) => (it && it.labels) || []) };
}
