// Times the walk through the Tab order on pages of more and more stops, in Bootstrap's styles, and on pages that never let it end.
// usage: node scripts/time_focus.js [COMMAND]
// COMMAND is an askance program, by default the release build.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { heading, json, row } from "./real_pages/askance.js";
import { ROOT, served, unpacked } from "./real_pages/pages.js";

const MOST_SECONDS_FOR_100 = 10;
const RUNS = 3;

const [command = join(ROOT, "target/release/askance")] = process.argv.slice(2);
const folder = join(unpacked("bootstrap@5.3.9"), "dist/css");
const site = await served(folder);

const line = `<p class="d-flex gap-3"><a href=#>Seeds</a> <input class="form-control w-25" aria-label=Packets> <button class="btn btn-primary">Add</button> <a href=#>Details</a></p>`;
const form = (stops) => line.repeat(stops / 4);
const PAGES = [
  ["100 stops", form(100)],
  ["200 stops", form(200)],
  ["400 stops", form(400)],
  ["100 stops, with `--device laptop`", form(100), "--device", "laptop"],
  ["100 stops, with `-o report.html`", form(100), "-o", join(folder, "report.html")],
  ["100 stops, none of which shows the focus", `${form(100)}<style>* { outline: none !important; box-shadow: none !important }</style>`],
  ["A trap after 4 stops", `${form(4)}<a href=# onblur="setTimeout(() => this.focus())">Stay</a>${form(96)}`],
  ["Each stop makes another", `<a href=# onfocus="this.nextElementSibling ?? this.after(this.cloneNode(true))">More </a>`],
  ["A click after which the page never rests", `<button onclick="setInterval(() => this.after(Object.assign(document.createElement('p'), { textContent: 'Line ' + Math.random() })), 200)">Go</button>`, "--click", "button"],
];

heading("Page", "Stops judged", "Undecided", "Whole audit, s", "Without `focus`, s");
const times = [];
for (const [name, body, ...flags] of PAGES) {
  writeFileSync(join(folder, "timed.html"), `<!doctype html><meta charset=utf-8><link rel=stylesheet href=bootstrap.min.css><body class=p-4>${body}`);
  const timed = async (...more) => {
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      const audited = await json(command, ["audit", `${site}/timed.html`, "--json", ...flags, ...more]);
      runs.push({ ...audited, seconds: (performance.now() - start) / 1000 });
    }
    return runs.sort((a, b) => a.seconds - b.seconds)[RUNS >> 1];
  };
  const [whole, without] = [await timed(), await timed("--rule", "focus=off")];
  times.push(whole.seconds);
  row(name, whole.checked.focus, whole.undecided.filter((it) => /focus|feedback/.test(it.rule)).length, whole.seconds.toFixed(1), without.seconds.toFixed(1));
}
process.exit(times[0] <= MOST_SECONDS_FOR_100 ? 0 : 1);
