// Scrolling through a document and its panes, stop by stop, until every item has been in view. sweep.rs says how each stop is measured.

/**
 * @typedef {object} Sweep
 * @property {Set<Item>} pending
 * @property {number} count The number of items so far.
 * @property {WeakMap<Element, string[]>} listed The kinds of item that each element has been listed for.
 * @property {Set<Element>} dormant Those with `display: none`, which may yet appear.
 * @property {Set<Element>} pins Those that are fixed or sticky.
 * @property {Set<Element>} panes Those that may scroll.
 * @property {Map<Element, number>} reached How far down each scroller has been seen.
 * @property {Set<Node>} added Nodes that came or changed since the last listing.
 * @property {Set<Element>} touched Elements whose attributes changed since the last frame.
 * @property {(tree: Node) => void} watch
 * @property {MutationObserver} observer
 * @property {Item | null} anchor The item that this stop is for.
 * @property {Chosen[]} chosen What this stop measures.
 * @property {boolean} isLastRound Whether all has been scrolled through, and only the items that were passed over are left.
 * @property {number} firstHeight
 * @property {number} extraStops How many were spent on panes and on growth.
 * @property {number} waitedMs
 * @property {number} exempt
 * @property {boolean} hasPicture
 * @property {((element: Element) => string) | null} selectorOf
 * @property {CSSStyleSheet} sheet
 * @property {Map<string, number>} rules
 * @property {Record<"stop" | "picture", (() => void)[]>} styled
 */

/** An item is given up after it has been scrolled to so often. */
const MOST_TRIES = 3;
/** A page or a pane is taken to be endless after so many stops that only looked for more. */
const MOST_EXTRA_STOPS = 40;
/** An item that may be fading in as it is scrolled to is put this share of the way down the window, and measured above the second. */
const FADING_SHARES = [0.25, 0.5];
/** In milliseconds: how long a script has to reveal something, and a picture to load. */
const REVEAL_MS = 150;
const PICTURE_MS = 3000;

/** The number of elements that show text of their own. It takes a small part of the time that listing them does. */
function countTexts() {
  const all = document.evaluate("//*[text()[normalize-space()]]", document, null, XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE);
  const isShown = (/** @type {number} */ at) => /** @type {Element} */ (all.snapshotItem(at)).checkVisibility({ visibilityProperty: true });
  return [...Array(all.snapshotLength).keys()].filter(isShown).length;
}

/**
 * Lists the document's items, unless it is past a limit. Gives their number, its height in screens, and whether it has anything in it at all. Null if it did not load.
 * @param {number} mostItems
 * @param {number} mostScreens
 */
function beginSweep(mostItems, mostScreens) {
  if (location.protocol === "chrome-error:") return null;
  const screens = Math.max(...[ROOT, scroller()].map((it) => (it ? it.scrollHeight / Math.max(windowOf(it).height, 1) : 0)));
  const texts = countTexts();
  if (texts > mostItems || screens > mostScreens) return { items: texts, screens, isEmpty: false };
  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) {
      if (type === "attributes") sweep.touched.add(/** @type {Element} */ (target));
      else for (const node of type === "childList" ? addedNodes : [target]) sweep.added.add(node);
    }
  });
  const options = { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "style", "hidden", "open"] };
  /** @type {Sweep} */
  const sweep = (state.sweep = {
    ...{ pending: new Set(), count: 0, listed: new WeakMap(), dormant: new Set(), pins: new Set(), panes: new Set(), reached: new Map() },
    ...{ added: new Set(), touched: new Set(), observer, watch: (tree) => observer.observe(tree, options), anchor: null, chosen: [] },
    ...{ isLastRound: false, firstHeight: ROOT?.scrollHeight ?? 0, extraStops: 0, waitedMs: 0, exempt: 0, hasPicture: false, selectorOf: null },
    sheet: styleSheet(`@layer askance { ${NO_TRANSITIONS} * { scroll-snap-type: none !important; overflow-anchor: none !important } }`),
    ...{ rules: new Map(), styled: { stop: [], picture: [] } },
  });
  state.undo.push(adopt(sweep.sheet, roots()), () => {
    observer.disconnect();
    unstyle("picture");
    unstyle("stop");
    // This has the browser work out the styles while nothing has a transition.
    ROOT?.getBoundingClientRect();
  });
  sweep.watch(document);
  if (ROOT) listItems(document.documentElement, false);
  const hasHiddenText = () => [...sweep.dormant].some((it) => LETTER.test(it.textContent ?? ""));
  const hasSymbols = () => !!document.body && SYMBOL.test(document.body.innerText);
  return { items: sweep.count, screens, isEmpty: sweep.count === 0 && !sweep.hasPicture && !hasHiddenText() && !hasSymbols() };
}

/** Lists what has come or appeared since the last time. It is measured where the sweep meets it, or else in the last round. */
function listNewItems() {
  const { sweep } = state;
  const woken = [...sweep.dormant].filter((it) => it.checkVisibility() && sweep.dormant.delete(it));
  const added = [...sweep.added].flatMap((node) => (node instanceof Element ? node : (node.parentElement ?? []))).filter((it) => it.isConnected);
  if (sweep.added.size > 0) sweep.selectorOf = null;
  sweep.added.clear();
  if (!sweep.isLastRound) for (const element of new Set([...woken, ...added])) listItems(element, true);
}

/** @type {(word: WordRange) => DOMRect[]} The page may have shortened its text since the word was listed. */
const boxesOfWord = ({ node, start, end }) => (end <= node.length ? boxesOfText(node, start, end) : []);

/** @type {(item: Item) => DOMRect} The box of the next word that has one, or else of the whole item. */
function nextBox(item) {
  if (item.kind === "words") item.words ??= wordsOf(item.element);
  while (item.words?.length && boxesOfWord(item.words[0]).length === 0) item.words.shift();
  return item.words ? (item.words.length > 0 ? boxesOfWord(item.words[0])[0] : new DOMRect()) : areaFor(item);
}

/** @type {(item: Item, finder: ReturnType<typeof confinesFinder>) => Confines} */
const confinesOf = ({ kind, holder, pseudo }, finder) => (kind === "words" || /before|after/.test(pseudo) ? finder.inside(holder) : finder.around(holder));

/** @type {(item: Item) => boolean} */
const mayBeFading = (item) => !isDrawn(item) || effectsOn(item.element).isFading;

/** @type {(item: Item) => boolean} Whether it is in a closed menu, a tooltip or the like, which scrolling does not open. */
function isShutAway(item) {
  /** @type {(style: CSSStyleDeclaration) => boolean} */
  const isShut = ({ position, opacity, visibility }) => /absolute|fixed/.test(position) && (opacity === "0" || visibility !== "visible");
  const styles = () => [getComputedStyle(item.element, item.pseudo || null), ...ancestry(item.element).map((it) => getComputedStyle(it))];
  return !isDrawn(item) && (!item.holder.checkVisibility() || styles().some(isShut));
}

/** @type {(scroller: Element) => boolean} Goes at most a screen past what has been seen of a scroller, and says whether that held it back. */
function keepToSeen(scroller) {
  const farthest = Math.max((state.sweep.reached.get(scroller) ?? 0) - SCREEN_OVERLAP, 0);
  if (state.sweep.isLastRound || scroller !== ROOT || scroller.scrollTop <= farthest + 2 * SCREEN_OVERLAP) return false;
  scroller.scrollTo({ top: farthest, behavior: "instant" });
  return true;
}

/** @type {(item: Item) => boolean} Scrolls to an item, or towards it. If no scrolling shows it, nothing moves. */
function approach(item) {
  const { scrollers, cut: always } = confinesOf(item, confinesFinder());
  if (isCutAway(item, nextBox(item), always) || isShutAway(item)) return false;
  const goBack = scrollToBox(() => nextBox(item), scrollers, mayBeFading(item) ? FADING_SHARES[0] : 0);
  // On a phone, the screen shows only a part of a page that is too wide.
  if (!fits(nextBox(item), sight()) && fits(nextBox(item), new DOMRect(0, 0, innerWidth, innerHeight))) {
    item.holder.scrollIntoView({ block: "nearest", inline: nextBox(item).left < sight().left ? "start" : "end", behavior: "instant" });
  }
  const { cut, open } = confinesOf(item, confinesFinder());
  const box = common(nextBox(item), cut);
  if (areaOf(common(box, open)) === 0) return (goBack(), false);
  if (!scrollers.some(keepToSeen)) state.sweep.anchor = item;
  return true;
}

/** Scrolls on to a part of the page or of a pane that has not been in view, where more may load or appear. Gives that scroller. */
function explore() {
  const { reached, panes, firstHeight } = state.sweep;
  /** @type {(it: Element) => boolean} */
  const hasMore = (it) => (reached.get(it) ?? 0) < it.scrollHeight - SCREEN_OVERLAP;
  const scroller = [ROOT, ...[...panes].filter((it) => reached.has(it) && isScrollingPane(it) && isRendered(it))].find(hasMore);
  if (!scroller) return null;
  if ((scroller !== ROOT || (reached.get(ROOT) ?? 0) > firstHeight) && ++state.sweep.extraStops > MOST_EXTRA_STOPS) return null;
  const [top, { height }] = [reached.get(scroller) ?? 0, windowOf(scroller)];
  if (scroller !== ROOT) scrollToBox(() => windowOf(scroller), confinesFinder().around(scroller).scrollers);
  scroller.scrollTo({ top: top - Math.min(SCREEN_OVERLAP, height / 4), behavior: "instant" });
  // One that will not move is not tried again.
  reached.set(scroller, scroller.scrollTop + height > top ? scroller.scrollTop + height : scroller.scrollHeight);
  return scroller;
}

/**
 * Scrolls to the next stop, and gives the box that it is for. Null if there is none.
 * @returns {number[] | null}
 */
function nextStop() {
  const { sweep } = state;
  sweep.anchor = null;
  const waiting = [...sweep.pending].filter((item) => !item.isParked);
  const tops = new Map(waiting.map((item) => [item, (item.words ? nextBox(item) : item.holder.getBoundingClientRect()).top]));
  for (const item of waiting.sort((a, b) => Number(tops.get(a)) - Number(tops.get(b)))) {
    if (item.tries < MOST_TRIES && item.element.isConnected && !isDisabled(item.element) && approach(item)) return fromSight(sweep.anchor ? nextBox(item) : sight());
    item.isParked = true;
  }
  if (sweep.isLastRound) return null;
  const scroller = explore();
  if (scroller) return fromSight(windowOf(scroller));
  listNewItems();
  sweep.isLastRound = true;
  for (const item of sweep.pending) item.isParked = !item.element.isConnected || !isDrawn(item);
  return nextStop();
}

/** @type {(box: DOMRect) => number[]} As `fromCorner`, after any scrolling within this call. */
const fromSight = ({ left, top, width, height }) => [left - sight().left, top - sight().top, width, height];

/** Lets what has come into view load and appear. */
async function arrive() {
  const { sweep } = state;
  const start = performance.now();
  /** @type {(work: Promise<unknown>, ms: number) => Promise<unknown>} A frame that is out of sight is not drawn. */
  const atMost = (work, ms) => Promise.race([work, new Promise((resolve) => setTimeout(resolve, ms))]);
  const allowedMs = Math.min(PATIENCE.stop, PATIENCE.tour - sweep.waitedMs);
  const leastMs = sweep.anchor && !isDrawn(sweep.anchor) ? Math.min(REVEAL_MS, allowedMs) : 0;
  // Observers of intersection hear of a scroll after the frame that shows it.
  await atMost(nextFrame(), REVEAL_MS);
  let isMoving;
  do {
    await atMost(nextFrame(), REVEAL_MS);
    isMoving = [...sweep.touched].some(isOnScreen) || performance.now() - start < leastMs;
    for (const element of sweep.touched) if (isPinned(element)) sweep.pins.add(element);
    sweep.touched.clear();
  } while (isMoving && performance.now() - start < allowedMs);
  if (isMoving || leastMs > 0) sweep.waitedMs += performance.now() - start;
  const loading = [...document.images].filter((it) => !it.complete && isOnScreen(it) && it.checkVisibility());
  await atMost(Promise.allSettled([...loading.map((it) => it.decode()), document.fonts.ready]), PICTURE_MS);
  finishAnimations([document]);
  holdEndlessAnimations([document]);
}

/**
 * Scrolls a box of a frame into view, and takes any bars off it. Gives where the frame then is, as `FramePlace` in view.rs.
 * @this {Element} The `<iframe>`.
 * @param {number[] | null} box In the frame's own coordinates. With none, the frame is shown from its top.
 */
function showFrame(box) {
  unstyle("stop");
  const boxOf = () => {
    const [left, top, width, height] = box ?? [0, 0, 1, 1];
    const { x, y } = frameTransform(this).transformPoint({ x: left, y: top });
    return new DOMRect(x, y, width, height);
  };
  scrollToBox(boxOf, confinesFinder().around(this).scrollers);
  const { cut, open } = confinesFinder().around(this);
  const shown = [this.getBoundingClientRect(), cut, open].reduce(common);
  if (!isRendered(this) || isSpeck(shown)) return null;
  const strips = [0, 1, 2, 3].map((at) => new DOMRect(shown.left, shown.top + (at * (shown.height - 4)) / 3, shown.width, 4));
  const coversOf = coversFinder();
  new Set([shown, ...strips].flatMap((it) => coversOf(this, [it]))).forEach(lift);
  const { a, b, c, d, e, f } = frameTransform(this);
  const identity = identityOf(this, described(this).name);
  return { identity, shown: fromSight(shown), transform: [a, b, c, d, e - sight().left, f - sight().top], corner: pageCorner() };
}

/** Where the screen's top left corner is in the document. */
function pageCorner() {
  return [sight().left + scrollX, sight().top + scrollY];
}

/** Gives the number of exempt items, and each that is left and could have been in view, with the reason. */
function endSweep() {
  const { pending, dormant, exempt, extraStops } = state.sweep;
  const left = [...pending].filter((item) => (item.tries >= MOST_TRIES || !item.isParked) && item.element.isConnected && isDrawn(item) && item.kind !== "swatch");
  const unreported = [...pending].filter((item) => !item.isReported && !left.includes(item) && item.kind !== "swatch");
  const unshown = [...dormant].flatMap((it) => [it, ...it.querySelectorAll("*")]).filter((it) => !it.closest(NOT_CONTENT) && wordsOf(it).length > 0);
  return {
    exempt: exempt + unreported.length + unshown.length,
    isCut: extraStops > MOST_EXTRA_STOPS,
    unmeasured: left.map((item) => unmeasured(item, "it kept moving, or no scrolling showed the whole of it")),
    corner: pageCorner(),
  };
}
