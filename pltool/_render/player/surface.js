/** Evaluating a weighted sum of a surface's functions anywhere in the picture. */
/** @import {Mark, Stage} from "./types.js" */
import { evaluateSlice } from "./slices.js";

/** @typedef {{ values: Float32Array; columns: number; rows: number; cell: number }} Lattice */

/**
 * @typedef {object} Sheet One function on a grid, with a border of one extrapolated node.
 * @property {Float64Array} values
 * @property {number} side Without the border.
 * @property {number[]} extent
 */

const SLICE_SIDE = 41;

/** @param {Mark} surface */
export function functionCount(surface) {
  return surface.type === "grids" ? surface.values.shape[0] : surface.programs.length;
}

/**
 * @param {Mark} surface
 * @param {ArrayLike<number>} weights
 * @param {number} time
 * @returns {Sheet}
 */
export function sheetOf(surface, weights, time) {
  const side = surface.type === "grids" ? surface.values.shape[1] : SLICE_SIDE;
  const stride = side + 2;
  const values = new Float64Array(stride * stride);
  for (let k = 0; k < weights.length; k++) {
    const weight = weights[k];
    if (weight === 0) continue;
    const grid =
      surface.type === "grids"
        ? surface.values.data.subarray(k * side * side)
        : evaluateSlice(surface, k, side, time);
    for (let row = 0; row < side; row++) {
      for (let i = 0; i < side; i++)
        values[(row + 1) * stride + i + 1] += weight * grid[row * side + i];
    }
  }
  /**
   * @param {number} at
   * @param {number} step
   */
  const extend = (at, step) =>
    (values[at] = 3 * (values[at + step] - values[at + 2 * step]) + values[at + 3 * step]);
  for (let i = 1; i <= side; i++) {
    extend(i * stride, 1);
    extend(i * stride + side + 1, -1);
  }
  for (let i = 0; i < stride; i++) {
    extend(i, stride);
    extend((side + 1) * stride + i, -stride);
  }
  return { values, side, extent: surface.extent };
}

/**
 * Catmull-Rom, which is exact for quadratics, so that contours stay smooth under zoom.
 *
 * @param {number} a
 * @param {number} b
 * @param {number} c
 * @param {number} d
 * @param {number} t
 */
function cubic(a, b, c, d, t) {
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/**
 * @param {Sheet} sheet
 * @param {number} x
 * @param {number} y
 */
export function valueAt({ values, side, extent }, x, y) {
  const last = side - 1;
  const across = Math.min(Math.max(((x - extent[0]) / (extent[1] - extent[0])) * last, 0), last);
  const up = Math.min(Math.max(((y - extent[2]) / (extent[3] - extent[2])) * last, 0), last);
  const column = Math.min(across | 0, last - 1);
  const row = Math.min(up | 0, last - 1);
  const t = across - column;
  const a = row * (side + 2) + column;
  const b = a + side + 2;
  const c = b + side + 2;
  const d = c + side + 2;
  return cubic(
    cubic(values[a], values[a + 1], values[a + 2], values[a + 3], t),
    cubic(values[b], values[b + 1], values[b + 2], values[b + 3], t),
    cubic(values[c], values[c + 1], values[c + 2], values[c + 3], t),
    cubic(values[d], values[d + 1], values[d + 2], values[d + 3], t),
    up - row,
  );
}

/**
 * A function's values every `cell` pixels, from the plot's top left corner to beyond its far edges.
 *
 * @param {Stage} stage
 * @param {number} cell
 * @param {(x: number, y: number) => number} valueOf
 * @returns {Lattice}
 */
export function sampleOnScreen({ rect, x, y }, cell, valueOf) {
  const columns = Math.ceil(rect.width / cell) + 1;
  const rows = Math.ceil(rect.height / cell) + 1;
  const xs = Float64Array.from({ length: columns }, (_, i) => x.value(rect.left + i * cell));
  const values = new Float32Array(columns * rows);
  for (let row = 0; row < rows; row++) {
    const height = y.value(rect.top + row * cell);
    for (let i = 0; i < columns; i++) values[row * columns + i] = valueOf(xs[i], height);
  }
  return { values, columns, rows, cell };
}
