/** Running a stack program over a grid, for a slice that follows the current point. */
/** @import {Slices} from "./marks/types.js" */
import { interpolate } from "./wire.js";

/** @type {Record<string, (a: number, b: number) => number>} */
const BINARY = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  pow: (a, b) => (b === 2 ? a * a : power(a, b)),
  min: Math.min,
  max: Math.max,
};

/**
 * As in Python's formulas, where NaN⁰ is undefined and (±1)^∞ is 1.
 *
 * @param {number} a
 * @param {number} b
 */
function power(a, b) {
  if (isNaN(a)) return NaN;
  return Math.abs(a) === 1 && Math.abs(b) === Infinity ? 1 : a ** b;
}

/** The rest have the same names in Math. @type {Record<string, (a: number) => number>} */
const UNARY = {
  neg: (a) => -a,
  step: (a) => Math.max(Math.sign(a), 0),
  sigmoid: (a) => 1 / (1 + Math.exp(-a)),
  softplus: (a) => Math.max(a, 0) + Math.log1p(Math.exp(-Math.abs(a))),
};

/**
 * A term that involves neither axis stays one number, so its cost is paid once.
 *
 * @typedef {number | Float64Array} Term
 */

/**
 * @param {(a: number, b: number) => number} operation
 * @param {Term} a
 * @param {Term} b
 * @returns {Term}
 */
function apply(operation, a, b) {
  if (typeof a === "number" && typeof b === "number") return operation(a, b);
  const result = /** @type {Float64Array} */ (typeof a === "number" ? b : a);
  for (let i = 0; i < result.length; i++) {
    result[i] = operation(typeof a === "number" ? a : a[i], typeof b === "number" ? b : b[i]);
  }
  return result;
}

/**
 * @param {Slices} slices
 * @param {number} index
 * @param {number} side
 * @param {number} time
 */
export function evaluateSlice({ programs, extent, axes, through }, index, side, time) {
  const point = interpolate(through, time);
  /**
   * @param {number} variable
   * @returns {Term}
   */
  const coordinate = (variable) => {
    const axis = axes.indexOf(variable);
    if (axis < 0) return point[variable];
    const low = extent[2 * axis];
    const step = (extent[2 * axis + 1] - low) / (side - 1);
    const grid = new Float64Array(side * side);
    for (let i = 0; i < grid.length; i++) grid[i] = low + step * (axis ? (i / side) | 0 : i % side);
    return grid;
  };
  /** @type {Term[]} */
  const stack = [];
  for (const word of programs[index]) {
    if (typeof word === "number") stack.push(word);
    else if (/^x\d/.test(word)) stack.push(coordinate(Number(word.slice(1))));
    else {
      const operation = BINARY[word] ?? UNARY[word] ?? /** @type {any} */ (Math)[word];
      const [a, b = 0] = stack.splice(word in BINARY ? -2 : -1);
      stack.push(apply(operation, a, b));
    }
  }
  const [result] = stack;
  return typeof result === "number" ? new Float64Array(side * side).fill(result) : result;
}
