// The packed JavaScript package, installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PNG } from "pngjs";
import { confinedBrowser } from "../../../scripts/real_pages/pages.js";
import { COMMAND, ROOT, askance, askanceJson, assertAlike, difference, installPackage, launch, partOfPage, readPng, recordOf, saved, scratch, serve } from "../../../site/tests/rig.js";

const run = (program, ...args) => execFileSync(program, args, { cwd: scratch, encoding: "utf8" });

installPackage();
const { audit, cells, check, layer, pixelsPerDegree, prepare, render, survey, trail } = await import(saved("installed.js", 'export * from "askance";'));
const { auditReport, checkReport, decode, encodePng } = await import(saved("files.js", 'export * from "askance/files";'));

const image = partOfPage(40, 100, 400, 200);
const file = saved("words.png", PNG.sync.write(image));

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

it("shares a rendering among workers without changing a pixel, and goes on alone where a policy forbids them", async (test) => {
  await assert.rejects(prepare(image, { workers: 1.5 }), /workers is 1.5; give a whole number/);
  const [browser, { url }] = [await launch(), await serve(scratch)];
  test.after(() => browser.close());
  const shared = async (data, width, policy) => {
    if (policy) document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: policy }));
    const { prepare } = await import("./index.js");
    const pictures = [data, data.map((value, index) => (index % 4 === 3 ? value : 255 - value))].map((it) => new ImageData(new Uint8ClampedArray(it), width));
    const options = { backend: "cpu", observer: "central-scotoma:1", ppd: 20 };
    const [alone, helped, results] = [await prepare(pictures[0], { ...options, workers: 0 }), await prepare(pictures[0], { ...options, workers: 2 }), []];
    for (const picture of pictures) {
      await Promise.all([alone.update(picture), helped.update(picture)]);
      let isSame = true;
      // Some frames come before the workers are ready, and at least two after.
      for (let frame = 0, after = 0; after < 2 && frame < (policy ? 6 : 2000); frame++, after += helped.workers === 2 ? 1 : 0) {
        const gaze = [(37 * frame) % 400, (71 * frame) % 200];
        const [expected, seen] = [await alone.render(gaze), await helped.render(gaze)];
        isSame &&= seen.data.length === expected.data.length && seen.data.every((value, index) => value === expected.data[index]);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      results.push([helped.workers, isSame]);
    }
    await Promise.all([alone.free(), helped.free()]);
    return results;
  };
  for (const [policy, workers] of [["", 2], ["worker-src 'none'", 0]]) {
    const page = await browser.newPage();
    await page.goto(`${url}node_modules/askance/example.html`);
    await page.waitForSelector("pre:not(:empty)");
    assert.deepEqual(await page.evaluate(shared, [...image.data], image.width, policy), [[workers, true], [workers, true]]);
  }
});

it("keeps earlier fixations clear, by its own clock or the caller's, as replay does", async () => {
  const [first, second] = [[60, 60], [340, 150]];
  askance("replay", file, "--recording", saved("two.csv", `x,y,duration_ms\n${first},200\n${second},200\n`), "--memory", 1, "--cumulative", join(scratch, "both.png"));
  const [prepared, replayed] = [await prepare(image, { memory: "all" }), readPng(readFileSync(join(scratch, "both.png")))];
  const alone = await prepared.render(first);
  await setTimeout(120);
  assertAlike(await prepared.render(second), replayed);
  assert.equal(difference(await prepared.render(first, []), alone).mean, 0);
  const fixations = await trail(1, 45);
  assert.deepEqual([fixations.follow(second, 0), fixations.follow(first, 50), fixations.follow(null, 300)], [[], [], [first]]);
  await assert.rejects(prepare(image, { memory: -1 }), /memory: expected a number of fixations/);
  await assert.rejects(prepared.render(first, [[1]]), /not two numbers/);
});

it("draws on a canvas, and with `auto` goes on with the CPU on that canvas once the GPU is lost", async (test) => {
  const [browser, { url }] = [await launch({ webgpu: true }), await serve(scratch)];
  test.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${url}node_modules/askance/example.html`);
  await page.waitForSelector("pre:not(:empty)");
  const drawn = async (data, width) => {
    // A second copy of the module has opened no back end. To it, the software adapter is a card.
    const { prepare } = await import("./src/rendering.js?again");
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    const [devices, request] = [[], GPUAdapter.prototype.requestDevice];
    GPUAdapter.prototype.requestDevice = async function (...options) {
      return devices[devices.push(await request.apply(this, options)) - 1];
    };
    const [picture, canvas, frames] = [new ImageData(new Uint8ClampedArray(data), width), document.createElement("canvas"), []];
    const [usual, strict] = [await prepare(picture, { mode: "bands" }), await prepare(picture, { mode: "bands", backend: "gpu" })];
    const context = canvas.getContext("bitmaprenderer");
    let shown = 0;
    context.transferFromImageBitmap = (bitmap) => ++shown && ImageBitmapRenderingContext.prototype.transferFromImageBitmap.call(context, bitmap);
    for (const gaze of [[20, 20], [380, 180]]) {
      await Promise.all([usual.draw(canvas, [200, 0]), usual.draw(canvas, [0, 200]), usual.draw(canvas, gaze)]);
      frames.push({ shown, backend: usual.backend, warning: usual.warning ?? "", address: canvas.toDataURL() });
      devices.forEach((device) => device.destroy());
    }
    return [...frames, await strict.draw(canvas, [20, 20]).catch((error) => error.message)];
  };
  const [first, second, refusal] = await page.evaluate(drawn, [...image.data], image.width);
  assert.deepEqual([first.backend, first.warning, second.backend], ["gpu", "", "cpu"]);
  assert.equal(second.shown, 2, "a gaze is skipped if a later one is waiting");
  assert.match(second.warning, /GPU was lost.*so the CPU renders/);
  assert.match(refusal, /GPU was lost.*use the CPU/);
  for (const [{ address }, gaze] of [[first, [20, 20]], [second, [380, 180]]]) {
    assertAlike(readPng(Buffer.from(address.split(",")[1], "base64")), await render(image, gaze, { mode: "bands" }));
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

it("judges from a survey as `check` does, for seeded boxes and gazes", async () => {
  let seed = 7;
  const below = (most) => (seed = (seed * 48271) % 2147483647) % most;
  const surveyed = await survey(image, { observer: "age-70" });
  assert.deepEqual(surveyed.firstFixation, (await check(image)).gazes[0].gaze);
  for (let trial = 0; trial < 4; trial++) {
    const [box, gaze] = [[below(200), 30 + below(20), 60 + below(140), 40 + below(100)], [below(400), below(200)]];
    const [{ from }] = (await check(image, { observer: "age-70", gazes: [gaze], targets: { box } })).targets;
    const { words, remarks, reach, ...verdict } = surveyed.judge(box, gaze);
    assert.deepEqual([verdict.answers, verdict.readable, verdict.rank, verdict.within_deg], [from[0].answers, from[0].readable, from[0].rank, from[0].within_deg]);
    assert.ok(words.length === 7 && reach.visible.length > 0 && from[0].advice.every(({ text }) => remarks.includes(text)));
  }
  const [x, y, width, height] = surveyed.elementAt([90, 60]);
  assert.ok(x < 90 && 90 < x + width && y < 60 && 60 < y + height);
  const legible = (gaze) => surveyed.letters(gaze).filter(([, isLegible]) => isLegible).length;
  assert.ok(legible([200, 110]) > legible([2000, 110]));
  assert.ok(difference(surveyed.attentionMap(), surveyed.attentionMap([390, 190])).far > 0 && difference(surveyed.attentionMap(), surveyed.clutterMap()).far > 0);
  assert.throws(() => surveyed.judge([390, 0, 20, 20], [0, 0]), /outside|within/);
  assert.throws(() => surveyed.judge([-1, 0, 20, 20], [0, 0]), /not four numbers from 0/);
  surveyed.free();
  assert.throws(() => surveyed.elementAt([0, 0]), /freed/);
});

/** A screenshot of a page that others wrote. */
function screenshotOf(page, ...flags) {
  const [output, env] = [join(scratch, "real.png"), { ...process.env, ASKANCE_BROWSER: confinedBrowser() }];
  execFileSync(COMMAND, ["render", join(ROOT, "node_modules", page), "--mode", "mip", "--fovea", "45", "--backend", "cpu", ...flags, "-o", output], { env, stdio: "pipe" });
  return readPng(readFileSync(output));
}

it("takes the whole of a button on a photograph, from its label or its padding, and no row for a word in it", async () => {
  const landing = screenshotOf("startbootstrap-landing-page/dist/index.html");
  const [surveyed, { findings }] = [await survey(landing), await audit(landing)];
  const [x, y, width, height] = findings[0].box;
  const button = surveyed.elementAt([x + width / 2, y + height / 2]);
  // By its style sheet the button is 64 pixels high, with 21 on either side of its label.
  assert.ok(Math.abs(button[3] - 64) <= 3 && Math.abs(button[2] - width - 42) <= 6, String(button));
  assert.deepEqual(surveyed.elementAt([x - 10, y - 10]), button);
  assert.ok((await survey(partOfPage(1000, 80, 440, 400))).elementAt([65, 224])[2] < 60);
});

it("calls no line too small for being cut by the picture's edge, and gives opposite fixes two causes", async () => {
  const ofSize = (list) => list.filter(({ rule }) => rule === "text-size").length;
  const cut = await audit(partOfPage(40, 130, 700, 86), { device: "desktop" });
  assert.deepEqual([ofSize(cut.findings), ofSize(cut.undecided) > 1], [0, true]);

  const { findings } = await audit(screenshotOf("startbootstrap-sb-admin-2/index.html", "--scale", "2"), { scale: 2 });
  const ways = new Map();
  for (const { cause, suggested_colour: colour } of findings.filter((it) => it.suggested_colour)) ways.set(cause, new Set(ways.get(cause)).add(parseInt(colour.slice(3, 5), 16) > 127));
  assert.ok(ways.size > 5 && [...ways.values()].every((way) => way.size === 1));
});

it("audits as the command does, and reports", async () => {
  const options = { name: file, device: "desktop", observers: "central-scotoma:3", rules: { "text-contrast": "warn" } };
  const { summary, notes, warnings, looks_dense, ...audited } = await audit(image, options);
  const expected = askanceJson("audit", file, "--device", "desktop", "--for", "central-scotoma:3", "--rule", "text-contrast=warn");
  const inWords = ({ findings }) => findings.map(({ level, box, message, fix }) => [level, box, message, fix]);
  assert.deepEqual([inWords(audited), audited.undecided, Object.keys(audited)], [inWords(expected), expected.undecided, Object.keys(expected)]);
  assert.deepEqual([/warning/.test(summary), /central-scotoma:3.*zoom/.test(notes[0]), warnings, looks_dense], [true, true, [], false]);
  assert.ok((await auditReport(image, options)).includes(audited.findings[0].message));
  assert.match(await checkReport(image, { name: "<shop>", observers: ["typical", "age-80"] }), /^<!doctype html>.*&lt;shop&gt;.*age-80/is);
});

it("reads a file as the command does, and writes its record", async () => {
  const { image: read, scale } = await decode(new File([readFileSync(file)], "words@2x.png"));
  assert.deepEqual([difference(read, image).mean, scale], [0, 2]);
  const [options, output] = [{ scale, observer: "tritanopia" }, join(scratch, "recorded.png")];
  const bytes = Buffer.from(await encodePng(await render(read, [30, 60], options), [30, 60], options));
  askance("render", file, "--gaze", "30,60", "--scale", 2, "--observer", "tritanopia", "--backend", "cpu", "-o", output);
  assert.deepEqual([recordOf(bytes), (await decode(new File([bytes], "seen.png"))).scale], [recordOf(readFileSync(output)), 2]);
});

it("gives the model's layers and cells", async () => {
  const [level, band] = [await layer(image, "level", 3), await layer(image, "band", 3)];
  assert.deepEqual([level.title, /^Band 3/.test(band.title), difference(level.image, band.image).far > 0.5], ["Level 3: cell 8 px", true, true]);
  assert.ok((await cells(image, [0, 0], { ppd: 20 })).length > (await cells(image, [0, 0], { ppd: 200 })).length);
  assert.equal(await pixelsPerDegree({ device: "laptop" }), 90);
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
    [() => audit(image, { rules: { colour: "off" } }), /colour/],
    [() => audit(image, { baseline: "known.json" }), /no option baseline/],
    [async () => (await prepare(image)).bitmap([0, 0]), /outside a browser/],
    [() => layer(image, "band", 12), /band is 12/],
    [() => decode(new File(["words"], "notes.png")), /notes\.png: is not a PNG/],
    [() => decode(new Uint8Array(4)), /not a File/],
    [() => check(image, { targets: { far: [900, 0, 10, 10] } }), /far.*outside/],
    [() => check(image, { targets: { short: [1, 2] } }), /short is not four numbers/],
  ]) {
    await assert.rejects(call, message);
  }
});

it("has types that take right calls, and refuse wrong ones", () => {
  const program = `import { audit, check, prepare, type Pixels } from "askance";
    import { decode, init } from "askance/files";
    import address from "askance/askance_js_files_bg.wasm";
    await init(address);
    const read: Pixels = (await decode(new File([], "a.png"))).image;
    const fix: string = (await audit(read, { scale: 2 })).findings[0].fix;
    const image = new ImageData(8, 8);
    const seen: ImageData = await (await prepare(image, { mode: "bands" })).render([1, 2]);
    const score: number | null = (await check(seen, { gazes: [[1, 2]] })).targets[0].from[0].readable;
    // @ts-expect-error
    await prepare(image, { mode: "blur", ppd: score ?? 45 });`;
  writeFileSync(join(scratch, "typed.ts"), program);
  assert.equal(run(join(ROOT, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "typed.ts"), "");
});
