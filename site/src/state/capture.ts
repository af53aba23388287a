// A live capture of a tab, a window or a screen.

import { signal } from "@preact/signals";
import { causeOf } from "./messages";

/** Frames are taken no more often: while they change, and while they do not. */
const [FRAME_MS, STILL_MS] = [50, 250];

const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
export const stream = signal<MediaStream | null>(null);

export function stopCapture(): void {
  stream.value?.getTracks().forEach((track) => track.stop());
  stream.value = video.srcObject = null;
}

/** It rejects with a message that is fit to show. */
export async function startCapture(onEnded: () => void): Promise<MediaStream> {
  if (!navigator.mediaDevices?.getDisplayMedia) throw new Error("This browser cannot capture the screen here. It takes a computer, and an https address. Open a screenshot instead.");
  // This tab, seen in itself, would be a hall of mirrors. The focus stays here, where the picture is.
  const Controller = Reflect.get(window, "CaptureController");
  const controller = Controller && new Controller();
  controller?.setFocusBehavior?.("no-focus-change");
  const options = { video: { frameRate: 1000 / FRAME_MS }, selfBrowserSurface: "exclude", controller };
  const started = await navigator.mediaDevices.getDisplayMedia(options).catch((cause) => {
    throw new Error(`The capture was refused or cancelled (${causeOf(cause)}). Try again, and let this browser record the screen in the system’s settings.`, { cause });
  });
  stopCapture();
  started.getVideoTracks()[0].onended = () => (stopCapture(), onEnded());
  stream.value = video.srcObject = started;
  // It settles only with the first frame, which a tab that is hidden and still may not send.
  video.play().catch(() => {});
  return started;
}

/** Null before the first frame, and once it has stopped. `isStill` says whether the last frame was the same as the one before. */
export async function nextFrame(isStill: boolean): Promise<ImageBitmap | null> {
  await new Promise((resolve) => setTimeout(resolve, isStill ? STILL_MS : FRAME_MS));
  return stream.value && video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA ? createImageBitmap(video) : null;
}
