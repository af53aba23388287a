// Runs in every frame, apart from the page's scripts, to supply what frames lack.
(() => {
  /** @param {object | string} report As `Report` in tab.rs. */
  const tell = (report) => tellAskance(JSON.stringify(report));
  const early = { capture: true, passive: true };

  /** @type {(element: Element, x: number, y: number) => boolean} */
  const isOverText = (element, x, y) => {
    const range = document.createRange();
    const covers = (/** @type {DOMRect} */ box) =>
      x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    return [...element.childNodes].some((node) => {
      if (node.nodeType !== Node.TEXT_NODE) return false;
      range.selectNodeContents(node);
      return [...range.getClientRects()].some(covers);
    });
  };
  /** @param {PointerEvent} event */
  const tellCursor = (event) => {
    const [element] = event.composedPath();
    if (!event.isTrusted || !(element instanceof Element)) return;
    const style = getComputedStyle(element);
    // A list of pictures ends with a keyword.
    let cursor = style.cursor.split(",").pop()?.trim();
    if (cursor === "auto") {
      const isSelectable = style.userSelect !== "none" && isOverText(element, event.x, event.y);
      if (element instanceof HTMLElement && element.isContentEditable) cursor = "text";
      else if (element.closest(":any-link")) cursor = "pointer";
      else cursor = isSelectable ? "text" : "default";
    }
    tell({ cursor });
  };
  addEventListener("pointermove", tellCursor, early);
  addEventListener("pointerover", tellCursor, early);

  // A headless browser has a clipboard of its own.
  for (const kind of ["copy", "cut"]) {
    addEventListener(kind, (event) => {
      const copied = String(getSelection()).toWellFormed();
      const [field] = event.composedPath();
      const isSecret = field instanceof HTMLInputElement && field.type === "password";
      if (event.isTrusted && copied && !isSecret) tell({ copied });
    }, early);
  }

  // The system's drop-down is a window of its own, which frames leave out. While a <select> is in
  // use it keeps its size and font, but the page draws its list.
  const MARK = "data-askance-in-use";
  const sheet = new CSSStyleSheet();
  /** @type {HTMLSelectElement | undefined} */
  let inUse;
  /** @param {Event} event */
  const drawListInPage = (event) => {
    const select = event.composedPath().find((node) => node instanceof HTMLSelectElement);
    if (select === inUse) return;
    inUse?.removeAttribute(MARK);
    inUse = undefined;
    if (!select || select.multiple || select.size > 1) return;
    if (getComputedStyle(select, "::picker(select)").appearance === "base-select") return;
    const { font, paddingLeft, borderRadius } = getComputedStyle(select);
    sheet.replaceSync(`
      [${MARK}], [${MARK}]::picker(select) { appearance: base-select !important; }
      [${MARK}] {
        box-sizing: border-box !important;
        width: ${select.offsetWidth}px !important;
        height: ${select.offsetHeight}px !important;
        min-width: 0 !important;
        min-height: 0 !important;
        padding: 0 0 0 max(4px, ${paddingLeft}) !important;
        font: ${font} !important;
        border-radius: ${borderRadius} !important;
        align-items: center !important;
        overflow: clip !important;
        white-space: nowrap !important;
      }`);
    const root = /** @type {Document | ShadowRoot} */ (select.getRootNode());
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
    inUse = select;
    select.setAttribute(MARK, "");
    select.getBoundingClientRect();
  };
  addEventListener("pointerdown", drawListInPage, early);
  addEventListener("keydown", drawListInPage, early);

  // So is the context menu, which would take input unseen.
  addEventListener("contextmenu", (event) => event.preventDefault());

  const watchTitle = () => {
    /** @type {string | undefined} */
    let title;
    const tellTitle = () => {
      if (title !== document.title) tell("retitled");
      title = document.title;
    };
    const changes = { childList: true, characterData: true, subtree: true };
    if (document.head) new MutationObserver(tellTitle).observe(document.head, changes);
    tellTitle();
  };
  if (window !== top) return;
  // On a tab's first page, this script may arrive late.
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", watchTitle);
  else watchTitle();
})();
