// One worker: the first message is the module, and each later one a request, answered in its turn.

import load, { Work } from "./askance_site.js";

/**
 * @param {import("./workers.js").Payload} payload
 * @returns {Promise<[Uint8Array, number]>} With the width of RGBA, or 0 for a file.
 */
async function bytesOf(payload) {
  if (payload instanceof ImageBitmap) {
    const { width, height } = payload;
    const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!canvas) throw new Error(`a picture of ${width}x${height} is too large for this browser; crop or shrink it`);
    canvas.drawImage(payload, 0, 0);
    payload.close();
    return [new Uint8Array(canvas.getImageData(0, 0, width, height).data.buffer), width];
  }
  return payload instanceof Blob ? [new Uint8Array(await payload.arrayBuffer()), 0] : (payload ?? [new Uint8Array(), 0]);
}

/**
 * @param {Work} work
 * @param {{request: string, payload: import("./workers.js").Payload}} call
 */
async function serve(work, { request, payload }) {
  try {
    const reply = await work.serve(request, ...(await bytesOf(payload)));
    self.postMessage({ reply }, { transfer: [reply[1].buffer] });
  } catch (error) {
    self.postMessage({ problem: error instanceof Error ? error.message : String(error), isFatal: false });
  }
}

// A trap is thrown outside any promise, and leaves the module unusable.
function giveUp() {
  self.postMessage({ problem: "the picture could not be worked on, perhaps for lack of memory; crop or shrink it", isFatal: true });
  return true;
}
self.onerror = self.onunhandledrejection = giveUp;

self.onmessage = ({ data: module }) => {
  let turn = load({ module_or_path: module }).then(() => new Work());
  self.onmessage = ({ data }) => {
    turn = turn.then((work) => serve(work, data).then(() => work));
  };
};
