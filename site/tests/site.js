// The site as a person uses it, against what the command gives.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { crc32 } from "node:zlib";
import { PNG } from "pngjs";
import { ROOT, SITE, Visitor, askance, assertAlike, difference, launch, readPng, recordOf, scratch, serve } from "./rig.js";

const DESKTOP = { width: 820, height: 500 };
/** The picture's corner in a first visit's window, and a word in the picture. */
const [CORNER, WORD] = [[30, 97], [120, 130]];

const picture = new PNG({ width: 480, height: 300 });
PNG.bitblt(readPng(readFileSync(join(ROOT, "examples/page.png"))), picture, 40, 30, 480, 300);
const file = saved("shop.png", PNG.sync.write(picture));

function saved(name, bytes) {
  writeFileSync(join(scratch, name), bytes);
  return join(scratch, name);
}

async function point(visitor, [x, y]) {
  await visitor.page.mouse.move(CORNER[0] + x, CORNER[1] + y);
  await visitor.rest();
}

async function open(visitor) {
  await visitor.pick(file);
  await visitor.until("#verdict", /shop\.png at 100%/);
}

/** Downloads the view, and holds it to the command's rendering of what its record says. */
async function assertViewIsTheCommands(visitor, backend) {
  const { name, bytes } = await visitor.download("#png");
  const { gazes, settings, observer, ...record } = recordOf(bytes);
  assert.deepEqual([name, record.backend, record.overlay], ["shop.askance.png", backend, false]);
  const expected = join(scratch, "expected.png");
  askance("render", file, "--gaze", gazes[0], "--mode", settings.mode, "--observer", observer, "--backend", "cpu", "-o", expected);
  assertAlike(readPng(bytes), readPng(readFileSync(expected)));
  assert.ok(difference(readPng(bytes), picture).far > 0.01, "it differs from the original");
  return { gaze: gazes[0], mode: settings.mode, observer };
}

async function assertVerdictIsTheCommands(visitor) {
  const text = await visitor.text("#verdict");
  const [box] = text.match(/(?<=Target )\S+/);
  const printed = askance("check", file, "--gaze", await visitor.gaze(), "--target", box, "--json");
  const [{ from: [sighting] }] = [JSON.parse(printed)].flat()[0].targets;
  const yes = (score) => (score >= 0.5 ? "yes" : "no");
  const words = [`Visible: ${yes(sighting.visible)}`, `Readable: ${yes(sighting.readable)}`, `Rank: ${sighting.rank} of ${sighting.rank_of}.`];
  for (const expected of [...words, `Readable within: ${(Math.floor(10 * sighting.within_deg.readable + 1e-9) / 10).toFixed(1)}°`, ...sighting.advice.map((it) => it.text)]) {
    assert.ok(text.includes(expected), `"${expected}" is not in "${text}"`);
  }
  return sighting;
}

/** As a drop or a paste of a file. */
function hand(visitor, kind, name) {
  const dispatch = (kind, name, bytes) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name));
    const event = kind === "drop" ? new DragEvent(kind, { dataTransfer: data, bubbles: true }) : new ClipboardEvent(kind, { clipboardData: data, bubbles: true });
    document.querySelector("canvas").dispatchEvent(event);
  };
  return visitor.page.evaluate(dispatch, kind, name, [...readFileSync(file)]);
}

const server = await serve(SITE);
const elsewhere = await serve(scratch);

describe("with WebGPU off", () => {
  let browser, visitor;
  before(async () => {
    browser = await launch({ args: ["--auto-select-tab-capture-source-by-title=Watched"] });
    visitor = await Visitor.arrive(browser, server.url, { viewport: DESKTOP });
  });
  after(() => browser.close());

  it("opens on the example, and says that the CPU renders", async () => {
    assert.match(await visitor.text("#verdict"), /^example at/);
    assert.match(await visitor.text("#backend"), /CPU with wasm SIMD \(no WebGPU/);
    // At this zoom, places are not whole numbers.
    for (const x of [70, 83, 101, 122]) {
      await point(visitor, [x, 44]);
      await visitor.press("e");
      assert.match(await visitor.text("#verdict"), /Readable: /);
    }
    assert.match((await visitor.download("#report")).bytes.toString(), /The view of example, at \d\d% of its true size/);
    await visitor.press("x");
  });

  it("shows a picked picture from the pointer as the command does", async () => {
    await open(visitor);
    await point(visitor, [400, 60]);
    assert.deepEqual((await assertViewIsTheCommands(visitor, "cpu")).gaze, [400, 60]);
  });

  it("gives the command's verdicts on a drawn target, as text that follows the gaze", async () => {
    await visitor.press("v");
    await point(visitor, [20, 108]);
    await visitor.page.mouse.down();
    await point(visitor, [105, 152]);
    await visitor.page.mouse.up();
    await point(visitor, [60, 130]);
    assert.ok((await assertVerdictIsTheCommands(visitor)).readable >= 0.5);
    await point(visitor, [470, 290]);
    assert.ok((await assertVerdictIsTheCommands(visitor)).readable < 0.5);
    await visitor.until("#spoken", /Readable: no/);
  });

  it("downloads a report on the target", async () => {
    const { name, bytes } = await visitor.download("#report");
    assert.equal(name, "shop.report.html");
    assert.match(bytes.toString(), /^<!doctype html>.*shop\.png.*Target.*data:image\//is);
    await visitor.press("x");
  });

  it("pins the gaze with a click, and splits the view with the original", async () => {
    await point(visitor, [460, 280]);
    await visitor.page.mouse.click(CORNER[0] + 460, CORNER[1] + 280);
    await visitor.rest();
    await point(visitor, [50, 50]);
    assert.deepEqual(await visitor.gaze(), [460, 280]);
    await visitor.press("s");
    const view = readPng((await visitor.download("#png")).bytes);
    const row = (image, left) => image.data.subarray(4 * (480 * WORD[1] + left), 4 * (480 * WORD[1] + left + 150));
    assert.deepEqual(row(view, 20), row(picture, 20));
    const besideDivider = (image) => image.data.subarray(4 * (480 * 150 + 225), 4 * (480 * 150 + 237));
    assert.deepEqual(besideDivider(view), besideDivider(picture), "the divider's handle is left out");
    assert.notDeepEqual(row(view, 270), row(picture, 270));
    await visitor.press("s", "p");
  });

  it("says what is wrong with a file, and keeps the last picture", async () => {
    const whole = readFileSync(file);
    const vast = Buffer.from(whole);
    [16, 20].forEach((side) => vast.writeUInt32BE(20_000, side));
    vast.writeUInt32BE(crc32(vast.subarray(12, 29)), 29);
    truncateSync(saved("long.png", whole), 201e6);
    for (const [path, message] of [
      [saved("cut.png", whole.subarray(0, 3000)), /cut\.png: is cut short or damaged/],
      [saved("<b>notes.txt", "words"), /<b>notes\.txt: is not a PNG/],
      [saved("vast.png", vast), /vast\.png: is 20000x20000, past the limit/],
      [join(scratch, "long.png"), /long\.png: is past the limit of 200 MB/],
      [saved("empty.avif", ""), /empty\.avif: cannot be read by this browser/],
    ]) {
      await visitor.pick(path);
      await visitor.until("#messages", message);
    }
    await point(visitor, [200, 200]);
    await assertViewIsTheCommands(visitor, "cpu");
  });

  it("takes a drop, a paste, and what only the browser decodes", async () => {
    await hand(visitor, "drop", "dropped@2x.png");
    await visitor.until("#verdict", /dropped@2x\.png/);
    assert.equal(readPng((await visitor.download("#png")).bytes).width, 240);
    await hand(visitor, "paste", "pasted.png");
    await visitor.until("#verdict", /pasted\.png/);
    execFileSync("avifenc", ["--speed", "10", file, join(scratch, "shop.avif")], { stdio: "ignore" });
    await visitor.pick(join(scratch, "shop.avif"));
    await visitor.until("#verdict", /shop\.avif/);
    await open(visitor);
  });

  it("says that a capture was refused, and keeps the last picture", async () => {
    await visitor.page.evaluate(() => {
      navigator.mediaDevices.getDisplayMedia = () => Promise.reject(new DOMException("Permission denied", "NotAllowedError"));
    });
    await visitor.page.click("#watch");
    await visitor.until("#messages", /capture was refused/);
    assert.match(await visitor.text("#verdict"), /shop\.png/);
    await visitor.page.evaluate(() => delete navigator.mediaDevices.getDisplayMedia);
  });

  it("follows another tab as it changes", async () => {
    const watched = await visitor.page.browserContext().newPage();
    await watched.setContent("<title>Watched</title><body style='background: rgb(200, 0, 0)'>");
    await visitor.page.bringToFront();
    await visitor.page.click("#watch");
    // A hidden tab sends no frame until it changes.
    const blinking = await watched.evaluate(() => setInterval(() => (document.body.textContent = performance.now()), 200));
    await visitor.page.waitForFunction(() => document.title.startsWith("capture"));
    await watched.evaluate((blinking) => clearInterval(blinking), blinking);
    const isMostly = async (channel) => {
      const { data, width, height } = readPng((await visitor.download("#png")).bytes);
      const middle = [...data.subarray(4 * (width * (height >> 1) + (width >> 1))).subarray(0, 3)];
      return middle.every((value, index) => Math.abs(value - (index === channel ? 200 : 0)) < 30);
    };
    const becomes = async (channel) => {
      for (let tries = 1; !(await isMostly(channel)); tries++) assert.ok(tries < 20, `channel ${channel} never showed`);
    };
    await becomes(0);
    await watched.evaluate(() => (document.body.style.background = "rgb(0, 0, 200)"));
    await becomes(2);
    await watched.close();
    await visitor.until("#watch", /^Watch/);
    await open(visitor);
  });

  it("goes on after the canvas has lost its graphics device", async () => {
    await visitor.page.$eval("canvas", (canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
    await visitor.until("#messages", /graphics device was lost/);
    await point(visitor, [100, 250]);
    assert.deepEqual((await assertViewIsTheCommands(visitor, "cpu")).gaze, [100, 250]);
  });

  it("works by keyboard alone, and lets the focus leave", async () => {
    await visitor.page.focus("canvas");
    await point(visitor, [WORD[0], WORD[1] - 24]);
    await visitor.press("ArrowDown", "e");
    assert.deepEqual(await visitor.gaze(), WORD);
    await assertVerdictIsTheCommands(visitor);
    await visitor.press("x");
    await visitor.page.keyboard.down("Shift");
    await visitor.press("Tab");
    await visitor.page.keyboard.up("Shift");
    const focus = () => visitor.page.evaluate(() => document.activeElement.id);
    assert.equal(await focus(), "controls");
    for (let presses = 0; (await focus()) !== "verdict"; presses++) {
      assert.ok(presses < 30, "Tab never leaves the canvas");
      await visitor.press("Tab");
    }
    await visitor.page.focus("canvas");
  });

  it("keeps the mode, the observer, the device and the calibration through a reload", async () => {
    const tabs = (count) => Array(count).fill("Tab");
    await visitor.press("4", ...tabs(10), "Enter", ...tabs(5), "Enter");
    await point(visitor, [300, 100]);
    const { mode, observer } = await assertViewIsTheCommands(visitor, "cpu");
    assert.deepEqual([mode, observer], ["bands", "deuteranopia"]);
    await visitor.press(...tabs(7), "Enter", "Escape", "c", "ArrowRight", "ArrowRight", "Enter");
    const chosen = async () => {
      const { settings, display } = recordOf((await visitor.download("#png")).bytes);
      return { settings, display };
    };
    const [first, before] = [await chosen(), visitor.faults.length];
    assert.equal(first.display, "phone");
    assert.notDeepEqual(first.settings.viewing, { ppd: 45 });
    await visitor.page.reload();
    await visitor.rest();
    assert.deepEqual(await chosen(), first);
    assert.equal(visitor.faults.length, before);
  });

  it("has sent nothing, and neither the page nor a worker can reach another origin", async () => {
    assert.deepEqual(visitor.faults, []);
    assert.deepEqual(server.requests.filter(({ method, url, isKnown }) => method !== "GET" || url.includes("?") || !isKnown), []);
    assert.deepEqual(visitor.requests.filter((url) => !url.replace(/^blob:/, "").startsWith(new URL(server.url).origin)), []);
    assert.ok(visitor.requests.length > 5 && visitor.page.workers().length >= 3);
    for (const place of [visitor.page, ...visitor.page.workers()]) {
      const tried = (url) => fetch(url, { mode: "no-cors" }).then(() => "fetched", () => "blocked");
      assert.equal(await place.evaluate(tried, `${elsewhere.url}shop.png`), "blocked");
    }
    assert.deepEqual(elsewhere.requests, []);
    await visitor.leave();
  });

  it("works by touch on a phone, and leaves alone settings that it cannot read", async () => {
    const later = '{"format": 2}';
    const viewport = { width: 360, height: 640, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
    const before = (page) => page.evaluateOnNewDocument((later) => (localStorage.askance ??= later), later);
    const phone = await Visitor.arrive(browser, server.url, { viewport, before });
    assert.match(await phone.text("#messages"), /stored settings cannot be used.*later askance/);
    await phone.page.tap("#messages button");
    await phone.page.tap("#controls");
    await phone.pick(file);
    await phone.until("#verdict", /shop\.png at 75%/);
    for (const x of [90, 270]) {
      await phone.page.touchscreen.tap(x, 320);
      await phone.rest();
      assert.ok(Math.abs((await phone.gaze())[0] - x / 0.75) <= 1);
    }
    const finger = await phone.page.touchscreen.touchStart(270, 320);
    for (const x of [240, 180]) await finger.move(x, 320).then(() => phone.rest());
    await finger.end();
    await phone.rest();
    assert.ok(Math.abs((await phone.gaze())[0] - 240) <= 1);
    const edges = await phone.page.$$eval("header button", (all) => all.map((button) => button.getBoundingClientRect().right));
    assert.ok(Math.max(...edges) <= viewport.width);
    assert.deepEqual([await phone.page.evaluate(() => localStorage.askance), phone.faults], [later, []]);
  });
});

describe("on WebGPU", () => {
  let browser, visitor;
  before(async () => {
    browser = await launch({ webgpu: true });
    visitor = await Visitor.arrive(browser, `${server.url}?backend=gpu`, { viewport: DESKTOP });
    await open(visitor);
  });
  after(() => browser.close());

  it("says so, and gives the command's pixels and verdicts", async () => {
    assert.match(await visitor.text("#backend"), /GPU with WebGPU/);
    await point(visitor, WORD);
    await assertViewIsTheCommands(visitor, "gpu");
    await visitor.press("e");
    await assertVerdictIsTheCommands(visitor);
    await visitor.press("x");
  });

  it("says that the device was lost, and goes on with the same picture on the CPU", async () => {
    for (const worker of visitor.page.workers()) {
      await worker.evaluate(() => {
        const create = GPUDevice.prototype.createCommandEncoder;
        GPUDevice.prototype.createCommandEncoder = function (...options) {
          this.destroy();
          return create.apply(this, options);
        };
      });
    }
    await point(visitor, [300, 200]);
    await visitor.until("#messages", /so the CPU renders/);
    assert.match(await visitor.text("#backend"), /CPU.*the GPU failed/);
    await assertViewIsTheCommands(visitor, "cpu");
    assert.deepEqual(visitor.faults, []);
  });
});
