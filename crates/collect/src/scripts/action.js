// Watching an action that someone else does, such as a test. Only its events say what it uses, and when.

/**
 * The last thing that an action used, as `Use` in watch/action.rs.
 * @typedef {object} Use
 * @property {object | null} used
 * @property {string} event
 * @property {string} key
 * @property {number} at In milliseconds since 1970.
 * @property {number[]} corner
 * @property {boolean} isPictureStale Whether the document was scrolled, or something else was used, before it.
 */

/** In CSS pixels. What is no taller, such as a row or a button, may change its look under the pointer. */
const TALLEST_HOVERED = 120;

/** @type {(event: Event) => boolean} Whether it begins a use, and does not follow from the last. */
function beginsUse(event) {
  if (event instanceof KeyboardEvent) return event.isTrusted && !/^(Shift|Control|Alt|Meta)$/.test(event.key);
  if (event.type === "beforeinput") return event.composedPath()[0] !== state.watch?.used;
  // Choosing an option, or a click by a script, has no pointer and no key.
  return event.type === "pointerdown" ? event.isTrusted : !state.use?.used;
}

/** @type {(event: Event) => Element} What someone would say that they used. */
function usedBy(event) {
  const path = event.composedPath().filter((it) => it instanceof Element);
  return path.find((it) => it.matches(`${PRESSED}, ${FIELDS}, label`)) ?? path[0] ?? document.body;
}

/** @type {(event: KeyboardEvent) => string} Such as `Shift+Tab`. It is empty for a character that is typed, which may be part of a password. */
function nameOfKey({ key, ctrlKey, altKey, metaKey, shiftKey }) {
  if ([...key].length === 1 && !ctrlKey && !metaKey && state.found.matches(":read-write")) return "";
  return [ctrlKey && "Control", altKey && "Alt", metaKey && "Meta", shiftKey && "Shift", key === " " ? "Space" : key].filter(Boolean).join("+");
}

/**
 * Begins to watch now, and again with each thing that is used.
 * @param {number[]} readingS
 */
function awaitUse(readingS) {
  const [hovered, corner] = [matches(":hover"), pageCorner()];
  const stop = listen(["pointerdown", "keydown", "beforeinput", "input", "click"], (event) => {
    if (!beginsUse(event)) return;
    const [earlier, isKey] = [/** @type {Watch} */ (state.watch), event instanceof KeyboardEvent];
    state.found = usedBy(event);
    const isPictureStale = !!use.used || earlier.facts.hasScrolled || `${corner}` !== `${pageCorner()}`;
    const key = event instanceof KeyboardEvent ? nameOfKey(event) : "";
    Object.assign(use, { used: beginWatch(isKey ? "focused" : "found", readingS), event: event.type, key, at: Date.now(), corner: pageCorner(), isPictureStale });
    const now = matches(":hover");
    const moved = [...hovered, ...now].filter((it) => hovered.includes(it) !== now.includes(it)).map((it) => it.getBoundingClientRect());
    state.watch?.changedBefore.push(...moved.filter((it) => it.height <= TALLEST_HOVERED), ...earlier.focusedBefore.map((it) => it.getBoundingClientRect()));
  });
  const use = (state.use = { used: null, event: "", key: "", at: 0, corner, isPictureStale: false, stop });
  state.undo.push(stop);
  beginWatch(null, readingS);
}

/** Stops listening, and says what was used. Null if this is another document by now. */
function takeUse() {
  const { use } = state;
  use?.stop();
  return use ? { ...use, stop: undefined } : null;
}
