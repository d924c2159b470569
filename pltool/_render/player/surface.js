/** Evaluating a weighted sum of a surface's functions anywhere in the picture. */
/** @import {Surface} from "./marks/types.js" */
/** @import {Axis, Plot} from "./types.js" */
import { evaluateSlice } from "./slices.js";

/** @typedef {{ values: Float64Array; columns: number; rows: number; cell: number }} Lattice */

/**
 * @typedef {object} PaddedGrid One function on a grid, with a border of one extrapolated node.
 * @property {Float64Array} values
 * @property {number} side Without the border.
 * @property {number[]} extent
 * @property {number} error Of the values, which may be all that is left when the terms cancel.
 */

const SLICE_SIDE = 41;
const FLOAT32_ERROR = 1e-7;

/** @param {Surface} surface */
export function functionCount(surface) {
  return surface.type === "grids" ? surface.values.shape[0] : surface.programs.length;
}

/**
 * @param {Surface} surface
 * @param {ArrayLike<number>} weights
 * @param {number} time
 * @returns {PaddedGrid}
 */
export function weightedGrid(surface, weights, time) {
  const side = surface.type === "grids" ? surface.values.shape[1] : SLICE_SIDE;
  const stride = side + 2;
  const values = new Float64Array(stride * stride);
  let error = 0;
  for (let k = 0; k < weights.length; k++) {
    const weight = weights[k];
    if (weight === 0) continue;
    const source =
      surface.type === "grids"
        ? surface.values.data.subarray(k * side * side)
        : evaluateSlice(surface, k, side, time);
    const offset = surface.type === "grids" ? surface.offsets[k] : 0;
    let [low, high] = [Infinity, -Infinity];
    for (let row = 0; row < side; row++) {
      for (let i = 0; i < side; i++) {
        const value = source[row * side + i];
        values[(row + 1) * stride + i + 1] += weight * (value + offset);
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    if (isFinite(high - low)) error += FLOAT32_ERROR * Math.abs(weight) * (high - low);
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
  return { values, side, extent: surface.extent, error };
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
 * A coordinate in units of nodes, kept on the grid.
 *
 * @param {number} side
 * @param {number} low
 * @param {number} high
 * @param {number} coordinate
 */
function placeAmong(side, low, high, coordinate) {
  return (side - 1) * Math.min(Math.max((coordinate - low) / (high - low), 0), 1);
}

/**
 * @param {PaddedGrid} grid
 * @param {number} x
 * @param {number} y
 */
export function valueAt({ values, side, extent }, x, y) {
  const last = side - 1;
  const across = placeAmong(side, extent[0], extent[1], x);
  const up = placeAmong(side, extent[2], extent[3], y);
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
 * @typedef {object} Transform Where a grid has been moved to.
 * @property {ArrayLike<number>} shift
 * @property {number} angle
 */

/** @type {Transform} */
const UNMOVED = { shift: [0, 0], angle: 0 };

/**
 * @param {PaddedGrid} grid
 * @param {Transform} transform
 * @returns {(x: number, y: number) => number}
 */
export function transformed(grid, { shift, angle }) {
  const [shiftX, shiftY, cos, sin] = [shift[0], shift[1], Math.cos(angle), Math.sin(angle)];
  return (x, y) =>
    valueAt(grid, cos * (x - shiftX) + sin * (y - shiftY), cos * (y - shiftY) - sin * (x - shiftX));
}

/**
 * The coordinates of evenly spaced pixels, with NaN beyond the view's own axis. A drag holds the
 * axes still, so the plot may then reach where a preview's grid does not.
 *
 * @param {Plot["x"]} scale
 * @param {Axis | null} axis
 * @param {number} first
 * @param {number} cell
 * @param {number} count
 */
function coordinatesAlong(scale, axis, first, cell, count) {
  const ends = axis ? [scale.pixel(axis.low), scale.pixel(axis.high)] : [-Infinity, Infinity];
  const [least, most] = [Math.min(...ends) - 2 * cell, Math.max(...ends) + 2 * cell];
  return new Float64Array(count).map((_, i) => {
    const pixel = first + i * cell;
    return pixel < least || pixel > most ? NaN : scale.value(pixel);
  });
}

/**
 * A grid's values every `cell` pixels, from the plot's top left corner to beyond its far edges.
 *
 * @param {Plot} plot
 * @param {number} cell
 * @param {PaddedGrid} grid
 * @param {Transform} [transform]
 * @returns {Lattice}
 */
export function sampleOnScreen({ rect, view, x, y }, cell, grid, transform = UNMOVED) {
  const columns = Math.ceil(rect.width / cell) + 1;
  const rows = Math.ceil(rect.height / cell) + 1;
  const xs = coordinatesAlong(x, view.x, rect.left, cell, columns);
  const ys = coordinatesAlong(y, view.y, rect.top, cell, rows);
  const values = new Float64Array(columns * rows);
  if (transform.angle === 0) {
    const { extent, side } = grid;
    const across = xs.map((each) =>
      placeAmong(side, extent[0], extent[1], each - transform.shift[0]),
    );
    const up = ys.map((each) => placeAmong(side, extent[2], extent[3], each - transform.shift[1]));
    resample(grid, across, up, values);
  } else {
    const valueOf = transformed(grid, transform);
    for (let row = 0; row < rows; row++) {
      for (let i = 0; i < columns; i++) values[row * columns + i] = valueOf(xs[i], ys[row]);
    }
  }
  return { values, columns, rows, cell };
}

/**
 * What valueAt gives, one axis at a time, which shares most of the work along a row.
 *
 * @param {PaddedGrid} grid
 * @param {Float64Array} across
 * @param {Float64Array} up Places among the grid's nodes.
 * @param {Float64Array} into
 */
function resample({ values, side }, across, up, into) {
  const stride = side + 2;
  const line = new Float64Array(stride);
  for (let j = 0, at = 0; j < up.length; j++) {
    const row = Math.min(up[j] | 0, side - 2);
    const share = up[j] - row;
    for (let i = 0, k = row * stride; i < stride; i++, k++) {
      const b = k + stride;
      line[i] = cubic(values[k], values[b], values[b + stride], values[b + 2 * stride], share);
    }
    for (let i = 0; i < across.length; i++) {
      const k = Math.min(across[i] | 0, side - 2);
      into[at++] = cubic(line[k], line[k + 1], line[k + 2], line[k + 3], across[i] - k);
    }
  }
}
