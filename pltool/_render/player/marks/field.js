/** A function's contours, as its weights, shift and angle change. */
/** @import {Field} from "./types.js" */
/** @import {Painter, Plot} from "../types.js" */
import { shade } from "../contours.js";
import { levelTable, levelByArea, levelByTable, rangeOf } from "../levels.js";
import { clipTo, drawPixels } from "../shapes.js";
import { functionCount, transformed, sampleOnScreen, weightedGrid } from "../surface.js";
import { formatNumber } from "../text.js";
import { interpolate } from "../wire.js";

const CELLS_ACROSS = 110;
const MOST_PIXELS = 1.2e6;
// A function that varies by less than this many times its error would be drawn as noise.
const LEAST_SIGNAL = 200;
const FLAT_LEVEL = 9.5;
/** @type {WeakMap<Field, Float64Array>} */
const LEVEL_TABLES = new WeakMap();

/**
 * @param {Field} mark
 * @param {number} time
 */
function stateAt(mark, time) {
  const grid = weightedGrid(
    mark.surface,
    mark.weights ? interpolate(mark.weights, time) : [1],
    time,
  );
  const shift = mark.shift ? interpolate(mark.shift, time) : [0, 0];
  return { grid, transform: { shift, angle: mark.angle ? interpolate(mark.angle, time)[0] : 0 } };
}

/**
 * @param {Field} mark
 * @param {number} weight
 */
function barrierTerms({ surface }, weight) {
  const count = functionCount(surface);
  return Array.from({ length: count }, (_, k) => {
    const alone = Array.from({ length: count }, (_, i) => Number(i === k));
    /** @param {number} value */
    const term = (value) => (k ? -weight * Math.log(-value) : value);
    return { grid: weightedGrid(surface, alone, 0), term };
  });
}

/**
 * Each of the surface's functions apart, and what each adds to a penalized field. They are joined
 * after interpolation, which would ring where a penalty sets in.
 *
 * @param {Field} mark
 * @param {number} time
 */
function penalizedTerms(mark, time) {
  if (mark.barrier) return barrierTerms(mark, interpolate(mark.barrier, time)[0]);
  const weights = mark.weights ? interpolate(mark.weights, time) : [1];
  const penalties = mark.penalties ? interpolate(mark.penalties, time) : [];
  return Array.from(weights, (weight, k) => {
    const alone = Array.from(weights, (_, i) => Number(i === k));
    const penalty = k ? penalties[k - 1] : 0;
    const floor = k ? -weight / penalty : -Infinity;
    /** @param {number} value */
    const term = (value) => {
      const clipped = Math.max(value, floor);
      return (weight + (penalty / 2) * clipped) * clipped;
    };
    return { grid: weightedGrid(mark.surface, alone, time), term };
  });
}

/**
 * @param {Field} mark
 * @param {Plot} plot
 * @param {number} cell
 */
function penalizedLevels(mark, plot, cell) {
  const [total, ...rest] = penalizedTerms(mark, plot.time).map(({ grid, term }) => {
    const lattice = sampleOnScreen(plot, cell, grid);
    for (let i = 0; i < lattice.values.length; i++) lattice.values[i] = term(lattice.values[i]);
    return lattice;
  });
  for (const { values } of rest)
    for (let i = 0; i < values.length; i++) total.values[i] += values[i];
  levelByArea(total.values);
  return total;
}

/**
 * @param {Field} mark
 * @param {Plot} plot
 * @param {number} cell
 */
function weightedLevels(mark, plot, cell) {
  const { grid, transform } = stateAt(mark, plot.time);
  const lattice = sampleOnScreen(plot, cell, grid, transform);
  const range = rangeOf(grid.values);
  if (range.span > LEAST_SIGNAL * grid.error) {
    const table = LEVEL_TABLES.get(mark) ?? levelTable(stateAt(mark, 0).grid.values);
    LEVEL_TABLES.set(mark, table);
    levelByTable(lattice.values, range, table);
    return lattice;
  }
  const { left, top, width, height } = plot.rect;
  const place = { x: left + width / 2, y: top + 0.08 * height };
  if (range.span >= 0)
    plot.labels.push({ ...place, text: `${mark.label} is flat`, color: "ink", side: "on" });
  return { ...lattice, values: lattice.values.map((value) => 0 * value + FLAT_LEVEL) };
}

/** @type {Painter<Field>} */
export const field = {
  isBackground: true,

  paint(mark, plot) {
    const { rect, context } = plot;
    const affordable = Math.sqrt(MOST_PIXELS / (rect.width * rect.height));
    const density = Math.min(context.getTransform().a, affordable);
    const cell = Math.max(Math.round((density * rect.width) / CELLS_ACROSS), 2) | 0;
    const levels = (mark.penalties || mark.barrier ? penalizedLevels : weightedLevels)(
      mark,
      plot,
      cell / density,
    );
    const image = shade(levels, cell, density * plot.zoom ** 0.5, plot.theme);
    clipTo(plot, mark.clip);
    const size = { width: image.width / density, height: image.height / density };
    drawPixels(plot, image, { ...rect, ...size });
  },

  describe(mark, plot, pointer) {
    const [x, y] = [plot.x.value(pointer.x), plot.y.value(pointer.y)];
    const { grid, transform } = stateAt(mark, plot.time);
    const terms =
      mark.penalties || mark.barrier ? penalizedTerms(mark, plot.time) : [{ grid, term: Number }];
    const value = terms.reduce(
      (sum, each) => sum + each.term(transformed(each.grid, transform)(x, y)),
      0,
    );
    const height = isFinite(value) ? `about ${formatNumber(value)}` : "undefined";
    return `At (${formatNumber(x)}, ${formatNumber(y)}), ${mark.label} is ${height}.`;
  },
};
