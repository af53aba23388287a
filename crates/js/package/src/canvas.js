// Bringing a rendering to a canvas. What the GPU has rendered stays on the GPU.

/**
 * A WebGPU canvas that gives bitmaps. The caller's canvas gets those and not a WebGPU context of its own, since it
 * could then never take what the CPU renders after the GPU has failed.
 */
export class Presenter {
  /** @type {GPUCanvasContext | undefined} */
  #context;

  /**
   * It settles when the GPU has done the work, so that frames cannot pile up.
   * @param {GPUDevice} device
   * @param {GPUTexture} texture The same one at each call.
   * @returns {Promise<ImageBitmap>}
   */
  async bitmapOf(device, texture) {
    const { width, height, format } = texture;
    if (!this.#context) {
      this.#context = /** @type {GPUCanvasContext} */ (new OffscreenCanvas(width, height).getContext("webgpu"));
      this.#context.configure({ device, format, usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT, alphaMode: "premultiplied" });
    }
    const commands = device.createCommandEncoder();
    commands.copyTextureToTexture({ texture }, { texture: this.#context.getCurrentTexture() }, [width, height]);
    device.queue.submit([commands.finish()]);
    const bitmap = /** @type {OffscreenCanvas} */ (this.#context.canvas).transferToImageBitmap();
    await device.queue.onSubmittedWorkDone();
    return bitmap;
  }
}

/**
 * Gives the canvas the bitmap's size, and uses up the bitmap.
 * @param {HTMLCanvasElement | OffscreenCanvas} canvas
 * @param {ImageBitmap} bitmap
 */
export function show(canvas, bitmap) {
  const context = /** @type {OffscreenCanvas} */ (canvas).getContext("bitmaprenderer");
  if (!context) {
    bitmap.close();
    throw new TypeError("the canvas already has a context of another kind; give a new one, or draw the result of bitmap() on it");
  }
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  context.transferFromImageBitmap(bitmap);
}
