// Times the JavaScript package's WebGPU path on a machine with no browser, through Dawn's bindings for Node.
// usage: scripts/web && npm install --no-save webgpu && node scripts/time_webgpu.js

import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { create, globals } from "webgpu";
import { prepare } from "../target/js/index.js";

const FRAMES = 60;

// wgpu looks for the GPU only in what seems to be a window.
Object.assign(globalThis, globals, { Window: class {} });
Object.defineProperty(globalThis, "navigator", { value: { gpu: create([]) } });

const page = PNG.sync.read(readFileSync(new URL("../examples/page.png", import.meta.url)));

/** The example page, repeated to fill a size, from this column on. */
function repeated(width, height, shift) {
  const [from, to] = [new Uint32Array(new Uint8Array(page.data).buffer), new Uint32Array(width * height)];
  to.forEach((_, at) => (to[at] = from[(Math.floor(at / width) % page.height) * page.width + (((at % width) + shift) % page.width)]));
  return { data: new Uint8ClampedArray(to.buffer), width, height };
}

async function medianMs(frame) {
  const times = [];
  for (let step = 0; step < FRAMES; step++) {
    const start = performance.now();
    await frame(step);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[FRAMES >> 1].toFixed(1);
}

const { info } = await navigator.gpu.requestAdapter();
console.log(`### ${info.description}, ${info.device}\n\n| Size | Back end | New gaze, ms | New picture and gaze |\n| --- | --- | --- | --- |`);
for (const [width, height] of [[1440, 900], [3840, 2160]]) {
  const pictures = [repeated(width, height, 13), repeated(width, height, 0)];
  const gaze = (step) => [(0.5 + 0.35 * Math.sin(0.7 * step)) * width, (0.5 + 0.35 * Math.sin(1.1 * step)) * height];
  for (const backend of ["gpu", "cpu"]) {
    const prepared = await prepare(pictures[1], { backend });
    const newGaze = await medianMs((step) => prepared.render(gaze(step)));
    const newPicture = await medianMs((step) => prepared.update(pictures[step % 2]).then(() => prepared.render(gaze(step))));
    console.log(`| ${width}x${height} | ${prepared.backend} | ${newGaze} | ${newPicture} |`);
    await prepared.free();
  }
}
// Dawn would keep the process alive.
process.exit();
