// What the page says in real text: messages, verdicts, and what is rendering.

/**
 * From `Tab::tell` in the viewer. Places are in the picture's own pixels.
 * @typedef {object} State
 * @property {string | null} name
 * @property {string} activity
 * @property {boolean} isBusy Whether what is on show is about to change.
 * @property {[string, string, string | null] | null} speed The back end, its hardware, and why it is the CPU.
 * @property {number[] | null} gaze
 * @property {number[] | null} target Left, top, width and height.
 * @property {number} zoom
 * @property {boolean} isChoosing
 * @property {string} looking
 * @property {[string[], string[]]} verdict Its lines, and any advice.
 * @property {boolean} panelShown
 * @property {boolean} stageHasKeys
 */

const NEWS_MS = 4000;
const MOST_MESSAGES = 3;
/** A screen reader is told of a verdict once the gaze has rested this long. */
const REST_MS = 600;

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Leaves the same text alone, so that it stays selected and is not read out again.
 * @param {HTMLElement} where
 * @param {string} text
 */
function write(where, text) {
  if (where.textContent !== text) where.textContent = text;
}

/**
 * News goes by itself; a problem stays until it is dismissed.
 * @param {string} text
 * @param {boolean} isProblem
 */
export function notify(text, isProblem) {
  const [list, message] = [element("messages"), document.createElement("p")];
  message.textContent = text;
  if (isProblem) {
    message.className = "problem";
    message.append(Object.assign(document.createElement("button"), { textContent: "Dismiss", onclick: () => message.remove() }));
  } else {
    setTimeout(() => message.remove(), NEWS_MS);
  }
  const others = [...list.children].filter((other) => other.textContent !== message.textContent);
  list.replaceChildren(...others.slice(1 - MOST_MESSAGES), message);
}

export function clearMessages() {
  element("messages").replaceChildren();
}

/** @param {State} state */
function verdictOf({ name, looking, zoom, isChoosing, gaze, target, verdict: [lines, advice] }) {
  if (!gaze) return "";
  if (isChoosing) return "Drag a box round the target, or click or tap it.";
  const view = `${name} at ${Math.round(100 * zoom)}% (${looking}), with the gaze at ${gaze}.`;
  if (!target) return `${view} ${lines.join(" ") || "For a verdict, use Choose target in the controls."}`;
  const [x, y, width, height] = target;
  const sentences = lines.map((line) => (/[.…]$/.test(line) ? line : `${line}.`));
  const size = Math.round(100 * zoom) === 100 ? [] : [`As shown, at ${Math.round(100 * zoom)}% of true size:`];
  return [...size, ...sentences, ...advice, `Target ${x},${y},${width}x${height} of ${view}`].join(" ");
}

let resting = 0;

/** @param {State} state */
export function show(state) {
  document.title = state.name ? `${state.name} - askance` : "askance";
  write(element("activity"), state.activity);
  element("controls").ariaPressed = String(state.panelShown);
  if (state.speed) {
    const [backend, hardware, reason] = state.speed;
    write(element("backend"), backend === "gpu" ? "On the GPU with WebGPU" : `On the CPU with wasm SIMD (${reason})`);
    element("backend").title = hardware;
  }
  write(element("verdict"), verdictOf(state));
  clearTimeout(resting);
  resting = window.setTimeout(() => write(element("spoken"), state.verdict.flat().join(". ")), REST_MS);
}
