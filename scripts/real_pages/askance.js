// Running askance, and printing tables of what it gave.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { confinedBrowser } from "./pages.js";

const RULE_FAILED = 3;
export const env = { ...process.env, ASKANCE_BROWSER: confinedBrowser() };

/** The JSON that a program prints. */
export async function json(program, args) {
  const ran = await promisify(execFile)(program, args, { env, maxBuffer: 1 << 28 }).catch((it) => (it.code === RULE_FAILED ? it : Promise.reject(it)));
  return JSON.parse(ran.stdout);
}

export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
export const heading = (...cells) => (row(...cells), console.log(`|---|${"--:|".repeat(cells.length - 1)}`));
