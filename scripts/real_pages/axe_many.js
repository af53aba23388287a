// Runs all of axe-core's rules on many pages as a team's tests would: in one browser of Playwright's, each in a context of its own.
// usage: node axe_many.js AT_ONCE URL...

import axe from "axe-core";
import { chromium } from "playwright-core";

const [atOnce, ...urls] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.ASKANCE_BROWSER });
async function work() {
  for (let url = urls.shift(); url; url = urls.shift()) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run());
    console.log(JSON.stringify({ url, violations: violations.length }));
    await page.close();
  }
}
await Promise.all(Array.from({ length: Number(atOnce) }, work));
await browser.close();
