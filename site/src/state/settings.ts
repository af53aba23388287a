// The choices that outlast a reload, in the browser's local storage. `docs/web.md` has their format.

import { signal } from "@preact/signals";
import { pixelsPerDegree, type Rendering, type Viewing } from "askance";
import { DEVICES, type Device } from "./devices";
import { causeOf, warn } from "./messages";

const KEY = "askance";
const FORMAT = 1;

export const POINTS_PER_CM = [10, 100];
export const DISTANCE_CM = [15, 300];

export interface Calibration {
  points_per_cm: number;
  distance_cm: number;
}

export interface Model extends Required<Pick<Rendering, "mode" | "curve" | "grid">> {
  fovea_deg: number;
  cmf_a_deg: number;
  sector_step: number;
  luminance_cd_m2: number;
  seed: number;
  observer: string;
}

export interface Settings {
  calibration: Calibration | null;
  /** The one that was chosen last. */
  device: Device | null;
  settings: Model;
  panel_shown: boolean;
  rings: boolean;
  /** The share of the width, from the left, that shows the original. */
  split: number | null;
}

type Change = Partial<Omit<Settings, "settings">> & { settings?: Partial<Model> };

export const USUAL_MODEL: Model = { mode: "glance", curve: "physical", grid: "cortical", fovea_deg: 0.5, cmf_a_deg: 2.78, sector_step: 0.05, luminance_cd_m2: 100, seed: 0, observer: "typical" };
const USUAL: Settings = { calibration: null, device: null, settings: USUAL_MODEL, panel_shown: true, rings: false, split: null };

export const settings = signal(USUAL);

/** False once what is stored has been refused, so that it is left as it is. */
let mayStore = true;

/** The model's settings under the package's names. */
export function optionsOf(model: Model): Viewing & Rendering {
  const { mode, curve, grid, seed, observer } = model;
  return { mode, curve, grid, seed, observer, foveaDeg: model.fovea_deg, cmfADeg: model.cmf_a_deg, sectorStep: model.sector_step, luminance: model.luminance_cd_m2 };
}

function merged<Base extends Change>(base: Base, change: Change): Base {
  return { ...base, ...change, settings: { ...base.settings, ...change.settings } };
}

function stored(): Change {
  const value = JSON.parse(localStorage.getItem(KEY) ?? `{"format": ${FORMAT}}`);
  if (!Number.isInteger(value?.format)) throw new Error("they name no format");
  if (value.format > FORMAT) throw new Error(`their format, ${value.format}, is of a later askance`);
  return value;
}

async function checked(change: Change): Promise<Settings> {
  const all = merged(USUAL, change);
  const { calibration, device, split } = all;
  const isWithin = (value: unknown, [least, most]: number[]) => typeof value === "number" && value >= least && value <= most;
  const holds = {
    calibration: !calibration || (isWithin(calibration.points_per_cm, POINTS_PER_CM) && isWithin(calibration.distance_cm, DISTANCE_CM)),
    device: !device || Object.hasOwn(DEVICES, device),
    split: split === null || isWithin(split, [0, 1]),
    observer: typeof all.settings.observer === "string" && !all.settings.observer.includes("magnifier"),
  };
  const [wrong] = Object.entries(holds).find(([, isRight]) => !isRight) ?? [];
  if (wrong) throw new Error(`their ${wrong} is not one that this page has`);
  await pixelsPerDegree(optionsOf(all.settings));
  return all;
}

function giveUp(error: unknown): void {
  mayStore = false;
  warn(`The stored settings cannot be used (${causeOf(error)}). They are left as they are, and your choices hold until this page is closed.`);
}

/** The module must be loaded. */
export async function loadSettings(): Promise<void> {
  try {
    settings.value = await checked(stored());
  } catch (error) {
    giveUp(error);
  }
  // Every tab is on the same screen. Each keeps its own observer and mode until it is reloaded.
  addEventListener("storage", async ({ key }) => {
    if (key !== KEY) return;
    const theirs = await Promise.resolve().then(stored).then(checked).catch(() => null);
    if (theirs) settings.value = { ...settings.value, calibration: theirs.calibration };
  });
}

/** Writes only what changes, over what is stored now, so that one tab does not undo another's choices. */
export function changeSettings(change: Change): void {
  settings.value = merged(settings.peek(), change);
  // A mode and an observer are valid only as a pair.
  const { mode, observer } = settings.peek().settings;
  try {
    if (!mayStore) return;
    const next = merged(stored(), change);
    if (isModeWithoutObservers(next.settings?.mode) && (next.settings?.observer ?? "typical") !== "typical") Object.assign(next.settings ?? {}, { mode, observer });
    localStorage.setItem(KEY, JSON.stringify(next));
  } catch (error) {
    giveUp(error);
  }
}

export function isModeWithoutObservers(mode: Model["mode"] | undefined): boolean {
  return mode === "mip" || mode === "sectors";
}
