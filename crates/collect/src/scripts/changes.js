// Changing a page in ways that can be undone. The scripts of this folder share one scope.

/**
 * What is kept between calls.
 * @typedef {object} State
 * @property {Function} run Runs these scripts, and calls one of their functions.
 * @property {(() => void)[]} undo What takes back each change, from the earliest.
 * @property {Element} found The element last located.
 * @property {Tour} tour
 * @property {Sweep} sweep
 * @property {Walk} walk
 * @property {Watch} [watch]
 * @property {Snapshot["texts"]} [picturedTexts] Those that were shown just before the picture from before a step.
 * @property {Use & { stop: () => void }} [use]
 * @property {MutationObserver} [learner] It fills `ambient`.
 * @property {WeakSet<Element>} [ambient] The elements whose words change by themselves.
 * @property {() => void} [scrollBack] What puts each scroller where `rememberPlace` found it.
 * @property {{ knows: WeakSet<Element>, selectorOf: (element: Element) => string } | null} [namer]
 * @property {boolean} hasFacedStart
 * @property {CSSStyleSheet} stillness The style sheet that hides the caret.
 * @property {CSSStyleSheet} [paint] The style sheet that fills all text.
 * @property {Element[]} owners The elements that style the runs of the last survey.
 * @property {[Element, string][]} unpainted Declarations that take away text which is painted by other means than its fill.
 * @property {(() => void)[]} unpaint What takes back the last `paint`.
 */

const STATE_KEY = Symbol.for("askance");
/** @type {State} */
const state = Reflect.get(globalThis, STATE_KEY) ?? { undo: [], owners: [], unpainted: [], unpaint: [] };
Reflect.set(globalThis, STATE_KEY, state);

/**
 * Sets styles over any of the page's own.
 * @param {Element} element
 * @param {Record<string, string>} styles
 */
function force(element, styles) {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  const { style } = element;
  const [attribute, text] = [element.getAttribute("style"), style.cssText];
  const before = Object.keys(styles).map((name) => [name, style.getPropertyValue(name), style.getPropertyPriority(name)]);
  for (const [name, value] of Object.entries(styles)) style.setProperty(name, value, "important");
  state.undo.push(() => {
    for (const [name, value, priority] of before) style.setProperty(name, value, priority);
    // The page may have changed other styles meanwhile. If not, the attribute gets its own spelling back.
    if (style.cssText !== text || element.getAttribute("style") === attribute) return;
    if (attribute === null) element.removeAttribute("style");
    else element.setAttribute("style", attribute);
  });
}

/** @type {(text: string) => CSSStyleSheet} */
function styleSheet(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

/**
 * Adds a style sheet to each tree that lacks it. Gives the function that takes it out of those again.
 * @param {CSSStyleSheet} sheet
 * @param {(Document | ShadowRoot)[]} trees
 */
function adopt(sheet, trees) {
  const lacking = trees.filter((tree) => !tree.adoptedStyleSheets.includes(sheet));
  for (const tree of lacking) tree.adoptedStyleSheets.push(sheet);
  return () => {
    for (const tree of lacking) tree.adoptedStyleSheets = tree.adoptedStyleSheets.filter((it) => it !== sheet);
  };
}

/** The element that has the focus, within any shadow trees. */
function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** Notes the focus and every scroll position, for `restore`. */
function rememberPlace() {
  const scrolled = () => matches("*").filter((it) => it.scrollTop !== 0 || it.scrollLeft !== 0);
  const places = new Map(scrolled().map((it) => [it, { top: it.scrollTop, left: it.scrollLeft }]));
  const active = focused();
  const field = active instanceof HTMLInputElement || active instanceof HTMLTextAreaElement ? active : null;
  const [start, end] = [field?.selectionStart ?? null, field?.selectionEnd ?? null];
  const scrollBack = (state.scrollBack = () => {
    for (const element of new Set([...scrolled(), ...places.keys()])) {
      element.scrollTo({ top: 0, left: 0, ...places.get(element), behavior: "instant" });
    }
  });
  // It goes last, once the layout is the page's own again.
  state.undo.unshift(() => {
    const now = focused();
    if (active !== now && now instanceof HTMLElement) now.blur();
    if (active !== now && active instanceof HTMLElement) active.focus({ preventScroll: true });
    if (active !== now && active === document.body && !document.body.hasAttribute("tabindex")) restartTabOrder();
    // Tab selects all of a field's text.
    if (start !== null) field?.setSelectionRange(start, end);
    scrollBack();
  });
}

/** Has the next Tab go to the first stop, and not on from the last that had the focus. */
function restartTabOrder() {
  document.body.tabIndex = -1;
  document.body.focus({ preventScroll: true });
  document.body.blur();
  document.body.removeAttribute("tabindex");
}

/**
 * Listens at the window, before any element hears. Gives the function that stops that.
 * @param {string[]} kinds
 * @param {(event: Event) => void} hear
 */
function listen(kinds, hear) {
  for (const kind of kinds) addEventListener(kind, hear, true);
  return () => kinds.forEach((kind) => removeEventListener(kind, hear, true));
}

/** Takes back every change, from the latest. */
function restore() {
  unpaint();
  for (const undo of state.undo.reverse()) undo();
  Reflect.deleteProperty(globalThis, STATE_KEY);
}
