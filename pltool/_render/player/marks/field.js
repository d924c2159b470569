/** A function's contours, as its weights, shift and angle change. */
/** @import {Mark, Painter} from "../types.js" */
/** @import {Sheet} from "../surface.js" */
import { BANDS, shade } from "../contours.js";
import { clipTo, drawPixels } from "../pen.js";
import { sampleOnScreen, sheetOf, valueAt } from "../surface.js";
import { formatNumber } from "../text.js";
import { glide } from "../wire.js";

const CELLS_ACROSS = 110;
const MOST_PIXELS = 1.2e6;

/**
 * @param {Mark} mark
 * @param {number} time
 */
function poseOf(mark, time) {
  const sheet = sheetOf(mark.surface, mark.weights ? glide(mark.weights, time) : [1], time);
  const [shiftX, shiftY] = mark.shift ? glide(mark.shift, time) : [0, 0];
  const angle = mark.angle ? glide(mark.angle, time)[0] : 0;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  /**
   * @param {number} x
   * @param {number} y
   */
  const valueOf = (x, y) =>
    valueAt(
      sheet,
      cos * (x - shiftX) + sin * (y - shiftY),
      cos * (y - shiftY) - sin * (x - shiftX),
    );
  return { sheet, valueOf };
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

/** @type {Painter} */
export const field = {
  isGround: true,

  paint(mark, stage) {
    const { rect, context } = stage;
    const { sheet, valueOf } = poseOf(mark, stage.time);
    const { low, span } = rangeOf(sheet);
    const power = (mark.power ??= spreadingPower(mark));
    const affordable = Math.sqrt(MOST_PIXELS / (rect.width * rect.height));
    const density = Math.min(context.getTransform().a, affordable);
    const cell = Math.max(Math.round((density * rect.width) / CELLS_ACROSS), 2) | 0;
    const lattice = sampleOnScreen(
      stage,
      cell / density,
      (x, y) => (BANDS - 0.5) * Math.min(Math.max((valueOf(x, y) - low) / span, 0), 1) ** power,
    );
    const image = shade(lattice, cell, density * stage.zoom ** 0.5, stage.theme);
    clipTo(stage, mark.clip);
    const size = { width: image.width / density, height: image.height / density };
    drawPixels(stage, image, { ...rect, ...size });
  },

  describe(mark, stage, pointer) {
    const [x, y] = [stage.x.value(pointer.x), stage.y.value(pointer.y)];
    const value = poseOf(mark, stage.time).valueOf(x, y);
    const place = `${mark.label}(${formatNumber(x)}, ${formatNumber(y)})`;
    return isFinite(value) ? `${place} ≈ ${formatNumber(value)}` : `${place} is undefined`;
  },
};
