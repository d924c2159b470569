/** A function's contours, as its weights, shift and angle change. */
/** @import {Mark, Painter} from "../types.js" */
/** @import {Sheet} from "../surface.js" */
import { BANDS, shade } from "../contours.js";
import { clipTo, drawPixels } from "../pen.js";
import { posed, sampleOnScreen, sheetOf } from "../surface.js";
import { formatNumber } from "../text.js";
import { glide } from "../wire.js";

const CELLS_ACROSS = 110;
const RUNGS = 512;
const MOST_PIXELS = 1.2e6;

/**
 * @param {Mark} mark
 * @param {number} time
 */
function poseOf(mark, time) {
  const sheet = sheetOf(mark.surface, mark.weights ? glide(mark.weights, time) : [1], time);
  const shift = mark.shift ? glide(mark.shift, time) : [0, 0];
  return { sheet, pose: { shift, angle: mark.angle ? glide(mark.angle, time)[0] : 0 } };
}

/** @param {Sheet} sheet */
function rangeOf({ values }) {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, span: high - low || 1 };
}

/**
 * The exponent that puts the median value in the middle band, so contours are evenly spread.
 *
 * @param {Mark} mark
 */
function spreadingPower(mark) {
  const { sheet } = poseOf(mark, 0);
  const { low, span } = rangeOf(sheet);
  const sorted = sheet.values.filter(isFinite).sort();
  const median = (sorted[sorted.length >> 1] - low) / span;
  return Math.min(Math.max(Math.log(0.5) / Math.log(median), 0.1), 1) || 0.5;
}

/**
 * Levels for evenly spaced fourth roots of a share of the range. A power for each node is slow.
 *
 * @param {Mark} mark
 */
function ladderOf(mark) {
  const power = 4 * spreadingPower(mark);
  return new Float64Array(RUNGS + 2).map((_, i) => (BANDS - 0.5) * (i / RUNGS) ** power);
}

/**
 * @param {Float32Array} values
 * @param {{ low: number; span: number }} range
 * @param {Float64Array} ladder
 */
function turnIntoLevels(values, { low, span }, ladder) {
  for (let i = 0; i < values.length; i++) {
    const share = Math.min(Math.max((values[i] - low) / span, 0), 1);
    const height = RUNGS * Math.sqrt(Math.sqrt(share));
    const rung = height | 0;
    values[i] = ladder[rung] + (height - rung) * (ladder[rung + 1] - ladder[rung]);
  }
}

/** @type {Painter} */
export const field = {
  isGround: true,

  paint(mark, stage) {
    const { rect, context } = stage;
    const { sheet, pose } = poseOf(mark, stage.time);
    const affordable = Math.sqrt(MOST_PIXELS / (rect.width * rect.height));
    const density = Math.min(context.getTransform().a, affordable);
    const cell = Math.max(Math.round((density * rect.width) / CELLS_ACROSS), 2) | 0;
    const lattice = sampleOnScreen(stage, cell / density, sheet, pose);
    turnIntoLevels(lattice.values, rangeOf(sheet), (mark.ladder ??= ladderOf(mark)));
    const image = shade(lattice, cell, density * stage.zoom ** 0.5, stage.theme);
    clipTo(stage, mark.clip);
    const size = { width: image.width / density, height: image.height / density };
    drawPixels(stage, image, { ...rect, ...size });
  },

  describe(mark, stage, pointer) {
    const [x, y] = [stage.x.value(pointer.x), stage.y.value(pointer.y)];
    const { sheet, pose } = poseOf(mark, stage.time);
    const value = posed(sheet, pose)(x, y);
    const place = `${mark.label}(${formatNumber(x)}, ${formatNumber(y)})`;
    return isFinite(value) ? `${place} ≈ ${formatNumber(value)}` : `${place} is undefined`;
  },
};
