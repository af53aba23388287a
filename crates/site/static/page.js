// Joins the viewer to its page: the buttons, files, the capture, storage and the workers.

import load, { Viewer } from "./askance_site.js";
import { Capture } from "./capture.js";
import { clearMessages, element, notify, show } from "./text.js";
import { Workers } from "./workers.js";

const STORAGE_KEY = "askance";
const MOST_MEGABYTES = 200;
/** The module has no decoder for these. */
const FOR_THE_BROWSER = /\.(avif|heic|heif)$/i;

const NO_FRAME = "The capture has sent no picture yet. Bring that tab or window to the front once.";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const canvas = () => /** @type {HTMLCanvasElement} */ (main.querySelector("canvas"));
const picker = /** @type {HTMLInputElement} */ (element("file"));

/** @param {unknown} error */
const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {Viewer} viewer
 * @param {Capture} capture
 * @param {File | undefined} file
 * @param {number} [scale] For a file with no mark of its own.
 */
async function open(viewer, capture, file, scale) {
  if (!file) return notify("That is not a picture's file. Save the picture, or take a screenshot of it, and open that.", true);
  if (file.size > MOST_MEGABYTES * 1e6) {
    return notify(`${file.name}: is past the limit of ${MOST_MEGABYTES} MB; crop or shrink it`, true);
  }
  clearMessages();
  try {
    // A folder, or a file that has gone, fails here.
    await file.slice(0, 1).arrayBuffer();
    const content = FOR_THE_BROWSER.test(file.name) ? await createImageBitmap(file) : file;
    capture.stop();
    viewer.open(file.name, content, scale);
    canvas().focus();
  } catch (error) {
    notify(`${file.name}: cannot be read by this browser (${causeOf(error)}); save it as PNG`, true);
  }
}

/** @param {(file: File | undefined, scale?: number) => void} take */
function acceptFiles(take) {
  element("open").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.length) take(picker.files[0]);
    picker.value = "";
  };
  // Caught on their way down, before the canvas takes them.
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    const handle = (/** @type {DragEvent} */ event) => {
      event.preventDefault();
      event.stopPropagation();
      main.classList.toggle("dropping", kind === "dragover");
      if (kind !== "drop") return;
      const [first, ...others] = event.dataTransfer?.files ?? [];
      take(first);
      if (others.length) notify(`One picture is shown at a time: this is ${first.name}.`, false);
    };
    addEventListener(kind, handle, { capture: true });
  }
  const paste = (/** @type {ClipboardEvent} */ event) => {
    const file = event.clipboardData?.files[0];
    // A pasted screenshot carries no mark, and is most likely of this screen. Text may be for a number's field.
    if (file || !(event.target instanceof HTMLInputElement)) take(file, devicePixelRatio);
  };
  addEventListener("paste", paste, { capture: true });
}

/** Under the device mode of Chrome's tools, the size that the viewer reads is in the real screen's pixels. */
function mendEmulatedSizes() {
  const real = Object.getOwnPropertyDescriptor(ResizeObserverEntry.prototype, "devicePixelContentBoxSize")?.get;
  if (!real) return;
  Object.defineProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize", {
    get() {
      const [inlineSize, blockSize] = [this.contentRect.width, this.contentRect.height].map((side) => Math.round(side * devicePixelRatio));
      const isOff = Math.abs(real.call(this)[0].inlineSize - inlineSize) > 2;
      return isOff ? [{ __proto__: ResizeObserverSize.prototype, inlineSize, blockSize }] : real.call(this);
    },
  });
}

/** @param {Viewer} viewer */
async function attach(viewer) {
  canvas().addEventListener("webglcontextlost", async () => {
    notify("The graphics device was lost, and askance has started it again.", false);
    canvas().replaceWith(canvas().cloneNode());
    await attach(viewer).catch((error) => notify(`The graphics device was lost (${causeOf(error)}). Reload the page.`, true));
  });
  await viewer.attach(canvas());
  // The viewer adds an unseen field for typing, which Tab must pass by.
  document.querySelectorAll("input").forEach((input) => (input.tabIndex = -1));
}

async function start() {
  const bytes = await fetch(new URL("askance_site_bg.wasm", import.meta.url)).then((response) => response.arrayBuffer());
  const module = await WebAssembly.compile(bytes);
  const workers = new Workers(module);
  ["files", "picture", "render"].forEach((name) => workers.start(name));
  await load({ module_or_path: module });

  // Tab goes from the picture through the controls, back to the picture, and then on to the page.
  let [stageHasKeys, hasControls, hasToured] = [true, true, false];
  const watchLabel = [...element("watch").childNodes];
  const capture = new Capture((isOn) => {
    viewer.watch(isOn);
    setTimeout(() => isOn && capture.isOn && !capture.hasFrame && notify(NO_FRAME, false), 2000);
    element("watch").replaceChildren(...(isOn ? ["Stop watching"] : watchLabel));
  });
  // The viewer calls these in the middle of a frame, so none may call it back at once.
  const host = {
    call: workers.call.bind(workers),
    frame: capture.frame.bind(capture),
    pick: () => picker.click(),
    notify,
    stored: () => localStorage.getItem(STORAGE_KEY),
    store: (/** @type {string} */ text) => localStorage.setItem(STORAGE_KEY, text),
    /** @type {(name: string, type: string, bytes: Uint8Array<ArrayBuffer>) => void} */
    download(name, type, bytes) {
      const href = URL.createObjectURL(new Blob([bytes], { type }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    tell(/** @type {string} */ json) {
      /** @type {import("./text.js").State} */
      const state = JSON.parse(json);
      [stageHasKeys, hasControls] = [state.stageHasKeys, state.panelShown];
      canvas().ariaBusy = String(state.isBusy);
      show(state);
    },
  };
  const isOnPhone = matchMedia("(pointer: coarse)").matches && Math.min(screen.width, screen.height) < 600;
  const viewer = new Viewer(host, new URLSearchParams(location.search).get("backend") ?? "auto", isOnPhone);
  mendEmulatedSizes();
  await attach(viewer);

  acceptFiles((file, scale) => open(viewer, capture, file, scale));
  for (const button of ["png", "report", "controls", "keys"]) {
    element(button).onclick = () => viewer.press(button);
  }
  element("keys").addEventListener("click", () => canvas().focus());
  element("watch").onclick = () => {
    clearMessages();
    return capture.isOn ? capture.stop() : capture.start().catch((error) => notify(causeOf(error), true));
  };
  const keys = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Escape") clearMessages();
    if (event.target !== canvas()) return;
    // The canvas would keep Tab for ever.
    if (event.key === "Tab" && stageHasKeys && (event.shiftKey || hasToured || !hasControls)) event.stopPropagation();
    hasToured = event.key === "Tab" && !stageHasKeys;
    // These zoom the picture, and must not zoom the page too.
    if ((event.ctrlKey || event.metaKey) && ["+", "=", "-", "0"].includes(event.key)) event.preventDefault();
  };
  addEventListener("keydown", keys, { capture: true });
  canvas().focus();
}

start().catch((error) => {
  element("activity").textContent = "";
  notify(`askance cannot start (${causeOf(error)}). It needs WebGL and WebAssembly SIMD: try a current Chrome, Edge, Firefox or Safari.`, true);
});
