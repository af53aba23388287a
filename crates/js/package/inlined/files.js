// The same as `index.js` beside it, for `askance/files`.

import { codecs } from "../src/codecs.js";
import { bytesOf } from "./base64.js";

codecs.usual = () => import("../askance_js_files_base64.js").then(bytesOf);

export * from "../files.js";
