// The parts of steps that are done from within the page.

/**
 * Readies the element last located for typing. A control that is not typed into is set at once.
 * @param {string} text
 * @returns {"ready" | "set" | "unfillable" | "refused"}
 */
function beginFilling(text) {
  const { found } = state;
  const field = found instanceof HTMLLabelElement ? found.control : found;
  if (field instanceof HTMLSelectElement && !field.disabled) {
    const option = [...field.options].find(({ label, value }) => label === text || value === text);
    if (!option) return "refused";
    option.selected = true;
  } else if (field instanceof HTMLInputElement && /date|time|month|week|color|range/.test(field.type)) {
    field.value = text;
    if (field.value.toLowerCase() !== text.toLowerCase()) return "refused";
  } else if (field instanceof HTMLElement && field.matches(":read-write")) {
    field.focus();
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
    return "ready";
  } else {
    return "unfillable";
  }
  for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true, composed: true }));
  return "set";
}

/**
 * Takes every match out of the page, and any that is added later.
 * @param {string} selector
 */
function hide(selector) {
  state.undo.push(adopt(styleSheet(`${selector} { display: none !important }`), [document]));
  for (const element of matches(selector)) {
    force(element, { display: "none" });
    // An open dialog keeps the rest of the page from being clicked, even when it is not shown.
    for (const dialog of [element, ...element.querySelectorAll("dialog")]) {
      if (!(dialog instanceof HTMLDialogElement && dialog.matches(":modal"))) continue;
      dialog.close();
      state.undo.unshift(() => dialog.isConnected && !dialog.open && dialog.showModal());
    }
  }
}

/** @param {number} top CSS pixels, downwards. */
function scrollOn(top) {
  scroller().scrollBy({ top, behavior: "instant" });
}

function scrollToFound() {
  const { found } = state;
  const isTall = found.getBoundingClientRect().height > innerHeight;
  found.scrollIntoView({ block: isTall ? "start" : "center", behavior: "instant" });
}

/** Brings the element last located into view, as giving it the focus would. */
function revealFound() {
  const box = state.found.getBoundingClientRect();
  if (obstacleTo(state.found, [box]) === "offScreen" || !fits(box, sight())) scrollToFound();
}
