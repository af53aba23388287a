// What an element is called: its role, its name, and a selector for it.

/** The first that an element matches is its role. */
const ROLES = Object.entries({
  alert: "[role=alert], [role=status], output, .alert",
  heading: "h1, h2, h3, h4, h5, h6, [role=heading]",
  button:
    "button, summary, [role=button], [role=tab], [role=menuitem], " +
    "input:is([type=submit], [type=button], [type=reset], [type=image])",
  field:
    "input:not([type=hidden]), select, textarea, [contenteditable=''], [contenteditable=true], " +
    "[role=textbox], [role=searchbox], [role=combobox], [role=checkbox], [role=radio], [role=switch]",
  link: "a[href], [role=link]",
});

/** The text of these is what someone typed or chose, and may be private. */
const HOLDS_A_VALUE =
  "input:not([type=submit], [type=button], [type=reset]), select, textarea, " +
  "[contenteditable]:not([contenteditable=false]), [role=textbox], [role=searchbox], [role=combobox]";

/** In characters. */
const LONGEST_NAME = 60;
const LONGEST_WORDS = 200;

/** @type {(element: Element) => string} */
const roleOf = (element) => ROLES.find(([, selector]) => element.matches(selector))?.[0] ?? "element";

/** @type {(text: string, most?: number) => string} One line, cut with `…` if it is long. */
function tidy(text, most = Infinity) {
  const letters = [...text.slice(0, 20 * most).replace(/[\s\0]+/g, " ").trim().toWellFormed()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}

/** @type {(node: Node) => string} The words that are drawn, without icons and fields' values. */
function wordsIn(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(`script, style, ${HOLDS_A_VALUE}`)) return "";
  const style = getComputedStyle(node);
  const isHidden = style.display === "none" || style.visibility !== "visible" || node.getBoundingClientRect().width === 1;
  const words = isHidden ? "" : childrenOf(node).map(wordsIn).join("").replace(/\p{Co}/gu, "");
  if (node.childElementCount === 0 && isLigatureIcon(words, style)) return "";
  return /^(inline|contents)$/.test(style.display) && !node.matches("br") ? words : ` ${words} `;
}

/**
 * An element's role, its name and the words that it shows.
 * @param {Element} element
 */
function described(element) {
  const role = roleOf(element);
  const holdsAValue = role === "field" || ancestry(element).some((it) => it.matches(HOLDS_A_VALUE));
  const words = holdsAValue ? "" : element instanceof HTMLInputElement ? element.value : wordsIn(element);
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const named = element.getAttribute("aria-labelledby")?.split(" ").flatMap((id) => root.getElementById(id) ?? []);
  const labels = "labels" in element && element.labels instanceof NodeList ? [...element.labels] : [];
  const names = [
    LETTER.test(words) ? words : "",
    element.ariaLabel,
    [...(named ?? []), ...labels].map(wordsIn).join(" "),
    ...["placeholder", "alt", "title"].map((name) => element.getAttribute(name)),
    element.querySelector("[alt]")?.getAttribute("alt"),
    // This has any words for screen readers, and those of a hidden element.
    holdsAValue || element.querySelector(`script, style, ${HOLDS_A_VALUE}`) ? element.getAttribute("name") : element.textContent,
    element.id,
  ];
  const name = names.map((it) => tidy(it ?? "", LONGEST_NAME)).find(Boolean) ?? role;
  return { role, name, words: tidy(words, LONGEST_WORDS) };
}

/** Gives a function from an element to a short selector that finds it alone. It holds while the document is unchanged. */
function selectorMaker() {
  /** @type {(element: Element) => string[]} The selectors that say nothing of what holds it. */
  const stepsOf = (element) => {
    const [tag, classes] = [CSS.escape(element.localName), [...element.classList].map((name) => `.${CSS.escape(name)}`)];
    const placed = element.parentNode ? [`${tag}:nth-child(${childNumbers(element.parentNode).get(element)})`] : [];
    return [...(element.id ? [`#${CSS.escape(element.id)}`] : []), tag, ...classes, ...classes.map((name) => tag + name), ...placed];
  };
  /** @type {Map<Element, Map<string, Element[]>>} For each of an element's steps, the last before it and the first after it that match too. */
  const rivals = new Map();
  /** @type {Map<string, Element>} */
  const latest = new Map();
  for (const element of matches("*")) {
    const own = new Map();
    for (const step of stepsOf(element)) {
      const before = latest.get(step);
      own.set(step, before ? [before] : []);
      if (before) rivals.get(before)?.get(step)?.push(element);
      latest.set(step, element);
    }
    rivals.set(element, own);
  }
  /** @type {(selectors: string[]) => string} */
  const shortest = (selectors) => selectors.reduce((best, it) => (it.length < best.length ? it : best));
  /** @type {(element: Element) => string} */
  const selectorOf = memoized((/** @type {Element} */ element) => {
    const [steps, parent] = [[...(rivals.get(element) ?? [])], element.parentNode];
    // A number alone would tell a reader nothing.
    const alone = steps.flatMap(([step, others]) => (others.length === 0 && !step.endsWith(")") ? step : []));
    if (alone.length > 0) return alone[0].startsWith("#") ? alone[0] : shortest(alone);
    if (!parent || parent instanceof Document) return parent ? ":root" : CSS.escape(element.localName);
    const within = steps.flatMap(([step, others]) => {
      const found = [];
      for (let above = element.parentElement; above && !others.some((it) => above?.contains(it)); above = above.parentElement) {
        found.push(`${selectorOf(above)} ${step}`);
      }
      return found;
    });
    const isOnlyOne = (/** @type {Element[]} */ others) => !others.some((it) => parent.contains(it));
    const step = shortest([...steps.flatMap(([step, others]) => (isOnlyOne(others) ? step : [])), ...stepsOf(element).slice(-1)]);
    return shortest([...within, parent instanceof ShadowRoot ? `${selectorOf(parent.host)} ${step}` : `${selectorOf(/** @type {Element} */ (parent))} > ${step}`]);
  });
  return selectorOf;
}

/**
 * Gives a function that names an element, as `Named` in view.rs. It is made afresh only for an element that is new since the last.
 * @param {Element} wanted
 */
function namerFor(wanted) {
  if (!state.namer?.knows.has(wanted)) state.namer = { knows: new WeakSet(matches("*")), selectorOf: selectorMaker() };
  const { selectorOf } = state.namer;
  return (/** @type {Element} */ element) => {
    const { name, role } = element.matches("html, body") ? { name: "", role: "" } : described(element);
    return { selector: selectorOf(element), text: name === role || name === element.id ? "" : name, traits: traitsOf(element) };
  };
}
