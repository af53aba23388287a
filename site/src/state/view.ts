// What is on show. None of it changes a verdict.

import { batch, computed, signal } from "@preact/signals";
import type { Prepared, Rendering } from "askance";
import type { MapName } from "../work/judging";
import type { Layer } from "../work/painting";
import { CSS_PIXELS_PER_DEGREE } from "./devices";
import { changeSettings, settings, type Calibration } from "./settings";

export type Showing = "glance" | "original" | "split";
export type Tab = "findings" | "targets" | "eyes" | "settings";

export const ZOOMS = [0.02, 0.05, 0.1, 0.15, 0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 4];

/** The shares of the width between which the divider moves. */
export const DIVIDER = [0.05, 0.95];

export const wantsOriginal = signal(false);
/** While its key is held. */
export const isPeeking = signal(false);
export const map = signal<MapName | null>(null);
export const layer = signal<Layer | null>(null);
/** What the layer on show is, once it has been drawn. */
export const layerTitle = signal("");
export const hasCells = signal(false);
export const tab = signal<Tab>("findings");
export const dialog = signal<"download" | "calibration" | "keys" | null>(null);

/** As a share of true size. Null fits the picture to the stage. */
export const zoom = signal<number | null>(null);
/** The share that the first picture has now. */
export const shownZoom = signal(1);

const asked = new URLSearchParams(location.search).get("backend");
export const backend: Rendering["backend"] = asked === "cpu" || asked === "gpu" ? asked : "auto";
/** Null until something has been rendered. */
export const renderer = signal<Pick<Prepared, "backend" | "whyCpu"> | null>(null);

export const showing = computed<Showing>(() => (wantsOriginal.value ? "original" : settings.value.split === null ? "glance" : "split"));

export function show(wanted: Showing): void {
  const { split } = settings.value;
  batch(() => {
    [wantsOriginal.value, map.value] = [wanted === "original", null];
    if (wanted !== "original" && (wanted === "split") !== (split !== null)) changeSettings({ split: split === null ? 0.5 : null });
  });
}

/** After a choice that only the simulation shows. */
export function showSimulation(): void {
  [wantsOriginal.value, map.value] = [false, null];
}

export function moveDivider(share: number): void {
  changeSettings({ split: Math.min(Math.max(share, DIVIDER[0]), DIVIDER[1]) });
}

export function openTab(wanted: Tab): void {
  tab.value = wanted;
  if (!settings.value.panel_shown) changeSettings({ panel_shown: true });
}

export function stepZoom(direction: 1 | -1): void {
  const from = shownZoom.value;
  zoom.value = (direction > 0 ? ZOOMS.find((it) => it > from * 1.01) : ZOOMS.findLast((it) => it < from * 0.99)) ?? zoom.value;
}

/** As in the style sheets. There the picture comes first, and the page scrolls down to its controls and the panel. */
const narrow = matchMedia("(width < 56rem), (height < 32rem)");
export const isNarrow = signal(narrow.matches);
narrow.onchange = () => (isNarrow.value = narrow.matches);

export const isOnPhone = matchMedia("(pointer: coarse)").matches && Math.min(screen.width, screen.height) < 600;

export function pointsPerDegree({ points_per_cm, distance_cm }: Calibration): number {
  return (points_per_cm * distance_cm * Math.PI) / 180;
}

/** This screen's CSS pixels to a degree, which decides how large true size is. */
export const screenPpd = computed(() => {
  const { calibration } = settings.value;
  return calibration ? pointsPerDegree(calibration) : CSS_PIXELS_PER_DEGREE[isOnPhone ? "phone" : "laptop"];
});
