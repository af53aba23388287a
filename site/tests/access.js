// The site is held to axe-core in each of its states, and to askance's own audit.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, it } from "node:test";
import { promisify } from "node:util";
import axe from "axe-core";
import { COMMAND, SITE, launch, serve } from "./rig.js";
import { STATES } from "./states.js";
import { Visitor, WINDOWS, inScheme } from "./visitor.js";

const [browser, { url }] = [await launch(), await serve(SITE)];
after(() => browser.close());

for (const [window, scheme] of [["laptop", "light"], ["phone", "dark"]]) {
  it(`gives axe-core nothing to report on a ${window}, in ${scheme} colours`, async () => {
    const [visitor, reported] = [await Visitor.arrive(browser, url, { viewport: WINDOWS[window], before: inScheme(scheme) }), []];
    await visitor.page.evaluate(axe.source);
    for (const [state, reach] of Object.entries(STATES)) {
      await reach(visitor);
      const { violations, passes } = await visitor.page.evaluate(() => window.axe.run({ preload: false, rules: { "target-size": { enabled: true } } }));
      assert.ok(passes.length > 10);
      reported.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${state}: ${id} ${target}`)));
      if (await visitor.page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) reported.push(`${state}: the page scrolls sideways`);
    }
    assert.deepEqual([reported, visitor.faults], [[], []]);
    await visitor.leave();
  });
}

for (const flags of [
  ["--device", "desktop", "--click", "#targets-tab", "--click", ".add", "--press", "e", "--wait-for", ".target table"],
  ["--device", "phone", "--dark", "--click", "#eyes-tab"],
]) {
  it(`gives askance's audit nothing to report with ${flags.join(" ")}`, async () => {
    // This process serves the page, and so must not block.
    const { stdout } = await promisify(execFile)(COMMAND, ["audit", url, "--timeout", "120", "--wait-for", ".finding", ...flags, "--json"]).catch((failure) => failure);
    const { findings, undecided, checked } = JSON.parse(stdout);
    // The audit reads no canvas, and these two hold the visitor's own picture.
    assert.deepEqual([findings, undecided.filter(({ selector }) => ![".original", ".seen"].includes(selector))], [[], []]);
    assert.ok(checked["text-contrast"] > 20 && checked.focus > 15);
  });
}
