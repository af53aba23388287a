// Watching a document after a step, until it rests. watch.rs takes the pictures.

/**
 * Times are in milliseconds from the step.
 * @typedef {object} Sighting One message, while it is watched.
 * @property {Element} root
 * @property {Element} holder The nearest element round it that was there before.
 * @property {Element | null} field
 * @property {"notice" | "field" | "text"} kind
 * @property {string} text
 * @property {object} identity
 * @property {DOMRect} box
 * @property {number} since When it came on the screen.
 * @property {number | null} until When it went.
 * @property {number} movedAt
 * @property {string} look It differs if the message has moved or faded.
 * @property {"not" | "unseen" | "seen"} pictured
 * @property {boolean} wasInWindow
 * @property {boolean} isProgress Whether it only says to wait, was soon replaced by another, or turned out to have moved.
 * @property {boolean} isDialog Whether it is a dialog with nothing to press, which counts only if it closes by itself.
 * @property {boolean} isSuspect Whether it came in the place of other words, as a carousel's would.
 *
 * @typedef {object} Watch
 * @property {Snapshot} before
 * @property {Element | null} used
 * @property {Element[]} focusedBefore
 * @property {Map<Element, DOMRect>} movingBefore
 * @property {DOMRect[]} changedBefore What changed between the picture from before the step and the step itself.
 * @property {Sighting[]} messages
 * @property {Animation[]} veils
 * @property {() => void} scan
 * @property {() => void} end
 * @property {() => number} now
 * @property {number} changedAt
 * @property {number} textCount How many elements showed text when content last came.
 * @property {number[]} readingS As `READING_S` and `LONGEST_READING_S` in the model.
 * @property {Record<"hasScrolled" | "isNewPage" | "hasOpened" | "hasReacted" | "hasContent" | "isBusy" | "wasBusy", boolean>} facts
 */

/** In milliseconds: between two scans at the least; within which a change is surely the step's; for which a message may keep moving
 * before it is pictured anyway; and within which a carousel turns again. */
const SCAN_MS = 40;
const PROMPT_MS = 250;
const ARRIVING_MS = 1500;
const TURN_MS = 6000;
/** More new words, or more separate pieces, are content and no message. The limits are for plain text, and for the other kinds. */
const MOST_WORDS = [40, 100];
const MOST_PIECES = [12, 50];

const TIME = /\d:\d\d/;

/** Whether this document has been watched for what changes by itself. */
function hasLearnt() {
  return !state.learner;
}

/** Begins to note which words change by themselves, unless that is known of this document. */
function beginLearning() {
  hideCaret(roots());
  if (state.ambient) return;
  const ambient = (state.ambient = new WeakSet());
  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes, removedNodes } of changes) {
      const isRewritten = [addedNodes, removedNodes].every((nodes) => [...nodes].some((it) => LETTER.test(it.textContent ?? "")));
      const element = target instanceof Element ? target : target.parentElement;
      if ((isRewritten || type === "characterData") && element && !element.querySelector(`${PRESSED}, ${FIELDS}`)) ambient.add(element);
    }
  });
  for (const tree of roots()) observer.observe(tree, { subtree: true, childList: true, characterData: true });
  state.learner = observer;
}

function endLearning() {
  state.learner?.disconnect();
  delete state.learner;
}

/** Notes the text that the picture from before the step is about to show. */
function notePicturedTexts() {
  state.picturedTexts = shownTexts();
}

/** @type {(texts: Snapshot["texts"]) => DOMRect[]} The boxes of the words that have come or gone since that picture. */
function changedSincePicture(texts) {
  const pictured = state.picturedTexts ?? texts;
  const changed = [...pictured.keys(), ...texts.keys()].filter((it) => pictured.get(it)?.text !== texts.get(it)?.text);
  return changed.flatMap((it) => [pictured, texts].flatMap((all) => all.get(it)?.box ?? []));
}

/** @type {(element: Element, used: Element | null) => boolean} */
function isAmbient(element, used) {
  const family = ancestry(element).filter((it) => !it.matches("html, body"));
  return family.some((it) => state.ambient?.has(it) || (it.matches(CAROUSEL) && !(used && (it.contains(used) || (it.id && used.outerHTML.includes(it.id))))));
}

/** @type {(control: Element) => string} It differs once the control shows another state. The focus and a press are no state. */
function stateOf(control) {
  const own = /** @type {HTMLInputElement} */ (control instanceof HTMLLabelElement ? (control.control ?? control) : control);
  const states = ["pressed", "checked", "selected"].map((name) => own.getAttribute(`aria-${name}`));
  const classes = [...own.classList].filter((name) => !/focus|hover|ripple|wave|touched|dirty|pristine|load|busy|disabled|submit/i.test(name));
  const icon = own.querySelector("svg, i, img")?.outerHTML;
  return JSON.stringify([own.isConnected && own.checkVisibility(), own.checked, own.value, own.isContentEditable && own.textContent, states, classes, icon]);
}

/**
 * Notes all that is shown, just before a step, and begins to scan. Gives what is used, as `Used` in watch.rs, if it is in this document.
 * @param {"found" | "focused" | null} usedIs
 * @param {number[]} readingS
 */
function beginWatch(usedIs, readingS) {
  state.watch?.end();
  const active = focused();
  const used = usedIs === "found" ? state.found : usedIs === "focused" ? (active ?? document.body) : null;
  const control = used?.closest(`${PRESSED}, label, [aria-expanded]`) ?? used;
  const [before, start] = [snapshot(), performance.now()];
  const place = () => location.pathname + (/^#[/!]/.test(location.hash) ? location.hash : "");
  const expansion = () => control?.ariaExpanded ?? control?.closest("details")?.open;
  const [firstPlace, firstExpansion, firstState] = [place(), expansion(), control && stateOf(control)];
  const facts = { hasScrolled: false, isNewPage: false, hasOpened: false, hasReacted: false, hasContent: false, isBusy: false, wasBusy: false };
  let timer = 0;
  const scan = () => {
    const began = performance.now();
    const waiting = spinners().filter((it) => !watch.movingBefore.has(it) && !isAmbient(it, used) && !it.matches("[class*=ripple i]"));
    if (watch.veils.length === 0) noteMessages(watch, waiting);
    const isSpinning = waiting.some((it) => !watch.messages.some(({ root, isProgress }) => !isProgress && root.contains(it)));
    facts.isBusy = isSpinning || watch.messages.some((it) => it.isProgress && it.until === null);
    facts.wasBusy ||= facts.isBusy;
    facts.isNewPage ||= place() !== firstPlace;
    facts.hasOpened ||= expansion() !== firstExpansion;
    const now = focused() ?? document.body;
    const hasMoved = now !== active && now !== document.body && !!used && (used === document.body || areApart(used, now));
    facts.hasReacted ||= !facts.isBusy && !!control && (hasMoved || stateOf(control) !== firstState || (usedIs === "found" && control.matches(":read-write, select")));
    clearTimeout(timer);
    timer = setTimeout(scan, Math.max(SCAN_MS, 2 * (performance.now() - began)));
  };
  const listeners = [
    listen(["scroll"], ({ target }) => {
      if (target instanceof Element && !(used && target.contains(used))) return;
      [facts.hasScrolled, watch.changedAt] = [true, watch.now()];
    }),
    // The browser's own lists and pickers are in no picture, and nor is another program.
    listen(["click"], ({ target }) => {
      const leads = "select, input:is([type=file], [type=color]), a:is([download], [href^='mailto:'], [href^='tel:'])";
      facts.hasOpened ||= target instanceof Element && !!target.closest(leads);
    }),
    // Nor is the caret, or the bubble in which the browser says that a field is wrong.
    listen(["keydown", "invalid"], (event) => {
      const isTyping = event instanceof KeyboardEvent && (event.key === "Tab" || (event.key !== "Enter" && !!used?.matches(":read-write")));
      facts.hasReacted ||= isTyping || (event.type === "invalid" && /** @type {HTMLInputElement} */ (event.target).form?.noValidate === false);
    }),
  ];
  /** @type {Watch} */
  const watch = (state.watch = {
    ...{ before, used, focusedBefore: [active, control].flatMap((it) => (it && !it.matches("html, body") ? it : [])), messages: [], veils: [], changedAt: 0, textCount: 0, readingS, facts, scan },
    movingBefore: new Map(spinners().map((it) => [it, it.getBoundingClientRect()])),
    changedBefore: changedSincePicture(before.texts),
    now: () => performance.now() - start,
    end: () => [() => clearTimeout(timer), ...listeners].forEach((stop) => stop()),
  });
  state.undo.push(watch.end);
  state.namer = null;
  timer = setTimeout(scan, SCAN_MS);
  if (!used) return null;
  const [box, point] = [used.getBoundingClientRect(), fixationPoint(used)];
  const isLookedAt = !used.matches("html, body") && within(point, sight());
  return { identity: namerFor(used)(used), box: fromSight(box), gaze: isLookedAt ? [point[0] - sight().left, point[1] - sight().top] : null };
}

/**
 * Brings the list of messages up to date.
 * @param {Watch} watch
 * @param {Element[]} waiting The spinners that have come since the step.
 */
function noteMessages(watch, waiting) {
  const { before, messages, facts, used } = watch;
  const [texts, now] = [shownTexts(), watch.now()];
  const gone = [...before.texts].filter(([element, { text, isParked }]) => !isParked && texts.get(element)?.text !== text).map(([, it]) => it);
  const goneTexts = new Set(gone.map(({ text }) => text));
  /** @type {Map<Element, ReturnType<typeof messageOf> & { text: string, isParked: boolean }>} */
  const present = new Map();
  /** @type {Element[]} Words that went from one element and came in another were only drawn afresh, or moved, as a chosen option is. */
  const redrawn = [];
  for (const [element, { text, isParked }] of texts) {
    const was = before.texts.get(element);
    if ((was?.text === text && (isParked || !was.isParked)) || isAmbient(element, used)) continue;
    if (goneTexts.has(text)) {
      redrawn.push(element);
      continue;
    }
    const found = messageOf(element, before);
    facts.hasOpened ||= found.isOpened && !isParked;
    if (!found.isOpened || found.isBareDialog) present.set(found.root, { ...found, isParked, text: `${present.get(found.root)?.text ?? ""} ${text}`.trim() });
    if (present.size > MOST_PIECES[1] + MOST_PIECES[0]) break;
  }
  for (const message of messages.filter(({ until }) => until === null)) {
    // A box that fades in may get a background on the way, and so become the message.
    const same = [...present.values()].find(({ root, text }) => (root.contains(message.root) || message.root.contains(root)) && withoutDigits(text).includes(withoutDigits(message.text)));
    if (same) present.delete(same.root);
    else message.isProgress ||= redrawn.some((it) => message.root.contains(it));
    if (!same || (same.isParked && message.wasInWindow)) [message.until, watch.changedAt] = [now, now];
    else follow(Object.assign(message, { root: same.root }), same.isParked, now);
    // A time, or a number that came late, is a clock's if it changes again.
    const mayTick = before.texts.has(message.root) && (TIME.test(message.text) || (message.isSuspect && message.since > PROMPT_MS && message.kind === "text"));
    if (same && same.text !== message.text && mayTick && withoutDigits(before.texts.get(message.root)?.text ?? "") === withoutDigits(same.text)) state.ambient?.add(message.root);
    message.text = same?.text ?? message.text;
  }
  for (const { root, parts, holder, isLive, isBareDialog: isDialog, text, isParked } of present.values()) {
    const [field, box] = [fieldOf(parts, root), root.getBoundingClientRect()];
    const kind = field ? "field" : isLive || isDialog || root.matches(ERROR) ? "notice" : "text";
    const [limit, ofKind] = [Number(kind !== "text"), messages.filter((it) => (it.kind === "text") === (kind === "text"))];
    if (isParked && messages.some((it) => it.root === root)) continue;
    if (countWords(text) > MOST_WORDS[limit] || ofKind.length >= MOST_PIECES[limit]) {
      facts.hasContent = true;
      if (texts.size !== watch.textCount) [watch.textCount, watch.changedAt] = [texts.size, now];
      continue;
    }
    const earlier = messages.filter((it) => it.until !== null && it.holder === holder && areaOf(common(it.box, box)) > 0);
    const isTime = TIME.test(text) && withoutDigits(before.texts.get(root)?.text ?? "") === withoutDigits(text) && now > PROMPT_MS && kind === "text";
    if (isTime || earlier.some((it) => it.isSuspect && it.since > PROMPT_MS) || earlier.length >= 3) {
      state.ambient?.add(holder);
      continue;
    }
    for (const it of earlier) it.isProgress ||= now - Number(it.until) < PROMPT_MS;
    const isProgress = waiting.some((it) => it !== root && root.contains(it)) || (countWords(text) <= 5 && /(…|\.\.\.)$/.test(text));
    const replaces = (/** @type {{ box: DOMRect, text: string }} */ it) => areaOf(common(it.box, box)) > 0 && (now > PROMPT_MS || withoutDigits(it.text) !== withoutDigits(text));
    const mayTurn = kind === "text" ? !used?.contains(root) || used === document.body : kind === "notice" && now > PROMPT_MS && earlier.length === 0 && !facts.wasBusy;
    const isSuspect = mayTurn && !isProgress && [...gone, ...earlier].some(replaces);
    const times = { since: now, until: null, movedAt: now };
    messages.push({ root, holder, field, kind, text, identity: named(root), box, ...times, look: "", pictured: "not", wasInWindow: !isParked, isProgress, isSuspect, isDialog });
    watch.changedAt = now;
  }
}

/** @type {(root: Element) => object} */
const named = (root) => ({ ...namerFor(root)(root), text: tidy(wordsIn(root), LONGEST_WORDS) });

/** @type {(message: Sighting, isParked: boolean, now: number) => void} Notes where a message that is still shown has got to. */
function follow(message, isParked, now) {
  const box = message.root.getBoundingClientRect();
  const look = [box.left, box.top, box.height, ...ancestry(message.root).map((it) => 50 * Number(getComputedStyle(it).opacity))].map(Math.round).join();
  if (!isParked && !message.wasInWindow) message.since = now;
  Object.assign(message, { box, look, movedAt: look === message.look ? message.movedAt : now, wasInWindow: message.wasInWindow || !isParked });
}

/** @type {(root: Element) => DOMRect[]} The boxes of what a message draws. A block of text may be far wider than its words. */
function boxesOfMessage(root) {
  const parts = hasPaintedBox(getComputedStyle(root)) ? [] : drawnParts(root, true).map((part) => part.box);
  return parts.length > 0 ? parts : [root.getBoundingClientRect()];
}

/** @type {(message: Sighting, watch: Watch) => boolean} Whether it may be the step's answer, and not something that only comes with that. */
function matters({ root, kind, text, isProgress, isSuspect }, { before, facts, used, messages }) {
  const isCount = withoutDigits(before.texts.get(root)?.text ?? "") === withoutDigits(text);
  if (isProgress || isAmbient(root, used) || (isCount && facts.hasReacted)) return false;
  const isOutdone = isSuspect && messages.some((it) => it.kind !== "text" && !it.isProgress && !it.isSuspect);
  return kind !== "text" || !(facts.isNewPage || facts.hasOpened || facts.hasContent || isOutdone);
}

/** How things stand, as `Poll` in watch.rs. Null if this is not the document that was being watched. */
function pollWatch() {
  const { watch } = state;
  if (!watch) return null;
  watch.scan();
  const [now, [first, each, longest]] = [watch.now(), watch.readingS];
  const shown = watch.messages.filter((it) => it.until === null && matters(it, watch));
  const ready = shown.flatMap((message) => {
    const { root, field, pictured, movedAt, since } = message;
    if (pictured === "seen" || (now - movedAt < 2 * SCAN_MS && now - since < ARRIVING_MS)) return [];
    const boxes = boxesOfMessage(root);
    const obstacle = obstacleTo(root, boxes);
    if (obstacle && pictured === "unseen") return [];
    state.namer = null;
    Object.assign(message, { pictured: obstacle ? "unseen" : "seen", identity: named(root) });
    /** @type {(element: Element, was?: DOMRect) => object | null} */
    const moved = (element, was) => (was ? { was: fromSight(was), now: fromSight(element.getBoundingClientRect()) } : null);
    const was = watch.before.texts.get(root);
    const [own, ofField] = [was?.isParked ? null : moved(root, was?.box), field && moved(field, watch.before.fields.get(field))];
    return { number: watch.messages.indexOf(message), box: fromSight(boxes.reduce(joined)), obstacle, own, field: ofField };
  });
  /** @type {(message: Sighting) => number} */
  const neededMs = ({ text, isSuspect }) => Math.max(1000 * Math.min(first + each * countWords(text), longest), isSuspect ? TURN_MS : 0);
  const isReading = shown.some((it) => it.pictured === "not" || now - it.since < neededMs(it) + SCAN_MS);
  const hasMessage = watch.messages.some((it) => matters(it, watch));
  const isWaiting = !!watch.used?.matches(":disabled");
  return { ...watch.facts, ready, isReading, hasMessage, isWaiting, quietMs: now - watch.changedAt, corner: pageCorner() };
}

/**
 * Makes some messages transparent for one picture, in a way that the page does not hear of. With none, it shows them again.
 * @param {number[]} numbers
 */
function veil(numbers) {
  const { veils, messages } = /** @type {Watch} */ (state.watch);
  for (const it of veils.splice(0)) it.cancel();
  veils.push(...numbers.map((number) => messages[number].root.animate({ filter: ["opacity(0)", "opacity(0)"] }, 1e6)));
}

/** The boxes in which a change says nothing of the step: what moves by itself, and the rings of the focus. Then those of pictures that may move. */
function unrelatedBoxes() {
  const { movingBefore, changedBefore, focusedBefore, used, before } = /** @type {Watch} */ (state.watch);
  const ambient = [...before.texts.keys(), ...shownTexts().keys(), ...matches(CAROUSEL)].filter((it) => isAmbient(it, used));
  const boxes = [...movingBefore.values(), ...changedBefore, ...ambient.flatMap((it) => before.texts.get(it)?.box ?? [])];
  boxes.push(...[...ambient, ...movingBefore.keys(), ...focusedBefore, ...matches("video").filter((it) => it.matches("[autoplay]"))].map((it) => it.getBoundingClientRect()));
  return [boxes.map((it) => grown(it, RING_REACH)), movers()].map((list) => list.map(fromSight));
}

/** Stops watching, and gives each message as `Told` in watch.rs. */
function endWatch() {
  const watch = /** @type {Watch} */ (state.watch);
  watch.end();
  delete state.watch;
  const active = focused();
  const hasMoved = !!active && !active.matches("html, body") && watch.focusedBefore.every((it) => !ancestry(active).includes(it));
  return watch.messages.flatMap((message, number) => {
    if (!matters(message, watch) || (message.isDialog && message.until === null)) return [];
    const { root, field, kind, text, identity, box, since, until } = message;
    const hasFocus = hasMoved && (ancestry(active).includes(root) || active === field || (active.contains(root) && active.clientHeight < innerHeight));
    return { number, identity, kind, words: countWords(text), box: fromSight(box), goneAfterS: until === null ? null : (until - since) / 1000, hasFocus };
  });
}
