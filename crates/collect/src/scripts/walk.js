// Following the Tab key, and taking the focus off each stop for one picture. walk.rs says how a stop is measured.

/**
 * @typedef {object} Walk
 * @property {Map<Element, number>} visited Each stop's number.
 * @property {Map<Element, number>} known Those that could take the focus when the walk began, with their places in `listed`.
 * @property {Element[]} listed
 * @property {Element | undefined} dialog The one that had the focus, or was modal, when the walk began.
 * @property {Set<Element>} dialogs All that were open then, and any that Escape has failed to close.
 * @property {Set<Element>} tried Those that have been given the focus, even if they passed it on.
 * @property {Set<Node>} touched What the page's scripts have changed since the last stop.
 * @property {() => void} noteChanges
 * @property {Element | null} entered The last element to get the focus.
 * @property {HTMLElement} stop
 * @property {boolean} hasScrolled
 * @property {boolean} isMuffled Whether the page's scripts are kept from hearing of the focus.
 * @property {(() => void)[]} held What lets the menus round the stop close again.
 */

const TABBABLE = "a[href], button, input:not([type=hidden], [type=radio]), select, textarea, summary, [tabindex], [contenteditable=''], [contenteditable=true]";
const DIALOG = ":modal, [aria-modal=true], [role=dialog], [role=alertdialog], .modal";
/** The parts of the browser's own controls that pages style. Their transitions cannot be ended from a script. */
const INNER_PARTS = "::-webkit-slider-thumb, ::-webkit-slider-runnable-track, ::file-selector-button";
const FOCUS_EVENTS = ["focus", "focusin", "blur", "focusout"];
/** What pages change to show the focus. */
const FOCUS_STYLES = ["outline", "box-shadow", "border-color", "border-width", "background-color", "color", "text-decoration-line", "opacity"];

/** In CSS pixels: how far outside an element its ring may lie, how much is pictured round that, and the tallest picture. */
const RING_REACH = 8;
const SURROUND = 16;
const TALLEST_PICTURE = 480;
/** In milliseconds: how long a script has to show the focus, when at first nothing did. */
const SCRIPT_MS = 120;

/** So many controls are offered the focus, to get it out of a trap. */
const MOST_JUMPS = 10;

/** The elements that Tab should reach, as far as their markup tells. */
function tabbables() {
  const isLive = (/** @type {Element} */ it) => !it.matches(":disabled, [tabindex^='-']") && !ancestry(it).some((above) => above.matches("[inert]"));
  return matches(TABBABLE).filter((it) => it.checkVisibility({ visibilityProperty: true }) && isLive(it));
}

/** @type {(element: Element) => Element | undefined} */
const dialogRound = (element) => ancestry(element).findLast((it) => it.matches(DIALOG));

function beginWalk() {
  if (state.sweep) {
    state.sweep.observer.disconnect();
    unstyle("picture");
    unstyle("stop");
  }
  state.scrollBack?.();
  const trees = roots();
  /** @type {(changes: MutationRecord[]) => void} */
  const note = (changes) => changes.forEach(({ target }) => walk.touched.add(target));
  const [observer, listed] = [new MutationObserver(note), matches(`${TABBABLE}, input`)];
  const dialog = dialogRound(focused() ?? document.body) ?? matches(":modal, [aria-modal=true]").findLast(isRendered);
  /** @type {Walk} */
  const walk = (state.walk = {
    ...{ visited: new Map(), known: new Map(listed.map((it, at) => [it, at])), listed, dialog, dialogs: new Set(matches(DIALOG).filter(isRendered)), tried: new Set(), touched: new Set(), noteChanges: () => note(observer.takeRecords()) },
    ...{ entered: null, stop: document.body, hasScrolled: false, isMuffled: false, held: [] },
  });
  state.namer = null;
  for (const tree of trees) observer.observe(tree, { subtree: true, childList: true, attributes: true, characterData: true });
  hideCaret(trees);
  state.undo.push(
    () => observer.disconnect(),
    adopt(styleSheet(`${NO_TRANSITIONS} ${INNER_PARTS} { transition: none !important } * { scroll-behavior: auto !important }`), trees),
    listen(["scroll"], () => (walk.hasScrolled = true)),
    listen(FOCUS_EVENTS, (event) => {
      if (walk.isMuffled) event.stopImmediatePropagation();
      else if (event.type === "focus" && event.target instanceof Element) walk.tried.add((walk.entered = /** @type {Element} */ (event.composedPath()[0])));
    }),
  );
}

/** @type {(element: Element) => Element[]} */
const labelsOf = (element) => ("labels" in element && element.labels instanceof NodeList ? [.../** @type {NodeListOf<Element>} */ (element.labels)] : []);

/** @type {(element: Element) => Map<Element, string[]>} The declarations of each element that may show its focus. */
function stylesRound(element) {
  const near = [element, ...labelsOf(element), element.nextElementSibling, element.previousElementSibling, element.firstElementChild].flatMap((it) => it ?? []);
  /** @type {(style: CSSStyleDeclaration) => string[]} */
  const read = (style) => FOCUS_STYLES.map((name) => `${name}: ${style.getPropertyValue(name)}`);
  /** @type {(it: Element) => [Element, string[]]} */
  const entry = (it) => [it, [getComputedStyle(it), ...(near.includes(it) ? pseudosOf(it).map(([, style]) => style) : [])].flatMap(read)];
  return new Map([...near, ...ancestry(element).slice(1, 6)].map(entry));
}

/** Ends the animations that the focus has begun. A script gets one turn, or longer if `isPatient`. */
async function restAtStop(isPatient = false) {
  const { stop, isMuffled } = state.walk;
  if (!isMuffled) await pause(isPatient ? SCRIPT_MS : 0);
  const trees = [...new Set([document, /** @type {ShadowRoot} */ (stop.getRootNode())])].filter((it) => it.getAnimations);
  finishAnimations(trees);
  holdEndlessAnimations(trees);
}

/** Takes the focus off the stop. A menu that would close over it is held open. */
async function loseFocus(isPatient = false) {
  const { stop, held } = state.walk;
  const shown = ancestry(stop).map((it) => ({ it, display: getComputedStyle(it).display }));
  stop.blur();
  await restAtStop(isPatient);
  const mark = state.undo.length;
  for (const { it, display } of stop.checkVisibility({ visibilityProperty: true }) ? [] : shown.reverse()) {
    if (getComputedStyle(it).display === "none") force(it, { display });
    if (getComputedStyle(it).visibility !== "visible") force(it, { visibility: "visible" });
  }
  held.push(...state.undo.splice(mark));
}

/** Gives it back. Says whether the stop took it, and whether anything has scrolled since the last stop. */
async function regainFocus(isPatient = false) {
  const { walk } = state;
  if (!isPulledBack()) walk.stop.focus({ preventScroll: true });
  for (const undo of walk.held.splice(0).reverse()) undo();
  await restAtStop(isPatient);
  return { hasFocus: focused() === walk.stop, hasScrolled: walk.hasScrolled };
}

/** Whether a script has taken the focus back to an earlier stop, as a trap with a timer does. */
function isPulledBack() {
  const active = focused();
  return !!active && active !== state.walk.stop && state.walk.visited.has(active);
}

/** Says whether the stop has kept the focus. */
function leaveTabStop() {
  state.walk.noteChanges();
  state.walk.touched.clear();
  Object.assign(state.walk, { entered: null, hasScrolled: false, isMuffled: false });
  return !isPulledBack();
}

/** @type {(element: Element) => boolean} */
const hasBrowsersRing = (element) => {
  const { outlineStyle, outlineColor } = getComputedStyle(element);
  // Chromium's colours on Linux and Windows, for a light scheme and a dark one, and then on macOS and Android.
  return outlineStyle === "auto" && /^rgb\((16, 16, 16|238, 238, 238|0, 95, 204|153, 200, 255|229, 151, 0)\)$/.test(outlineColor);
};

/**
 * Says where Tab has left the focus, as `Arrival` in walk.rs. At a new stop, it also takes the focus off.
 * @param {boolean} isSecondLook Whether this stop showed nothing near it, so that scripts get time and the whole window is pictured.
 */
async function arriveAtStop(isSecondLook) {
  if (!state.walk && window === top) throw new Error("Tab has led to another page");
  if (!state.walk) beginWalk();
  const { walk } = state;
  walk.isMuffled = false;
  walk.noteChanges();
  if (isSecondLook || walk.touched.size > 0) await pause(isSecondLook ? SCRIPT_MS : 0);
  const active = focused();
  const isLost = !active || active.matches("html, body:not([contenteditable])");
  const element = /** @type {HTMLElement | null} */ (isLost ? walk.entered : active);
  if (active?.matches("iframe, frame")) return "frame";
  if (!element?.isConnected || (isSecondLook && isPulledBack())) return "nowhere";
  if (!isSecondLook && walk.visited.has(element)) return { again: walk.visited.get(element) };
  if (!walk.visited.has(element)) walk.visited.set(element, walk.visited.size);
  const touched = [...walk.touched].flatMap((it) => (it instanceof Element ? it : (it.parentElement ?? [])));
  // If no script changed anything, the styles alone show the focus, and scripts need not hear that it goes and comes back.
  Object.assign(walk, { stop: element, isMuffled: !isSecondLook && touched.length === 0 });
  await restAtStop();

  const [own, labels] = [element.getBoundingClientRect(), labelsOf(element).filter(isRendered)];
  const isShownByLabel = labels.length > 0 && (isSpeck(own) || !isRendered(element));
  const sign = isShownByLabel ? labels[0] : element;
  const parts = isSpeck(sign.getBoundingClientRect()) ? drawnParts(sign, true).map((part) => part.box) : [];
  const boxes = parts.length > 0 ? parts : [...sign.getClientRects()];
  const box = boxes.reduce(joined, boxes[0] ?? own);
  const { cut, open, scrollers } = confinesFinder().around(sign);
  const room = common(cut, open);
  const gaps = [box.left - room.left, box.top - room.top, room.right - box.right, room.bottom - box.bottom];
  const style = { hasBrowsersRing: !isShownByLabel && hasBrowsersRing(element), takesText: element.matches(":read-write"), isHemmedIn: gaps.filter((it) => it < 4).length >= 2, isShownByLabel };
  const isInDialog = isInNewDialog();
  const [obstacle, point, focusedStyles] = [isLost ? "givesUpFocus" : obstacleTo(sign, boxes), fixationPoint(sign), stylesRound(element)];
  await loseFocus(isSecondLook);

  const changes = [...stylesRound(element)].map(([it, plain]) => ({ it, changed: focusedStyles.get(it)?.filter((line, at) => line !== plain[at]) ?? [] }));
  const restyled = changes.filter(({ changed }) => changed.length > 0);
  /** @type {(elements: Element[], around: DOMRect) => DOMRect} */
  const withBoxesOf = (elements, around) => elements.map((it) => it.getBoundingClientRect()).filter((it) => areaOf(common(it, sight())) > 0).reduce(joined, around);
  const near = grown(withBoxesOf([sign, ...restyled.map(({ it }) => it)], box), RING_REACH);
  const isSmall = (/** @type {Element} */ it) => !it.matches("html, body") && it.getBoundingClientRect().height < TALLEST_PICTURE;
  const region = common(grown(withBoxesOf(touched.filter(isSmall), near), SURROUND), sight());
  const start = Math.max(region.top, Math.min(box.top - RING_REACH - SURROUND, region.bottom - TALLEST_PICTURE));
  const [place, tree] = [walk.known.get(element) ?? Infinity, element.getRootNode()];
  return {
    stop: {
      number: walk.visited.get(element),
      identity: namerFor(element)(element),
      isInNewDialog: isInDialog,
      isNew: !walk.known.has(element),
      kind: [element.localName, ...["class", "style", "onfocus"].map((name) => element.getAttribute(name)), parentOf(element)?.getAttribute("class")].join(),
      box: fromSight(box),
      centre: [point[0] - sight().left, point[1] - sight().top],
      near: fromSight(near),
      region: fromSight(common(region, new DOMRect(region.left, start, region.width, TALLEST_PICTURE))),
      movers: movers().map(fromSight),
      isScripted: !walk.isMuffled || walk.held.length > 0,
      scrolling: scrollers.map((it) => `${it.scrollLeft} ${it.scrollTop}`).filter((it) => it !== "0 0").join(),
      followers: walk.listed.slice(place + 1, place + 13).filter((it) => fits(it.getBoundingClientRect(), sight())).length,
      obstacle,
      style: { ...style, host: tree instanceof ShadowRoot ? namerFor(element)(tree.host).selector : null, changes: restyled.flatMap(({ changed }) => changed.filter((it) => !/^outline:.* none /.test(it))).join("; ") },
      corner: pageCorner(),
    },
  };
}

/** The boxes of the pictures on the screen that may change with no change in the document. */
function movers() {
  const all = [...document.querySelectorAll("canvas, video"), ...[...document.images].filter((it) => !it.complete || /\.gif\b/i.test(it.currentSrc))];
  return all.map((it) => it.getBoundingClientRect()).filter((box) => areaOf(common(box, sight())) > 0);
}

/** Whether the focus is in a dialog that the walk has itself opened, as by reaching a search box. */
function isInNewDialog() {
  const dialog = dialogRound(focused() ?? document.body);
  return !!dialog && !state.walk.dialogs.has(dialog);
}

/** Says whether Escape has closed that. If not, it is walked through as any other part of the page is. */
function hasClosedDialog() {
  const dialog = dialogRound(state.walk.stop);
  if (dialog && isRendered(dialog)) state.walk.dialogs.add(dialog);
  return !dialog || !isRendered(dialog);
}

/**
 * For when Tab has stopped leading anywhere new: counts the controls that it should have reached, and moves the focus on to the
 * next of them. A dialog that was open is meant to keep the focus, so only its own controls count.
 */
function leaveTrap() {
  const { visited, tried, dialog } = state.walk;
  const here = focused() ?? document.body;
  const all = tabbables().filter((it) => !dialog || ancestry(it).includes(dialog));
  const left = all.filter((it) => !visited.has(it) && !tried.has(it) && !isSpeck(it.getBoundingClientRect()));
  const following = left.filter((it) => here.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_FOLLOWING);
  const next = [...following, ...left].slice(0, MOST_JUMPS).find((it) => (/** @type {HTMLElement} */ (it).focus(), focused() === it));
  return { identity: namerFor(here)(here), left: left.length, hasEscaped: !!next };
}
