// Finding the text that is new since a step, and what kind of message it is.

/**
 * What a document shows at one time.
 * @typedef {object} Snapshot
 * @property {Map<Element, { text: string, box: DOMRect, isParked: boolean }>} texts Each element's own. A parked one is fixed outside the window.
 * @property {Set<Element>} shown With all that hold them.
 * @property {Map<Element, DOMRect>} fields
 */

const LIVE = "[role=alert], [role=status], [role=log], output, [aria-live]:not([aria-live=off])";
const NOTICE = `${LIVE}, .alert, [class*=toast i], [class*=snackbar i], [class*=notification i], [class*=flash i]`;
const ERROR = "[role=alert], [aria-live], [class*=error i], [class*=invalid i], [class*=danger i], [id*=error i]";
const OPENED = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [role=menu], [role=listbox], [role=tabpanel], :popover-open, .modal, .dropdown-menu";
const CAROUSEL = "[aria-roledescription=carousel], [role=timer], [role=marquee], marquee, [class*=carousel i], [class*=slideshow i], [class*=swiper i], .slick-slider";

const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });

/** @type {(text: string) => number} */
const countWords = (text) => [...WORDS.segment(text.slice(0, 2000))].filter((it) => it.isWordLike).length;

/** @type {(text: string) => string} A count or a clock is the same message whatever its digits. */
const withoutDigits = (text) => text.replace(/\p{N}+/gu, "0");

/** Gives a function from an element to the part of its box that is drawn, or would be if it were scrolled to. It holds while nothing changes. */
function showingFinder() {
  const { around } = confinesFinder();
  /** @type {(element: Element) => number} */
  const opacityOf = memoized((element) => {
    const parent = parentOf(element);
    return Number(getComputedStyle(element).opacity) * (parent ? opacityOf(parent) : 1);
  });
  return (/** @type {Element} */ element) => {
    if (!isRendered(element)) return null;
    const { scrollers, cut, open } = around(element);
    const box = common(element.getBoundingClientRect(), cut);
    // Text for screen readers is often put far to the left.
    if (isSpeck(box) || opacityOf(element) < 0.2 || box.right + scrollX < -innerWidth) return null;
    return { box, isParked: scrollers.length === 0 && isSpeck(common(box, open)) };
  };
}

/** @returns {Snapshot["texts"]} */
function shownTexts(showing = showingFinder()) {
  /** @type {Map<Element, string>} */
  const own = new Map();
  for (const tree of roots()) {
    const walker = document.createTreeWalker(tree, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { data, parentElement, assignedSlot, parentNode } = /** @type {Text} */ (walker.currentNode);
      if (!LETTER.test(data)) continue;
      const parent = assignedSlot ?? parentElement ?? /** @type {ShadowRoot} */ (parentNode).host;
      const element = parent.checkVisibility() ? parent : (ancestry(parent).find((it) => getComputedStyle(it).display !== "contents") ?? parent);
      own.set(element, `${own.get(element) ?? ""} ${data}`);
    }
  }
  return new Map(
    [...own].flatMap(([element, text]) => {
      const place = showing(element);
      return place && !element.closest(`${NOT_CONTENT}, ${HOLDS_A_VALUE}`) ? [[element, { text: tidy(text, 2000), ...place }]] : [];
    }),
  );
}

/** @returns {Snapshot} */
function snapshot() {
  const [showing, shown] = [showingFinder(), new Set()];
  for (const element of matches("*").filter((it) => showing(it)?.isParked === false)) {
    for (let it = /** @type {Element | null} */ (element); it && !shown.has(it); it = parentOf(it)) shown.add(it);
  }
  return { texts: shownTexts(showing), shown, fields: new Map(matches(FIELDS).map((it) => [it, it.getBoundingClientRect()])) };
}

/**
 * The field that a message belongs to: one that names it, or the only one beside it if it is marked as an error.
 * @param {Element[]} parts The message's elements.
 * @param {Element} root
 */
function fieldOf(parts, root) {
  const ids = parts.flatMap(({ id }) => (id ? CSS.escape(id) : []));
  const tree = /** @type {Document} */ (root.getRootNode());
  const naming = ids.length > 0 ? tree.querySelector(ids.map((id) => `[aria-describedby~="${id}"], [aria-errormessage~="${id}"]`).join()) : null;
  if (naming?.matches(`${FIELDS}, ${TYPED_INTO}, ${TICKED}, fieldset, [role=group], [role=radiogroup]`)) return naming;
  for (const holder of ancestry(root).slice(1, 3).filter((it) => !it.matches("html, body, form, main"))) {
    const fields = [...holder.querySelectorAll(`${TYPED_INTO}, ${TICKED}`)];
    if (new Set(fields.map((it) => it.getAttribute("name") ?? it)).size !== 1 || holder.clientHeight > 2 * TALLEST_GROUP) continue;
    return parts.some((it) => it.matches(ERROR)) || fields[0].matches("[aria-invalid=true], :user-invalid") ? fields[0] : null;
  }
  return null;
}

/**
 * Finds the message that an element's new text is part of. It is the outermost box that came with it.
 * @param {Element} element
 * @param {Snapshot} before
 */
function messageOf(element, before) {
  const family = ancestry(element).filter((it) => !it.matches("html, body"));
  const firstOld = family.findIndex((it) => before.shown.has(it));
  const fresh = family.slice(0, firstOld < 0 ? undefined : Math.max(firstOld, 1));
  const isWindowWide = (/** @type {Element} */ it) => areaOf(it.getBoundingClientRect()) > 0.8 * areaOf(sight());
  const isLive = family.some((it) => it.matches(LIVE)) || family.slice(0, fresh.length + 1).some((it) => it.matches(NOTICE));
  const small = fresh.filter((it) => !isWindowWide(it) && !isSpeck(it.getBoundingClientRect()));
  const root = small.findLast((it) => hasPaintedBox(getComputedStyle(it))) ?? small.findLast((it) => it.matches(NOTICE)) ?? small.at(-1) ?? element;
  const came = fresh.filter((it) => !before.shown.has(it));
  // A menu, a dialog or a panel may have no role. It then fills the window, or holds things to use.
  const isUnmarked = () => came.some((it) => (isWindowWide(it) && hasPaintedBox(getComputedStyle(it))) || it.querySelector(TYPED_INTO) || it.querySelectorAll(PRESSED).length >= 3);
  const isOpened = came.some((it) => it.matches(OPENED) && !(isLive && it.matches(":popover-open"))) || (!isLive && !root.matches(ERROR) && isUnmarked());
  const dialog = came.find((it) => it.matches(DIALOG));
  const isBareDialog = !!dialog && !withDescendants(dialog).some((it) => it instanceof Element && it.matches(`${PRESSED}, ${FIELDS}`) && isRendered(it));
  return { root, parts: family.slice(0, fresh.length + 1), holder: family[firstOld] ?? document.body, isLive, isOpened, isBareDialog };
}

/** The elements that turn or pulse for ever, or say that they are waiting. */
function spinners() {
  const endless = animations().filter((it) => it.playState === "running" && it.effect?.getComputedTiming().endTime === Infinity);
  const targets = endless.flatMap(({ effect }) => (effect instanceof KeyframeEffect ? (effect.target ?? []) : []));
  return [...targets, ...matches("[aria-busy=true], progress:indeterminate")].filter(isRendered);
}
