// Screenshots of the site, into the folder that is named: two for `scripts/figures` or, with `states`, every state to look at.

import { join } from "node:path";
import { ROOT, launch, serve } from "./rig.js";
import { STATES } from "./states.js";
import { Visitor, WINDOWS, inScheme } from "./visitor.js";

const [folder, wanted] = process.argv.slice(2);
const [browser, { url }] = [await launch(), await serve(join(ROOT, "target/web"))];
const windows = { computer: { width: 1400, height: 860 }, phone: { ...WINDOWS.phone, height: 860, deviceScaleFactor: 2 } };

for (const [window, viewport] of Object.entries(windows)) {
  for (const scheme of wanted === "states" ? ["light", "dark"] : [window === "phone" ? "dark" : "light"]) {
    const visitor = await Visitor.arrive(browser, url, { viewport, before: inScheme(scheme) });
    if (wanted === "states") {
      for (const [state, reach] of Object.entries(STATES)) {
        await reach(visitor);
        await visitor.page.screenshot({ path: join(folder, `${window}-${scheme}-${state.replace(" ", "-")}.png`) });
      }
    } else {
      await visitor.tap([700, 330]);
      await visitor.page.evaluate(() => scrollTo(0, 0));
      await visitor.page.screenshot({ path: join(folder, `${window}.png`) });
    }
    await visitor.leave();
  }
}
await browser.close();
