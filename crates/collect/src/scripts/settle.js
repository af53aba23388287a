// Bringing a page to rest.

/** At how many points of its cycle an endless animation is looked at. */
const PHASES = 8;

/** @param {(Document | ShadowRoot)[]} trees */
function animations(trees = roots()) {
  return trees.flatMap((tree) => tree.getAnimations());
}

/**
 * Takes each animation that has an end to that end, and says whether there were any.
 * @param {(Document | ShadowRoot)[]} trees
 */
function finishAnimations(trees = roots()) {
  const ending = animations(trees).filter(
    ({ playState, playbackRate, effect }) =>
      // One that follows scrolling has a percentage for its end.
      playState === "running" && playbackRate !== 0 && Number.isFinite(effect?.getComputedTiming().endTime),
  );
  for (const animation of ending) animation.finish();
  return ending.length > 0;
}

/** Chromium opens a page that is too wide for a phone at its left edge, even if it is read from the right. */
function faceTheStart() {
  if (state.hasFacedStart || !document.documentElement) return;
  state.hasFacedStart = true;
  if (!startsAtRight() || sight().right >= innerWidth - 1) return;
  document.documentElement.scrollIntoView({ block: "nearest", inline: "start", behavior: "instant" });
}

/**
 * Until no animation, script or scrolling has changed the page for `quietMs`, or `mostMs` have passed.
 * Then waits for the fonts.
 * @param {number} quietMs
 * @param {number} mostMs
 */
async function comeToRest(quietMs, mostMs) {
  faceTheStart();
  const start = performance.now();
  let changed = start;
  const stir = () => (changed = performance.now());
  const [observer, trees] = [new MutationObserver(stir), roots()];
  for (const tree of trees) {
    observer.observe(tree, { subtree: true, childList: true, attributes: true });
    tree.addEventListener("scroll", stir, true);
  }
  do {
    // The end of one animation may start another.
    if (finishAnimations(trees)) stir();
    await nextFrame();
  } while (performance.now() < Math.min(changed + quietMs, start + mostMs));
  observer.disconnect();
  for (const tree of trees) tree.removeEventListener("scroll", stir, true);
  finishAnimations();
  document.documentElement?.getBoundingClientRect();
  await document.fonts.ready;
}

/**
 * Pauses each endless animation at the first point of its cycle where its element shows best. A blinking
 * word or a ticker is then there to be seen, and is the same in every run.
 * @param {(Document | ShadowRoot)[]} trees
 */
function holdEndlessAnimations(trees) {
  const endless = animations(trees).flatMap((animation) => {
    const { effect, playState } = animation;
    if (!(effect instanceof KeyframeEffect && effect.target) || playState !== "running") return [];
    const { endTime, delay = 0, duration } = effect.getComputedTiming();
    /** @type {(phase: number) => number} */
    const timeAt = (phase) => Math.max(delay, 0) + (phase / PHASES) * Number(duration);
    const { target, pseudoElement } = effect;
    return endTime === Infinity ? [{ animation, target, pseudoElement, timeAt, best: { phase: 0, shown: 0 } }] : [];
  });
  for (const { animation } of endless) {
    animation.pause();
    state.undo.push(() => animation.playState === "paused" && animation.play());
  }
  for (let phase = 0; phase < PHASES; phase++) {
    for (const { animation, timeAt } of endless) animation.currentTime = timeAt(phase);
    for (const it of endless) {
      const [style, box] = [getComputedStyle(it.target, it.pseudoElement), it.target.getBoundingClientRect()];
      const width = Math.min(box.right, sight().right) - Math.max(box.left, sight().left);
      const share = box.width > 0 && box.height > 0 ? width / box.width : 0;
      const shown = plainness((name) => style.getPropertyValue(name)) * (it.pseudoElement ? 1 : share);
      if (shown > it.best.shown + 0.01) it.best = { phase, shown };
    }
  }
  for (const { animation, timeAt, best } of endless) animation.currentTime = timeAt(best.phase);
}

/** @param {(Document | ShadowRoot)[]} trees */
function hideCaret(trees) {
  state.stillness ??= styleSheet("* { caret-color: transparent !important }");
  state.undo.push(adopt(state.stillness, trees));
}

/** Stops what would never rest by itself: endless animations, videos and the blinking caret. */
function holdStill() {
  const trees = roots();
  finishAnimations(trees);
  holdEndlessAnimations(trees);
  hideCaret(trees);
  for (const video of trees.flatMap((tree) => [...tree.querySelectorAll("video")]).filter((it) => !it.paused)) {
    const { currentTime } = video;
    video.pause();
    video.currentTime = 0;
    state.undo.push(() => Object.assign(video, { currentTime }).play().catch(() => {}));
  }
}
