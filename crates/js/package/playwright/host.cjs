// Carries out the audit's requests on a page. Each verb is documented as `Ask` in the library's `hosted` module.

const { setTimeout: sleep } = require("node:timers/promises");

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */
/** @typedef {import("playwright-core").CDPSession} Session */

/** How long a part that is to be included may take to appear, as in Playwright's own assertions. */
const PATIENCE_MS = 5000;

class Host {
  /** @type {Session[]} The page's own is first. */
  #sessions = [];
  /** @type {Map<import("playwright-core").Frame, { url: string, number: number | null }>} */
  #frames = new Map();
  /** @type {[string, unknown][]} */
  #events = [];
  /** @type {{ locator: Locator, attribute: string, isNeeded: boolean }[]} The audit knows selectors alone, so a locator's matches are marked. */
  #marks = [];
  /** @type {{ error: unknown } | undefined} What the action, or a locator, threw. */
  #thrown;

  /**
   * @param {Page} page
   * @param {string[]} eventNames
   * @param {() => unknown} [action]
   */
  constructor(page, eventNames, action) {
    const engine = page.context().browser()?.browserType().name() ?? "chromium";
    if (engine !== "chromium") throw new Error(`askance: an audit needs Chromium, and this is ${engine}; use test.skip(browserName !== "chromium")`);
    this.page = page;
    this.eventNames = eventNames;
    this.action = action;
  }

  /** @type {(parts: string | Locator | (string | Locator)[], isNeeded: boolean) => string[]} */
  selectors(parts, isNeeded) {
    return [parts].flat().map((part) => {
      if (!("evaluateAll" in Object(part))) return /** @type {string} */ (part);
      const attribute = `data-askance-locator-${this.#marks.length + 1}`;
      this.#marks.push({ locator: /** @type {Locator} */ (part), attribute, isNeeded });
      return `[${attribute}]`;
    });
  }

  /** @param {{ resume(reply?: string, picture?: Uint8Array): string | undefined }} audit */
  async serve(audit) {
    try {
      if (!this.action) await this.#mark();
      for (let ask = audit.resume(); ask; ) {
        const { value, error } = await this.#do(JSON.parse(ask)).then((value) => ({ value, error: null }), (error) => ({ value: null, error: `${error?.message ?? error}` }));
        const picture = value instanceof Uint8Array ? value : undefined;
        const reply = { value: picture ? null : value, error, is_closed: this.page.isClosed(), now_ms: performance.now(), events: this.#events.splice(0) };
        ask = audit.resume(JSON.stringify(reply, wellFormed), picture);
      }
    } catch (error) {
      throw this.#thrown ? this.#thrown.error : error;
    } finally {
      await Promise.allSettled([...this.#sessions.map((it) => it.detach()), ...this.#marks.flatMap(({ attribute }) => this.#unmark(attribute))]);
    }
  }

  /** @type {(ask: any) => Promise<unknown>} */
  async #do({ verb, session, method, params, clip, key, ms }) {
    const { page } = this;
    switch (verb) {
      case "describe": {
        const [size, cookies] = [page.viewportSize(), await page.context().cookies()];
        return { url: page.url(), viewport: size && [size.width, size.height], cookies: cookies.map((it) => [it.name, it.value]) };
      }
      case "sessions":
        return this.#openSessions();
      case "send":
        return this.#sessions[session].send(method, params);
      case "screenshot":
        return page.screenshot({ caret: "initial", scale: "device", clip: clip ?? undefined });
      case "press":
        return page.keyboard.press(key);
      case "load":
        return page.waitForLoadState("load");
      case "wait":
        return sleep(ms);
      default:
        return this.#act();
    }
  }

  async #act() {
    try {
      await this.action?.();
      await this.#mark();
    } catch (error) {
      this.#thrown = { error };
      throw error;
    }
  }

  async #openSessions() {
    const { page } = this;
    if (this.#sessions.length === 0) {
      const own = await page.context().newCDPSession(page);
      for (const name of this.eventNames) {
        own.on(/** @type {"Network.requestWillBeSent"} */ (name), ({ requestId, frameId, type }) => this.#events.push([name, { requestId, frameId, type }]));
      }
      this.#sessions.push(own);
    }
    const frames = page.frames().filter((it) => it !== page.mainFrame());
    for (const frame of frames.filter((it) => this.#frames.get(it)?.url !== it.url())) {
      // Only a frame from another site has a session of its own.
      const number = await page.context().newCDPSession(frame).then((it) => this.#sessions.push(it) - 1, () => null);
      this.#frames.set(frame, { url: frame.url(), number });
    }
    return [0, ...frames.flatMap((it) => this.#frames.get(it)?.number ?? [])];
  }

  async #mark() {
    for (const { locator, attribute, isNeeded } of this.#marks) {
      if (isNeeded) await locator.first().waitFor({ state: "attached", timeout: PATIENCE_MS });
      await locator.evaluateAll((elements, name) => elements.forEach((it) => it.setAttribute(name, "")), attribute);
    }
  }

  /** @param {string} attribute */
  #unmark(attribute) {
    return this.page.frames().map((frame) => frame.locator(`[${attribute}]`).evaluateAll((elements, name) => elements.forEach((it) => it.removeAttribute(name)), attribute));
  }
}

/** @type {(key: string, value: unknown) => unknown} A page's text may hold half of a UTF-16 pair, and Rust's may not. */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

exports.Host = Host;
