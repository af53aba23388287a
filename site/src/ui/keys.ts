// The keys. They act only while the picture has the focus or the pointer, so that they take none from a screen reader or the browser.

import type { Gaze } from "askance";
import { chooseBox, chooseElement, isChoosing, sketch, stopChoosing } from "../state/choosing";
import { downloadVerdicts, downloadView } from "../state/downloads";
import { picked } from "../state/findings";
import { messages } from "../state/messages";
import { pickFiles } from "../state/opening";
import { activePane, setMode, type Pane } from "../state/panes";
import type { Picture } from "../state/picture";
import { changeSettings, settings } from "../state/settings";
import { dialog, hasCells, isPeeking, layer, map, moveDivider, show, showing, stepZoom, zoom } from "../state/view";
import type { Layer } from "../work/painting";
import { GRIDS, LAYER_COUNTS, MODES, showLayer } from "./Settings";
import { beginChoosing } from "./Targets";
import { MAPS, togglePin } from "./Toolbar";
import { viewports } from "./viewport";

export const KEYS = [
  ["Arrows", "Move the gaze and pin it; finely with Shift"],
  ["P", "Pin the gaze, or let it go"],
  ["E", "Make the element at the gaze a target"],
  ["V", "Draw a target: arrows move, Enter sets each corner, and Escape cancels"],
  ["X", "Remove the selected target"],
  ["O, held", "The original"],
  ["S, comma, full stop", "Split the view, and move the divider"],
  ["A", "The maps in turn"],
  ["R", "Rings of distance"],
  ["Ctrl with plus, minus, 0", "Zoom in, out, and to true size"],
  ["F", "Fit the picture"],
  ["Page Up, Page Down, Home, End", "Scroll the picture"],
  ["Ctrl+O, Ctrl+V", "Open a picture, or paste one"],
  ["Ctrl+S, M", "Download the view, or the report of the verdicts"],
  ["1 to 7", "The modes"],
  ["G, L, B, N", "The next grid, MIP level or band; no layer"],
  ["C, H", "Calibrate; hide or show the panel"],
  ["F1", "This list"],
];

const ARROWS: Record<string, Gaze> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** In the picture's CSS pixels, without and with Shift. */
const [STEP, FINE_STEP] = [24, 3];

function move(pane: Pane, picture: Picture, [across, down]: Gaze, isFine: boolean): void {
  const step = (isFine ? FINE_STEP : STEP) * picture.viewing.value.scale;
  const drawn = isChoosing.value ? sketch.value : null;
  const [x, y] = drawn?.cursor ?? picture.board.gaze.value ?? picture.middle;
  const point = picture.within([x + across * step, y + down * step]);
  if (drawn) sketch.value = { ...drawn, cursor: point };
  else picture.board.pinned.value = point;
  viewports[pane.index]?.reveal([...point, 0, 0]);
}

function setCorner(pane: Pane): void {
  const drawn = sketch.value;
  if (drawn?.corner) chooseBox(pane, drawn.corner, drawn.cursor);
  else if (drawn) sketch.value = { ...drawn, corner: drawn.cursor };
}

function nextLayer(kind: Layer["kind"]): void {
  const number = layer.value?.kind === kind ? layer.value.number + 1 : Number(kind === "level");
  showLayer(number < LAYER_COUNTS[kind] ? { kind, number } : null);
}

function nextGrid(): void {
  const next = GRIDS[GRIDS.indexOf(settings.value.settings.grid) + Number(hasCells.value)];
  hasCells.value = next !== undefined;
  changeSettings({ settings: { grid: next ?? GRIDS[0] } });
}

function actionFor(event: KeyboardEvent, pane: Pane, picture: Picture, hasFocus: boolean): (() => unknown) | undefined {
  const [{ board }, { split, rings, panel_shown }] = [picture, settings.value];
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    const zoomIn = () => stepZoom(1);
    return { o: () => pickFiles(0), s: () => downloadView(pane, false), "+": zoomIn, "=": zoomIn, "-": () => stepZoom(-1), 0: () => (zoom.value = 1) }[key];
  }
  // A control that has the focus keeps the arrows, Enter and Space.
  const isFree = hasFocus || document.activeElement === document.body;
  if (ARROWS[key]) return isFree ? () => move(pane, picture, ARROWS[key], event.shiftKey) : undefined;
  if (key === "Enter" || key === " ") return isFree && isChoosing.value ? () => setCorner(pane) : undefined;
  if (/^[1-7]$/.test(key)) return () => setMode(MODES[Number(key) - 1][0]);
  return {
    p: togglePin,
    e: () => chooseElement(pane, sketch.value?.cursor ?? board.gaze.value ?? picture.middle),
    v: () => (isChoosing.value ? stopChoosing() : beginChoosing(pane)),
    x: () => board.remove(board.selectedId.value),
    o: () => (isPeeking.value = true),
    s: () => show(showing.value === "split" ? "glance" : "split"),
    ",": () => split !== null && moveDivider(split - 0.05),
    ".": () => split !== null && moveDivider(split + 0.05),
    a: () => (map.value = MAPS[(MAPS.findIndex(([name]) => name === map.value) + 1) % MAPS.length][0]),
    r: () => changeSettings({ rings: !rings }),
    f: () => (zoom.value = null),
    m: () => downloadVerdicts(pane),
    g: nextGrid,
    l: () => nextLayer("level"),
    b: () => nextLayer("band"),
    n: () => showLayer(null),
    c: () => (dialog.value = "calibration"),
    h: () => changeSettings({ panel_shown: !panel_shown }),
  }[key];
}

function press(event: KeyboardEvent): void {
  const [pane, focused] = [activePane.value, document.activeElement];
  const picture = pane.picture.value;
  if (dialog.value) return;
  if (event.key === "Escape") {
    [messages.value, picked.value] = [[], null];
    return stopChoosing();
  }
  const [hasFocus, isTyping] = [Boolean(focused?.matches(".viewport")), focused?.matches("select, input[type=text]")];
  const isMeant = picture && (hasFocus || (picture.board.hovered.value && !isTyping));
  const action = event.key === "F1" ? () => (dialog.value = "keys") : isMeant && actionFor(event, pane, picture, hasFocus);
  if (!action) return;
  event.preventDefault();
  action();
}

export function listenForKeys(): void {
  addEventListener("keydown", press);
  addEventListener("keyup", ({ key }) => key.toLowerCase() === "o" && (isPeeking.value = false));
  addEventListener("blur", () => (isPeeking.value = false));
}
