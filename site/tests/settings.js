// What the site keeps in the browser's local storage.

import assert from "node:assert/strict";
import { after, it } from "node:test";
import { SITE, launch, serve } from "./rig.js";
import { Visitor, storing } from "./visitor.js";

const [browser, { url }] = [await launch(), await serve(SITE)];
after(() => browser.close());

const stored = (visitor) => visitor.page.evaluate(() => localStorage.askance);

it("keeps what each of two tabs chose, through a reload", async () => {
  const first = await Visitor.arrive(browser, url);
  const second = await Visitor.arrive(browser, url, { context: first.page.browserContext() });
  for (const control of ["Original", "Eyes", "Red-blind", "Original"]) await second.click(control);
  await first.page.bringToFront();
  for (const control of ["Original", "Settings", "Calibrate"]) await first.click(control);
  await first.press("Tab", "End", "Tab", "Home");
  for (const control of ["Save", "Model settings", "bands"]) await first.click(control);
  await second.page.bringToFront();
  for (const control of ["Settings", "Rings", "True size"]) await second.click(control);
  assert.match(await second.text("#screen"), /measured, at 15 cm/);
  // At 100 pixels a centimetre and 15 cm, a degree is 26.18 pixels. The example spans 32°.
  assert.equal(await second.page.$eval(".sheet", (sheet) => Math.round(sheet.getBoundingClientRect().width)), 838);

  await second.select("device", "desktop");
  await second.page.reload();
  await second.rest();
  assert.deepEqual([await second.text(".unusual"), await second.chosen("device")], ["Eyes: red-blind; Mode: bands", "desktop"]);
  assert.deepEqual(JSON.parse(await stored(second)), {
    format: 1,
    settings: { observer: "protanopia", mode: "bands" },
    calibration: { points_per_cm: 100, distance_cm: 15 },
    rings: true,
    device: "desktop",
  });

  for (const control of ["Settings", "Model settings", "mip"]) await second.click(control);
  assert.deepEqual([await second.text(".unusual"), /mip shows only a young adult/.test(await second.text("#messages"))], ["Eyes: red-blind; Mode: bands", true]);
  assert.deepEqual([first.faults, second.faults], [[], []]);
  await first.leave();
});

for (const [text, cause] of [['{"format": 2}', /later askance/], ['{"format": 1, "settings": {"fovea_deg": -1}}', /fovea/]]) {
  it(`leaves alone settings that it cannot use: ${text}`, async () => {
    const visitor = await Visitor.arrive(browser, url, { before: storing(text) });
    assert.match(await visitor.text("#messages"), /stored settings cannot be used/);
    assert.match(await visitor.text("#messages"), cause);
    await visitor.click("Split");
    assert.deepEqual([await stored(visitor), await visitor.text("#showing [aria-pressed=true]"), visitor.faults], [text, "Split", []]);
    await visitor.leave();
  });
}
