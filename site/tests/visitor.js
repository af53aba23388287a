// Someone who uses the site, by what it shows and by what its controls are called.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PATIENCE_MS, readPng } from "./rig.js";

export const WINDOWS = {
  laptop: { width: 1440, height: 789 },
  phone: { width: 390, height: 664, deviceScaleFactor: 3, isMobile: true, hasTouch: true },
  large: { width: 2560, height: 1300 },
};

export const inScheme = (value) => (page) => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
export const storing = (text) => (page) => page.evaluateOnNewDocument((text) => (localStorage.askance ??= text), text);

export class Visitor {
  /** The address of all that the page and its workers asked for. */
  requests = [];
  /** Errors, and whatever broke the content security policy. */
  faults = [];

  /** With a `context`, it is another tab of an earlier visitor's. */
  static async arrive(browser, url, { viewport = WINDOWS.laptop, before, context } = {}) {
    const visitor = new Visitor();
    const page = (visitor.page = await (context ?? (await browser.createBrowserContext())).newPage());
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => visitor.faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && visitor.faults.push(message.text()));
    page.on("request", (request) => visitor.requests.push(request.url()));
    await page.setViewport(viewport);
    await before?.(page);
    await page.goto(url);
    await visitor.rest();
    return visitor;
  }

  leave() {
    return this.page.browserContext().close();
  }

  /** Until the page has had nothing to do for some frames. */
  rest() {
    return this.page.evaluate(async () => {
      for (let calm = 0; calm < 3; ) {
        await new Promise(requestAnimationFrame);
        calm = document.body.hasAttribute("data-busy") ? 0 : calm + 1;
      }
    });
  }

  text(selector) {
    return this.page.$$eval(selector, (all) => all.map((element) => element.textContent).join("\n"));
  }

  async until(selector, pattern) {
    const matches = (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent);
    await this.page.waitForFunction(matches, {}, selector, pattern.source).catch(() => {});
    assert.match(await this.text(selector), pattern);
  }

  /** A chord is written as `Shift+Tab`. */
  async press(...chords) {
    for (const chord of chords) {
      const keys = chord.split(/\+(?=.)/);
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
      await this.rest();
    }
  }

  /** Clicks the button, tab or choice whose words start so. */
  async click(words, within = "body") {
    const find = (words, within) => [...document.querySelectorAll(`${within} :is(button, summary, .choice)`)].find((it) => it.checkVisibility() && (it.ariaLabel ?? it.textContent).startsWith(words));
    const control = (await this.page.evaluateHandle(find, words, within)).asElement();
    assert.ok(control, `there is no control "${words}"`);
    await control.click();
    await this.rest();
  }

  async select(name, value, within = "") {
    await this.page.select(`${within} select[name=${name}]`, String(value));
    await this.rest();
  }

  chosen(name, within = "") {
    return this.page.$eval(`${within} select[name=${name}]`, (select) => select.value);
  }

  async pick(file, input = "#file") {
    await (await this.page.$(input)).uploadFile(file);
    await this.rest();
  }

  /** As a drop or a paste of files, each a path and a name. */
  async hand(kind, ...files) {
    const dispatch = (kind, files) => {
      const data = new DataTransfer();
      for (const [name, base64] of files) data.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      const event = kind === "drop" ? new DragEvent(kind, { dataTransfer: data, bubbles: true }) : new ClipboardEvent(kind, { clipboardData: data, bubbles: true });
      document.querySelector("main").dispatchEvent(event);
    };
    await this.page.evaluate(dispatch, kind, files.map(([path, name]) => [name, readFileSync(path, "base64")]));
    await this.rest();
  }

  /** Scrolls to some of a picture's points, and gives their places in the window. */
  async placesOf(points, side = 0) {
    const locate = (pane, points) => {
      const [viewport, sheet, { width }] = [pane.querySelector(".viewport"), pane.querySelector(".sheet"), pane.querySelector("svg").viewBox.baseVal];
      const placeOf = ([x, y], box = sheet.getBoundingClientRect()) => [box.left + (x * box.width) / width, box.top + (y * box.width) / width];
      viewport.scrollIntoView({ block: "center" });
      const [middle, view] = [placeOf([0, 1].map((axis) => (points[0][axis] + points.at(-1)[axis]) / 2)), viewport.getBoundingClientRect()];
      viewport.scrollBy(middle[0] - view.left - view.width / 2, middle[1] - view.top - view.height / 2);
      return points.map((point) => placeOf(point));
    };
    const places = await this.page.$eval(`.pane[data-side="${side}"]`, locate, points);
    await this.rest();
    return places;
  }

  async pointAt(point, side) {
    const [place] = await this.placesOf([point], side);
    await this.page.mouse.move(...place);
    await this.rest();
  }

  /** With a finger, if the window has no mouse. */
  async tap(point, side) {
    const [place] = await this.placesOf([point], side);
    await (this.page.viewport().hasTouch ? this.page.touchscreen.tap(...place) : this.page.mouse.click(...place));
    await this.rest();
  }

  async drag(from, to) {
    const [{ mouse, touchscreen }, [start, end]] = [this.page, await this.placesOf([from, to])];
    if (this.page.viewport().hasTouch) {
      const finger = await touchscreen.touchStart(...start);
      await finger.move(...end);
      await finger.end();
    } else {
      await mouse.move(...start);
      await mouse.down();
      await mouse.move(...end, { steps: 2 });
      await mouse.up();
    }
    await this.rest();
  }

  /** In the picture's pixels, as the tab of targets says. */
  async gaze() {
    return (await this.text(".gaze")).match(/at (\d+),(\d+)/).slice(1).map(Number);
  }

  /** Each with its box as the command takes it, the cells of each observer or picture, and its remarks. */
  targets() {
    const readAll = (cards) => cards.map((card) => {
      const rows = [...card.querySelectorAll("tbody tr")].map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent));
      const remarks = [...card.querySelectorAll(".remark")].map((remark) => remark.textContent);
      return { name: card.querySelector("input").value, box: card.querySelector(".box").textContent.match(/[\d,x]{7,}/)[0], columns: rows[0]?.map((_, column) => rows.map((row) => row[column])), remarks };
    });
    return this.page.$$eval(".target", readAll);
  }

  /** The pixels of the simulation on the stage. */
  async seen(side = 0) {
    const address = await this.page.$eval(`.pane[data-side="${side}"] canvas.seen`, (canvas) => canvas.toDataURL());
    return readPng(Buffer.from(address.split(",")[1], "base64"));
  }

  /** The file that the page offers after `ask`. */
  async offered(ask) {
    await this.page.evaluate(() => {
      const create = (URL.createAnyway ??= URL.createObjectURL);
      window.offer = new Promise((resolve) => {
        let blob;
        URL.createObjectURL = (made) => create((blob = made));
        HTMLAnchorElement.prototype.click = function () {
          const reader = Object.assign(new FileReader(), { onload: () => resolve([this.download, reader.result]) });
          reader.readAsDataURL(blob);
        };
      });
    });
    await ask();
    assert.doesNotMatch(await this.text("#messages"), /could not be made/);
    const [name, data] = await this.page.evaluate(() => window.offer);
    return { name, bytes: Buffer.from(data.split(",")[1], "base64") };
  }

  /** From the dialog. */
  download(words, { side = 0 } = {}) {
    return this.offered(async () => {
      await this.click("Download…");
      await this.click(words, `dialog [data-side="${side}"]`);
    });
  }
}
