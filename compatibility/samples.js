// The site opens the settings that an earlier release left in the browser's local storage.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { SITE, launch, recordOf, serve } from "../site/tests/rig.js";
import { Visitor, storing } from "../site/tests/visitor.js";

it("uses the stored settings, and keeps them all when it stores a change", async (test) => {
  const text = readFileSync(join(import.meta.dirname, "samples/e62b81c/site-settings.json"), "utf8");
  const [stored, browser, { url }] = [JSON.parse(text), await launch(), await serve(SITE)];
  test.after(() => browser.close());
  const visitor = await Visitor.arrive(browser, url, { before: storing(text) });

  const { settings, observer, display } = recordOf((await visitor.download("This view")).bytes);
  assert.deepEqual([settings.mode, observer, display], ["bands", "deuteranopia", "phone"]);
  await visitor.click("Settings");
  assert.deepEqual([await visitor.text("#showing [aria-pressed=true]"), /measured, at 50 cm/.test(await visitor.text("#screen"))], ["Split", true]);

  await visitor.click("Rings");
  assert.deepEqual(JSON.parse(await visitor.page.evaluate(() => localStorage.askance)), { ...stored, rings: false });
  assert.deepEqual(visitor.faults, []);
});
