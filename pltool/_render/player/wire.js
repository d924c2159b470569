/** Reading the bytes that `pltool/_render/wire.py` writes. */
/** @import {Playback, Scene, Track} from "./types.js" */

/**
 * The JSON text after a length at the start of a buffer, and all that follows it.
 *
 * @param {ArrayBuffer} buffer
 * @returns {[string, ArrayBuffer]}
 */
export function split(buffer) {
  const end = 4 + new DataView(buffer).getUint32(0, true);
  return [new TextDecoder().decode(buffer.slice(4, end)), buffer.slice(end)];
}

/**
 * @param {Uint8Array} bytes
 * @returns {{ playback: Playback; scene: Scene }}
 */
export function decode(bytes) {
  const [playback, rest] = split(new Uint8Array(bytes).buffer);
  return { playback: JSON.parse(playback), scene: decodeScene(rest) };
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Scene}
 */
export function decodeScene(buffer) {
  const [header, arrays] = split(buffer);
  return JSON.parse(header, (_, node) => {
    if (node?.type !== "array") return node;
    /** @type {number[]} */
    const shape = node.shape;
    const length = shape.reduce((product, size) => product * size, 1);
    return { ...node, data: new Float32Array(arrays, node.offset, length) };
  });
}

/**
 * A track's values in one whole frame.
 *
 * @param {Track} track
 * @param {number} time
 */
export function frameOf(track, time) {
  if (!track.moving) return track.data;
  const width = track.data.length / track.shape[0];
  const frame = Math.floor(time);
  return track.data.subarray(frame * width, (frame + 1) * width);
}

/**
 * Like `frameOf`, but interpolated towards the next frame.
 *
 * @param {Track} track
 * @param {number} time
 */
export function interpolate(track, time) {
  const now = frameOf(track, time);
  const share = time % 1;
  if (!track.moving || share === 0) return now;
  const next = frameOf(track, time + 1);
  return now.map((value, i) => (isNaN(next[i]) ? value : value + share * (next[i] - value)));
}

/**
 * The last index whose value is at most `value`, or 0.
 *
 * @param {Float32Array} sorted
 * @param {number} value
 */
export function indexBefore(sorted, value) {
  return Math.max(
    sorted.findLastIndex((each) => each <= value),
    0,
  );
}

/**
 * The index whose value is nearest.
 *
 * @param {Float32Array} sorted
 * @param {number} value
 */
export function nearestIndex(sorted, value) {
  const before = indexBefore(sorted, value);
  return sorted[before + 1] - value < value - sorted[before] ? before + 1 : before;
}
