// The site as a person uses it, on the CPU. One visitor goes through the first tests in turn.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { after, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { PNG } from "pngjs";
import { assertFindings, assertIsRendering, assertVerdicts, rendered } from "./command.js";
import { ROOT, SITE, assertAlike, difference, launch, partOf, partOfPage, readPng, recordOf, saved, scratch, serve } from "./rig.js";
import { Visitor, WINDOWS } from "./visitor.js";

const picture = partOfPage(40, 30, 720, 300);
const file = saved("shop.png", PNG.sync.write(picture));
const [WORD, FAR] = [[60, 135], [680, 280]];

const [server, elsewhere] = [await serve(SITE), await serve(scratch)];
const browser = await launch({ args: ["--auto-select-tab-capture-source-by-title=Watched"] });
after(() => browser.close());
const visitor = await Visitor.arrive(browser, server.url);

async function openToLook(path = file) {
  await visitor.pick(path);
  for (const control of ["Targets", "At a glance"]) await visitor.click(control);
  for (let left = (await visitor.targets()).length; left > 0; left--) await visitor.click("Remove");
  if (await visitor.page.$("#pin[aria-pressed=true]")) await visitor.click("Pin");
}

it("opens by saying what it is, on an example with its findings, and fetches no codecs for that", async () => {
  assert.match(await visitor.text("header"), /cannot see or read.*stays on this device/);
  assert.match(await visitor.text("#backend"), /CPU \(no WebGPU/);
  await assertFindings(visitor, join(ROOT, "crates/viewer/example.png"), ["--scale", 2]);
  assert.deepEqual(server.requests.filter(({ url }) => /files/.test(url)), []);
});

it("shows a dropped screenshot's findings on the original, picks one out, and reports them", async () => {
  await visitor.hand("drop", [file, "<b>dropped.png"]);
  assert.deepEqual([await visitor.text(".caption h2"), await visitor.text("#showing [aria-pressed=true]")], ["<b>dropped.png", "Original"]);
  const [{ message }] = await assertFindings(visitor, file, []);
  assert.match(await visitor.text(".undecided"), /does not say which things are links/);
  await visitor.click("Show this");
  assert.equal(await visitor.page.$eval(".finding-marks path:last-child", (path) => path.getAttribute("stroke-width")), "3.5");
  const { name, bytes } = await visitor.download("Report of the findings");
  assert.deepEqual([name, bytes.includes(message), bytes.includes("<b>dropped"), bytes.includes("data:image/")], ["<b>dropped.findings.html", true, false, true]);
});

it("keeps earlier fixations clear, on the stage and in a download, until they are forgotten", async () => {
  await openToLook();
  await visitor.click("Settings");
  await visitor.select("memory", "all");
  const isClear = (seen) => difference(partOf(seen, 40, 125, 40, 20), partOf(picture, 40, 125, 40, 20)).mean < 2;
  await visitor.pointAt(WORD);
  await setTimeout(120);
  await visitor.tap(FAR);
  assert.ok(isClear(await visitor.seen()));
  const { bytes } = await visitor.download("This view");
  assert.ok(isClear(readPng(bytes)) && recordOf(bytes).remembered.length > 0);
  await visitor.click("Forget them");
  assert.ok(!isClear(await visitor.seen()));
  await visitor.select("memory", 0);
});

it("has the pointer as the eye, keeps several targets, and reports on them by name", async () => {
  await openToLook();
  await visitor.drag([14, 112], [108, 156]);
  await visitor.drag([14, 78], [246, 98]);
  await visitor.pointAt(WORD);
  assertAlike(await visitor.seen(), rendered(file, await visitor.gaze()));
  const readable = async () => (await assertVerdicts(visitor, file, []))[0].columns[0][2];
  assert.equal(await readable(), "yes");
  await visitor.tap(FAR);
  await visitor.pointAt(WORD);
  assert.deepEqual([await visitor.gaze(), await readable()], [FAR, "no"]);
  await visitor.until("#spoken", /Target B\..*Readable: no/);

  await visitor.page.type(".target input", "<i>a=b ");
  const { name, bytes } = await visitor.download("Report of the verdicts");
  assert.deepEqual([name, /&lt;i&gt;a=b.*Target B/s.test(bytes), bytes.includes(`${FAR}</h4>`)], ["shop.report.html", true, true]);
});

it("saves the split, the maps, the guides and the marks as they are shown, over the whole picture", async () => {
  await visitor.click("Split");
  const [split, plain] = [readPng((await visitor.download("This view")).bytes), rendered(file, FAR)];
  assertAlike(partOf(split, 0, 0, 360, 300), partOf(picture, 0, 0, 360, 300));
  assertAlike(partOf(split, 360, 0, 360, 300), partOf(plain, 360, 0, 360, 300));
  await visitor.click("At a glance");
  const earlier = [plain, picture];
  for (const keys of ["", "a", "a", "a", "ar", "rg", "gggll", "bbb"]) {
    await visitor.page.focus(".viewport");
    await visitor.press(...keys);
    const { bytes } = await visitor.download(keys ? "This view" : "The same, with its marks");
    assert.ok(recordOf(bytes).overlay && earlier.every((other) => difference(other, readPng(bytes)).far > 0.003), `after ${keys}`);
    earlier.push(readPng(bytes));
  }
  await visitor.page.focus(".viewport");
  await visitor.press("n");
  assertIsRendering(await visitor.download("This view"), file, FAR);
});

it("sets two observers side by side, by everyday names", async () => {
  for (const control of ["Eyes", "Set two observers", "Green-blind", "Blind spot in the middle"]) await visitor.click(control);
  assert.equal(await visitor.text(".caption h2"), "A young adult\nAge 75, blind spot in the middle, green-blind");
  const observer = "age-75+deuteranopia+central-scotoma:3";
  assertAlike(await visitor.seen(1), rendered(file, FAR, "--observer", observer));
  assertIsRendering(await visitor.download("This view", { side: 1 }), file, FAR, "--observer", observer);
  await visitor.click("Targets");
  await visitor.tap(WORD, 1);
  await assertVerdicts(visitor, file, []);
  await assertVerdicts(visitor, file, ["--observer", `${observer}+spot:0,0`], 1);
  assert.match((await visitor.download("Report of the verdicts")).bytes.toString(), /Worse for age-75.*not visible when looked straight at/s);
  await visitor.click("Findings");
  const marked = await visitor.page.$$eval(".finding-marks svg", (both) => both.map((svg) => svg.childElementCount));
  assert.ok(marked[0] < marked[1], "what is too small for the second alone is marked only there");
  assert.match(await visitor.text(".audited"), /For someone of 75 with a blind spot in the middle who is green-blind/);
  await visitor.click("Close");
  await assertFindings(visitor, file, []);
});

it("sets two pictures side by side, which share the gaze and the targets if their sizes are alike", async () => {
  const paler = saved("paler.png", PNG.sync.write(Object.assign(partOf(picture, 0, 0, 720, 290), { data: Buffer.from(picture.data.subarray(0, 4 * 720 * 290).map((value) => 200 + value * 0.215)) })));
  await visitor.pick(paler, "#second-file");
  assert.equal(await visitor.text(".audited h3"), "shop.png\npaler.png");
  await visitor.click("Targets");
  const [{ columns }] = await assertVerdicts(visitor, file, []);
  await assertVerdicts(visitor, paler, [], 1);
  assert.notDeepEqual(...columns);

  await visitor.drag([640, 70], [700, 90]);
  await visitor.click("Pin");
  const [report, gaze] = [(await visitor.download("Report of the verdicts", { side: 1 })).bytes, await visitor.gaze()];
  assert.ok(report.includes(`${gaze}</h4>`), "it is from the gaze that the panel has");
  assert.match(await visitor.text("#messages"), /leaves out Target \w, where nothing shows in paler.png/);
  await visitor.hand("drop", [file, "one.png"], [join(ROOT, "examples/page.png"), "two.png"], [file, "three.png"]);
  assert.deepEqual([await visitor.text(".caption h2"), /only one.png and two.png of these 3/.test(await visitor.text("#messages"))], ["one.png\ntwo.png", true]);
  assert.match(await visitor.text("#messages"), /targets are kept.*each has its own gaze and targets/);
  await visitor.page.focus('.pane[data-side="1"] .viewport');
  await visitor.press("v", "Enter", "ArrowRight", "ArrowDown", "Enter");
  await visitor.pick(paler, "#second-file");
  assert.match(await visitor.text("#messages"), /targets of two.png are cleared/);
  await visitor.click("Close");
  // A pane's painter may have started helpers, and one may be ending.
  const names = await Promise.all(visitor.page.workers().map((worker) => worker.evaluate(() => globalThis.name).catch(() => "askance helper")));
  assert.equal(names.filter((name) => name !== "askance helper").length, 5, "the second pane's workers have ended");
  await visitor.pick(join(ROOT, "examples/page.png"));
  assert.match(await visitor.text("#messages"), /targets of one.png are cleared/);
});

it("finishes a download of the picture that it was asked for, though another is opened at once", async () => {
  const both = (base64) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], "next.png"));
    const scale = Object.assign(document.querySelector("[name=scale]"), { value: "2" });
    // This starts the audit and the first fixation afresh.
    scale.dispatchEvent(new Event("change"));
    [...document.querySelectorAll("dialog button")].find((button) => /with its marks/.test(button.textContent)).click();
    dispatchEvent(new DragEvent("drop", { dataTransfer: data }));
  };
  await visitor.click("Download…");
  const hasty = await visitor.offered(() => visitor.page.evaluate(both, readFileSync(file, "base64")).then(() => visitor.rest()));
  await visitor.pick(join(ROOT, "examples/page.png"));
  await visitor.select("scale", 2);
  assert.equal(difference(readPng(hasty.bytes), readPng((await visitor.download("The original, with its marks")).bytes)).mean, 0);
  const plain = await visitor.download("At a glance, as a PNG");
  assertIsRendering(plain, join(ROOT, "examples/page.png"), recordOf(plain.bytes).gazes[0], "--scale", 2);
});

it("works by keyboard alone: draws a box, cancels one, and goes on after a download", async () => {
  await openToLook();
  await visitor.page.mouse.move(0, 0);
  await visitor.page.focus("#open");
  const tabTo = async (selector) => {
    for (let presses = 0; !(await visitor.page.evaluate((it) => document.activeElement.matches(it), selector)); presses++) {
      assert.ok(presses < 30, `Tab never reaches ${selector}`);
      await visitor.page.keyboard.press("Tab");
    }
  };
  await tabTo(".add");
  await visitor.press("Enter", "Enter", "ArrowRight", "Escape", "Enter");
  assert.deepEqual([await visitor.targets(), await visitor.text("#hint button")], [[], ""]);

  const [x, y] = await visitor.gaze();
  await visitor.press("v", "Enter", "ArrowRight", "ArrowRight", "ArrowDown", "Shift+ArrowDown", "Enter");
  assert.equal((await assertVerdicts(visitor, file, []))[0].box, `${x},${y},48x27`);
  assertIsRendering(await visitor.offered(() => visitor.press("Control+s")), file, [x, y]);
  await visitor.press("ArrowDown", "e");
  assert.deepEqual([await visitor.gaze(), (await visitor.targets()).length], [[x, y + 24], 2]);

  await tabTo("#download");
  await visitor.offered(() => visitor.press("Enter", "Tab", "Enter"));
  await tabTo(".viewport");
  await visitor.press("x", "x", "F1");
  assert.match(await visitor.text("dialog"), /Enter sets each corner/);
  await visitor.press("Escape", "ArrowLeft");
  assert.deepEqual([await visitor.gaze(), await visitor.targets()], [[x - 24, y + 24], []]);
});

it("asks for a box where it finds no element, and a drag then draws one", async () => {
  await openToLook(saved("sparse.png", PNG.sync.write(partOfPage(700, 700, 500, 200))));
  await visitor.click("Add a target");
  await visitor.tap([200, 180]);
  assert.match(await visitor.text("#messages"), /No element was found there/);
  await visitor.drag([150, 150], [250, 190]);
  assert.match((await visitor.targets())[0].remarks[0], /^Nothing shows in this box/);
});

it("says what is wrong with a file, and keeps the last picture", async () => {
  await openToLook();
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
    assert.match(await visitor.text("#messages"), message);
  }
  await visitor.click("Dismiss");
  await visitor.tap(WORD);
  assertIsRendering(await visitor.download("This view"), file, WORD);
});

it("takes a file's scale from its name, opens what only the browser decodes, and passes no blank picture", async () => {
  execFileSync("avifenc", ["--speed", "10", file, join(scratch, "shop@2x.avif")], { stdio: "ignore" });
  await visitor.pick(join(scratch, "shop@2x.avif"));
  assert.deepEqual([await visitor.text(".caption h2"), await visitor.chosen("scale")], ["shop@2x.avif", "2"]);
  await visitor.pick(saved("dot.png", PNG.sync.write(new PNG({ width: 1, height: 1 }))));
  assert.match(await visitor.text(".summary"), /^Nothing was checked.*is blank/);
});

it("says that a capture was refused", async () => {
  await visitor.page.evaluate(() => void (navigator.mediaDevices.getDisplayMedia = () => Promise.reject(new DOMException("Permission denied", "NotAllowedError"))));
  await visitor.click("Watch");
  assert.match(await visitor.text("#messages"), /capture was refused/);
  await visitor.page.evaluate(() => delete navigator.mediaDevices.getDisplayMedia);
});

it("follows another tab as it changes, through a wrong file, and says when a right one stops that", async () => {
  const watched = await visitor.page.browserContext().newPage();
  await watched.setContent("<title>Watched</title><body style='background: rgb(200, 0, 0)'>");
  await visitor.page.bringToFront();
  await visitor.page.click("#watch");
  // A hidden tab sends no frame until it changes.
  const blinking = await watched.evaluate(() => setInterval(() => (document.body.textContent = performance.now()), 200));
  await visitor.until(".caption h2", /Capture/);
  await watched.evaluate((blinking) => clearInterval(blinking), blinking);
  const becomes = (channel) => {
    const isMostly = (channel) => {
      const sheet = new OffscreenCanvas(1, 1).getContext("2d");
      sheet.drawImage(document.querySelector("canvas.seen"), -1, -1, 3, 3);
      return sheet.getImageData(0, 0, 1, 1).data.subarray(0, 3).every((value, index) => Math.abs(value - (index === channel ? 200 : 0)) < 30);
    };
    return visitor.page.waitForFunction(isMostly, { polling: 200 }, channel);
  };
  await becomes(0);
  await visitor.pick(join(scratch, "cut.png"));
  await watched.evaluate(() => (document.body.style.background = "rgb(0, 0, 200)"));
  await becomes(2);
  await visitor.pick(file);
  assert.deepEqual([await visitor.text("#watch"), await visitor.text("#messages")], ["Watch a tab", "The capture has stopped, to show shop.png."]);
  await watched.close();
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

it("blames the connection, and not the browser, for a module that does not arrive, and tries the codecs again", async () => {
  const flaky = Object.assign(await serve(SITE), { refuses: /askance_js_bg/ });
  const unlucky = await Visitor.arrive(browser, flaky.url);
  assert.match(await unlucky.text("main"), /^askance could not be downloaded whole \(the server answered 503\)\. Check the connection/);
  flaky.refuses = /askance_js_files|example/;
  await unlucky.page.reload();
  await unlucky.rest();
  assert.match(await unlucky.text("#messages"), /example could not be downloaded/);
  await unlucky.pick(file);
  assert.match(await unlucky.text("#messages"), /^shop\.png: askance's module could not be loaded.*check the connection/);
  flaky.refuses = undefined;
  await unlucky.pick(file);
  assert.equal(await unlucky.text(".caption h2"), "shop.png");
  await unlucky.leave();
});

it("works by touch: a drag leads the gaze, two fingers zoom, and a drag then scrolls", async () => {
  const phone = await Visitor.arrive(browser, server.url, { viewport: WINDOWS.phone });
  const { bottom, wider } = await phone.page.evaluate(() => ({ bottom: document.querySelector(".sheet").getBoundingClientRect().bottom, wider: document.documentElement.scrollWidth - innerWidth }));
  assert.ok(bottom <= WINDOWS.phone.height && wider === 0, "the whole example is on the first screen");
  await phone.pick(file);
  await phone.click("Targets");
  await phone.drag([100, 100], [500, 200]);
  const led = await phone.gaze();
  assert.ok(Math.hypot(led[0] - 500, led[1] - 200) < 3);

  await phone.drag([300, 280], [300, 20]);
  assert.deepEqual(await phone.gaze(), led, "a swipe upwards is for the page");

  const [fitted, [[x, y]]] = [parseInt(await phone.text("#percent")), await phone.placesOf([[360, 150]])];
  const fingers = [await phone.page.touchscreen.touchStart(x - 30, y), await phone.page.touchscreen.touchStart(x + 30, y)];
  await fingers[1].move(x + 90, y);
  for (const finger of fingers) await finger.end();
  await phone.rest();
  assert.ok(Math.abs(parseInt(await phone.text("#percent")) / fitted - 2) < 0.1);
  const scroll = () => phone.page.$eval(".viewport", (it) => it.scrollLeft);
  const [before, finger] = [await scroll(), await phone.page.touchscreen.touchStart(x, y)];
  await finger.move(x + 50, y);
  await finger.end();
  assert.deepEqual([Math.round(before - (await scroll())), await phone.gaze(), phone.faults], [50, led, []]);
});
