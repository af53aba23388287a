// The elements that are to be judged: their kinds, names and boxes.
/* global ancestry, centre, contents, heart, matches, opaqueCover, sight, throughAll, within */
/* exported describeFound, listElements */

/**
 * @typedef {object} Listed As in listing.rs.
 * @property {string} kind
 * @property {string} name
 * @property {number[]} rect Left, top, width and height, from the screen's corner.
 * @property {boolean} hasText
 * @property {boolean} isScrolledAway
 */

/** The first that an element matches is its kind. */
const KINDS = Object.entries({
  alert: "[role=alert], [role=status], output, .alert",
  heading: "h1, h2, h3, h4, h5, h6, [role=heading]",
  button:
    "button, summary, [role=button], [role=tab], [role=menuitem], " +
    "input:is([type=submit], [type=button], [type=reset], [type=image])",
  field:
    "input, select, textarea, [contenteditable=''], [contenteditable=true], " +
    "[role=textbox], [role=searchbox], [role=combobox], [role=checkbox], [role=radio], [role=switch]",
  link: "a[href], [role=link]",
});
const LONGEST_NAME = 60;

/** @type {(element: Element) => string} */
const kindOf = (element) => KINDS.find(([, selector]) => element.matches(selector))?.[0] ?? "element";

/** @type {(node: Node) => string} The words that are drawn. */
function wordsIn(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches("script, style, select, textarea")) return "";
  const { display, visibility } = getComputedStyle(node);
  if (display === "none" || visibility !== "visible" || node.getBoundingClientRect().width === 1) return "";
  const slotted = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : [];
  const words = [...(slotted.length > 0 ? slotted : (node.shadowRoot ?? node).childNodes)].map(wordsIn).join("");
  return /^(inline|contents)$/.test(display) && !node.matches("br") ? words : ` ${words} `;
}

/**
 * A field is named by its label. What is typed into it may be private.
 * @param {Element} element
 */
function described(element) {
  const kind = kindOf(element);
  const drawn = element instanceof HTMLInputElement ? element.value : wordsIn(element);
  const own = kind === "field" ? "" : drawn;
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const named = element.getAttribute("aria-labelledby")?.split(" ").flatMap((id) => root.getElementById(id) ?? []);
  const labels = "labels" in element && element.labels instanceof NodeList ? [...element.labels] : [];
  const names = [
    own,
    element.ariaLabel,
    [...(named ?? []), ...labels].map(wordsIn).join(" "),
    ...["placeholder", "alt", "title"].map((name) => element.getAttribute(name)),
    element.querySelector("[alt]")?.getAttribute("alt"),
    kind === "field" ? element.getAttribute("name") : element.textContent,
    element.id,
  ];
  const letters = [...(names.map((it) => it?.replace(/\s+/g, " ").trim()).find(Boolean) ?? kind).toWellFormed()];
  const name = letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : letters.join("");
  return { kind, name, hasText: /[\p{L}\p{N}]/u.test(own) };
}

/** @type {(first: DOMRect, second: DOMRect) => DOMRect} */
function common(first, second) {
  const [left, top] = [Math.max(first.left, second.left), Math.max(first.top, second.top)];
  const [right, bottom] = [Math.min(first.right, second.right), Math.min(first.bottom, second.bottom)];
  return new DOMRect(left, top, Math.max(right - left, 0), Math.max(bottom - top, 0));
}

/**
 * Of a link that runs over the end of a line, the longer part.
 * @param {Element} element
 */
function boxOf(element) {
  const parts = [...element.getClientRects()].sort((a, b) => b.width * b.height - a.width * a.height);
  return parts[0] ?? element.getBoundingClientRect();
}

/**
 * A heading's box is as wide as the page, but only its words are there to be seen.
 * @param {Element} element
 */
function drawnBoxOf(element) {
  const { backgroundColor, backgroundImage, borderWidth, boxShadow } = getComputedStyle(element);
  const isBare = backgroundColor === "rgba(0, 0, 0, 0)" && [backgroundImage, boxShadow].every((it) => it === "none");
  const whole = boxOf(element);
  const parts = contents(element).filter((part) => part.width > 0 && within(centre(part), whole));
  if (!isBare || element.matches("input, textarea") || borderWidth !== "0px" || parts.length === 0) return whole;
  return parts.reduce((sum, part) => {
    const [left, top] = [Math.min(sum.left, part.left), Math.min(sum.top, part.top)];
    return new DOMRect(left, top, Math.max(sum.right, part.right) - left, Math.max(sum.bottom, part.bottom) - top);
  });
}

/**
 * The part of each that its ancestors do not cut off, whether or not it is in the window.
 * @param {Element[]} elements
 * @returns {Promise<Map<Element, DOMRect>>}
 */
function unclipped(elements) {
  const options = { root: document, rootMargin: window === top ? "1000000px" : "0px" };
  return new Promise((resolve) => {
    const parts = new Map();
    const observer = new IntersectionObserver((entries) => {
      for (const { target, intersectionRect } of entries) parts.set(target, intersectionRect);
      if (parts.size < elements.length) return;
      observer.disconnect();
      resolve(parts);
    }, options);
    elements.forEach((element) => observer.observe(element));
    // A frame that is out of sight is not drawn, and its observers hear nothing.
    setTimeout(() => resolve(parts), elements.length === 0 ? 0 : window === top ? 5000 : 300);
  });
}

/**
 * @param {Element} element
 * @param {DOMRect} whole
 * @param {DOMRect | undefined} uncut
 * @returns {Listed | null} Null if it is cut away for good, as in a closed menu.
 */
function listed(element, whole, uncut) {
  const shown = common(whole, uncut ?? whole);
  const isCut = Math.min(shown.width, shown.height) <= 2 || 3 * shown.width * shown.height < whole.width * whole.height;
  const scrolls = (/** @type {Element} */ it) =>
    /auto|scroll/.test(getComputedStyle(it).overflow) &&
    it.clientHeight > 0 &&
    (it.scrollHeight > it.clientHeight || it.scrollWidth > it.clientWidth);
  const isTiny = Math.min(whole.width, whole.height) <= 2;
  if (isCut && (isTiny || (window === top && !ancestry(element).slice(1).some(scrolls)))) return null;
  const { left, top: above, width, height } = isCut ? whole : shown;
  const rect = [left - sight().left, above - sight().top, width, height];
  return { ...described(element), rect, isScrolledAway: isCut };
}

/**
 * The element last located, with its box from the point that `locate` gave.
 * @param {string} selector What it was located by.
 */
async function describeFound(selector) {
  const element = found;
  if (!element.checkVisibility({ checkOpacity: true }) && within(heart(element), sight())) return null;
  const it = listed(element, boxOf(element), (await unclipped([element])).get(element));
  const [x, y] = heart(element);
  if (!it) return null;
  const rect = [it.rect[0] + sight().left - x, it.rect[1] + sight().top - y, ...it.rect.slice(2)];
  return { ...it, rect, matches: matches(selector).filter((match) => match.checkVisibility()).length };
}

/** The headings, links, buttons, fields and alerts that are shown, and how many more are covered. */
async function listElements() {
  const all = matches(KINDS.map(([, selector]) => selector).join(", "));
  const shown = all.filter((element) => {
    const { right, bottom } = element.getBoundingClientRect();
    const isSeen = element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
    return isSeen && right + scrollX > 0 && bottom + scrollY > 0;
  });
  const uncut = await unclipped(shown);
  /** @type {Map<Element, Listed>} */
  const kept = new Map();
  let covered = 0;
  throughAll(() => {
    for (const element of shown) {
      const it = listed(element, drawnBoxOf(element), uncut.get(element));
      // A heading and the link that it holds are one thing.
      if (!it || ancestry(element).some((above) => kept.get(above)?.name === it.name)) continue;
      if (it.kind === "alert" && !it.hasText) continue;
      const point = heart(element);
      if (!it.isScrolledAway && within(point, sight()) && opaqueCover(element, point)) covered += 1;
      else kept.set(element, it);
    }
  });
  return { elements: [...kept.values()], covered };
}
