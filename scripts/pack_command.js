// Packs the askance program as the npm package for this platform, which `npx askance` runs.
// usage: node scripts/pack_command.js PROGRAM FOLDER

import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const ROOT = join(import.meta.dirname, "..");
const [program, into] = process.argv.slice(2);
const { platform, arch } = process;
const { version, license } = JSON.parse(readFileSync(join(ROOT, "crates/js/package/package.json"), "utf8"));
const description = `The askance command for ${platform} on ${arch}. Install the package askance, which runs it.`;
const manifest = { name: `@askance/${platform}-${arch}`, version, description, license, os: [platform], cpu: [arch], ...(platform === "linux" && { libc: ["glibc"] }), preferUnplugged: true };

mkdirSync(into, { recursive: true });
const folder = mkdtempSync(join(into, "packing-"));
for (const file of [program, join(ROOT, "LICENSE-MIT"), join(ROOT, "LICENSE-APACHE")]) copyFileSync(file, join(folder, basename(file)));
writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
writeFileSync(join(folder, "README.md"), `${description}\n`);
const archive = execSync("npm pack --silent", { cwd: folder, encoding: "utf8" }).trim();
renameSync(join(folder, archive), join(into, archive));
rmSync(folder, { recursive: true });
console.log(archive);
