// Screenshots of the site for `scripts/figures`, into the folder that is named.

import { join } from "node:path";
import { ROOT, Visitor, launch, serve } from "./rig.js";

const [browser, { url }] = [await launch(), await serve(join(ROOT, "target/web"))];
const inScheme = (value) => (page) => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);

const computer = await Visitor.arrive(browser, url, { viewport: { width: 1400, height: 860 }, before: inScheme("light") });
await computer.page.mouse.move(930, 356);
await computer.rest();
await computer.press("e");
await computer.page.mouse.click(330, 210);
await computer.rest();
await computer.page.screenshot({ path: join(process.argv[2], "computer.png") });

const viewport = { width: 390, height: 860, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const phone = await Visitor.arrive(browser, url, { viewport, before: inScheme("dark") });
await phone.page.touchscreen.tap(110, 225);
await phone.rest();
await phone.page.screenshot({ path: join(process.argv[2], "phone.png") });
await browser.close();
