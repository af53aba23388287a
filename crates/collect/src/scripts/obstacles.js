// Why an element that should be looked at cannot be, and where a frame is on the screen.

/** The shares of a box's width and height at which it is tried for a cover. */
const SAMPLES = [0.5, 0.05, 0.95];

/**
 * What lies over all of a box of an element, as `Obstacle` in the scene's interaction.rs. Null if any of it shows.
 * @param {Element} element
 * @param {DOMRect} box The part of it that is in the window.
 */
function coverOver(element, box) {
  /** @type {Point[]} */
  const points = SAMPLES.flatMap((x) => SAMPLES.map((y) => /** @type {Point} */ ([box.left + x * box.width, box.top + y * box.height])));
  /** @type {(point: Point) => Element | undefined} One that takes no pointer is not in the stack, so what is above it is unknown. */
  const coverAt = (point) => (stackAt(point).includes(element) ? opaqueCover(element, point) : undefined);
  const cover = coverAt(points[0]);
  if (!cover || !points.every(coverAt)) return null;
  const family = ancestry(element);
  const pin = ancestry(cover).findLast((it) => !family.includes(it) && isPinned(it));
  const [layer, screen] = [(pin ?? cover).getBoundingClientRect(), sight()];
  const [fromTop, fromBottom] = [layer.bottom - screen.top, screen.bottom - layer.top];
  const isBar = pin && Math.min(fromTop, fromBottom) < 0.6 * screen.height;
  const bar = isBar ? [fromTop < fromBottom ? "top" : "bottom", Math.ceil(Math.min(fromTop, fromBottom))] : null;
  return { covered: { by: nameOf(cover, element), isPinned: !!pin, bar } };
}

/**
 * What keeps a box of an element from being seen, if anything does.
 * @param {Element} element
 * @param {DOMRect[]} boxes
 */
function obstacleTo(element, boxes) {
  const { cut, open } = confinesFinder().around(element);
  const sized = boxes.filter((box) => !isSpeck(box));
  const shown = sized.map((box) => [box, cut, open].reduce(common)).filter((box) => !isSpeck(box));
  if (sized.length > 0 && shown.length === 0) return "offScreen";
  if (shown.length === 0 || !isRendered(element)) return "invisible";
  return shown.map((box) => coverOver(element, box)).reduce((all, it) => all && it);
}

/**
 * Where a frame is now, as `FramePlace` in view.rs.
 * @this {Element} The `<iframe>`.
 * @param {number[] | null} box A box in the frame's own coordinates, of which it is asked whether this document hides it.
 */
function placeFrame(box) {
  const { cut, open } = confinesFinder().around(this);
  const transform = frameTransform(this);
  const [left, top, width, height] = box ?? [0, 0, 0, 0];
  const [start, end] = [new DOMPoint(left, top), new DOMPoint(left + width, top + height)].map((it) => transform.transformPoint(it));
  const { a, b, c, d, e, f } = transform;
  return {
    identity: namerFor(this)(this),
    shown: fromSight([this.getBoundingClientRect(), cut, open].reduce(common)),
    transform: [a, b, c, d, e - sight().left, f - sight().top],
    corner: pageCorner(),
    obstacle: width * height > 0 ? obstacleTo(this, [ofEdges(start.x, start.y, end.x, end.y)]) : null,
  };
}

/** @this {Element} The `<iframe>`. */
function holdsFocus() {
  return this === focused();
}
