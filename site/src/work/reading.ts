// Turning files and captured frames into pixels.

import { decode } from "askance/files";
import { read, sourceOf, type Source } from "./source";

export interface Opened {
  source: Source;
  /** As the file says. */
  scale?: number;
  warning?: string;
}

let lastFrame: Uint32Array | undefined;

export async function openFile(file: File): Promise<Opened> {
  const { image, scale, warning } = await decode(file);
  return { source: sourceOf(image), scale, warning };
}

/** The browser decodes it, so that the opening page needs no codecs. */
export async function openExample(file: Blob): Promise<Source> {
  return sourceOf(read(await createImageBitmap(file, { colorSpaceConversion: "none" })));
}

/** Null if it is the same as the last frame, and not the first of a capture. */
export async function openFrame({ bitmap, isFirst }: { bitmap: ImageBitmap; isFirst: boolean }): Promise<Source | null> {
  const image = read(bitmap);
  const [last, frame] = [lastFrame, (lastFrame = new Uint32Array(image.data.buffer))];
  return !isFirst && last?.length === frame.length && frame.every((pixel, index) => pixel === last[index]) ? null : sourceOf(image);
}
