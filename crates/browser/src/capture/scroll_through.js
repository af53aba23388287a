// Visits the first `height` CSS pixels and returns to the top, so that lazy content loads.
async (height) => {
  for (const lazy of document.querySelectorAll("img[loading=lazy], iframe[loading=lazy]")) {
    lazy.loading = "eager";
  }
  const MAX_STOPS = 60;
  const visit = async (top) => {
    scrollTo({ left: 0, top, behavior: "instant" });
    // Observers of intersection hear of a scroll after the frame that shows it.
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  };
  const step = Math.max(innerHeight, height / MAX_STOPS);
  for (let top = step; top < height; top += step) await visit(top);
  await visit(0);
}
