// The wasm module. It is compiled once, for the page and all its workers.

import { init } from "askance";
import address from "askance/askance_js_bg.wasm?url";
import { causeOf } from "./messages";

/** A module with one type, of a function that takes a vector. */
const SIMD_PROBE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0]);

export async function fetched(url: string): Promise<Blob> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}

async function load(): Promise<WebAssembly.Module> {
  if (!globalThis.WebAssembly?.validate(SIMD_PROBE) || !globalThis.OffscreenCanvas) {
    throw new Error("This browser cannot run askance, which needs WebAssembly SIMD. Try a current Chrome, Edge, Firefox or Safari.");
  }
  try {
    const module = await WebAssembly.compile(await (await fetched(address)).arrayBuffer());
    await init(module);
    return module;
  } catch (error) {
    throw new Error(`askance could not be downloaded whole (${causeOf(error)}). Check the connection, and reload the page.`, { cause: error });
  }
}

/** It rejects with a message that is fit to show. */
export const engine = load();
