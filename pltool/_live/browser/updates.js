/** Reading the updates that `pltool/_live/description.py` packs. */
/** @import {Update} from "./types.js" */
import { split } from "../../_render/player/wire.js";

/**
 * @param {ArrayBuffer} bytes
 * @returns {Update}
 */
export function unpack(bytes) {
  const [text, scenes] = split(bytes);
  return { ...JSON.parse(text), scenes };
}

/** @param {string | URL} address Of a file that the site's command has compressed. */
export async function fetchCompressed(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} could not be loaded (${response.status}).`);
  return new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} address Of a page that was computed beforehand. */
export async function storedUpdates(address) {
  const [bytes, updates] = [await fetchCompressed(address), /** @type {Update[]} */ ([])];
  for (let start = 0; start < bytes.byteLength; ) {
    const end = start + 4 + new DataView(bytes).getUint32(start, true);
    updates.push(unpack(bytes.slice(start + 4, end)));
    start = end;
  }
  return updates;
}
