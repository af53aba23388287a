// The downloads. Each is of the whole picture, whatever the window and the zoom.

import { signal } from "@preact/signals";
import { joined } from "../drawing";
import { WorkerClient } from "../work/client";
import { when, whileBusy } from "./latest";
import { cellMarks, cross, findingMarks, letterMarks, rings, targetMarks } from "./marks";
import { causeOf, tell, warn } from "./messages";
import { asShown } from "./observers";
import type { Pane } from "./panes";
import type { Picture } from "./picture";
import { settings } from "./settings";
import { hasCells, layer, map, wantsOriginal } from "./view";

/** The browser reads a download's address only after the click, and gives no sign when it has. */
const ADDRESS_MS = 60_000;

const saver = new WorkerClient("saver");

/** The name of the file that is being made. */
export const making = signal<string | null>(null);

function download(pane: Pane, ending: string, make: (picture: Picture) => Promise<Blob>): Promise<void> {
  return whileBusy(async () => {
    const picture = pane.picture.value;
    if (!picture) return;
    // Under a name with @2x, a PNG would be given that scale, even if the visitor has changed it.
    const name = `${picture.name.replace(/\.[^.]+$/, "").replace(/@\dx/gi, "")}.${ending}`;
    making.value = name;
    try {
      const href = URL.createObjectURL(await make(picture));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), ADDRESS_MS);
      tell(`Downloaded ${name}`);
    } catch (error) {
      warn(`${name} could not be made: ${causeOf(error)}`);
    } finally {
      making.value = null;
    }
  });
}

/** The gaze's cross, the targets and the findings are drawn only if it `hasMarks`. */
export function downloadView(pane: Pane, hasMarks: boolean): Promise<void> {
  const ending = pane.observers.value.length > 1 ? `${pane.observer.value.replace(/[^\w.-]/g, "-")}.askance.png` : "askance.png";
  return download(pane, ending, async (picture) => {
    const { board } = picture;
    const [options, source, { split, rings: hasRings }] = [pane.rendering.value!, picture.source.value, settings.value];
    const gaze = await when(() => board.gaze.value);
    const [unit, question] = [options.scale, pane.question()];
    const answers = question && (hasMarks || map.value) ? await pane.judge.call("judge", { ...question, source, gaze }) : undefined;
    const verdict = answers?.verdicts[board.targets.value.findIndex((target) => target.id === board.selectedId.value)];
    const findings = hasMarks && pane.ownsPicture.value && (await when(() => pane.findings.value)).result;
    const drawing = joined(
      answers?.letters && letterMarks(answers.letters),
      hasCells.value && cellMarks(await saver.call("outlineCells", { source, gaze, options })),
      hasRings && rings(picture, gaze, unit),
      findings && findingMarks(findings, picture, unit),
      hasMarks && targetMarks(picture, typeof verdict === "object" ? verdict.reach : undefined, unit),
      hasMarks && !wantsOriginal.value && cross(gaze, unit),
    );
    const original = wantsOriginal.value || map.value ? 1 : (split ?? 0);
    return saver.call("saveView", { source, options, gaze, original, layer: layer.value, heat: answers?.heat, drawing });
  });
}

export function downloadFindings(pane: Pane): Promise<void> {
  return download(pane, "findings.html", (picture) => saver.call("saveFindings", { source: picture.source.value, options: pane.auditing.value! }));
}

/** On the targets or, with none, on every block of text. */
export function downloadVerdicts(pane: Pane): Promise<void> {
  return download(pane, "report.html", ({ name, source, board }) => {
    const names = board.targets.value.map((target) => target.name.trim());
    const isApart = (index: number) => names[index] && names.filter((other) => other.toLowerCase() === names[index].toLowerCase()).length === 1;
    const targets = Object.fromEntries(board.targets.value.map(({ box }, index) => [isApart(index) ? names[index] : `${names[index] || "Target"} (${index + 1})`, box]));
    const [gaze, observers] = [board.pinned.value ?? board.hovered.value, pane.observers.value.map(asShown)];
    const eyes = observers.length > 1 ? { observer: undefined, observers } : {};
    return saver.call("saveVerdicts", { source: source.value, options: { ...pane.judging.value, ...eyes, name, targets, gazes: gaze ? [gaze] : [] } });
  });
}
