// Loading a wasm module once.

/** @typedef {import("./types.js").Module} Module */

/** @type {(url: URL) => Promise<Module>} */
export async function fileAt(url) {
  // Bundlers leave a name in a variable alone.
  const files = "node:fs/promises";
  return url.protocol === "file:" ? (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url) : url;
}

export class Loader {
  /** @type {Promise<unknown> | undefined} */
  #loading;
  #start;

  /**
   * @param {(source: {module_or_path: Module}) => Promise<unknown>} start
   * @param {() => Promise<Module>} usual Gives the module if the user does not.
   */
  constructor(start, usual) {
    this.#start = start;
    this.usual = usual;
  }

  /**
   * After a failure, the next call tries again.
   * @param {Module} [module]
   * @returns {Promise<void>}
   */
  async load(module) {
    this.#loading ??= Promise.resolve(module ?? this.usual()).then((source) => this.#start({ module_or_path: source }));
    await this.#loading.catch((cause) => {
      this.#loading = undefined;
      const remedy = cause instanceof WebAssembly.CompileError ? "it needs a whole file, wasm SIMD and 'wasm-unsafe-eval'" : "check the connection, and try again";
      throw new Error(`askance's module could not be loaded (${cause?.message ?? cause}); ${remedy}`, { cause });
    });
  }
}
