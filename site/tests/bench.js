// The site's size and speed, for `scripts/web bench`. See docs/speed.md.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { ROOT, Visitor, launch, readPng, scratch, serve } from "./rig.js";

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const row = (what, figure) => console.log(`| ${what} | ${figure} |`);
const megabytes = (files, squeeze) => (files.reduce((sum, file) => sum + squeeze(readFileSync(file)).length, 0) / 1e6).toFixed(2);

const [browser, site] = [await launch(), await serve(join(ROOT, "target/web"))];
console.log(`### The web: ${await browser.version()}, on the CPU\n\n| What | Measured |\n| --- | --- |`);

const visitor = await Visitor.arrive(browser, site.url, { viewport: { width: 1440, height: 900 } });
const fetched = [...new Set(site.requests.map(({ file }) => file))];
row("MB fetched before the first picture, gzip (brotli)", `${megabytes(fetched, gzipSync)} (${megabytes(fetched, brotliCompressSync)})`);
row("MB of the package's module, gzip", megabytes([join(ROOT, "target/js/askance_js_bg.wasm")], gzipSync));

// As many pixels as from a camera.
const [tile, large] = [readPng(readFileSync(join(ROOT, "examples/page.png"))), new PNG({ width: 5760, height: 4500 })];
for (let index = 0; index < 20; index++) PNG.bitblt(tile, large, 0, 0, 1440, 900, 1440 * (index % 4), 900 * (index >> 2));
writeFileSync(join(scratch, "large.png"), PNG.sync.write(large));
await visitor.page.evaluate(() => {
  window.longest = 0;
  new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (window.longest = Math.max(window.longest, duration)))).observe({ type: "longtask" });
});
const start = performance.now();
await visitor.pick(join(scratch, "large.png"));
await visitor.until("#verdict", /large\.png/);
await visitor.page.mouse.move(300, 150);
await visitor.press("a");
const longest = await visitor.page.evaluate(() => window.longest);
row("Seconds to open, prepare and survey a 26-megapixel PNG", ((performance.now() - start) / 1000).toFixed(1));
row("The page's longest task meanwhile, ms", longest ? longest.toFixed(0) : "under 50");
await visitor.leave();

const page = await browser.newPage();
await page.goto(`${(await serve(ROOT)).url}target/js/example.html`);
await page.waitForSelector("pre:not(:empty)");
for (const mode of ["glance", "bands"]) {
  const inWasm = async (mode) => {
    const bitmap = await createImageBitmap(await (await fetch("../../examples/page.png")).blob());
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    canvas.drawImage(bitmap, 0, 0);
    const prepared = await (await import("./index.js")).prepare(canvas.getImageData(0, 0, bitmap.width, bitmap.height), { mode, backend: "cpu" });
    const times = [];
    for (let step = 0; step < 60; step++) {
      const start = performance.now();
      await prepared.render([120 + 20 * step, 450]);
      times.push(performance.now() - start);
    }
    return times;
  };
  const wasm = median(await page.evaluate(inWasm, mode));
  const env = { ...process.env, RAYON_NUM_THREADS: "1" };
  const [native, cpu] = execFileSync(join(ROOT, "target/release/examples/new_gaze"), [mode], { env, input: tile.data, encoding: "utf8" }).trim().split("\n");
  row(`A new gaze in \`${mode}\` at 1440x900, median ms`, `${wasm.toFixed(1)}, or ${(wasm / native).toFixed(1)} times the ${native} of ${cpu}`);
}
await browser.close();
