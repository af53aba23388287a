// What a bundler makes of a wasm file that is imported by its path: its address, or its bytes.

declare const module: string | Uint8Array<ArrayBuffer>;
export default module;
