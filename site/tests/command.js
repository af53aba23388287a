// Holding what the site shows to what the command gives.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { askance, askanceJson, assertAlike, readPng, recordOf, scratch } from "./rig.js";

/** The command's flags for the device and the scale that the page shows. */
export async function geometryOf(visitor, side = 0) {
  const pane = `.pane[data-side="${side}"]`;
  return ["--device", await visitor.chosen("device", pane), "--scale", await visitor.chosen("scale", pane)];
}

export function rendered(file, gaze, ...flags) {
  const output = join(scratch, "expected.png");
  askance("render", file, "--gaze", gaze, "--backend", "cpu", ...flags, "-o", output);
  return readPng(readFileSync(output));
}

/** Gives the download's record. */
export function assertIsRendering({ bytes }, file, gaze, ...flags) {
  const record = recordOf(bytes);
  assert.deepEqual([record.gazes, record.overlay], [[gaze], false]);
  assertAlike(readPng(bytes), rendered(file, gaze, ...flags));
  return record;
}

/** Each target's column must be its row of the command's table, with all its advice. Gives the targets. */
export async function assertVerdicts(visitor, file, flags, column = 0) {
  const [targets, gaze] = [await visitor.targets(), await visitor.gaze()];
  const request = ["check", file, "--gaze", gaze, ...targets.flatMap(({ box }, index) => ["--target", `t${index}=${box}`]), ...flags];
  const [table, [{ targets: judged }]] = [askance(...request), [askanceJson(...request)].flat()];
  assert.ok(targets.length > 0);
  targets.forEach(({ columns, remarks }, index) => {
    const row = table.match(new RegExp(`\\bt${index} {2,}(.*)`))[1];
    assert.deepEqual(columns[column], row.trim().split(/ {2,}/));
    for (const { text } of judged[index].from[0].advice) assert.ok(remarks.some((remark) => remark.endsWith(text)), text);
  });
  return targets;
}

/** Each cause must be listed, and each finding marked at its box. Gives the findings. */
export async function assertFindings(visitor, file, flags) {
  const { findings } = askanceJson("audit", file, ...flags);
  const listed = await visitor.page.$$eval(".finding", (cards) => cards.map((card) => card.textContent));
  const worst = findings.filter((finding, index) => finding.cause !== findings[index - 1]?.cause);
  assert.equal(listed.length, worst.length);
  worst.forEach(({ title, message, fix }, index) => [title, message, fix].forEach((words) => assert.ok(listed[index].includes(words), words)));
  const paths = await visitor.page.$$eval('.finding-marks path:not([stroke^="#fff"])', (all) => all.map((path) => path.getAttribute("d")).join(""));
  const middleOf = ([x, y, width, height]) => [x + width / 2, y + height / 2].map((place) => place.toFixed(1));
  const marked = [...paths.matchAll(/M(.+?),(.+?)h(.+?)v(.+?)h/g)].map((match) => middleOf(match.slice(1).map(Number)));
  assert.deepEqual(marked, findings.map(({ box }) => middleOf(box)));
  return findings;
}
