import start from "../askance_js_files.js";
import { Loader, fileAt } from "./loader.js";

export const codecs = new Loader(start, () => fileAt(new URL("../askance_js_files_bg.wasm", import.meta.url)));
