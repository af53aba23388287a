// Run it with `node node_modules/askance/example.js`, or open example.html from a server.
import { check, prepare } from "./index.js";

// A row of black crosses on white.
const [width, height] = [640, 120];
const data = new Uint8ClampedArray(4 * width * height).fill(255);
for (let centre = 20; centre < width - 10; centre += 16) {
  for (let step = -6; step <= 6; step++) {
    for (const [x, y] of [[centre + step, 60], [centre + step, 61], [centre, 60 + step], [centre + 1, 60 + step]]) {
      data.fill(0, 4 * (y * width + x), 4 * (y * width + x) + 3);
    }
  }
}
const image = { data, width, height };

const prepared = await prepare(image, { ppd: 45 });
const seen = await prepared.render([100, 60]);
await prepared.free();

const findings = await check(image, { ppd: 45, gazes: [[100, 60]], targets: { near: [76, 48, 48, 24], far: [524, 48, 48, 24] } });
const lines = findings.targets.map(({ name, from: [{ visible, readable }] }) => `${name}: visible ${visible}, readable ${readable}`);
const text = [`Rendered ${seen.width}x${seen.height} on the ${prepared.backend}.`, ...lines].join("\n");

console.log(text);
globalThis.document?.querySelector("canvas")?.getContext("2d")?.putImageData(seen, 0, 0);
globalThis.document?.querySelector("pre")?.append(text);
