// The files of a baseline and a configuration, for the wasm module, which has none of its own.

const { createHash } = require("node:crypto");
const { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { dirname, join, resolve } = require("node:path");

/** A lock is held for one read and one write, so one that is this old was left by a process that was killed. */
const STALE_MS = 30_000;

/** @type {(error: unknown) => string | undefined} */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @type {(path: string) => string} A folder, since only one process can make it. */
const lockOf = (path) => join(tmpdir(), `askance-${createHash("sha256").update(resolve(path)).digest("hex").slice(0, 16)}.lock`);

exports.files = {
  /** @param {string} path */
  read(path) {
    try {
      return readFileSync(path);
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw new Error(`${path}: cannot be read (${codeOf(error)}); check its name and its permissions`, { cause: error });
    }
  },

  /** @type {(path: string, text: string) => void} */
  write(path, text) {
    const draft = `${path}.${process.pid}.draft`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draft, text);
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { force: true });
      throw new Error(`${path}: cannot be written (${codeOf(error)}); check its folder and its permissions`, { cause: error });
    }
  },

  /** @param {string} path */
  lock(path) {
    for (;;) {
      try {
        return mkdirSync(lockOf(path));
      } catch (error) {
        if (codeOf(error) !== "EEXIST") throw error;
      }
      if (Date.now() - (statSync(lockOf(path), { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > STALE_MS) this.unlock(path);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  },

  /** @param {string} path */
  unlock(path) {
    rmSync(lockOf(path), { recursive: true, force: true });
  },
};
