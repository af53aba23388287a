// A picture's pixels, as the page and its workers share them.

import type { Box } from "askance";

/** A blob crosses to a worker without being copied, so the page's thread never touches a pixel. */
export interface Source {
  /** No two sources have the same. */
  id: string;
  rgba: Blob;
  width: number;
  height: number;
}

let held: { id: string; image: ImageData } | undefined;

export function sourceOf({ data, width, height }: ImageData): Source {
  return { id: crypto.getRandomValues(new Uint32Array(2)).join(), rgba: new Blob([data]), width, height };
}

/** A worker keeps the pixels of the last source that it read. */
export async function pixelsOf({ id, rgba, width }: Source): Promise<ImageData> {
  if (held?.id !== id) {
    held = undefined;
    held = { id, image: new ImageData(new Uint8ClampedArray(await rgba.arrayBuffer()), width) };
  }
  return held.image;
}

/** The part of a box that lies within a picture, if any does. Pictures that share their targets may differ in size. */
export function clipped([x, y, width, height]: Box, picture: { width: number; height: number }): Box | null {
  return x < picture.width && y < picture.height ? [x, y, Math.min(width, picture.width - x), Math.min(height, picture.height - y)] : null;
}

/** The box must lie within the image. */
export function cropped(image: ImageData, [left, top, width, height]: Box): ImageData {
  if (width === image.width && height === image.height) return image;
  const part = new ImageData(width, height);
  for (let row = 0; row < height; row++) {
    const start = 4 * ((top + row) * image.width + left);
    part.data.set(image.data.subarray(start, start + 4 * width), 4 * row * width);
  }
  return part;
}

/** A canvas in memory, since its pixels are to be read. */
export function sheetOf({ width, height }: { width: number; height: number }): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error(`a picture of ${width}x${height} is too large for this browser; crop or shrink it`);
  return context;
}

/** It uses up the bitmap. */
export function read(bitmap: ImageBitmap): ImageData {
  const [sheet, { width, height }] = [sheetOf(bitmap), bitmap];
  sheet.drawImage(bitmap, 0, 0);
  bitmap.close();
  return sheet.getImageData(0, 0, width, height);
}
