// The packed package under each bundler, with no settings made for it.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, it } from "node:test";
import { promisify } from "node:util";
import esbuild from "esbuild";
import * as vite8 from "vite";
import * as vite7 from "vite7";
import webpack from "webpack";
import { PATIENCE_MS, installPackage, launch, saved, scratch, serve } from "../../../site/tests/rig.js";

installPackage();
const browser = await launch();
after(() => browser.close());

/** Stripes are sharp at the gaze, and pooled far from it. */
const WORK = `
  const stripes = new ImageData(Uint8ClampedArray.from({ length: 4 * 800 * 8 }, (_, index) => (index % 8 < 3 ? 0 : 255)), 800);
  const seen = async () => {
    const image = await render(stripes, [100, 4]);
    return typeof decode === "undefined" ? image : (await decode(new File([await encodePng(image, [100, 4])], "seen.png"))).image;
  };
  seen().then(({ data }) => [100, 101, 700].map((x) => data[4 * (3200 + x)]), String).then((result) => (document.title = result));`;
const USUAL = `import { render } from "askance"; import { decode, encodePng } from "askance/files"; ${WORK}`;

const page = (script, type = "module") => `<!doctype html><script type="${type}" src="${script}"></script>`;
const main = saved("main.js", USUAL);
saved("index.html", page("./main.js"));

async function assertWorks(url) {
  const tab = await browser.newPage();
  await tab.goto(url);
  await tab.waitForFunction("document.title", { timeout: PATIENCE_MS });
  assert.match(await tab.title(), /^0,255,18[789]$/);
  await tab.close();
}

async function assertFolderWorks(name) {
  await assertWorks((await serve(join(scratch, name))).url);
}

/** Where a bundler can carry the module as a file, it must not be carried as text too. */
function assertCarriesFiles(name) {
  const files = readdirSync(join(scratch, name), { recursive: true });
  assert.equal(files.filter((file) => file.endsWith(".wasm")).length, 2);
  assert.deepEqual(files.filter((file) => file.endsWith(".js") && statSync(join(scratch, name, file)).size > 500_000), []);
}

for (const vite of [vite7, vite8]) {
  const [major] = vite.version.split(".");
  const options = { root: scratch, configFile: false, logLevel: "error", cacheDir: `node_modules/.vite${major}` };

  it(`works on the development server of Vite ${major}`, async (test) => {
    // A build in this process has set it to production.
    process.env.NODE_ENV = "development";
    const server = await vite.createServer({ ...options, optimizeDeps: { entries: "index.html" }, server: { host: "127.0.0.1", port: 0 } });
    test.after(() => server.close());
    await assertWorks((await server.listen()).resolvedUrls.local[0]);
  });

  it(`works in a build of Vite ${major}`, async () => {
    process.env.NODE_ENV = "production";
    await vite.build({ ...options, base: "./", build: { outDir: `vite${major}` } });
    assertCarriesFiles(`vite${major}`);
    await assertFolderWorks(`vite${major}`);
  });
}

for (const mode of ["development", "production"]) {
  it(`works under webpack, for ${mode}`, async () => {
    const stats = await promisify(webpack)({ mode, context: scratch, entry: main, output: { path: join(scratch, mode) }, performance: false });
    assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString());
    saved(`${mode}/index.html`, page("main.js", "text/javascript"));
    assertCarriesFiles(mode);
    await assertFolderWorks(mode);
  });
}

const PROGRAMS = {
  "as it is": [USUAL, {}],
  "as a module": [USUAL, { format: "esm" }],
  "with the module's file imported by its path": [`import { init, render } from "askance"; import address from "askance/askance_js_bg.wasm"; init(address); ${WORK}`, { loader: { ".wasm": "file" }, conditions: ["production"] }],
  "with the module's bytes inlined by the program": [`import { init, render } from "askance"; import bytes from "askance/askance_js_bg.wasm"; init(bytes); ${WORK}`, { loader: { ".wasm": "binary" } }],
};

for (const [index, [how, [program, options]]] of Object.entries(PROGRAMS).entries()) {
  it(`works under esbuild, ${how}`, async () => {
    const outfile = join(scratch, `esbuild${index}/main.js`);
    const { warnings } = await esbuild.build({ entryPoints: [saved(`program${index}.js`, program)], bundle: true, outfile, logLevel: "silent", ...options });
    assert.deepEqual(warnings, []);
    saved(`esbuild${index}/index.html`, page("main.js", options.format ? "module" : "text/javascript"));
    await assertFolderWorks(`esbuild${index}`);
  });
}

it("works from `askance/inlined` in one file, opened from the disk", async () => {
  const program = saved("inlined.js", USUAL.replaceAll('"askance', '"askance/inlined'));
  const { outputFiles } = await esbuild.build({ entryPoints: [program], bundle: true, write: false, conditions: [], logLevel: "silent" });
  await assertWorks(`file://${saved("alone.html", `<!doctype html><script>${outputFiles[0].text}</script>`)}`);
});
