// Bundles the package's workers, the jsPsych plug-in as one script, and the study's player, into a built package.
// usage: node scripts/bundle_player.js PACKAGE

import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

const ROOT = join(import.meta.dirname, "..");
const built = resolve(process.argv[2]);
const player = join(built, "player");

// The engine is always handed its module, so its own address goes unused.
const common = { absWorkingDir: ROOT, bundle: true, minify: true, format: "iife", target: "es2022", define: { "import.meta.url": "undefined" } };

// Each worker becomes a module with its text, so that nothing is fetched and no bundler needs a setting. The second holds the first.
for (const [entry, name] of [["src/helper.js", "helper_source"], ["jspsych/worker.js", "worker_source"]]) {
  const [worker] = buildSync({ ...common, entryPoints: [join(built, entry)], write: false }).outputFiles;
  writeFileSync(join(built, `${name}.js`), `export default ${JSON.stringify(worker.text)};\n`);
  writeFileSync(join(built, `${name}.d.ts`), "declare const source: string;\nexport default source;\n");
}

// As jsPsych's own plug-ins do, the script takes jsPsych from a global, and leaves itself in another.
mkdirSync(player);
const stdin = { contents: 'import plugin from "./jspsych.js"; globalThis.jsPsychAskance = plugin;', resolveDir: built };
const alias = { jspsych: "data:text/javascript,export const { ParameterType } = jsPsychModule;" };
buildSync({ ...common, stdin, alias, outfile: join(player, "jspsych-askance.js") });

const { metafile } = buildSync({ ...common, entryPoints: ["crates/js/player/player.js"], outfile: join(player, "player.js"), metafile: true });
copyFileSync(join(ROOT, "crates/js/player/index.html"), join(player, "index.html"));

/** Some packages have no file of their licence, and name only it and their author. */
function notice(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
  const file = readdirSync(join(ROOT, folder)).find((it) => /^licen[cs]e/i.test(it));
  return `${name} ${version}, by ${author?.name ?? author}: ${license}\n\n${file ? readFileSync(join(ROOT, folder, file), "utf8") : ""}`;
}
const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const own = `askance\n\n${readFileSync(join(ROOT, "LICENSE-MIT"), "utf8")}`;
writeFileSync(join(player, "licences.txt"), [own, ...[...packages].map(notice)].join("\n"));
