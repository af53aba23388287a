// The main path in Firefox, on the CPU.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { it } from "node:test";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";
import { assertFindings, assertIsRendering, assertVerdicts, rendered } from "./command.js";
import { PATIENCE_MS, SITE, assertAlike, partOfPage, saved, serve } from "./rig.js";
import { Visitor } from "./visitor.js";

it("finds, judges, draws and saves as the command does", async (test) => {
  const executablePath = execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], { encoding: "utf8" }).trim();
  const [browser, { url }] = [await puppeteer.launch({ browser: "firefox", executablePath, protocolTimeout: PATIENCE_MS }), await serve(SITE)];
  test.after(() => browser.close());
  const [visitor, file] = [await Visitor.arrive(browser, url), saved("shop.png", PNG.sync.write(partOfPage(40, 30, 720, 300)))];
  assert.match(await visitor.text(".summary"), /^\d+ errors/);
  await visitor.pick(file);
  assert.ok((await assertFindings(visitor, file, [])).length > 0);
  await visitor.click("At a glance");
  await visitor.drag([14, 112], [108, 156]);
  await visitor.tap([600, 250]);
  await assertVerdicts(visitor, file, []);
  const gaze = await visitor.gaze();
  assertAlike(await visitor.seen(), rendered(file, gaze));
  assertIsRendering(await visitor.download("This view"), file, gaze);
  assert.deepEqual(visitor.faults, []);
});
