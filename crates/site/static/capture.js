// A live capture of a tab, a window or a screen.

/** Frames are taken no more often. */
const FRAME_MS = 50;

export class Capture {
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  /** @type {MediaStream | undefined} */
  #stream;
  #taken = 0;
  #onChange;

  /** @param {(isOn: boolean) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get isOn() {
    return this.#stream !== undefined;
  }

  /** Throws an error that is fit to show. */
  async start() {
    if (!navigator.mediaDevices?.getDisplayMedia) {
      throw new Error("This browser cannot capture the screen here. It takes a computer, and an https address. Open a screenshot instead.");
    }
    // This tab, seen in itself, would be a hall of mirrors. The focus stays here, where the picture is.
    const controller = "CaptureController" in window ? new /** @type {any} */ (window).CaptureController() : undefined;
    controller?.setFocusBehavior?.("no-focus-change");
    const options = { video: { frameRate: 1000 / FRAME_MS }, selfBrowserSurface: "exclude", controller };
    try {
      this.#stream = await navigator.mediaDevices.getDisplayMedia(options);
      this.#stream.getVideoTracks()[0].onended = () => this.stop();
      this.#video.srcObject = this.#stream;
      await this.#video.play();
    } catch (error) {
      this.stop();
      const cause = error instanceof Error ? error.message : error;
      throw new Error(`The capture was refused or cancelled (${cause}). Try again, and let this browser record the screen in the system's settings.`, { cause: error });
    }
    this.#onChange(true);
  }

  stop() {
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#stream = undefined;
    this.#onChange(false);
  }

  /** @returns {Promise<ImageBitmap | null>} Null once it has stopped. */
  async frame() {
    await new Promise((resolve) => setTimeout(resolve, this.#taken + FRAME_MS - performance.now()));
    this.#taken = performance.now();
    return this.isOn ? createImageBitmap(this.#video) : null;
  }
}
