/** @param {{default: string}} module One whose export is base64. */
export function bytesOf(module) {
  const text = atob(module.default);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
