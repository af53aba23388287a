// A live capture of a tab, a window or a screen.

/** Frames are taken no more often: while they change, and while they do not. */
const [FRAME_MS, STILL_MS] = [50, 250];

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

  get hasFrame() {
    return this.isOn && this.#video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA;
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
      // It settles only with the first frame, which a tab that is hidden and still may not send.
      this.#video.play().catch(() => {});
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

  /**
   * @param {boolean} isStill Whether the last frame was the same as the one before.
   * @returns {Promise<ImageBitmap | null>} Null before the first frame, and once it has stopped.
   */
  async frame(isStill) {
    await new Promise((resolve) => setTimeout(resolve, this.#taken + (isStill ? STILL_MS : FRAME_MS) - performance.now()));
    this.#taken = performance.now();
    return this.hasFrame ? createImageBitmap(this.#video) : null;
  }
}
