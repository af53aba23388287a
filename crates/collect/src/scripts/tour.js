// Scrolling through a page, so that all of it loads and appears, and keeping it so for one picture.

/** What pages change to make something appear. */
const LOOKS = ["opacity", "visibility", "transform", "translate", "scale", "filter", "clip-path"];
/** In milliseconds: how long a script's animation is waited for at one stop, and over the whole tour. */
const PATIENCE = { stop: 1000, tour: 10000 };
/** Between one call and the next. */
const STOPS_A_CALL = 10;

/**
 * @typedef {object} Tour
 * @property {Element} pane What is scrolled.
 * @property {MutationObserver} observer
 * @property {Set<Element>} changed Those whose attributes were changed since the last look, and what they hold.
 * @property {Set<Element>} watched All that have been in `changed`.
 * @property {Map<Element, Record<string, string>>} looks How each of those looked at its plainest.
 * @property {number} waitedMs
 */

/** As `Measure` in whole.rs. The height is that of the page once unrolled. */
function measure() {
  const root = document.scrollingElement ?? document.documentElement;
  const pane = state.tour?.pane ?? root;
  const rolledUp = pane === root ? 0 : pane.scrollHeight - pane.clientHeight;
  const height = Math.max(sight().height, root?.scrollHeight ?? 0) + rolledUp;
  const left = startsAtRight() ? Math.max(root.scrollWidth - sight().width, 0) : 0;
  const origin = startsAtRight() ? Math.max(root.scrollWidth - innerWidth, 0) : 0;
  return { height, left, origin, zoom: visualViewport?.scale ?? 1, hasCanvas: !!document.querySelector("canvas") };
}

function beginTour() {
  /** @type {Set<Element>} */
  const changed = new Set();
  const observer = new MutationObserver((changes) => {
    for (const { target } of changes) if (target instanceof Element) changed.add(target);
  });
  for (const tree of roots()) observer.observe(tree, { subtree: true, attributes: true });
  state.undo.push(() => observer.disconnect());
  state.tour = { pane: scroller(), observer, changed, watched: new Set(), looks: new Map(), waitedMs: 0 };
  state.tour.pane.scrollTo({ left: 0, top: 0, behavior: "instant" });
  scrollToStart();
  return measure();
}

/** @param {Element} element */
function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** @param {(name: string) => string} style */
function plainness(style) {
  return style("visibility") === "visible" ? Number(style("opacity")) : 0;
}

/** Lets what is in view appear, and notes how it then looks. */
async function linger() {
  const start = performance.now();
  const allowedMs = Math.min(PATIENCE.stop, PATIENCE.tour - state.tour.waitedMs);
  // Observers of intersection hear of a scroll after the frame that shows it.
  await nextFrame();
  let isMoving;
  do {
    await nextFrame();
    isMoving = [...state.tour.changed].some(isOnScreen);
    for (const element of state.tour.changed) {
      if (element.matches("html, body") || state.tour.watched.has(element)) continue;
      for (const it of [element, ...element.querySelectorAll("*")]) state.tour.watched.add(it);
    }
    state.tour.changed.clear();
  } while (isMoving && performance.now() - start < allowedMs);
  if (isMoving) state.tour.waitedMs += performance.now() - start;
  finishAnimations([document]);
  for (const element of [...state.tour.watched].filter(isOnScreen)) {
    const style = getComputedStyle(element);
    const look = Object.fromEntries(LOOKS.map((name) => [name, style.getPropertyValue(name)]));
    const best = state.tour.looks.get(element);
    if (!best || plainness((name) => look[name]) > plainness((name) => best[name])) state.tour.looks.set(element, look);
  }
}

/**
 * Goes some screens further, and says whether it has come to the end, or to `limit`.
 * @param {number} limit CSS pixels.
 */
async function continueTour(limit) {
  for (const lazy of matches("img[loading=lazy], iframe[loading=lazy]")) {
    lazy.setAttribute("loading", "eager");
    state.undo.push(() => lazy.setAttribute("loading", "lazy"));
  }
  // Stops overlap, since some pages wait for a thing to be well inside the window.
  const step = Math.max(0.75 * Math.min(sight().height, state.tour.pane.clientHeight), 100);
  for (let stop = 0; stop < STOPS_A_CALL; stop++) {
    await linger();
    const before = state.tour.pane.scrollTop;
    state.tour.pane.scrollBy({ top: step, behavior: "instant" });
    if (state.tour.pane.scrollTop === before || before > limit) return { ...measure(), isAtEnd: true };
  }
  return { ...measure(), isAtEnd: false };
}

/** Holds each animation that follows an element's passage where it is when that element is in the middle. */
async function freezePassages() {
  const passages = animations().flatMap((animation) => {
    const { timeline, effect } = animation;
    if (!(timeline instanceof ViewTimeline && effect instanceof KeyframeEffect && timeline.startOffset)) return [];
    const middle = (timeline.startOffset.to("px").value + timeline.endOffset.to("px").value) / 2;
    return timeline.source === state.tour.pane ? [{ animation, effect, middle }] : [];
  });
  for (const { animation, effect, middle } of passages) {
    if (Math.abs(state.tour.pane.scrollTop - middle) >= 1) {
      state.tour.pane.scrollTo({ top: middle, behavior: "instant" });
      await nextFrame();
    }
    const { progress } = effect.getComputedTiming();
    const [keyframes, { pseudoElement }] = [effect.getKeyframes(), effect];
    animation.cancel();
    state.undo.push(() => animation.play());
    if (typeof progress !== "number") continue;
    const still = effect.target?.animate(keyframes, { duration: 1, fill: "both", pseudoElement });
    state.undo.push(() => still?.cancel());
    still?.pause();
    if (still) still.currentTime = progress;
  }
}

/**
 * Makes a pane, and all that holds it, tall enough for its content.
 * @param {Element} pane
 */
function unroll(pane) {
  const extra = pane.scrollHeight - pane.clientHeight;
  /** @type {(elements: Element[]) => [Element, number][]} */
  const heights = (elements) => elements.map((it) => [it, it.getBoundingClientRect().height]);
  /** @type {(element: Element, height: number) => void} */
  const resize = (element, height) => {
    const [px, sizing] = [`${height}px`, "border-box"];
    force(element, { "box-sizing": sizing, "min-height": px, "max-height": px, height: px, transition: "none" });
  };
  const [holders, children] = [heights(ancestry(pane)), heights([...pane.children])];
  for (const [holder, height] of holders) {
    resize(holder, (holder.matches("html, body") ? Math.max(height, innerHeight) : height) + extra);
    if (getComputedStyle(holder).position === "fixed") force(holder, { position: "absolute", top: "0" });
  }
  // A first screen of `height: 100%` would grow with the pane.
  for (const [child, height] of children) if (child.getBoundingClientRect().height !== height) resize(child, height);
  for (const it of [document.documentElement, document.body]) force(it, { "overflow-y": "visible" });
}

/** Returns to the top, and brings back what that made vanish. */
async function endTour() {
  const { pane, looks, observer } = state.tour;
  await freezePassages();
  pane.scrollTo({ left: 0, top: 0, behavior: "instant" });
  scrollToStart();
  await linger();
  observer.disconnect();
  for (const [element, look] of looks) {
    const style = getComputedStyle(element);
    const hasFaded = plainness((name) => style.getPropertyValue(name)) < plainness((name) => look[name]);
    const isPinned = () => ancestry(element).some((it) => getComputedStyle(it).position === "fixed" && !it.contains(pane));
    if (hasFaded && !isPinned()) force(element, look);
  }
  for (const element of matches("*")) {
    // The browser does not draw these while they are out of the window.
    if (getComputedStyle(element).contentVisibility === "auto") force(element, { "content-visibility": "visible" });
  }
  if (pane !== (document.scrollingElement ?? document.documentElement)) unroll(pane);
}

/**
 * Gives how far down the page the screen is, and then scrolls back to the top.
 * @returns {number} CSS pixels.
 */
function lookDown() {
  const down = visualViewport?.pageTop ?? scrollY;
  scrollToStart();
  return down;
}
