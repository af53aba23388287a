// Choosing a target: by a box, or as the element at a point.

import { signal } from "@preact/signals";
import type { Gaze } from "askance";
import { tell, warn } from "./messages";
import type { Pane } from "./panes";
import { boxBetween, type Board } from "./picture";
import { openTab } from "./view";

/** Whether the next click or drag chooses a target. A drag with a mouse always does. */
export const isChoosing = signal(false);

/** A box that is being drawn. The keys move its `cursor`, and leave the gaze where it is. */
export const sketch = signal<{ board: Board; cursor: Gaze; corner?: Gaze } | null>(null);

export function startChoosing(pane: Pane): void {
  const picture = pane.picture.value;
  if (!picture) return;
  isChoosing.value = true;
  sketch.value = { board: picture.board, cursor: picture.board.gaze.value ?? picture.middle };
}

export function stopChoosing(): void {
  [isChoosing.value, sketch.value] = [false, null];
}

/** If there is none, a box can be drawn straight away. */
export async function chooseElement(pane: Pane, point: Gaze): Promise<void> {
  const [picture, options] = [pane.picture.value, pane.judging.value];
  if (!picture || !options) return;
  stopChoosing();
  try {
    const box = await pane.judge.call("elementAt", { source: picture.source.value, options, point });
    if (pane.picture.value !== picture) return;
    if (box) {
      picture.board.add(box);
      return openTab("targets");
    }
    tell("No element was found there. Draw a box round it.");
    [isChoosing.value, sketch.value] = [true, { board: picture.board, cursor: point }];
  } catch (error) {
    warn(error);
  }
}

/** Corners that enclose nothing stand for the element there. */
export function chooseBox(pane: Pane, corner: Gaze, opposite: Gaze): void {
  const box = boxBetween(corner, opposite);
  if (box[2] === 0 || box[3] === 0) return void chooseElement(pane, opposite);
  stopChoosing();
  pane.picture.value?.board.add(box);
  openTab("targets");
}
