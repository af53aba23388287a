// The site's size and speed, for `scripts/web bench`. See docs/speed.md.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { Participant } from "../../crates/js/tests/participant.js";
import { ROOT, askance, launch, readPng, saved, scratch, serve } from "./rig.js";
import { STATES } from "./states.js";
import { Visitor } from "./visitor.js";

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const row = (what, figure) => console.log(`| ${what} | ${figure} |`);
const megabytes = (files, squeeze) => (files.reduce((sum, file) => sum + squeeze(readFileSync(file)).length, 0) / 1e6).toFixed(2);

const [browser, site] = [await launch(), await serve(join(ROOT, "target/web"))];
console.log(`### The web: ${await browser.version()}, on the CPU\n\n| What | Measured |\n| --- | --- |`);

/** The browser reports each task that holds the page's thread for 50 ms or more. */
const watchThread = async (page) => {
  // Chromium's own pages for a new window take both cores for a while.
  await wait(4000);
  await page.evaluateOnNewDocument(() => {
    window.longest = 0;
    new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (window.longest = Math.max(window.longest, duration)))).observe({ type: "longtask" });
  });
};
async function longestTask(visitor) {
  const longest = await visitor.page.evaluate(() => [window.longest, (window.longest = 0)][0]);
  return longest ? longest.toFixed(0) : "under 50";
}
async function seconds(work) {
  const start = performance.now();
  await work();
  return ((performance.now() - start) / 1000).toFixed(1);
}

let visitor = await Visitor.arrive(browser, site.url, { before: watchThread });
const toOpen = await visitor.page.evaluate(() => (performance.now() / 1000).toFixed(1));
const fetched = [...new Set(site.requests.map(({ file }) => file))];
row("MB of the opening page and its picture, gzip (brotli)", `${megabytes(fetched, gzipSync)} (${megabytes(fetched, brotliCompressSync)})`);
for (const name of ["askance_js", "askance_js_files"]) row(`MB of \`${name}_bg.wasm\`, gzip`, megabytes([join(ROOT, `target/js/${name}_bg.wasm`)], gzipSync));
row("Seconds from loopback until the example is drawn and audited", toOpen);
row("The page's longest task meanwhile, ms", await longestTask(visitor));

await visitor.drag([2120, 668], [2740, 756]);
await visitor.page.mouse.move(200, 300, { steps: 200 });
for (const control of ["Findings", "Zoom in", "Zoom in", "Fit"]) await visitor.click(control);
for (const map of ["legibility", "clutter", "null"]) await visitor.select("map", map);
for (const reach of Object.values(STATES)) await reach(visitor);
row("The longest while pointing, zooming, and going through every state, ms", await longestTask(visitor));
await visitor.leave();

// As many pixels as from a camera.
const [tile, large] = [readPng(readFileSync(join(ROOT, "examples/page.png"))), new PNG({ width: 5760, height: 4500 })];
for (let index = 0; index < 20; index++) PNG.bitblt(tile, large, 0, 0, 1440, 900, 1440 * (index % 4), 900 * (index >> 2));
const file = saved("large.png", PNG.sync.write(large));
visitor = await Visitor.arrive(browser, site.url, { before: watchThread });
row("Seconds to open and audit a 26-megapixel PNG", await seconds(() => visitor.pick(file)));
await visitor.click("At a glance");
row("Seconds more to judge a target in it", await seconds(() => visitor.drag([1000, 200], [1400, 400])));
row("The page's longest task meanwhile, ms", await longestTask(visitor));
await visitor.leave();

// A participant sweeps the pointer over a page at 60 moves a second, and rests after each quarter of a second.
for (const memory of [0, 3]) {
  const folder = join(scratch, `study-${memory}`);
  askance("study", join(ROOT, "examples/tasks.csv"), "-o", folder, "--memory", memory, "--no-chin-rest", "--player", join(ROOT, "target/js/player"));
  const participant = await Participant.arrive(browser, (await serve(folder)).url, { width: 1600, height: 1000 });
  await participant.press("#begin");
  await participant.start(/1 of 2/, 1440);
  for (let step = 0; step < 300; step++) {
    await participant.page.mouse.move(...participant.placeOf([120 + 4 * step, 450 + 300 * Math.sin(step / 20)]));
    await wait(step % 15 === 0 ? 250 : 16);
  }
  await participant.choose([50, 50]);
  await participant.press("#stop");
  const [{ askance_trail }] = JSON.parse((await participant.download())[1]);
  row(`From a move to its frame in a study at 1440x900, with a memory of ${memory}, median ms`, median(askance_trail.map(({ delay }) => delay).filter(Boolean)));
  await participant.leave();
}

const page = await browser.newPage();
await page.goto(`${(await serve(ROOT)).url}target/js/example.html`);
await page.waitForSelector("pre:not(:empty)");
for (const mode of ["glance", "bands"]) {
  const inWasm = async (mode, workers) => {
    const bitmap = await createImageBitmap(await (await fetch("../../examples/page.png")).blob());
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    canvas.drawImage(bitmap, 0, 0);
    const prepared = await (await import("./index.js")).prepare(canvas.getImageData(0, 0, bitmap.width, bitmap.height), { mode, backend: "cpu", workers });
    // Other workers start once a picture has lasted, and take a moment to get ready.
    for (let step = 0; step < 3; step++) await prepared.render([0, 0]).then(() => new Promise((resolve) => setTimeout(resolve, 500)));
    const times = [];
    for (let step = 0; step < 60; step++) {
      const start = performance.now();
      await prepared.render([120 + 20 * step, 450]);
      times.push(performance.now() - start);
    }
    await prepared.free();
    return times;
  };
  const [shared, wasm] = [median(await page.evaluate(inWasm, mode, undefined)), median(await page.evaluate(inWasm, mode, 0))];
  const env = { ...process.env, RAYON_NUM_THREADS: "1" };
  const [native, cpu] = execFileSync(join(ROOT, "target/release/examples/new_gaze"), [mode], { env, input: tile.data, encoding: "utf8" }).trim().split("\n");
  row(`A new gaze in \`${mode}\` at 1440x900, median ms; with no other worker`, `${shared.toFixed(1)}; ${wasm.toFixed(1)}, or ${(wasm / native).toFixed(1)} times the ${native} of ${cpu}`);
}
await browser.close();
