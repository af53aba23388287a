// Times an audit of many real pages beside axe-core's run of them, and follows the memory of each. It needs Linux.
// usage: node scripts/time_many.js [COMMAND [PAGES]]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { env, heading, row } from "./real_pages/askance.js";
import { manyPages, ROOT } from "./real_pages/pages.js";

const MOST_TIMES = 1.5;
const SAMPLE_MS = 2000;

const [command = join(ROOT, "target/release/askance"), count = 100] = process.argv.slice(2);
const urls = await manyPages(Number(count));

/** The proportional set size in MB, of a process and of all that descend from it. A process may end while it is read. */
function megabytes(id) {
  try {
    const own = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))[1]) / 1024;
    const children = readdirSync(`/proc/${id}/task`).flatMap((task) => readFileSync(`/proc/${id}/task/${task}/children`, "utf8").split(" ").filter(Boolean));
    return { own, all: children.reduce((sum, child) => sum + megabytes(child).all, own) };
  } catch {
    return { own: 0, all: 0 };
  }
}

async function timed(name, program, args) {
  const [start, samples, child] = [performance.now(), [], spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] })];
  const timer = setInterval(() => samples.push(megabytes(child.pid)), SAMPLE_MS);
  let pages = 0;
  child.stdout.on("data", (bytes) => (pages += bytes.filter((it) => it === 10).length));
  await once(child, "close");
  clearInterval(timer);
  const seconds = (performance.now() - start) / 1000;
  const thirds = [0, 1, 2].map((part) => samples.filter((_, at) => Math.floor((3 * at) / samples.length) === part));
  const peaks = (key) => thirds.map((part) => Math.round(Math.max(...part.map((it) => it[key])))).join(", ");
  row(name, pages, seconds.toFixed(0), peaks("own"), peaks("all"));
  return pages === urls.length ? seconds : NaN;
}

heading("Run", "Pages", "Seconds", "Its own MB, at most, in each third of the run", "With the browser");
const ours = await timed("askance", command, ["audit", ...urls, "--json", "--rule", "focus=off"]);
const theirs = [];
for (const atOnce of [1, 3]) theirs.push(await timed(`axe-core, ${atOnce} at once`, process.execPath, [join(ROOT, "scripts/real_pages/axe_many.js"), atOnce, ...urls]));
console.log(`\naskance takes ${theirs.map((it) => (ours / it).toFixed(2)).join(" and ")} times as long.`);
process.exitCode = ours <= MOST_TIMES * Math.min(...theirs) ? 0 : 1;
