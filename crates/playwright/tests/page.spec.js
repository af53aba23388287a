// askance/playwright as a team would use it. installed.js runs this in a project of its own.

import { expect as base, test } from "@playwright/test";
import { audit, auditAction, toPassAudit } from "askance/playwright";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const expect = base.extend({ toPassAudit });
const root = process.env.ASKANCE_ROOT;
const ours = (name) => `file://${join(root, "crates/cli/tests/cases/audit", name)}`;
const real = (name) => `file://${join(root, "node_modules", name)}`;
const QUIETLY = { report: false };
const PALE = "<style>body { font: 16px sans-serif } .pale { color: #aaa }</style>";

const command = (...args) => JSON.parse(spawnSync(join(root, "target/debug/askance"), ["audit", "--json", ...args], { encoding: "utf8" }).stdout);
const gist = ({ checked, findings, undecided, passed }) => ({ checked, findings, undecided, passed });
const selectors = ({ findings }) => findings.map((it) => it.selector).sort();

test.use({ viewport: { width: 1440, height: 900 } });

test("its findings equal the command's on a real page", async ({ page }) => {
  const url = real("startbootstrap-clean-blog/dist/contact.html");
  await page.goto(url);
  const audited = await audit(page);
  expect(audited.findings.length).toBeGreaterThan(3);
  expect(gist(audited)).toEqual(gist(command(url, "--rule", "focus=off")));
});

test("they equal the command's with the Tab walk, which is made only if it is asked for", async ({ page }) => {
  await page.goto(ours("focus.html"));
  await page.evaluate(() => addEventListener("keydown", () => (window.hasHeardAKey = true)));
  expect((await audit(page, QUIETLY)).checked.focus ?? (await page.evaluate(() => window.hasHeardAKey))).toBeUndefined();
  const audited = await audit(page, { focus: true, ...QUIETLY });
  expect(audited.findings.filter((it) => it.rule === "focus").length).toBeGreaterThan(3);
  expect(gist(audited)).toEqual(gist(command(ours("focus.html"))));
});

test.describe(() => {
  test.use({ viewport: { width: 390, height: 664 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true });

  test("they equal the command's on a phone", async ({ page }) => {
    const url = real("startbootstrap-sb-admin-2/login.html");
    await page.goto(url);
    const [audited, expected] = [await audit(page, QUIETLY), command(url, "--device", "phone", "--rule", "focus=off")];
    expect([audited.geometry.ppd, audited.checked, selectors(audited)]).toEqual([expected.geometry.ppd, expected.checked, selectors(expected)]);
  });
});

test("an action's feedback is judged as the command's step is", async ({ page }) => {
  const ofFeedback = ({ feedback: [{ action, response }], findings }) => [action, response, findings.filter((it) => it.rule === "feedback").map((it) => it.title)];
  for (const id of ["#above", "#dead", "#near"]) {
    await page.goto(ours("feedback.html"));
    const audited = await auditAction(page.locator(id), (it) => it.click(), QUIETLY);
    expect(ofFeedback(audited)).toEqual(ofFeedback(command(ours("feedback.html"), "--click", id, "--rule", "focus=off")));
  }
});

test("any action can be wrapped, and what cannot be told is undecided", async ({ page }) => {
  const open = () => page.setContent(`${PALE}<form onsubmit="said.textContent = 'Sent ' + code.value; return false"><input id=code type=password aria-label=Code></form>
    <button id=dead>Dead</button><a href="about:blank?next">Next</a><p id=said role=alert style="margin-top: 2000px"></p>`);
  const after = async (action) => (await open(), auditAction(page, action, QUIETLY));
  const sent = await after(async () => (await page.fill("#code", "hunter2"), page.keyboard.press("Enter")));
  expect([sent.feedback[0].action, sent.findings[0].title]).toEqual(["pressing Enter on “Code”", "A message appears off the screen"]);
  expect(JSON.stringify(sent)).not.toContain("hunter2");
  const pushed = await after(() => page.evaluate(() => (window.said.textContent = "You are offline")));
  expect(selectors(pushed)).toEqual(["#said"]);
  const twice = await after(async () => (await page.fill("#code", "x"), page.click("#dead")));
  expect([twice.feedback[0].response, twice.undecided[0].selector]).toEqual(["unknown", "#dead"]);
  expect((await after(() => page.goto(ours("screens.html")))).feedback[0].response).toBe("new_page");
  await expect(after(() => Promise.reject(new RangeError("its own")))).rejects.toThrow(RangeError);
});

test("words that change just before a click are not its answer", async ({ page }) => {
  await page.setContent(`${PALE}<button>Dead</button><p id=slide style="margin-top: 300px">Sow in spring`);
  const turnAndClick = async (button) => (await page.evaluate(() => (window.slide.textContent = "Pick in summer")), button.click());
  expect((await auditAction(page.locator("button"), turnAndClick, QUIETLY)).feedback[0].response).toBe("nothing");
});

test("it says so if the pointer has been left over a control", async ({ page }) => {
  await page.setContent("<button>Cancel</button>");
  await page.hover("button");
  expect((await audit(page, QUIETLY)).warnings).toEqual([expect.stringContaining("hover colours")]);
});

test("the page gets back its scrolling, focus, caret and styles, whatever its clock", async ({ page }) => {
  await page.clock.install();
  await page.setContent(`${PALE}<header style="position: fixed">Bar</header><input value="Some words" aria-label=Name style="margin-top: 900px">
    <div id=pane style="height: 99px; overflow: auto"><p style="margin: 900px 0"><a href=#a>Far</a></div><p class=pale style="margin-top: 2000px">End`);
  await page.locator("input").click();
  await page.evaluate(() => (document.querySelector("input").setSelectionRange(2, 4), (window.pane.scrollTop = 30), scrollTo(0, 700)));
  await page.clock.pauseAt(Date.now() + 1e6);
  const state = () => page.evaluate(() => {
    const { localName, selectionStart, selectionEnd } = document.activeElement;
    return [scrollY, window.pane.scrollTop, localName, selectionStart, selectionEnd, document.documentElement.outerHTML, document.adoptedStyleSheets.length];
  });
  const before = await state();
  const audited = await audit(page, { focus: true, exclude: page.locator("header"), ...QUIETLY });
  expect([selectors(audited), audited.checked.focus, await state()]).toEqual([[".pale"], 2, before]);
});

test("parts are chosen by selector or locator, in frames from other sites too", async ({ page }) => {
  await page.route("http://*.test/", (route) => route.fulfill({ contentType: "text/html", body: route.request().url().includes("shop")
    ? `${PALE}<p id=out class=pale>Out</p><main><p id=in class=pale>In</p><p id=advert class=pale>Buy</p><iframe src="http://other.test/"></iframe></main><h1>Sound</h1><canvas></canvas><dialog>Shut</dialog>`
    : `${PALE}<p id=framed class=pale>Framed` }));
  await page.goto("http://shop.test/");
  expect(selectors(await audit(page.locator("main"), { exclude: "#advert", ...QUIETLY }))).toEqual(["#framed", "#in"]);
  await expect(page.getByRole("heading")).toPassAudit(QUIETLY);
  for (const unjudged of ["canvas", "dialog"]) await expect(page.locator(unjudged)).not.toPassAudit(QUIETLY);
  await expect(expect(page).toPassAudit(QUIETLY)).rejects.toThrow(/does not pass[^]*Contrast is 2.3:1/);
  await expect(audit(page, { include: "nav", ...QUIETLY })).rejects.toThrow("`include` `nav` matches nothing");
  await expect(audit(page.locator("nav"), QUIETLY)).rejects.toThrow("Timeout 5000ms");
  await expect(audit(page, { exclud: "nav" })).rejects.toThrow("no option exclud");
});

test("it takes a baseline, and a configuration's ignores", async ({ page }) => {
  const [baseline, config] = ["known.json", "askance.toml"].map((name) => test.info().outputPath(name));
  writeFileSync(config, 'ignore = [{ rule = "text-contrast", selector = "#logo", reason = "A logo" }]');
  const options = { baseline, config, name: "home", ...QUIETLY };
  await page.setContent(`${PALE}<p id=logo class=pale>Logo<p class=pale>Old`);
  await expect(audit(page, options)).rejects.toThrow("give `updateBaseline` to make it");
  await expect(page).toPassAudit({ ...options, updateBaseline: true });
  expect(JSON.parse(readFileSync(baseline, "utf8")).pages["home (1440x900)"].map((it) => it.text)).toEqual(["Old"]);
  await page.setContent(`${PALE}<p id=new class=pale>New<p id=logo class=pale>Logo<h4 class=pale>Old`);
  const audited = await audit(page, options);
  expect([selectors(audited), audited.known.length, audited.ignored.length]).toEqual([["#new"], 1, 1]);
});
