// Each state of the page, reached from the one before it. The test of access and the screenshots both go through them.

import { PNG } from "pngjs";
import { partOfPage, saved } from "./rig.js";

const shop = saved("shop.png", PNG.sync.write(partOfPage(40, 30, 720, 300)));
const clicking = (...controls) => async (visitor) => {
  for (const control of controls) await visitor.click(control);
};

export const STATES = {
  opening: async () => {},
  findings: (visitor) => visitor.pick(shop).then(() => visitor.click("Show this")),
  choosing: clicking("Targets", "Add a target"),
  targets: (visitor) => visitor.drag([14, 112], [108, 156]).then(() => visitor.tap([600, 250])).then(() => visitor.click("Split")),
  eyes: clicking("At a glance", "Eyes", "Set two observers", "Blind spot"),
  "two observers": clicking("Targets"),
  "two pictures": (visitor) => visitor.click("Close").then(() => visitor.pick(shop, "#second-file")),
  download: clicking("Download…"),
  map: (visitor) => visitor.press("Escape").then(() => visitor.click("Close")).then(() => visitor.select("map", "attention")),
  settings: clicking("Settings", "Rings", "Model settings", "texture"),
  calibration: clicking("Calibrate"),
  keys: (visitor) => visitor.press("Escape", "F1"),
  problem: (visitor) => visitor.press("Escape").then(() => visitor.pick(saved("notes.txt", "words"))),
};
