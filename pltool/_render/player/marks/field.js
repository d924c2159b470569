/** A function's contours, as its weights, shift and angle change. */
/** @import {Mark, Painter, Stage} from "../types.js" */
import { shade } from "../contours.js";
import { ladderOf, levelByArea, levelByLadder, rangeOf } from "../levels.js";
import { clipTo, drawPixels } from "../pen.js";
import { posed, sampleOnScreen, sheetOf } from "../surface.js";
import { formatNumber } from "../text.js";
import { glide } from "../wire.js";

const CELLS_ACROSS = 110;
const MOST_PIXELS = 1.2e6;
// A function that varies by less than this many times its error would be drawn as noise.
const LEAST_SIGNAL = 200;
const FLAT_LEVEL = 9.5;

/**
 * @param {Mark} mark
 * @param {number} time
 */
function poseOf(mark, time) {
  const sheet = sheetOf(mark.surface, mark.weights ? glide(mark.weights, time) : [1], time);
  const shift = mark.shift ? glide(mark.shift, time) : [0, 0];
  return { sheet, pose: { shift, angle: mark.angle ? glide(mark.angle, time)[0] : 0 } };
}

/**
 * Each of the surface's functions apart, and what each adds to a penalized field. They are joined
 * after interpolation, which would ring where a penalty sets in.
 *
 * @param {Mark} mark
 * @param {number} time
 */
function penalizedTerms(mark, time) {
  const [weights, penalties] = [glide(mark.weights, time), glide(mark.penalties, time)];
  return Array.from(weights, (weight, k) => {
    const alone = Array.from(weights, (_, i) => Number(i === k));
    const penalty = k ? penalties[k - 1] : 0;
    const floor = k ? -weight / penalty : -Infinity;
    /** @param {number} value */
    const term = (value) => {
      const clipped = Math.max(value, floor);
      return (weight + (penalty / 2) * clipped) * clipped;
    };
    return { sheet: sheetOf(mark.surface, alone, time), term };
  });
}

/**
 * @param {Mark} mark
 * @param {Stage} stage
 * @param {number} cell
 */
function penalizedLevels(mark, stage, cell) {
  const [total, ...rest] = penalizedTerms(mark, stage.time).map(({ sheet, term }) => {
    const lattice = sampleOnScreen(stage, cell, sheet);
    for (let i = 0; i < lattice.values.length; i++) lattice.values[i] = term(lattice.values[i]);
    return lattice;
  });
  for (const { values } of rest)
    for (let i = 0; i < values.length; i++) total.values[i] += values[i];
  levelByArea(total.values);
  return total;
}

/**
 * @param {Mark} mark
 * @param {Stage} stage
 * @param {number} cell
 */
function weightedLevels(mark, stage, cell) {
  const { sheet, pose } = poseOf(mark, stage.time);
  const lattice = sampleOnScreen(stage, cell, sheet, pose);
  const range = rangeOf(sheet.values);
  if (range.span > LEAST_SIGNAL * sheet.error) {
    levelByLadder(lattice.values, range, (mark.ladder ??= ladderOf(poseOf(mark, 0).sheet.values)));
    return lattice;
  }
  const { left, top, width, height } = stage.rect;
  const place = { x: left + width / 2, y: top + 0.08 * height };
  if (range.span >= 0)
    stage.labels.push({ ...place, text: `${mark.label} is flat`, color: "ink", side: "on" });
  return { ...lattice, values: lattice.values.map((value) => 0 * value + FLAT_LEVEL) };
}

/** @type {Painter} */
export const field = {
  isGround: true,

  paint(mark, stage) {
    const { rect, context } = stage;
    const affordable = Math.sqrt(MOST_PIXELS / (rect.width * rect.height));
    const density = Math.min(context.getTransform().a, affordable);
    const cell = Math.max(Math.round((density * rect.width) / CELLS_ACROSS), 2) | 0;
    const levels = (mark.penalties ? penalizedLevels : weightedLevels)(mark, stage, cell / density);
    const image = shade(levels, cell, density * stage.zoom ** 0.5, stage.theme);
    clipTo(stage, mark.clip);
    const size = { width: image.width / density, height: image.height / density };
    drawPixels(stage, image, { ...rect, ...size });
  },

  describe(mark, stage, pointer) {
    const [x, y] = [stage.x.value(pointer.x), stage.y.value(pointer.y)];
    const { sheet, pose } = poseOf(mark, stage.time);
    const terms = mark.penalties ? penalizedTerms(mark, stage.time) : [{ sheet, term: Number }];
    const value = terms.reduce((sum, each) => sum + each.term(posed(each.sheet, pose)(x, y)), 0);
    const place = `${mark.label}(${formatNumber(x)}, ${formatNumber(y)})`;
    return isFinite(value) ? `${place} ≈ ${formatNumber(value)}` : `${place} is undefined`;
  },
};
