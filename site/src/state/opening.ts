// Bringing a picture to the stage: the example, a file or a capture.

import { batch, signal } from "@preact/signals";
import example from "../example.webp";
import { WorkerClient } from "../work/client";
import type { Source } from "../work/source";
import { nextFrame, startCapture, stopCapture, stream } from "./capture";
import { stopChoosing } from "./choosing";
import { assume, assumeOn, measureDevices, type Assumption, type Clues } from "./devices";
import { engine, fetched } from "./engine";
import { whileBusy } from "./latest";
import { causeOf, messages, tell, warn } from "./messages";
import { firstPicture, secondObserver, secondPicture } from "./panes";
import { Board, Picture } from "./picture";
import { loadSettings, settings } from "./settings";
import { layer, map, showSimulation, tab, wantsOriginal, zoom } from "./view";

/** Which of two pictures side by side. */
export type Side = 0 | 1;

export const EXAMPLE_NAME = "Example shop";
const CAPTURE_NAME = "Capture";
const NO_FRAME_MS = 2000;

/** A file that ends its worker takes no picture with it. */
const reader = new WorkerClient("reader");

/** The name of the file that is being read. */
export const opening = signal<string | null>(null);
/** Why askance cannot start, if it cannot. */
export const failure = signal<string | null>(null);

const ready = engine.then(measureDevices).then(loadSettings);

/** A picture that is like the one beside it, or else the one that it replaces, takes over its gaze, its targets and any scale that was given. */
function put(wantedSide: Side, name: string, source: Source, assumed: Assumption): Picture {
  const side = firstPicture.value ? wantedSide : 0;
  const [place, other] = side === 0 ? [firstPicture, secondPicture.value] : [secondPicture, firstPicture.value];
  const old = place.value?.name === EXAMPLE_NAME ? null : place.value;
  const like = other?.isLike(source) ? other : old?.board !== other?.board && old?.isLike(source) ? old : null;
  const { device, origin, clues } = like?.viewing.value ?? assumed;
  const viewing = like && !assumed.clues.marked ? assumeOn(device, { ...assumed.clues, given: clues.given, ...(like === other && { hasLargeText: clues.hasLargeText }) }, origin) : assumed;
  const picture = new Picture(name, source, viewing, like?.board ?? new Board());
  const hadTargets = old?.board.targets.value.length;
  if (other && like !== other) tell("The two pictures differ in size, so each has its own gaze and targets.");
  if (hadTargets && old.board === picture.board) tell("The targets are kept, since the picture is of a like size.");
  else if (hadTargets && old.board !== other?.board) tell(`The targets of ${old.name} are cleared, since this picture has another size.`);
  batch(() => {
    [place.value, zoom.value] = [picture, null];
    if (side === 1) secondObserver.value = null;
    stopChoosing();
  });
  return picture;
}

const assumedFor = (clues: Clues): Assumption => assume(clues, settings.value.device);

export function start(): Promise<void> {
  return whileBusy(async () => {
    const file = fetched(example).catch((error) => warn(`The example could not be downloaded (${causeOf(error)}). Open a screenshot of your own, or reload the page.`));
    try {
      await ready;
      const blob = await file;
      const source = blob && (await reader.call("openExample", blob));
      if (source && !firstPicture.value) put(0, EXAMPLE_NAME, source, { ...assumeOn(settings.value.device ?? "laptop", { ...source, marked: 2 }), reason: "" });
    } catch (error) {
      failure.value = causeOf(error);
    }
  });
}

/** A file that cannot be used changes nothing, and a capture goes on. */
async function openFile(file: File, side: Side, isPasted: boolean, isOfNewPair = false): Promise<boolean> {
  opening.value = file.name;
  try {
    await ready;
    const { source, scale: marked, warning } = await reader.call("openFile", file);
    if (warning) warn(`${file.name}: ${warning}`);
    if (stream.value && side === 0) {
      stopCapture();
      tell(`The capture has stopped, to show ${file.name}.`);
    }
    batch(() => {
      if (isOfNewPair) secondPicture.value = null;
      put(side, file.name, source, assumedFor({ ...source, marked, screen: isPasted ? devicePixelRatio : undefined }));
      // The findings are best seen on the picture as it is. Someone who is comparing, or has targets, is left where they are.
      const isAtWork = side === 1 || secondObserver.value !== null || settings.value.split !== null || firstPicture.value?.board.targets.value.length;
      if (!isAtWork) [wantsOriginal.value, map.value, layer.value, tab.value] = [true, null, null, "findings"];
    });
    return true;
  } catch (error) {
    const cause = causeOf(error);
    warn(cause.startsWith(file.name) ? cause : `${file.name}: ${cause}`);
    return false;
  } finally {
    opening.value = null;
  }
}

/** Two files are set side by side. */
export function openFiles(files: File[], side: Side, isPasted = false): Promise<void> {
  return whileBusy(async () => {
    messages.value = [];
    if (files.length === 0) return warn("That is not a picture’s file. Save the picture, or take a screenshot of it, and open that.");
    if (files.length > 2) warn(`Two pictures can be shown at once, so only ${files[0].name} and ${files[1].name} of these ${files.length} are opened.`);
    if (files.length === 1) return void (await openFile(files[0], side, isPasted));
    const isFirstOpen = await openFile(files[0], 0, isPasted, true);
    await openFile(files[1], isFirstOpen ? 1 : 0, isPasted);
  });
}

async function follow(started: MediaStream): Promise<void> {
  let [picture, isStill] = [null as Picture | null, false];
  setTimeout(() => stream.value === started && !picture && tell("The capture has sent no picture yet. Bring that tab or window to the front once."), NO_FRAME_MS);
  while (stream.value === started) {
    const bitmap = await nextFrame(isStill);
    const source: Source | null = bitmap && (await reader.call("openFrame", { bitmap, isFirst: !picture }, [bitmap]));
    isStill = !source;
    if (!source || stream.value !== started) continue;
    if (picture?.width === source.width && picture.height === source.height) {
      picture.source.value = source;
    } else {
      if (!picture) showSimulation();
      picture = put(0, CAPTURE_NAME, source, picture?.viewing.value ?? assumedFor({ ...source, screen: devicePixelRatio, hasLargeText: false }));
    }
  }
}

export async function toggleCapture(): Promise<void> {
  messages.value = [];
  if (stream.value) return stopCapture();
  try {
    const started = await startCapture(() => tell("The capture has ended. This is its last picture."));
    await ready;
    await follow(started);
  } catch (error) {
    stopCapture();
    warn(error);
  }
}

/** Opens the browser's dialog. */
export function pickFiles(side: Side): void {
  document.getElementById(side === 0 ? "file" : "second-file")?.click();
}
