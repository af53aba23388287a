// Sets askance's audit beside axe-core on real pages from npm.
// usage: node scripts/compare_axe.js contrast|time|quiet [COMMAND [PATTERN]]
//   contrast  How often the two agree on text's contrast. Each disagreement is listed on standard error.
//   time      The time of each whole process.
//   quiet     What the audit finds in two design systems' own examples.
// COMMAND is an askance program, by default the one that scripts/test builds. PATTERN chooses pages by name.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { heading, json, row } from "./real_pages/askance.js";
import { componentPages, ROOT, sitePages } from "./real_pages/pages.js";

const [LEAST_AGREED, LEAST_DECIDED, MOST_TIMES] = [0.98, 0.95, 2];
const RUNS = 3;
/** axe-core presses no keys, so the two are compared without the walk. */
const WITHOUT_TAB = ["--rule", "focus=off"];

const [task, command = join(ROOT, "target/debug/askance"), pattern = ""] = process.argv.slice(2);

const audit = (url, ...flags) => json(command, ["audit", url, "--json", ...flags]);
const axe = (...args) => json(process.execPath, [join(ROOT, "scripts/real_pages/axe.js"), ...args]);
const percent = (part, whole) => `${part} (${((100 * part) / whole).toFixed(1)}%)`;
const chosen = (pages) => pages.filter(({ name }) => new RegExp(pattern).test(name));

async function contrast() {
  heading("Page", "Decided by axe-core", "Of those, agreed", "Left open by it", "Of those, decided", "Failed by askance alone", "No text");
  const sums = [0, 0, 0, 0, 0, 0];
  for (const { name, url } of chosen(await sitePages())) {
    // All text is too small for this observer, so the findings on size list all that was measured.
    const { findings } = await audit(url, "--for", "central-scotoma:20", ...WITHOUT_TAB);
    const [measured, failed] = ["text-size", "text-contrast"].map((rule) => findings.filter((it) => it.rule === rule && !it.frame));
    const file = join(ROOT, "target/real-pages/selectors.json");
    writeFileSync(file, JSON.stringify([measured, failed].map((list) => list.map((it) => it.selector))));
    const { nodes: all, lists } = await axe(url, file);
    // axe-core also scores what it calls hidden, fields with nothing typed in them, and symbols.
    const nodes = all.filter((it) => !it.noText);
    const ours = ({ number }) => (lists[1].includes(number) ? "violations" : lists[0].includes(number) ? "passes" : "not judged");
    const [decided, open] = [false, true].map((isOpen) => nodes.filter((it) => (it.result === "incomplete") === isOpen));
    const [agreed, closed] = [decided.filter((it) => ours(it) === it.result), open.filter((it) => ours(it) !== "not judged")];
    for (const node of nodes.filter((it) => !agreed.includes(it) && !closed.includes(it))) {
      const said = failed[lists[1].indexOf(node.number)]?.message ?? ours(node);
      console.error(`${name}: ${node.selector} ${JSON.stringify(node.text)}\n  axe-core, ${node.result}: ${node.message}\n  askance: ${said}`);
    }
    const alone = lists[1].filter((number) => !decided.some((it) => it.number === number));
    const counts = [decided, agreed, open, closed, alone, all.filter((it) => it.noText)].map((list) => list.length);
    counts.forEach((count, index) => (sums[index] += count));
    row(name, ...counts);
  }
  row("**All**", sums[0], percent(sums[1], sums[0]), sums[2], percent(sums[3], sums[2]), sums[4], sums[5]);
  return sums[1] >= LEAST_AGREED * sums[0] && sums[3] >= LEAST_DECIDED * sums[2];
}

async function time() {
  heading("Page", "askance, s", "Playwright and axe-core, s", "Ratio");
  const seconds = async (work, start = performance.now()) => (await work(), (performance.now() - start) / 1000);
  const figures = ([ours, theirs]) => [ours, theirs, ours / theirs].map((it) => it.toFixed(2));
  const sums = [0, 0];
  for (const { name, url } of chosen(await sitePages())) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push([await seconds(() => audit(url, ...WITHOUT_TAB)), await seconds(() => axe(url))]);
    const medians = [0, 1].map((side) => runs.map((it) => it[side]).sort((a, b) => a - b)[RUNS >> 1]);
    medians.forEach((median, side) => (sums[side] += median));
    row(name, ...figures(medians));
  }
  row("**All**", ...figures(sums));
  return sums[0] <= MOST_TIMES * sums[1];
}

async function quiet() {
  heading("Design system", "Pages", "Checks", "Undecided", "Errors", "Warnings");
  const sums = new Map();
  for (const { name, url } of chosen(await componentPages())) {
    const { checked, findings, undecided } = await audit(url);
    const causes = findings.filter((it, index) => it.cause !== findings[index - 1]?.cause);
    for (const it of [...causes, ...undecided]) console.error(`${name}: ${it.level ?? "undecided"} ${it.selector} "${it.text}": ${it.message ?? it.why}`);
    const ofLevel = (level) => causes.filter((it) => it.level === level).length;
    const counts = [1, Object.values(checked).reduce((a, b) => a + b), undecided.length, ofLevel("error"), ofLevel("warning")];
    const system = name.split(" ")[0];
    sums.set(system, counts.map((count, index) => count + (sums.get(system)?.[index] ?? 0)));
  }
  sums.forEach((counts, system) => row(system, ...counts));
  return [...sums.values()].every(([, , , errors]) => errors === 0);
}

const work = { contrast, time, quiet }[task];
if (!work) console.error("usage: node scripts/compare_axe.js contrast|time|quiet [COMMAND [PATTERN]]");
process.exitCode = (await work?.()) ? 0 : 1;
