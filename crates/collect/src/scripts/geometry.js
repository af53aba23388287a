// Boxes, transforms and clipping, and which parts of an element are drawn.

/** @typedef {[number, number]} Point */

const PICTURES = "img, svg, video, canvas, iframe, embed, object";
const FIELDS = "input, select, textarea";

/** In CSS pixels. Text for screen readers alone is in a box that is no larger than this. */
const SPECK = 2;
const EVERYWHERE = new DOMRect(-1e8, -1e8, 2e8, 2e8);

/** @type {(point: Point, box: DOMRect) => boolean} */
const within = ([x, y], box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** @type {(box: DOMRect) => Point} */
const centre = (box) => [box.left + box.width / 2, box.top + box.height / 2];

/** @type {(box: DOMRect) => boolean} */
const isSpeck = (box) => Math.min(box.width, box.height) <= SPECK;

/** @type {(left: number, top: number, right: number, bottom: number) => DOMRect} */
const ofEdges = (left, top, right, bottom) => new DOMRect(left, top, Math.max(right - left, 0), Math.max(bottom - top, 0));

/** @type {(a: DOMRect, b: DOMRect) => DOMRect} */
const common = (a, b) => ofEdges(Math.max(a.left, b.left), Math.max(a.top, b.top), Math.min(a.right, b.right), Math.min(a.bottom, b.bottom));

/** @type {(a: DOMRect, b: DOMRect) => DOMRect} */
const joined = (a, b) => ofEdges(Math.min(a.left, b.left), Math.min(a.top, b.top), Math.max(a.right, b.right), Math.max(a.bottom, b.bottom));

/** @type {(box: DOMRect, by: number) => DOMRect} */
const grown = ({ left, top, right, bottom }, by) => ofEdges(left - by, top - by, right + by, bottom + by);

/** @type {(box: DOMRect) => number} */
const areaOf = (box) => box.width * box.height;

/**
 * How an element's own transforms turn and scale what it holds.
 * @param {CSSStyleDeclaration} style
 */
function ownTransform({ transform, rotate, scale, display }) {
  const matrix = new DOMMatrix();
  if (display === "inline" || display === "contents") return matrix;
  if (/^\S+deg$/.test(rotate)) matrix.rotateSelf(parseFloat(rotate));
  if (scale !== "none") matrix.scaleSelf(...scale.split(" ").slice(0, 2).map(Number));
  return transform === "none" ? matrix : matrix.multiplySelf(new DOMMatrix(transform));
}

/** @type {(element: Element, style: CSSStyleDeclaration, above: DOMMatrix) => DOMMatrix} The same, with the transforms `above` it. */
function transformOf(element, style, above) {
  const isMoved = style.transform !== "none" || style.rotate !== "none" || style.scale !== "none";
  const ofSvg = element instanceof SVGGraphicsElement && element.getScreenCTM();
  return ofSvg ? DOMMatrix.fromMatrix(ofSvg) : isMoved ? above.multiply(ownTransform(style)) : above;
}

/**
 * From a point of a frame to one of the document that holds it, through any transform and zoom.
 * @param {Element} frame The `<iframe>`.
 */
function frameTransform(frame) {
  const [style, box] = [getComputedStyle(frame), frame.getBoundingClientRect()];
  // A frame is inline, but can be transformed.
  const { transform, rotate, scale } = style;
  const own = ownTransform(/** @type {CSSStyleDeclaration} */ ({ transform, rotate, scale }));
  const above = ancestry(frame).slice(1).map((it) => ownTransform(getComputedStyle(it)));
  const { a, b, c, d } = above.reduce((inner, outer) => outer.multiply(inner), own).scale(frame.currentCSSZoom);
  const turned = new DOMMatrix([a, b, c, d, ...centre(box)]);
  const isPlain = a === 1 && d === 1 || !(frame instanceof HTMLElement);
  const [width, height] = isPlain ? [box.width, box.height] : [frame.offsetWidth, frame.offsetHeight];
  const [left, top] = [frame.clientLeft + parseFloat(style.paddingLeft), frame.clientTop + parseFloat(style.paddingTop)];
  return turned.translate(left - width / 2, top - height / 2);
}

/**
 * The box to which an element cuts what it holds, and which cannot be scrolled.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function ownClip(element, style, cuts = /hidden|clip/) {
  const [across, down] = [style.overflowX, style.overflowY].map((overflow) => cuts.test(overflow));
  if (!(across || down) || /^(inline|contents)$/.test(style.display) || element.matches("html, body")) return EVERYWHERE;
  const box = element.getBoundingClientRect();
  const [{ left, right }, { top, bottom }] = [across ? box : EVERYWHERE, down ? box : EVERYWHERE];
  return ofEdges(left, top, right, bottom);
}

/**
 * For each element, the box to which its ancestors and its own `clip` cut it, whether or not it is in the window.
 * @param {Element[]} elements
 * @returns {Promise<Map<Element, DOMRect>>}
 */
function clipsOf(elements) {
  const options = { root: document, rootMargin: window === top ? "1000000px" : "0px" };
  /** @type {(entry: IntersectionObserverEntry) => DOMRect} An edge that cuts nothing off is no edge. */
  const clipOf = ({ isIntersecting, intersectionRect: part, boundingClientRect: whole }) => {
    /** @type {(side: "left" | "top" | "right" | "bottom") => number} */
    const edge = (side) => (Math.abs(part[side] - whole[side]) < 1 ? EVERYWHERE : part)[side];
    return isIntersecting ? ofEdges(edge("left"), edge("top"), edge("right"), edge("bottom")) : new DOMRect();
  };
  return new Promise((resolve) => {
    const clips = new Map();
    const observer = new IntersectionObserver((entries) => {
      for (const entry of entries) clips.set(entry.target, clipOf(entry));
      if (clips.size === elements.length) end();
    }, options);
    const end = () => resolve((observer.disconnect(), clips));
    elements.forEach((element) => observer.observe(element));
    // A frame that is out of sight is not drawn, and its observers hear nothing.
    setTimeout(end, elements.length === 0 ? 0 : window === top ? 5000 : 300);
  });
}

/**
 * Where the first line of a field's text or placeholder lies, if it has one that starts at its side.
 * @param {Element} field
 * @param {DOMRect} box
 */
function typedIn(field, box) {
  if (!field.matches("textarea, input:not([type]), input:is([type=text], [type=email], [type=search], [type=tel], [type=url], [type=number], [type=password])")) return null;
  const { value, placeholder } = /** @type {HTMLInputElement} */ (field);
  const style = getComputedStyle(field);
  if (!(value || placeholder) || style.textAlign !== "start") return null;
  const [left, right] = [parseFloat(style.paddingLeft), parseFloat(style.paddingRight)];
  const width = Math.min(measured((value || placeholder).split("\n")[0], style).width, box.width - left - right);
  const x = style.direction === "rtl" ? box.right - right - width : box.left + left;
  if (field.matches("input")) return new DOMRect(x, box.top, width, box.height);
  return new DOMRect(x, box.top + parseFloat(style.paddingTop), width, 1.3 * parseFloat(style.fontSize));
}

/**
 * Whether an element draws a background, a border, a shadow or generated content of its own.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isDecorated(element, style) {
  return hasPaintedBox(style) || generatedBy(element).length > 0;
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
function hasPaintedBox({ backgroundColor, backgroundImage, backgroundClip, borderWidth, boxShadow }) {
  const hasBackground = backgroundClip !== "text" && (alphaOf(backgroundColor) > 0 || backgroundImage !== "none");
  return hasBackground || boxShadow !== "none" || borderWidth !== "0px";
}

/**
 * The boxes of what a node draws: its lines of text, its pictures, and if asked its other painted boxes.
 * @param {Node} node
 * @returns {{ box: DOMRect, kind: "text" | "picture" | "decoration" }[]}
 */
function drawnParts(node, withDecorations = false) {
  if (node instanceof Text) return node.data.trim() ? boxesOfText(node).map((box) => ({ box, kind: "text" })) : [];
  if (!(node instanceof Element)) return [];
  const [box, style] = [node.getBoundingClientRect(), getComputedStyle(node)];
  if (box.width === 1 || style.visibility !== "visible" || style.display === "none") return [];
  if (node.matches(PICTURES)) return [{ box, kind: "picture" }];
  if (node.matches(FIELDS)) return [{ box: (!withDecorations && typedIn(node, box)) || box, kind: "decoration" }];
  const clip = ownClip(node, style);
  const inner = childrenOf(node).flatMap((child) => drawnParts(child, withDecorations));
  const parts = inner.map(({ box, kind }) => ({ box: common(box, clip), kind }));
  if (withDecorations && isDecorated(node, style)) parts.push({ box, kind: "decoration" });
  return parts.filter((part) => areaOf(part.box) > 0);
}

/**
 * The point to look at: the middle of an element's words and pictures, which a wide block may have all to one side.
 * @param {Element} element
 * @returns {Point}
 */
function fixationPoint(element) {
  const whole = element.getBoundingClientRect();
  const all = drawnParts(element).map((part) => part.box).filter((box) => within(centre(box), whole));
  const clip = ancestry(element).map((it) => ownClip(it, getComputedStyle(it))).reduce(common);
  const uncut = all.map((box) => common(box, clip)).filter((box) => areaOf(box) > 0);
  // A positioned element may escape those boxes.
  const parts = uncut.length > 0 ? uncut : all;
  if (parts.length === 0) return centre(whole);
  const [x, y] = centre(parts.reduce(joined));
  /** @type {(part: DOMRect) => Point} The nearest point of its middle half, on its middle line. */
  const onto = ({ left, right, width, top, height }) => [
    Math.min(Math.max(x, left + width / 4), right - width / 4),
    top + height / 2,
  ];
  /** @type {(point: Point) => number} */
  const away = (point) => Math.hypot(point[0] - x, point[1] - y);
  return parts.map(onto).reduce((best, point) => (away(point) < away(best) ? point : best));
}
