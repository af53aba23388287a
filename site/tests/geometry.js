// The picture's own geometry decides everything: the window, the zoom and the scroll change only what is shown.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, it } from "node:test";
import { PNG } from "pngjs";
import { assertFindings, assertIsRendering, assertVerdicts, geometryOf, rendered } from "./command.js";
import { ROOT, SITE, askance, askanceJson, assertAlike, difference, launch, partOf, partOfPage, readPng, saved, scratch, serve } from "./rig.js";
import { Visitor, WINDOWS } from "./visitor.js";

const [browser, { url }] = [await launch(), await serve(SITE)];
after(() => browser.close());

const PAGE = join(ROOT, "examples/page.png");
const [HEADLINE, CHECK_OUT] = [[360, 165], [1100, 356]];
const ROUND_THE_TOTAL = [[1036, 290], [1096, 318]];

const assertNear = (found, wanted, most) => assert.ok(found.every((value, index) => Math.abs(value - wanted[index]) <= most), `${found} is not ${wanted}`);

/** The first window's, which every other must find too. */
let button;

for (const [name, viewport] of Object.entries(WINDOWS)) {
  it(`gives the command's findings, verdicts and downloads in a ${name} window, at each zoom`, async () => {
    const visitor = await Visitor.arrive(browser, url, { viewport });
    await visitor.pick(PAGE);
    assert.ok((await assertFindings(visitor, PAGE, [])).length > 0);
    await visitor.click("Targets");
    await visitor.click("At a glance");
    const zooms = new Set();
    for (const controls of [["Fit"], ["True size"], ["Zoom in", "Zoom in"]]) {
      for (const control of controls) await visitor.click(control);
      zooms.add(await visitor.text("#percent"));
      await visitor.click("Add a target");
      await visitor.tap(CHECK_OUT);
      await visitor.click("Add a target");
      await visitor.drag(...ROUND_THE_TOTAL);
      await visitor.tap(HEADLINE);
      // A finger's place is a whole pixel of the window.
      assertNear(await visitor.gaze(), HEADLINE, 4);
      const [element, drawn] = await assertVerdicts(visitor, PAGE, []);
      assert.equal(element.box, (button ??= element.box));
      assertNear(drawn.box.split(/[,x]/), [1036, 290, 60, 28], 4);
      await visitor.click("Remove");
      await visitor.click("Remove");
      const gaze = await visitor.gaze();
      assertIsRendering(await visitor.download("This view"), PAGE, gaze);
      assertAlike(await visitor.seen(), rendered(PAGE, gaze));
      await visitor.click("Pin");
    }
    assert.ok(zooms.size >= 2);
    assert.deepEqual(visitor.faults, []);
    await visitor.leave();
  });
}

it("keeps a pinned gaze on its point through another device, zoom, panel and window", async () => {
  const visitor = await Visitor.arrive(browser, url);
  await visitor.click("Targets");
  await visitor.tap([2400, 1500]);
  const pinned = await visitor.gaze();
  const twice = (words) => async () => [await visitor.click(words), await visitor.click(words.replace("Hide", "Show"))];
  for (const change of [() => visitor.select("device", "tablet"), twice("Zoom in"), twice("Hide panel"), () => visitor.page.setViewport({ width: 700, height: 900 })]) {
    await change();
    await visitor.rest();
    const arm = await visitor.page.$eval(".gaze-marks path", (path) => ((box) => [box.x + box.width / 2, box.y + box.height / 2])(path.getBBox()));
    assert.deepEqual([await visitor.gaze(), arm.map(Math.round)], [pinned, pinned]);
  }
  await visitor.leave();
});

it("takes a pasted phone screenshot for one, saves all of it from the first fixation, and lets the scale be changed", async () => {
  const phone = join(scratch, "phone.png");
  askance("render", join(ROOT, "examples/form.html"), "--device", "phone", "--viewport", "390x844", "--mode", "mip", "--fovea", 45, "-o", phone);
  const unmarked = saved("unmarked.png", PNG.sync.write(readPng(readFileSync(phone))));
  const visitor = await Visitor.arrive(browser, url);
  await visitor.hand("paste", [unmarked, "image.png"]);
  const flags = await geometryOf(visitor);
  assert.deepEqual([flags, await visitor.text(".caption .size")], [["--device", "phone", "--scale", "3"], "1170 × 2532"]);
  await visitor.click("At a glance");
  await visitor.pointAt([900, 2400]);
  const [{ gazes: [{ gaze }] }] = [askanceJson("check", unmarked, ...flags)].flat();
  const record = assertIsRendering(await visitor.download("This view"), unmarked, gaze, ...flags);
  assert.equal(record.display, "phone");

  await visitor.select("scale", 4);
  assert.match(await visitor.text(".reason"), /the scale yours/);
  await assertFindings(visitor, unmarked, await geometryOf(visitor));
  await visitor.leave();
});

it("guesses a dense screen from the size of the text, unless the scale is given", async () => {
  const dense = join(scratch, "dense.png");
  askance("render", join(ROOT, "examples/page.html"), "--viewport", "700x420", "--scale", 2, "--mode", "mip", "--fovea", 45, "-o", dense);
  const visitor = await Visitor.arrive(browser, url);
  await visitor.pick(saved("cropped.png", PNG.sync.write(readPng(readFileSync(dense)))));
  assert.deepEqual([await visitor.chosen("scale"), /size of its text/.test(await visitor.text(".reason"))], ["2", true]);
  await visitor.select("scale", 1);
  assert.equal(await visitor.chosen("scale"), "1");
  await visitor.leave();
});

it("draws only the part in view of a page taller than any texture, and is sharp at the gaze there", async () => {
  const [tile, tall] = [partOfPage(40, 100, 700, 200), new PNG({ width: 700, height: 9000 })];
  for (let top = 0; top < tall.height; top += tile.height) PNG.bitblt(tile, tall, 0, 0, tile.width, tile.height, 0, top);
  const visitor = await Visitor.arrive(browser, url);
  await visitor.pick(saved("tall.png", PNG.sync.write(tall)));
  await visitor.click("At a glance");
  await visitor.tap([100, 8860]);
  const [seen, top] = [await visitor.seen(), await visitor.page.$eval("canvas.seen", (canvas) => Math.round(90 * parseFloat(canvas.style.top)))];
  const round = (image, x, y) => partOf(image, x - 12, y - 6, 24, 12);
  assert.ok(seen.height < 2000);
  assertAlike(round(seen, 100, 8860 - top), round(tall, 100, 8860));
  assert.ok(difference(round(seen, 560, 8860 - top), round(tall, 560, 8860)).far > 0.1);
  await visitor.leave();
});
