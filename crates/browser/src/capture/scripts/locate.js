// Finding where on the screen an element is, and whether something lies over it.
/* global ancestry, matches, sight */
/* exported locate, locateFrame */

/**
 * @typedef {[number, number]} Point
 * @typedef {{ at: Point } | { covered: string } | "invalid" | "absent" | "hidden" | "elsewhere" | "disabled"} Located
 * @typedef {object} Aim As in locate.rs.
 * @property {"look" | "point" | "click" | "find"} purpose
 * @property {ScrollLogicalPosition | null} scroll How to bring it into view, if that is allowed.
 */

const PICTURES = "img, svg, video, canvas, iframe, embed, object, input, select, textarea";

/** @type {(point: Point, box: DOMRect) => boolean} */
const within = ([x, y], box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** @type {(box: DOMRect) => Point} */
const centre = (box) => [box.left + box.width / 2, box.top + box.height / 2];

/**
 * Where the first line of a field's text or placeholder lies, if it has one that starts at its side.
 * @param {Element} field
 * @param {DOMRect} box
 */
function typedIn(field, box) {
  if (!field.matches("textarea, input:not([type]), input:is([type=text], [type=email], [type=search], [type=tel], [type=url], [type=number], [type=password])")) return null;
  const { value, placeholder } = /** @type {HTMLInputElement} */ (field);
  const [style, pen] = [getComputedStyle(field), new OffscreenCanvas(1, 1).getContext("2d")];
  if (!pen || !(value || placeholder) || style.textAlign !== "start") return null;
  pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const [left, right] = [parseFloat(style.paddingLeft), parseFloat(style.paddingRight)];
  const width = Math.min(pen.measureText((value || placeholder).split("\n")[0]).width, box.width - left - right);
  const x = style.direction === "rtl" ? box.right - right - width : box.left + left;
  if (field.matches("input")) return new DOMRect(x, box.top, width, box.height);
  return new DOMRect(x, box.top + parseFloat(style.paddingTop), width, 1.3 * parseFloat(style.fontSize));
}

/**
 * The lines of text and the pictures in a node.
 * @param {Node} node
 * @returns {DOMRect[]}
 */
function contents(node) {
  if (node instanceof Text) {
    const range = document.createRange();
    range.selectNodeContents(node);
    return node.data.trim() ? [...range.getClientRects()] : [];
  }
  if (!(node instanceof Element)) return [];
  const box = node.getBoundingClientRect();
  // Text for screen readers alone is in a box of one pixel.
  if (box.width === 1 || getComputedStyle(node).visibility !== "visible") return [];
  if (node.matches(PICTURES)) return [typedIn(node, box) ?? box];
  const slotted = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : [];
  return [...(slotted.length > 0 ? slotted : (node.shadowRoot ?? node).childNodes)].flatMap(contents);
}

/**
 * The middle of an element's words and pictures, which a wide block may have all to one side.
 * @param {Element} element
 * @returns {Point}
 */
function heart(element) {
  const whole = element.getBoundingClientRect();
  const parts = contents(element).filter((part) => part.width > 0 && within(centre(part), whole));
  if (parts.length === 0) return centre(whole);
  /** @type {(side: "left" | "right" | "top" | "bottom", pick: (a: number, b: number) => number) => number} */
  const edge = (side, pick) => parts.map((part) => part[side]).reduce((a, b) => pick(a, b));
  const x = (edge("left", Math.min) + edge("right", Math.max)) / 2;
  const y = (edge("top", Math.min) + edge("bottom", Math.max)) / 2;
  /** @type {(part: DOMRect) => Point} The nearest point of its middle half, on its middle line. */
  const onto = ({ left, right, width, top, height }) => [
    Math.min(Math.max(x, left + width / 4), right - width / 4),
    top + height / 2,
  ];
  /** @type {(point: Point) => number} */
  const away = (point) => Math.hypot(point[0] - x, point[1] - y);
  return parts.map(onto).reduce((best, point) => (away(point) < away(best) ? point : best));
}

/** @param {Element} element */
function isPinned(element) {
  return /fixed|sticky/.test(getComputedStyle(element).position);
}

/**
 * Whether an element hides what is behind it at a point. A dialog answers for its backdrop.
 * @param {Element} element
 * @param {Point} point
 */
function isOpaque(element, point) {
  const isBackdrop = !within(point, element.getBoundingClientRect());
  const style = getComputedStyle(element, isBackdrop ? "::backdrop" : null);
  const alpha = /^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(style.backgroundColor)?.slice(1).find(Boolean);
  const above = ancestry(element);
  const opacity = above.reduce((product, it) => product * Number(getComputedStyle(it).opacity), 1);
  // In the flow of a page, a gradient over a picture is a tint.
  const hasPicture = element.matches(PICTURES) || (style.backgroundImage !== "none" && above.some(isPinned));
  return opacity * (hasPicture || style.backdropFilter !== "none" ? 1 : Number(alpha ?? 1)) > 0.5;
}

/**
 * The elements at a point, from front to back.
 * @param {Point} point
 * @param {Document | ShadowRoot} root
 * @returns {Element[]}
 */
function stackAt(point, root = document) {
  const own = root.elementsFromPoint(...point).filter((element) => element.getRootNode() === root);
  return own.flatMap((element) => [...(element.shadowRoot ? stackAt(point, element.shadowRoot) : []), element]);
}

/** @type {(element: Element, other: Element) => boolean} */
const areApart = (element, other) => !ancestry(element).includes(other) && !ancestry(other).includes(element);

/**
 * Does `work` with every element taking the pointer. What lets it through can still be in the way of the eye.
 * @template T
 * @param {() => T} work
 */
function throughAll(work) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets.push(sheet);
  const result = work();
  document.adoptedStyleSheets.pop();
  return result;
}

/**
 * What hides an element from the eye. To be called within `throughAll`.
 * @param {Element} element
 * @param {Point} point
 */
function opaqueCover(element, point) {
  const stack = stackAt(point);
  const depth = stack.findIndex((it) => !areApart(element, it));
  return stack.slice(0, depth < 0 ? undefined : depth).find((it) => isOpaque(it, point));
}

/**
 * What would take a click on an element, or hides it from the eye.
 * @param {Element} element
 * @param {Point} point
 * @param {Aim["purpose"]} purpose
 */
function coverOf(element, point, purpose) {
  if (purpose === "look") return throughAll(() => opaqueCover(element, point));
  const [front] = stackAt(point);
  const isItsLabel = front?.closest("label")?.control === element;
  return front && areApart(element, front) && !isItsLabel ? front : undefined;
}

/**
 * A selector for the whole banner or dialog that `cover` is part of. Its text may be private.
 * @param {Element} cover
 * @param {Element} covered
 */
function nameOf(cover, covered) {
  const family = ancestry(covered);
  const apart = ancestry(cover).filter((it) => !family.includes(it));
  const layer = apart.findLast(isPinned) ?? cover;
  const classes = [...layer.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
  return layer.localName + (layer.id ? `#${CSS.escape(layer.id)}` : classes.join(""));
}

/**
 * @param {Element} element
 * @param {() => Point} pointOf
 * @param {Aim} aim
 * @returns {Located}
 */
function place(element, pointOf, { purpose, scroll }) {
  const { width, height } = element.getBoundingClientRect();
  if (width * height === 0 || !element.checkVisibility({ checkVisibilityCSS: true })) return "hidden";
  const panes = ancestry(element)
    .slice(1)
    .filter((it) => !it.matches("html, body") && /auto|scroll/.test(getComputedStyle(it).overflow));
  const isInView = () =>
    within(pointOf(), sight()) &&
    (stackAt(pointOf()).includes(element) || panes.every((pane) => within(pointOf(), pane.getBoundingClientRect())));
  const wasInView = isInView();
  // One that is out of view may be waiting to fade in, and a transparent one can be clicked.
  const needsOpacity = wasInView && (purpose === "look" || purpose === "find");
  if (needsOpacity && !element.checkVisibility({ checkOpacity: true })) return "hidden";
  if (purpose === "find") return { at: pointOf() };
  if (purpose === "click" && element.matches(":disabled")) return "disabled";

  // Someone would scroll a button out from under a banner; the eye takes the screen as it is.
  if (scroll && (!wasInView || (purpose !== "look" && coverOf(element, pointOf(), purpose)))) {
    const start = { left: scrollX, top: scrollY };
    element.scrollIntoView({ block: scroll, inline: scroll, behavior: "instant" });
    if (!isInView()) scrollBy({ top: pointOf()[1] - centre(sight())[1], behavior: "instant" });
    if (!isInView()) scrollTo({ ...start, behavior: "instant" });
  }
  const [x, y] = pointOf();
  if (!isInView()) return x + scrollX < 0 || y + scrollY < 0 || scroll ? "hidden" : "elsewhere";
  const cover = coverOf(element, [x, y], purpose);
  return cover ? { covered: nameOf(cover, element) } : { at: [x - sight().left, y - sight().top] };
}

/**
 * The first match that serves, which is kept for a step to act on. Else the nearest miss.
 * @param {string} selector
 * @param {Aim} aim
 * @returns {Located}
 */
function locate(selector, aim) {
  try {
    document.querySelector(selector);
  } catch {
    return "invalid";
  }
  /** @type {Located} */
  let miss = "absent";
  for (const element of matches(selector)) {
    const located = place(element, () => heart(element), aim);
    if (typeof located === "object" && "at" in located) {
      globalThis.found = element;
      return located;
    }
    if (miss === "absent" || miss === "hidden") miss = located;
  }
  return miss;
}

/**
 * Where a point of a frame is, in the document that holds the frame.
 * @this {Element} The `<iframe>`.
 * @param {Point} point
 * @param {Aim} aim
 */
function locateFrame([x, y], aim) {
  const style = getComputedStyle(this);
  /** @returns {Point} */
  const pointOf = () => {
    const { left, top } = this.getBoundingClientRect();
    return [
      left + this.clientLeft + parseFloat(style.paddingLeft) + x,
      top + this.clientTop + parseFloat(style.paddingTop) + y,
    ];
  };
  return place(this, pointOf, aim);
}
