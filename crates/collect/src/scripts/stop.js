// What one stop of a sweep measures. `Stop` in sweep/stop.rs describes the result.

/**
 * An item, with its part that is in view.
 * @typedef {object} Chosen
 * @property {Item} item
 * @property {DOMRect[]} boxes One for each word, or one for the whole.
 * @property {WordRange[]} words
 * @property {string} place It differs if the item has moved or faded.
 * @property {string} solidColour
 * @property {number} strokeWidth
 * @property {Element[]} fillers
 */

/** A word is cut away if less than this share of its height shows. */
const LEAST_SHOWN = 0.6;
/** Two words lie on each other if they have this share of the smaller in common. */
const OVERLAPPING = 0.25;

/** @type {(element: Element) => string} */
const selectorFor = (element) => (state.sweep.selectorOf ??= selectorMaker())(element);

/** @type {(element: Element, text: string) => object} As `Named` in view.rs. */
const identityOf = (element, text) => ({ selector: selectorFor(element), text, traits: traitsOf(element) });

/** @type {(item: Item) => boolean} */
const isPrivate = ({ element }) => ancestry(element).some((it) => it.matches(HOLDS_A_VALUE));

/** @type {(item: Item) => string} Its own words, or else its label. */
function labelOf(item) {
  const { kind, element, pseudo } = item;
  const field = ancestry(element).findLast((it) => it.matches(HOLDS_A_VALUE));
  if (!field && kind === "words") return tidy(ownText(element).map(({ data }) => data).join(" "), LONGEST_WORDS);
  if (!field && kind === "text" && pseudo) return tidy(contentOf(getComputedStyle(element, pseudo)), LONGEST_WORDS);
  const { name, role } = described(field ?? element);
  return name === role || name === element.id ? "" : name;
}

/** @type {(item: Item, why: string) => object} */
function unmeasured(item, why) {
  item.isReported = true;
  return { identity: identityOf(item.element, labelOf(item)), kind: item.kind, bounds: fromSight(item.holder.getBoundingClientRect()), why };
}

/** @type {(item: Item) => DOMRect} Where to look for something that has no words with boxes. */
function areaFor({ kind, element, holder, pseudo }) {
  const box = holder.getBoundingClientRect();
  if (kind === "field") return areaOfField(element);
  if (kind === "icon") return drawnParts(element, true).map((part) => part.box).reduce(joined, box);
  if (kind !== "text" || !/before|after/.test(pseudo)) return box;
  const style = getComputedStyle(element, pseudo);
  const isLoose = /absolute|fixed/.test(style.position);
  const [reach, height] = [isLoose ? 3 * parseFloat(style.fontSize) : 0, Math.min(box.height, sight().height / 3)];
  const top = pseudo === "::after" && !isLoose ? box.bottom - height : box.top;
  return ofEdges(box.left - reach, top - reach, box.right + reach, top + height + reach);
}

/** @type {(item: Item, box: DOMRect, cut: DOMRect) => boolean} Whether too little of one of an item's boxes can ever show. */
function isCutAway({ kind }, box, cut) {
  const part = common(box, cut);
  const isSmall = kind === "words" ? isSpeck(cut) || part.width < Math.min(SPECK, box.width) || areaOf(part) === 0 : isSpeck(part);
  return isSmall || (kind !== "text" && part.height < LEAST_SHOWN * box.height);
}

/**
 * The item's words, or its one box, that are wholly in `region`.
 * @param {Item} item
 * @param {Confines} confines
 * @param {DOMRect} region
 */
function partInView(item, { cut, open }, region) {
  const view = common(open, region);
  // No scrolling shows the whole of what lies across the edge of the page.
  const isBest = item === state.sweep.anchor && item.tries > 0;
  /** @type {(box: DOMRect) => boolean} */
  const isInView = (box) => fits(common(box, cut), view) || (isBest && !isSpeck(common(common(box, cut), view)));
  /** @type {{ boxes: DOMRect[], words: WordRange[] }} */
  const part = { boxes: [], words: [] };
  if (item.kind !== "words") {
    const box = nextBox(item);
    return { ...part, boxes: !isCutAway(item, box, cut) && isInView(box) ? [[box, cut, view].reduce(common)] : [] };
  }
  item.words ??= wordsOf(item.element);
  let isPast = false;
  item.words = item.words.filter((word) => {
    if (isPast) return true;
    const [box] = boxesOfWord(word);
    if (!box) return false;
    isPast = box.top > view.bottom;
    if (!isCutAway(item, box, cut) && isInView(box)) part.boxes.push(box), part.words.push(word);
    return true;
  });
  return part;
}

/** Gives a function that claims some boxes, unless one lies on a box that was claimed before. */
function spaceKeeper() {
  /** @type {Map<number, DOMRect[]>} */
  const rows = new Map();
  /** @type {(box: DOMRect) => number} */
  const rowOf = (box) => Math.floor(centre(box)[1] / 16);
  /** @type {(box: DOMRect) => DOMRect} Lines may be set so tight that their boxes overlap. */
  const core = ({ left, top, width, height }) => new DOMRect(left, top + height / 4, width, height / 2);
  /** @type {(box: DOMRect) => boolean} */
  const isTaken = (box) => [-1, 0, 1].some((step) => rows.get(rowOf(box) + step)?.some((it) => areaOf(common(it, box)) > OVERLAPPING * Math.min(areaOf(it), areaOf(box))));
  return (/** @type {DOMRect[]} */ boxes) => {
    const cores = boxes.map(core);
    if (cores.some(isTaken)) return false;
    for (const box of cores) rows.set(rowOf(box), [...(rows.get(rowOf(box)) ?? []), box]);
    return true;
  };
}

/** @type {(item: Item) => string} */
const placeOf = ({ element, holder }) => JSON.stringify([element.isConnected, holder.getBoundingClientRect(), effectsOn(element).opacity]);

/**
 * How an item's text is styled, as `TextStyle` in the scene crate, and how to paint it. A reason if it cannot be measured, and null if it is exempt.
 * @param {Item} item
 */
function styleOfText(item) {
  const { element, holder, pseudo } = item;
  const [style, effects, isSvg] = [getComputedStyle(element, pseudo || null), effectsOn(element), element instanceof SVGElement];
  const fill = isSvg ? style.fill : style.webkitTextFillColor;
  const stroke = !isSvg && parseFloat(style.webkitTextStrokeWidth) > 0 && alphaOf(style.webkitTextStrokeColor) > 0 ? style.webkitTextStrokeColor : null;
  const isUnfilled = fill === "none" || alphaOf(fill) === 0;
  const fillers = isSvg ? [] : fillersOf(element);
  const hasPattern = isUnfilled ? fillers.length > 0 : fill.startsWith("url");
  if (isUnfilled && !hasPattern && !stroke) {
    if (isSvg || style.textShadow !== "none") return "it is drawn by its shadow or its outline alone";
    // A picture or a spinner stands in for it.
    if (getComputedStyle(holder).backgroundImage.includes("url(") || generatedBy(holder).length > 0 || element.closest("[aria-hidden=true], [aria-busy=true]")) return null;
  }
  const { a, b, c, d } = effects.transform;
  const magnified = (isSvg ? 1 : holder.currentCSSZoom) * Math.sqrt(Math.abs(a * d - b * c));
  const sample = item.kind === "words" ? ownText(element).map(({ data }) => data.slice(0, 100)).join("") : "x";
  const { letterHeight, isIdeographs } = heightOfLetters(style, sample);
  const [colour, fontSize] = [isUnfilled && stroke ? stroke : fill, parseFloat(style.fontSize) * magnified];
  const ownOpacity = pseudo ? Number(style.opacity) : 1;
  const faded = ownOpacity < 1 ? element : effects.faintest;
  return {
    solidColour: hasPattern ? fill : `rgb(${srgbOf(colour)})`,
    strokeWidth: Math.round((10 * BOLD_STROKE) / Math.min(magnified * (visualViewport?.scale ?? 1), 1)) / 10,
    fillers,
    isLevel: style.writingMode === "horizontal-tb" && Math.abs(b) < 0.02 * a && d > 0 && !element.matches("textPath"),
    rows: rowsOfStrokes(fontOf(style))("H"),
    style: {
      pseudo,
      fontSize,
      magnified,
      letterHeight: fontSize * letterHeight,
      isIdeographs,
      isBold: Number(style.fontWeight) >= 700,
      isSvg,
      colour: hasPattern ? null : srgbOf(colour),
      alpha: hasPattern ? 1 : alphaOf(colour) * (isSvg ? Number(style.fillOpacity) : 1),
      outline: stroke && !isUnfilled ? srgbOf(stroke) : null,
      opacity: effects.opacity * ownOpacity,
      hasBackground: style.backgroundImage !== "none" || alphaOf(style.backgroundColor) > 0,
      looksDisabled: style.pointerEvents === "none" && !!element.closest(".disabled"),
      hasShadow: style.textShadow !== "none",
      fadedBy: faded && selectorFor(faded) + (ownOpacity < 1 ? pseudo : ""),
    },
  };
}

/**
 * What Rust needs to measure a chosen item. A reason if it cannot be measured, and null if it is exempt.
 * @param {Chosen} chosen
 * @returns {object | string | null}
 */
function describeChosen(chosen) {
  const { item, boxes, words } = chosen;
  const { kind, element } = item;
  if (kind === "canvas") return "any words in it are drawn as a picture; audit a screenshot of it";
  if (kind === "swatch") return ((swatch) => swatch && { swatch })(describeSwatch(item));
  if (kind === "field") return ((field) => field && { field })(describeField(element, boxes[0]));
  if (kind === "icon") return ((icon) => icon && { icon })(describeIcon(element, boxes[0]));
  const text = styleOfText(item);
  if (!text || typeof text === "string") return text;
  const { solidColour, strokeWidth, fillers, isLevel, rows, style } = text;
  Object.assign(chosen, { solidColour, strokeWidth, fillers });
  const isSecret = isPrivate(item);
  const inLink = item.isReported ? null : linkInText(element);
  return {
    text: {
      style,
      words: words.map(({ node, start, end }) => (isSecret ? "" : node.data.slice(start, end).toWellFormed())),
      rows: kind === "words" && isLevel ? rows : null,
      isSilent: !!element.closest("[aria-hidden=true]"),
      link: inLink && { ...inLink, link: identityOf(inLink.link, described(inLink.link).name) },
    },
  };
}

/**
 * Chooses what to measure at this stop, and takes the bars and dialogs that have been measured off it.
 * @param {number[] | null} shown The part of a frame that is on the screen.
 */
function gather(shown) {
  const { sweep } = state;
  listNewItems();
  const [region, finder] = [shown ? new DOMRect(...shown) : sight(), confinesFinder()];
  const near = ofEdges(-1e8, region.top - region.height / 2, 1e8, region.bottom + region.height / 2);
  const isNear = (/** @type {Item} */ item) => ((box) => box.bottom >= near.top && box.top <= near.bottom)(item.holder.getBoundingClientRect());
  const candidates = [...(sweep.anchor ? [sweep.anchor] : []), ...[...sweep.pending].filter((item) => item !== sweep.anchor && isNear(item))];
  /** @type {Chosen[]} */
  const inView = candidates.flatMap((item) => {
    if (!item.element.isConnected || isDisabled(item.element)) return [];
    const confines = confinesOf(item, finder);
    for (const it of confines.scrollers) if (areaOf(common(windowOf(it), region)) > 0 && it.scrollTop <= (sweep.reached.get(it) ?? 0)) noteReached(it);
    if (mayBeFading(item) && item !== sweep.anchor) {
      const isLow = nextBox(item).top > region.top + FADING_SHARES[1] * region.height;
      if (isLow && confines.scrollers.some(canScrollOn)) return [];
    }
    if (!isDrawn(item)) return ((item.isParked ||= item === sweep.anchor || fits(nextBox(item), region)), []);
    const part = partInView(item, confines, region);
    return part.boxes.length > 0 ? [{ item, ...part, place: placeOf(item), solidColour: "", strokeWidth: 0, fillers: [] }] : [];
  });
  if (ROOT.scrollTop <= (sweep.reached.get(ROOT) ?? 0)) noteReached(ROOT);

  const [coversOf, claim] = [coversFinder(), spaceKeeper()];
  const busy = new Set(inView.flatMap(({ item }) => ancestry(item.element)));
  const covers = new Map(inView.map((it) => [it, coversOf(it.item.element, it.boxes)]));
  const isFree = (/** @type {Chosen} */ it) => it.item.tries === MOST_TRIES - 1 || !covers.get(it)?.some((pin) => busy.has(pin));
  const free = inView.filter((it) => isFree(it) && (it.item.kind !== "words" || claim(it.boxes)));
  const lifted = new Set(free.flatMap((it) => covers.get(it) ?? []));
  const [things, failed] = [/** @type {object[]} */ ([]), /** @type {object[]} */ ([])];
  sweep.chosen = free.filter((chosen) => {
    const { item, boxes } = chosen;
    if (ancestry(item.element).some((it) => lifted.has(it))) return false;
    const about = describeChosen(chosen);
    if (typeof about === "string") failed.push(unmeasured(item, about));
    if (!about || typeof about === "string") return (finish(item), false);
    const { cut, open } = confinesOf(item, finder);
    const [identity, view] = [identityOf(item.element, labelOf(item)), fromSight([cut, open, region].reduce(common))];
    return things.push({ number: item.number, identity, boxes: boxes.map(fromSight), view, about });
  });
  lifted.forEach(lift);
  if (sweep.anchor) sweep.anchor.tries++;
  return { things, unmeasured: failed, corner: pageCorner() };
}

/** @type {(scroller: Element) => void} */
function noteReached(scroller) {
  state.sweep.reached.set(scroller, Math.max(state.sweep.reached.get(scroller) ?? 0, scroller.scrollTop + windowOf(scroller).height));
}

/** @type {(item: Item) => void} */
function finish(item) {
  state.sweep.pending.delete(item);
  if (!item.isReported && item.kind !== "swatch") state.sweep.exempt++;
}

/**
 * Ends a stop. Gives the indices of the chosen items that moved meanwhile, which stay pending, and the reason for each one that did not show.
 * @param {[index: number, box: number, isAll: boolean][]} unseen Each item with a box in which nothing of it was drawn.
 */
function leaveStop(unseen) {
  const { chosen } = state.sweep;
  unstyle("picture");
  const moved = chosen.flatMap(({ item, place }, index) => (placeOf(item) === place ? [] : [index]));
  const [failed, blank] = [/** @type {object[]} */ ([]), new Set(unseen.filter(([, , isAll]) => isAll).map(([index]) => index))];
  for (const [index, box] of unseen.filter(([index]) => !moved.includes(index))) {
    const { item, boxes } = chosen[index];
    styleFor("picture", item.element, "", ["pointer-events: auto"]);
    const point = centre(boxes[box]);
    const [stack, [cover]] = [stackAt(point), drawnOver(item.element, point)];
    // What cannot be hit is clipped or turned away, on purpose.
    if (!stack.includes(item.holder) && !stack.includes(item.element)) continue;
    if (cover) failed.push(unmeasured(item, `it is covered by \`${nameOf(cover, item.element)}\``));
    else if (item.kind !== "icon" || item.element.childElementCount > 0) failed.push(unmeasured(item, "nothing of it is drawn where it lies"));
  }
  chosen.splice(0).forEach(({ item, words }, index) => {
    if (moved.includes(index)) return;
    const done = new Set(words);
    item.isReported ||= !blank.has(index);
    [item.words, item.tries] = [item.words?.filter((word) => !done.has(word)), 0];
    if (!item.words?.length) finish(item);
  });
  unstyle("picture");
  unstyle("stop");
  return { moved, unmeasured: failed };
}
