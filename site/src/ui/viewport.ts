// The window on to a picture: its size, its zoom and its scroll.

import { computed, signal } from "@preact/signals";
import type { Box, Gaze } from "askance";
import type { Picture } from "../state/picture";
import { screenPpd, zoom } from "../state/view";
import { fitted } from "./framing";

/** In CSS pixels, round a fitted picture. It also leaves room for a scroll bar, which would otherwise come and go. */
const MARGIN = 10;

/** Those on show, by their panes' indices. */
export const viewports: (Viewport | undefined)[] = [];

export class Viewport {
  readonly picture: Picture;
  /** The box that scrolls, and the picture within it. */
  element!: HTMLElement;
  sheet!: HTMLElement;
  /** The mouse's place in the window, while it is on the picture. */
  pointer?: Gaze;
  readonly room = signal<[number, number] | null>(null);
  /** The part of the picture that is in view. */
  readonly visible = signal<Box | null>(null);

  /** CSS pixels to each of the picture's, when it spans the angles that it does on its device. */
  readonly trueSize = computed(() => screenPpd.value / this.picture.ppd.value);
  /** The same as it is shown. */
  readonly size = computed(() => {
    if (zoom.value !== null || !this.room.value) return (zoom.value ?? 1) * this.trueSize.value;
    const [width, height] = this.room.value.map((side) => Math.max(side - 2 * MARGIN, 1));
    return Math.min(fitted(this.picture, [width, height]), this.trueSize.value);
  });

  /** The point that stays in its place at the next change of size, with that place in the window. */
  #anchor?: [point: Gaze, place: Gaze];

  constructor(picture: Picture) {
    this.picture = picture;
  }

  /** From the window's CSS pixels to the picture's own. */
  pointAt([x, y]: Gaze): Gaze {
    const { left, top, width, height } = this.sheet.getBoundingClientRect();
    return [((x - left) * this.picture.width) / width, ((y - top) * this.picture.height) / height];
  }

  placeOf([x, y]: Gaze): Gaze {
    const { left, top, width, height } = this.sheet.getBoundingClientRect();
    return [left + (x * width) / this.picture.width, top + (y * height) / this.picture.height];
  }

  measure(): void {
    const { left, top, right, bottom, width, height } = this.element.getBoundingClientRect();
    if (String(this.room.peek()) !== String([width, height])) this.room.value = [width, height];
    const [[x, y], [farX, farY]] = [this.picture.within(this.pointAt([left, top])), this.picture.within(this.pointAt([right, bottom]))];
    this.visible.value = [x, y, farX - x, farY - y];
    // A scroll moves the picture under a pointer that keeps still.
    if (this.pointer) this.picture.board.hovered.value = this.picture.within(this.pointAt(this.pointer));
  }

  /** Before a change of size. What is under the pointer, or else the pinned gaze if that is in view, or else the top left, will stay. */
  hold(): void {
    const [[left, top, width, height], { hovered, pinned }] = [this.visible.peek() ?? [0, 0, 0, 0], this.picture.board];
    const isInView = (point: Gaze | null) => point && point[0] >= left && point[0] <= left + width && point[1] >= top && point[1] <= top + height;
    const point = [hovered.peek(), pinned.peek()].find(isInView) ?? [left, top];
    this.#anchor ??= [point, this.placeOf(point)];
  }

  /** After it. */
  restore(): void {
    if (this.#anchor) {
      const [[x, y], [oldX, oldY]] = [this.placeOf(this.#anchor[0]), this.#anchor[1]];
      this.element.scrollBy(x - oldX, y - oldY);
    }
    this.#anchor = undefined;
    this.measure();
  }

  /** Scrolls as little as will bring a box into view, with some room round it. */
  reveal([x, y, width, height]: Box): void {
    const [[left, top], [right, bottom], view] = [this.placeOf([x, y]), this.placeOf([x + width, y + height]), this.element.getBoundingClientRect()];
    const shift = (start: number, end: number, least: number, most: number) => Math.min(start - least - 4 * MARGIN, Math.max(0, end - most + 4 * MARGIN));
    this.element.scrollBy(shift(left, right, view.left, view.right), shift(top, bottom, view.top, view.bottom));
  }

  /** Pictures that share a gaze are scrolled together. */
  leadOthers(): void {
    for (const other of viewports) {
      if (other && other !== this && other.picture.board === this.picture.board) other.element.scrollTo(this.element.scrollLeft, this.element.scrollTop);
    }
  }
}
