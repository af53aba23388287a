// How large a picture is shown, and which part of it is drawn. Verdicts and downloads depend on none of this.

import type { Box } from "askance";
import type { Picture } from "../state/picture";
import type { Cut } from "../work/painting";

/** Height over width from which a picture is a whole page: fitted by its width alone, and scrolled. */
const TALL = 2.5;

/** In pixels: the most that are drawn if fewer will do, and the longest side that every GPU takes. */
const [MOST_DRAWN, LONGEST_SIDE] = [4e6, 8192];

/** In pixels per degree: the fewest at which the model finds small letters, and the fewest that it takes. */
const [FEWEST_FOR_LETTERS, FEWEST] = [30, 2];

/** In drawn pixels. A part's edges lie on a grid this wide, at least a margin beyond what is in view, so that most scrolls need no new part. */
const [GRID, MARGIN] = [512, 128];

/** CSS pixels to each of the picture's, when it fits a `room` of so many. */
export function fitted({ width, height }: Picture, room: [number, number]): number {
  return height > TALL * width ? room[0] / width : Math.min(room[0] / width, room[1] / height);
}

/** `density` is the screen's pixels to each of the picture's. At a half or less, half as many are drawn each way. */
export function cutFor(picture: Picture, visible: Box, density: number): Omit<Cut, "source"> {
  const { width, height, ppd } = picture;
  let reduction = 1;
  const fewest = () => ((visible[2] * visible[3]) / reduction ** 2 > MOST_DRAWN ? FEWEST : FEWEST_FOR_LETTERS);
  while (2 * reduction * density <= 1 && ppd.value / (2 * reduction) >= fewest()) reduction *= 2;
  if (width * height <= MOST_DRAWN * reduction ** 2 && Math.max(width, height) <= LONGEST_SIDE * reduction) return { part: [0, 0, width, height], reduction };
  const [grid, margin] = [GRID * reduction, MARGIN * reduction];
  const [[left, right], [top, bottom]] = [width, height].map((side, axis) => [
    Math.max(0, Math.floor((visible[axis] - margin) / grid) * grid),
    Math.min(side, Math.ceil((visible[axis] + visible[axis + 2] + margin) / grid) * grid),
  ]);
  return { part: [left, top, right - left, bottom - top], reduction };
}
