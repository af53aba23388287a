// The npm packages, installed outside the checkout, and run under @playwright/test.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { confinedBrowser } from "../../../scripts/real_pages/pages.js";
import { BUILT, ROOT, scratch } from "../../../site/tests/rig.js";

const env = { ...process.env, ASKANCE_BROWSER: confinedBrowser(), ASKANCE_ROOT: ROOT };
const run = (program, ...args) => spawnSync(program, args, { cwd: scratch, encoding: "utf8", env });
const install = (archive) => execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", archive], { cwd: scratch });
const REAL_PAGE = join(ROOT, "node_modules/startbootstrap-clean-blog/dist/contact.html");

// As in a new project of Playwright's, the tests are compiled to CommonJS.
writeFileSync(join(scratch, "package.json"), "{}");
install(join(BUILT, readdirSync(BUILT).find((name) => name.endsWith(".tgz"))));

it("runs the command from the package for the platform, and says so if that is missing", () => {
  const missing = run("npx", "--no", "askance", "audit", REAL_PAGE);
  assert.deepEqual([missing.status, /@askance\/\S+, which has the command, is not installed/.test(missing.stderr)], [1, true]);
  const packed = execFileSync("node", [join(ROOT, "scripts/pack_command.js"), join(ROOT, "target/debug/askance"), scratch], { encoding: "utf8" });
  install(join(scratch, packed.trim()));
  const { status, stdout } = run("npx", "--no", "askance", "audit", REAL_PAGE, "--rule", "focus=off");
  assert.deepEqual([status, /\(text-contrast\)/.test(stdout)], [3, true]);
});

it("passes its tests under @playwright/test, with types, and attaches a report to each", () => {
  mkdirSync(join(scratch, "node_modules/@playwright"));
  for (const name of ["@playwright/test", "playwright", "playwright-core"]) symlinkSync(join(ROOT, "node_modules", name), join(scratch, "node_modules", name));
  copyFileSync(join(import.meta.dirname, "page.spec.js"), join(scratch, "page.spec.js"));
  const config = { timeout: 300_000, workers: 1, reporter: [["json", { outputFile: "results.json" }], ["line"]], use: { launchOptions: { executablePath: env.ASKANCE_BROWSER } } };
  writeFileSync(join(scratch, "playwright.config.js"), `module.exports = ${JSON.stringify(config)};`);
  const { status, stdout, stderr } = run("node", "node_modules/@playwright/test/cli.js", "test");
  assert.equal(status, 0, stdout + stderr);
  const [{ results }] = JSON.parse(readFileSync(join(scratch, "results.json"), "utf8")).suites[0].specs[0].tests;
  assert.match(readFileSync(results[0].attachments.find(({ name }) => name === "askance report").path, "utf8"), /What to change[^]*data:image/);

  const program = `import { expect as base, type Page } from "@playwright/test";
    import { audit, auditAction, toPassAudit } from "askance/playwright";
    export async function check(page: Page): Promise<string> {
      await base.extend({ toPassAudit })(page).toPassAudit({ exclude: [page.locator("a"), "b"], observers: "age-80" });
      // @ts-expect-error
      await audit(page, { rules: { focus: "of" } });
      return (await auditAction(page.locator("a"), (it) => it.click())).findings[0].fix;
    }`;
  writeFileSync(join(scratch, "typed.ts"), program);
  const checked = run(join(ROOT, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "typed.ts");
  assert.equal(checked.stdout, "");
});
