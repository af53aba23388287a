// A real browser on a built site, served from a folder under a path, with no special header.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";

export const ROOT = join(import.meta.dirname, "../../..");
export const BUILT = join(ROOT, "target/web-test");
export const SITE = process.env.ASKANCE_SITE ?? join(BUILT, "web");
export const scratch = mkdtempSync(join(tmpdir(), "askance-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
const PATH = "/any/path/";
const PATIENCE_MS = 120_000;

/** Also keeps every request that it gets. */
export async function serve(folder) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const file = join(folder, pathname.slice(PATH.length) || "index.html");
    const isKnown = pathname.startsWith(PATH) && existsSync(file);
    requests.push({ method: request.method, url: request.url, file, isKnown });
    response.writeHead(isKnown ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(isKnown ? readFileSync(file) : "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return { url: `http://127.0.0.1:${server.address().port}${PATH}`, requests };
}

/** WebGL, and WebGPU if it is wanted, run on Chromium's software adapter. */
export function launch({ webgpu = false, args = [] } = {}) {
  const executablePath = process.env.ASKANCE_BROWSER ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

  const gpu = webgpu ? ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"] : ["--disable-features=WebGPUService"];
  return puppeteer.launch({ executablePath, protocolTimeout: PATIENCE_MS, args: ["--no-sandbox", "--enable-unsafe-swiftshader", ...gpu, ...args] });
}

export function askance(...args) {
  return execFileSync(join(ROOT, "target/debug/askance"), args.map(String), { encoding: "utf8", stdio: "pipe" });
}

export const readPng = (bytes) => PNG.sync.read(bytes);

/** The JSON that askance keeps in a PNG. */
export function recordOf(bytes) {
  const start = bytes.indexOf('{"format"');
  for (let chunk = 8; ; chunk += 12 + bytes.readUInt32BE(chunk)) {
    const end = chunk + 8 + bytes.readUInt32BE(chunk);
    if (end > start) return JSON.parse(bytes.subarray(start, end));
  }
}

/** The mean difference of two pictures' samples, and the share that differ by over 2 of 255. */
export function difference(first, second) {
  assert.deepEqual([first.width, first.height], [second.width, second.height]);
  let [sum, far] = [0, 0];
  first.data.forEach((value, index) => {
    const gap = Math.abs(value - second.data[index]);
    sum += gap;
    far += gap > 2;
  });
  return { mean: sum / first.data.length, far: far / first.data.length };
}

/** The tolerance between the back ends; see docs/architecture.md. */
export function assertAlike(first, second) {
  const { far } = difference(first, second);
  assert.ok(far <= 0.001, `${100 * far}% of the samples differ by over 2`);
}

export class Visitor {
  /** The address of all that the page and its workers asked for. */
  requests = [];
  /** Errors, and whatever broke the content security policy. */
  faults = [];

  static async arrive(browser, url, { viewport = { width: 1000, height: 640 }, before } = {}) {
    const visitor = new Visitor();
    const page = (visitor.page = await (await browser.createBrowserContext()).newPage());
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

  /** Until the viewer has had nothing to do for some frames. */
  async rest() {
    await this.page.evaluate(async () => {
      for (let calm = 0; calm < 4; ) {
        await new Promise(requestAnimationFrame);
        calm = document.querySelector("canvas").ariaBusy === "false" ? calm + 1 : 0;
      }
    });
  }

  text(selector) {
    return this.page.$eval(selector, (element) => element.textContent);
  }

  async until(selector, pattern) {
    const matches = (selector, source) => new RegExp(source).test(document.querySelector(selector).textContent);
    await this.page.waitForFunction(matches, {}, selector, pattern.source).catch(() => {});
    await this.rest();
    assert.match(await this.text(selector), pattern);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.rest();
    }
  }

  async pick(file) {
    await (await this.page.$("#file")).uploadFile(file);
  }

  /** In the picture's pixels. */
  async gaze() {
    return (await this.text("#verdict")).match(/gaze at (-?\d+),(-?\d+)/).slice(1).map(Number);
  }

  /** The file that a button offers. */
  async download(button) {
    const offered = this.page.evaluate(
      () =>
        new Promise((resolve) => {
          const [create, blobs] = [URL.createObjectURL, new Map()];
          URL.createObjectURL = (blob) => [...blobs.set(create(blob), blob).keys()].at(-1);
          HTMLAnchorElement.prototype.click = function () {
            const reader = Object.assign(new FileReader(), { onload: () => resolve([this.download, reader.result]) });
            reader.readAsDataURL(blobs.get(this.href));
          };
        }),
    );
    await this.page.$eval(button, (button) => button.click());
    const [name, data] = await offered;
    await this.rest();
    return { name, bytes: Buffer.from(data.split(",")[1], "base64") };
  }
}
