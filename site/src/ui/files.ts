// Files that are dropped or pasted anywhere on the page.

import { signal } from "@preact/signals";
import { openFiles } from "../state/opening";
import { activePane, secondPicture } from "../state/panes";

export const isDropping = signal(false);

export function listenForFiles(): void {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    isDropping.value = true;
  });
  addEventListener("dragleave", () => (isDropping.value = false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    isDropping.value = false;
    const isOnSecond = secondPicture.value && event.target instanceof Element && event.target.closest('.pane[data-side="1"]');
    openFiles([...(event.dataTransfer?.files ?? [])], isOnSecond ? 1 : 0);
  });
  addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length > 0 || !(event.target instanceof HTMLInputElement)) openFiles(files, secondPicture.value && activePane.value.index === 1 ? 1 : 0, true);
  });
}
