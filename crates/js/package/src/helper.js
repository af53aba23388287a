// One of the workers of `helpers.js`, which `scripts/web` bundles into `helper_source.js`. It answers a picture with null, and a strip
// with its pixels. It answers undefined if it fails.

import * as native from "../askance_js.js";

/** @import { Request } from "./helpers.js" */

/** @type {native.Prepared | undefined} */
let prepared;

/** @type {(request: Request) => Promise<Uint8Array | null | undefined>} */
async function answer(request) {
  if ("strip" in request) return prepared?.render_rows(...request.strip);
  native.initSync({ module: request.module });
  if (prepared) prepared.update(...request.parts);
  else prepared = (await native.Renderer.open("cpu", false)).prepare(...request.parts, request.json);
  return null;
}

/** @type {Promise<void>} */
let turn = Promise.resolve();
self.onmessage = ({ data }) => {
  turn = turn
    .then(() => answer(data))
    .catch(() => undefined)
    .then((rows) => self.postMessage(rows, { transfer: rows ? [rows.buffer] : [] }));
};
