// Bringing a page to rest.
/* global nextFrame, roots */
/* exported animations, comeToRest, finishAnimations */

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

/**
 * Until neither animations nor scripts have changed the page for `quietMs`, or `mostMs` have passed.
 * Then waits for the fonts.
 * @param {number} quietMs
 * @param {number} mostMs
 */
async function comeToRest(quietMs, mostMs) {
  const start = performance.now();
  let changed = start;
  const observer = new MutationObserver(() => (changed = performance.now()));
  const trees = roots();
  for (const tree of trees) observer.observe(tree, { subtree: true, childList: true, attributes: true });
  do {
    // The end of one animation may start another.
    if (finishAnimations(trees)) changed = performance.now();
    await nextFrame();
  } while (performance.now() < Math.min(changed + quietMs, start + mostMs));
  observer.disconnect();
  finishAnimations();
  document.documentElement?.getBoundingClientRect();
  await document.fonts.ready;
}
