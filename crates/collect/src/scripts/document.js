// Walking a document through its open shadow trees.

/**
 * The document, then each shadow tree.
 * @param {Document | ShadowRoot} root
 * @returns {(Document | ShadowRoot)[]}
 */
function roots(root = document) {
  const inner = [...root.querySelectorAll("*")].flatMap((host) => host.shadowRoot ?? []);
  return [root, ...inner.flatMap((tree) => roots(tree))];
}

/**
 * Throws if the selector is invalid. A space in it may cross into a shadow tree, as in `my-card button`.
 * @param {string} selector
 * @param {Document | ShadowRoot} root
 * @returns {Element[]}
 */
function matches(selector, root = document) {
  const trees = roots(root);
  const found = trees.flatMap((tree) => [...tree.querySelectorAll(selector)]);
  if (found.length > 0 || trees.length === 1) return found;
  return [...selector.matchAll(/ +/g)].flatMap(({ index }) => {
    try {
      const outer = selector.slice(0, index);
      const hosts = trees.flatMap((tree) => [...tree.querySelectorAll(`${outer}, ${outer} *`)]);
      const inner = selector.slice(index);
      return hosts.flatMap((host) => (host.shadowRoot ? matches(inner, host.shadowRoot) : []));
    } catch {
      // The space is inside brackets or quotes.
      return [];
    }
  });
}

/** @type {(element: Element) => Element | null} The element that it is drawn within. */
function parentOf(element) {
  const above = element.assignedSlot ?? element.parentNode;
  return above instanceof ShadowRoot ? above.host : above instanceof Element ? above : null;
}

/**
 * The element, then each that it is drawn within.
 * @param {Element} element
 * @returns {Element[]}
 */
function ancestry(element) {
  const all = [element];
  for (let above = parentOf(element); above; above = parentOf(above)) all.push(above);
  return all;
}

/** What is on the screen, in the coordinates of boxes. A phone shrinks a page that is too wide. */
function sight() {
  const view = visualViewport;
  if (!view || window !== top) return new DOMRect(0, 0, innerWidth, innerHeight);
  return new DOMRect(view.offsetLeft, view.offsetTop, view.width, view.height);
}

/** Whether the page is read from its right edge, and so overflows to the left. */
function startsAtRight() {
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  return writingMode.startsWith("horizontal") ? direction === "rtl" : writingMode.endsWith("-rl");
}

/** Shows the first screen. On a phone, `scrollTo` alone leaves the screen wherever it was within a page that is too wide. */
function scrollToStart() {
  document.documentElement.scrollIntoView({ block: "start", inline: "start", behavior: "instant" });
  scrollTo({ left: 0, top: 0, behavior: "instant" });
}

/** The number of characters that the page shows. */
function countText() {
  return (document.body?.innerText ?? "").replace(/\s+/g, " ").length;
}

/** What scrolls the page: the document, or if that barely does, a pane that fills much of the window. */
function scroller() {
  const root = document.scrollingElement ?? document.documentElement;
  if (root.scrollHeight > 1.25 * innerHeight) return root;
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
  const isPane = (/** @type {Element} */ element) =>
    element !== root &&
    area(element) > (innerWidth * innerHeight) / 4 &&
    element.scrollHeight > element.clientHeight + 1 &&
    /auto|scroll/.test(getComputedStyle(element).overflowY) &&
    element.checkVisibility({ checkVisibilityCSS: true });
  return matches("*").filter(isPane).sort((a, b) => area(b) - area(a))[0] ?? root;
}

/** @type {(element: Element) => Node[]} What is drawn within it: its shadow tree, its slotted nodes, or its own children. */
function childrenOf(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).childNodes];
}

/** @type {(parent: ParentNode) => Map<Element, number>} Each child's number for `:nth-child`. */
const childNumbers = memoized((parent) => new Map([...parent.children].map((child, index) => [child, index + 1])));

/** @type {(colour: string) => number} The opacity of a computed colour. */
function alphaOf(colour) {
  return Number(/^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(colour)?.slice(1).find(Boolean) ?? 1);
}

/**
 * @template Key, Value
 * @param {(key: Key) => Value} work
 * @returns {(key: Key) => Value} The same function, which does its work once for each key.
 */
function memoized(work) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, work(key))).get(key);
}

function nextFrame() {
  return new Promise(requestAnimationFrame);
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Whether the page's own server refused one of its style sheets. Those of other origins do not say. */
function lacksStyles() {
  const links = [...document.querySelectorAll("link")].filter((it) => it.relList.contains("stylesheet") && it.href.startsWith(`${origin}/`));
  return links.some(({ href }) => /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByName(href)).some((it) => it.responseStatus >= 400));
}
