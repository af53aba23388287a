// The types that the package's functions share.

/**
 * An `ImageData`, or anything of its shape: sRGB as RGBA, in rows from the top.
 * @typedef {{data: Uint8ClampedArray | Uint8Array, width: number, height: number}} Pixels
 */

/** @typedef {[x: number, y: number]} Gaze In the picture's pixels, from its top-left corner. It may lie outside. */
/** @typedef {[x: number, y: number, width: number, height: number]} Box In the picture's pixels. */

/** @typedef {import("../options.js").Viewing} Viewing */
/** @typedef {import("../options.js").Rendering} Rendering */
/** @typedef {import("../options.js").Checking} Checking */

/** @typedef {import("../options.js").AuditingPixels & {name?: string, rules?: Record<string, "off" | "warn" | "error">}} Auditing */

/** @typedef {URL | string | BufferSource | WebAssembly.Module} Module A wasm module, or its address or bytes. */

export {};
