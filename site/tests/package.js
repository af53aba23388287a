// The packed JavaScript package, installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { PNG } from "pngjs";
import { BUILT, ROOT, askance, assertAlike, difference, launch, readPng, scratch, serve } from "./rig.js";

const run = (program, ...args) => execFileSync(program, args, { cwd: scratch, encoding: "utf8" });

writeFileSync(join(scratch, "package.json"), '{"type": "module"}');
run("npm", "install", "--offline", "--no-audit", "--no-fund", join(BUILT, readdirSync(BUILT).find((name) => name.endsWith(".tgz"))));
writeFileSync(join(scratch, "installed.js"), 'export * from "askance";');
const { check, prepare, render } = await import(join(scratch, "installed.js"));

const image = new PNG({ width: 400, height: 200 });
PNG.bitblt(readPng(readFileSync(join(ROOT, "examples/page.png"))), image, 40, 100, 400, 200);
const file = join(scratch, "words.png");
writeFileSync(file, PNG.sync.write(image));

const EXAMPLE = /^Rendered 640x120 on the (.pu)\.\nnear: visible \S+, readable (1|0\.[5-9]\d*)\nfar: visible \S+, readable (0|0\.[0-4]\d*)$/m;

it("runs its example in Node, and in a page on either back end", async () => {
  assert.equal(run("node", "node_modules/askance/example.js").match(EXAMPLE)[1], "cpu");
  const [browser, { url }] = [await launch({ webgpu: true }), await serve(scratch)];
  try {
    const page = await browser.newPage();
    await page.goto(`${url}node_modules/askance/example.html`);
    assert.match(await (await page.waitForSelector("pre:not(:empty)")).evaluate((pre) => pre.textContent), EXAMPLE);
    const onGpu = async (data, width) => {
      const prepared = await (await import("./index.js")).prepare(new ImageData(new Uint8ClampedArray(data), width), { backend: "gpu", mode: "bands" });
      const seen = await prepared.render([20, 20]);
      return { backend: prepared.backend, isImageData: seen instanceof ImageData, data: [...seen.data], width, height: seen.height };
    };
    const seen = await page.evaluate(onGpu, [...image.data], image.width);
    assert.deepEqual([seen.backend, seen.isImageData], ["gpu", true]);
    assertAlike(seen, await render(image, [20, 20], { mode: "bands" }));
  } finally {
    await browser.close();
  }
});

it("renders as the command does with each option, and each changes the output", async () => {
  const usual = await render(image, [30, 60]);
  for (const [options, flags] of [
    [{}, []],
    [{ mode: "texture" }, ["--mode", "texture"]],
    [{ ppd: 20 }, ["--ppd", 20]],
    [{ scale: 2 }, ["--scale", 2]],
    [{ device: "phone" }, ["--device", "phone"]],
    [{ observer: "age-70+tunnel:4" }, ["--observer", "age-70+tunnel:4"]],
    [{ seed: 5 }, ["--seed", 5]],
    [{ foveaDeg: 4 }, ["--fovea", 4]],
  ]) {
    const [seen, output] = [await render(image, [30, 60], options), join(scratch, "expected.png")];
    askance("render", file, "--gaze", "30,60", "--backend", "cpu", ...flags, "-o", output);
    assertAlike(seen, readPng(readFileSync(output)));
    assert.equal(difference(seen, usual).far > 0, flags.length > 0, String(flags));
  }
});

it("takes renderings in turn, a new picture, and nothing once it is freed", async () => {
  const prepared = await prepare(image);
  const [left, right] = await Promise.all([prepared.render([30, 60]), prepared.render([370, 60])]);
  assert.deepEqual([left, right], [await render(image, [30, 60]), await render(image, [370, 60])]);
  await prepared.update({ ...left, data: left.data.slice().fill(255) });
  assert.ok((await prepared.render([0, 0])).data.every((value) => value === 255));
  await prepared.free();
  await assert.rejects(prepared.render([0, 0]), /freed/);
});

it("checks as the command does", async () => {
  const found = await check(image, { gazes: [[90, 60], [390, 190]], targets: { word: [20, 38, 150, 44] }, require: "visible" });
  const flags = ["--gaze", "90,60", "--gaze", "390,190", "--target", "word=20,38,150x44", "--require", "visible", "--json"];
  const [expected] = [JSON.parse(askance("check", file, ...flags))].flat();
  const scores = ({ targets }) => targets[0].from.flatMap((it) => [it.visible, it.readable, it.stands_out, it.rank]);
  scores(expected).forEach((score, index) => assert.ok(Math.abs(score - scores(found)[index]) <= 0.002, `${scores(found)}`));
  assert.deepEqual([found.rules, Object.keys(found)], [expected.rules, [...Object.keys(expected), "warnings"]]);
});

it("takes any text as a target's name", async () => {
  const found = await check(image, { targets: { "a=b (it's": [20, 38, 150, 44] }, require: "a=b (it's:visible" });
  assert.deepEqual([found.targets[0].name, found.targets[0].box, found.rules.length], ["a=b (it's", [20, 38, 150, 44], 1]);
});

it("names what is wrong with bad input", async () => {
  for (const [call, message] of [
    [() => render({ width: 2, height: 2 }, [0, 0]), /not an ImageData/],
    [() => render({ data: new Uint8Array(3), width: 2, height: 2 }, [0, 0]), /3/],
    [() => render(image, [NaN, 0]), /gaze is not two numbers/],
    [() => render(image, [0, 0], { ppd: NaN }), /ppd is NaN/],
    [() => render(image, [0, 0], { foveaDeg: "4" }), /`foveaDeg` must be a number/],
    [() => render(image, [0, 0], { pdd: 30 }), /no option pdd/],
    [() => check(image, { gaze: [1, 1] }), /no option gaze here.*gazes/],
    [() => render(image, [0, 0], { backend: "gpu" }), /no WebGPU/],
    [() => check(image, { targets: { far: [900, 0, 10, 10] } }), /far.*outside/],
    [() => check(image, { targets: { short: [1, 2] } }), /short is not four numbers/],
  ]) {
    await assert.rejects(call, message);
  }
});

it("has types that take right calls, and refuse wrong ones", () => {
  const program = `import { check, prepare } from "askance";
    const image = new ImageData(8, 8);
    const seen: ImageData = await (await prepare(image, { mode: "bands" })).render([1, 2]);
    const score: number | null = (await check(seen, { gazes: [[1, 2]] })).targets[0].from[0].readable;
    // @ts-expect-error
    await prepare(image, { mode: "blur", ppd: score ?? 45 });`;
  writeFileSync(join(scratch, "typed.ts"), program);
  assert.equal(run(join(ROOT, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "typed.ts"), "");
});
