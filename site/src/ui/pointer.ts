// What a mouse, a pen or fingers do on a picture.

import type { Gaze } from "askance";
import { chooseBox, chooseElement, isChoosing, sketch } from "../state/choosing";
import { activate, type Pane } from "../state/panes";
import { ZOOMS, showSimulation, showing, shownZoom, zoom } from "../state/view";
import type { Viewport } from "./viewport";

/** In CSS pixels: how far a press moves before it is a drag, and how near the cross a click lets it go. */
const [DRAG, ON_THE_CROSS] = [6, 10];

/** The wheel's pixels for a zoom by a factor of e. */
const WHEEL_PER_E = 300;

const apart = ([x, y]: Gaze, [otherX, otherY]: Gaze): number => Math.hypot(x - otherX, y - otherY);
const placeOf = (event: MouseEvent): Gaze => [event.clientX, event.clientY];

function zoomBy(factor: number): void {
  zoom.value = Math.min(Math.max((zoom.value ?? shownZoom.value) * factor, ZOOMS[0]), ZOOMS[ZOOMS.length - 1]);
}

export function pointerHandlers(pane: Pane, viewport: Viewport) {
  const { picture } = viewport;
  const { board } = picture;
  const pointOf = (event: MouseEvent) => picture.within(viewport.pointAt(placeOf(event)));
  /** Where each pointer that is down now is. */
  const down = new Map<number, Gaze>();
  let press: { place: Gaze; point: Gaze; kind: "click" | "drag" | "box" | "pinch" } | undefined;
  let isLeading = false;

  /** A finger draws a box only when it is asked to. Otherwise it scrolls a picture that is too large, or else leads the gaze. */
  function dragFinger(event: PointerEvent, last: Gaze): void {
    const { element } = viewport;
    const [across, down] = [last[0] - event.clientX, last[1] - event.clientY];
    // The browser takes over a swipe up or down, but only after its first moves.
    isLeading ||= Math.abs(across) > Math.abs(down);
    if (element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight) element.scrollBy(across, down);
    else if (isLeading) board.pinned.value = pointOf(event);
  }

  function click(event: PointerEvent, point: Gaze): void {
    if (isChoosing.value) return void chooseElement(pane, point);
    const isOnCross = board.pinned.value && apart(viewport.placeOf(board.pinned.value), placeOf(event)) <= ON_THE_CROSS;
    board.pinned.value = isOnCross && event.pointerType !== "touch" ? null : point;
    if (showing.value === "original" && event.pointerType === "touch") showSimulation();
  }

  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      activate(pane);
      viewport.sheet.setPointerCapture(event.pointerId);
      down.set(event.pointerId, placeOf(event));
      isLeading = false;
      press = { place: placeOf(event), point: pointOf(event), kind: down.size > 1 ? "pinch" : "click" };
    },

    onPointerMove(event: PointerEvent) {
      const [last, isFinger] = [down.get(event.pointerId), event.pointerType === "touch"];
      activate(pane);
      if (!isFinger) [viewport.pointer, board.hovered.value] = [placeOf(event), pointOf(event)];
      if (!press || !last) return;
      down.set(event.pointerId, placeOf(event));
      if (press.kind === "click" && apart(press.place, placeOf(event)) > DRAG) press.kind = isFinger && !isChoosing.value ? "drag" : "box";
      if (press.kind === "box") sketch.value = { board, corner: press.point, cursor: pointOf(event) };
      if (press.kind === "drag") dragFinger(event, last);
      const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
      if (other) zoomBy(apart(placeOf(event), other) / Math.max(apart(last, other), 1));
    },

    onPointerUp(event: PointerEvent) {
      if (!down.delete(event.pointerId) || !press) return;
      // Escape clears the sketch in the middle of a drag, and the box is then not wanted.
      if (press.kind === "box" && sketch.value) chooseBox(pane, press.point, pointOf(event));
      if (press.kind === "click") click(event, press.point);
    },

    onPointerCancel(event: PointerEvent) {
      down.delete(event.pointerId);
      if (!isChoosing.value) sketch.value = null;
    },

    onPointerLeave() {
      [viewport.pointer, board.hovered.value] = [undefined, null];
    },

    onWheel(event: WheelEvent) {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomBy(Math.exp(-event.deltaY / WHEEL_PER_E));
    },
  };
}
