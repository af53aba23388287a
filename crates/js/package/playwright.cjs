// The audit, on a page that Playwright has open. It is CommonJS, so that tests can both import and require it.

const { readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { files } = require("./playwright/files.cjs");
const { Host } = require("./playwright/host.cjs");

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */
/** @typedef {string | Locator} Part A CSS selector, or a locator. */
/** @typedef {"text-contrast" | "text-size" | "control-contrast" | "colour-only" | "focus" | "feedback"} Rule */

/**
 * @typedef {object} OwnOptions
 * @property {Part | Part[]} [include] Only what is in these is audited. One that matches nothing is an error.
 * @property {Part | Part[]} [exclude] Nothing in these is audited.
 * @property {Partial<Record<Rule, "off" | "warn" | "error">>} [rules] The level of all a rule's findings.
 * @property {boolean} [focus] Press Tab round the page, which runs its handlers. A level for the rule `focus` asks for that too.
 * @property {string} [name] What the report and the baseline call this page in this state.
 * @property {boolean} [report] True to get the report in the result, and false to make none. By default it is attached to a running test.
 */

/** @typedef {OwnOptions & import("./options.js", { with: { "resolution-mode": "import" } }).Auditing} Options */

/**
 * What one rule finds wrong with one element.
 * @typedef {object} Finding
 * @property {Rule} rule
 * @property {"error" | "warning"} level
 * @property {string} selector
 * @property {string | null} frame
 * @property {string} text
 * @property {[x: number, y: number, width: number, height: number]} box
 * @property {string[]} observers
 * @property {string} title
 * @property {string} message
 * @property {string} fix
 * @property {string | null} css
 */

/**
 * The main fields of what `askance audit --json` prints, and the last three. The others are there too.
 * @typedef {object} Audited
 * @property {number} format
 * @property {string} input
 * @property {boolean} passed Whether none of the `findings` is an error.
 * @property {Partial<Record<Rule, number>>} checked
 * @property {Finding[]} findings
 * @property {Finding[]} known Those that the baseline has.
 * @property {Finding[]} ignored
 * @property {{ rule: Rule, text: string }[]} mended
 * @property {{ rule: Rule, selector: string, frame: string | null, text: string, why: string }[]} undecided
 * @property {{ action: string, response: string, messages: { selector: string, text: string }[] }[]} feedback
 * @property {string} summary The list that the command prints.
 * @property {string[]} warnings
 * @property {string} [report] A whole web page, if `report` was true.
 */

/** @type {Promise<typeof import("./askance_playwright.js", { with: { "resolution-mode": "import" } })> | undefined} */
let loading;

function engine() {
  loading ??= import("./askance_playwright.js").then((module) => (module.initSync({ module: readFileSync(join(__dirname, "askance_playwright_bg.wasm")) }), module));
  return loading;
}

/** Playwright's `test`, while one is running. */
function runningTest() {
  try {
    const test = process.env.TEST_WORKER_INDEX ? require("@playwright/test").test : null;
    return test?.info() ? test : null;
  } catch {
    // `info` throws outside a test, as in a global set-up.
    return null;
  }
}

/** @type {(target: Page | Locator) => Page} */
function pageOf(target) {
  const page = typeof Reflect.get(Object(target), "page") === "function" ? /** @type {Locator} */ (target).page() : /** @type {Page} */ (target);
  if (typeof page?.mainFrame !== "function") throw new TypeError("askance: this is no Page or Locator of Playwright's; give one first");
  return page;
}

/** @type {(info: import("@playwright/test").TestInfo, report: string) => Promise<void>} As a file, which every reporter can name. */
async function attach(info, report) {
  const path = info.outputPath(`askance-${info.attachments.length + 1}.html`);
  writeFileSync(path, report);
  await info.attach("askance report", { path, contentType: "text/html" });
}

/** @type {(page: Page, options: Options, action?: () => unknown) => Promise<Audited>} */
async function run(page, { include = [], exclude = [], rules = {}, focus = false, name, report, ...rest }, action) {
  const [{ Hosted }, test] = [await engine(), runningTest()];
  const host = new Host(page, Hosted.events(), action);
  const levels = Array.isArray(rules) ? rules : Object.entries(rules).map((pair) => pair.join("="));
  const options = { ...rest, rules: levels, include: host.selectors(include, true), exclude: host.selectors(exclude, false) };
  const hosting = { name, focus, has_action: !!action, wants_report: report ?? !!test };
  let hosted;
  try {
    const begun = (hosted = new Hosted(JSON.stringify(options), JSON.stringify(hosting), files));
    await (test ? test.step("askance: audit", () => host.serve(begun), { box: true }) : host.serve(begun));
    const judged = JSON.parse(hosted.judge());
    if (test && judged.report) await attach(test.info(), judged.report);
    for (const warning of judged.warnings) test?.info().annotations.push({ type: "askance", description: warning });
    return { ...judged.audited, summary: judged.summary, warnings: judged.warnings, ...(report === true && { report: judged.report }) };
  } catch (error) {
    // The module's own frames would fill the stack, and hide the test's line.
    if (error instanceof Error && error.stack?.includes("wasm://")) Error.captureStackTrace(error);
    throw error;
  } finally {
    hosted?.free();
  }
}

/**
 * Audits a page as it is now, or the part of it that a locator matches, and gives it back its scrolling, focus and styles.
 * @param {Page | Locator} target
 * @param {Options} [options]
 * @returns {Promise<Audited>}
 */
async function audit(target, options = {}) {
  const page = pageOf(target);
  return run(page, target === page ? options : { ...options, include: [/** @type {Locator} */ (target), options.include ?? []].flat() });
}

/**
 * Does an action, judges its feedback from the last thing that it used, and then audits the whole page.
 * @template {Page | Locator} Target
 * @param {Target} target The locator of what the action uses, which is first brought into view. Or the page.
 * @param {(target: Target) => unknown} action
 * @param {Options} [options]
 * @returns {Promise<Audited>}
 */
async function auditAction(target, action, options = {}) {
  const page = pageOf(target);
  if (typeof action !== "function") throw new TypeError("askance: the action is no function; give one such as (button) => button.click()");
  if (target !== page) await /** @type {Locator} */ (target).scrollIntoViewIfNeeded();
  return run(page, options, () => action(target));
}

/**
 * A matcher for `expect.extend`. It fails on a new error, and if nothing could be judged.
 * @param {Page | Locator | Audited} received
 * @param {Options} [options] For a page or a locator.
 * @returns {Promise<{ name: string, pass: boolean, message: () => string }>}
 */
async function toPassAudit(received, options) {
  const isAudited = "findings" in Object(received);
  if (isAudited && options) throw new TypeError("askance: this is an audit's result already; give the options to that audit");
  const { passed, checked, undecided, summary, warnings } = isAudited ? /** @type {Audited} */ (received) : await audit(/** @type {Page} */ (received), options);
  const pass = passed && (undecided.length === 0 || Object.values(checked).some((count) => count > 0));
  return { name: "toPassAudit", pass, message: () => [`askance: the page ${pass ? "passes" : "does not pass"} its audit.`, ...warnings, summary].join("\n\n") };
}

exports.audit = audit;
exports.auditAction = auditAction;
exports.toPassAudit = toPassAudit;
