// The package with its wasm module as text, for bundlers that would not carry the module's file.

import { engine } from "../src/engine.js";
import { bytesOf } from "./base64.js";

engine.usual = () => import("../askance_js_base64.js").then(bytesOf);

export * from "../index.js";
