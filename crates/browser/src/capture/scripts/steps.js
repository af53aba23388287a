// The parts of steps that are done from within the page.
/* global force, matches, scroller */
/* exported beginFilling, hide, scrollOn, scrollToFound */

/**
 * Readies the element last located for typing. A control that is not typed into is set at once.
 * @param {string} text
 * @returns {"ready" | "set" | "unfillable" | "refused"}
 */
function beginFilling(text) {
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
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${selector} { display: none !important }`);
  document.adoptedStyleSheets.push(sheet);
  for (const element of matches(selector)) {
    force(element, { display: "none" });
    // An open dialog keeps the rest of the page from being clicked, even when it is not shown.
    for (const it of [element, ...element.querySelectorAll("dialog")]) if (it instanceof HTMLDialogElement) it.close();
  }
}

/** @param {number} top CSS pixels, downwards. */
function scrollOn(top) {
  scroller().scrollBy({ top, behavior: "instant" });
}

function scrollToFound() {
  const isTall = found.getBoundingClientRect().height > innerHeight;
  found.scrollIntoView({ block: isTall ? "start" : "center", behavior: "instant" });
}
