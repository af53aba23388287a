// Brings the first visible match into the picture, and gives its centre there in CSS pixels.
(selector, fullPage) => {
  let matches;
  try {
    matches = document.querySelectorAll(selector);
  } catch {
    return "invalid";
  }
  const root = document.scrollingElement ?? document.documentElement;
  const height = fullPage ? Math.max(innerHeight, root.scrollHeight) : innerHeight;
  const centre = (element) => {
    const box = element.getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2];
  };
  const within = ([x, y], box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;
  const picture = { left: 0, top: 0, right: innerWidth, bottom: height };
  const isScrolledAway = (element) => {
    for (let box = element.parentElement; box && box !== document.body; box = box.parentElement) {
      const scrolls = /auto|scroll/.test(getComputedStyle(box).overflow);
      if (scrolls && !within(centre(element), box.getBoundingClientRect())) return true;
    }
    return false;
  };

  const start = { left: scrollX, top: scrollY, behavior: "instant" };
  for (const element of matches) {
    const { width, height } = element.getBoundingClientRect();
    const isShown = element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
    if (!isShown || width === 0 || height === 0) continue;
    if (!within(centre(element), picture) || isScrolledAway(element)) {
      element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      if (fullPage) scrollTo(start);
    }
    if (within(centre(element), picture)) return { at: centre(element) };
    scrollTo(start);
  }
  return matches.length > 0 ? "hidden" : "absent";
}
