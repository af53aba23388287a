// A real browser on a built site, served from a folder under a path, with no special header.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";

export const ROOT = join(import.meta.dirname, "../..");
export const BUILT = join(ROOT, "target/web-test");
export const SITE = process.env.ASKANCE_SITE ?? join(BUILT, "web");
export const COMMAND = join(ROOT, "target/debug/askance");
export const scratch = mkdtempSync(join(tmpdir(), "askance-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm", ".webp": "image/webp" };
const PATH = "/any/path/";
export const PATIENCE_MS = 120_000;

/** Also keeps every request that it gets. One that `refuses` matches gets a 503. */
export async function serve(folder) {
  const served = { requests: [], refuses: undefined };
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    const file = join(folder, pathname.slice(PATH.length) || "index.html");
    const isKnown = pathname.startsWith(PATH) && existsSync(file);
    served.requests.push({ method: request.method, url: request.url, file, isKnown });
    if (served.refuses?.test(pathname)) return response.writeHead(503).end();
    response.writeHead(isKnown ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(isKnown ? readFileSync(file) : "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return Object.assign(served, { url: `http://127.0.0.1:${server.address().port}${PATH}` });
}

/** WebGPU, if it is wanted, runs on Chromium's software adapter. */
export function launch({ webgpu = false, args = [] } = {}) {
  const executablePath = process.env.ASKANCE_BROWSER ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  // Unless the page too is composited with Vulkan, a WebGPU canvas loses its device.
  const onSoftware = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--use-angle=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"];
  const gpu = webgpu ? onSoftware : ["--disable-features=WebGPUService"];
  return puppeteer.launch({ executablePath, protocolTimeout: PATIENCE_MS, args: ["--no-sandbox", "--enable-unsafe-swiftshader", ...gpu, ...args] });
}

/** Installs the packed JavaScript package in the tests' own folder, which is outside the checkout. */
export function installPackage() {
  saved("package.json", '{"type": "module"}');
  const archive = join(BUILT, readdirSync(BUILT).find((name) => name.endsWith(".tgz")));
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", archive], { cwd: scratch });
}

export function askance(...args) {
  return execFileSync(COMMAND, args.map(String), { encoding: "utf8", stdio: "pipe" });
}

/** The JSON that the command prints. It exits with 3 for a finding that is an error. */
export function askanceJson(...args) {
  const { status, stdout, stderr } = spawnSync(COMMAND, [...args, "--json"].map(String), { encoding: "utf8" });
  assert.ok([0, 3].includes(status), stderr);
  return JSON.parse(stdout);
}

/** Writes a file among the tests' own, and gives its path. */
export function saved(name, bytes) {
  writeFileSync(join(scratch, name), bytes);
  return join(scratch, name);
}

export const readPng = (bytes) => PNG.sync.read(bytes);

export function partOf(image, left, top, width, height) {
  const part = new PNG({ width, height });
  PNG.bitblt(image, part, left, top, width, height);
  return part;
}

export const partOfPage = (...box) => partOf(readPng(readFileSync(join(ROOT, "examples/page.png"))), ...box);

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
