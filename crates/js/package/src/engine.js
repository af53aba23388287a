import start from "../askance_js.js";
import { Loader, fileAt } from "./loader.js";

export const engine = new Loader(start, () => fileAt(new URL("../askance_js_bg.wasm", import.meta.url)));

/**
 * Loads the wasm module. The other functions do it themselves.
 * @param {import("./types.js").Module} [module] `askance_js_bg.wasm`, for a program that supplies it in a way of its own.
 * @returns {Promise<void>}
 */
export const init = (module) => engine.load(module);
