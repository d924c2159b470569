/** Filled contours, shaded pixel by pixel, which is faster than stroking them. */
/** @import {Mark, Painter} from "../types.js" */
/** @import {Lattice, Sheet} from "../surface.js" */
/** @import {Theme} from "../theme.js" */
import { clipTo, drawPixels } from "../pen.js";
import { sampleOnScreen, sheetOf, valueAt } from "../surface.js";
import { formatNumber } from "../text.js";
import { mix, packed } from "../theme.js";
import { glide } from "../wire.js";

const BANDS = 16;
const LINE_SHADES = 16;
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
  for (const value of values) {
    if (!isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, span: high - low || 1 };
}

/**
 * The exponent that puts the median value in the middle band, so contours are evenly spread. *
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
 * A colour for each band, and for each strength of contour line over it.
 *
 * @param {Theme} theme
 */
function shadesOf(theme) {
  const [low, high, line] = ["fieldLow", "fieldHigh", "fieldLine"].map((role) => theme.rgb(role));
  return Uint32Array.from({ length: (BANDS + 1) * LINE_SHADES }, (_, i) => {
    const band = mix(low, high, Math.min(Math.floor(i / LINE_SHADES) / (BANDS - 3), 1) ** 0.8);
    return packed(mix(band, line, (0.5 * (i % LINE_SHADES)) / LINE_SHADES));
  });
}

/**
 * @param {Lattice} lattice Of levels from 0 to BANDS; a contour lies at each whole number.
 * @param {number} cell In the image's pixels.
 * @param {number} lineWidth
 * @param {Theme} theme
 */
function shade({ values, columns, rows }, cell, lineWidth, theme) {
  const image = new ImageData((columns - 1) * cell, (rows - 1) * cell);
  const pixels = new Uint32Array(image.data.buffer);
  const { width } = image;
  const shades = shadesOf(theme);
  const hatch = packed(theme.rgb("muted"), 0.55);
  for (let row = 0; row < rows - 1; row++) {
    for (let column = 0; column < columns - 1; column++) {
      const corner = row * columns + column;
      const a = values[corner];
      const b = values[corner + 1];
      const c = values[corner + columns];
      const d = values[corner + columns + 1];
      const rise = Math.sqrt((b - a + d - c) ** 2 + (c - a + d - b) ** 2) / (2 * cell);
      const fade = LINE_SHADES / (rise * lineWidth + 1e-9);
      for (let j = 0; j < cell; j++) {
        const down = (j + 0.5) / cell;
        const left = a + (c - a) * down;
        const step = (b + (d - b) * down - left) / cell;
        const y = row * cell + j;
        for (let i = 0, x = column * cell; i < cell; i++, x++) {
          if (rise !== rise) {
            if ((x + y) % 7 === 0) pixels[y * width + x] = hatch; // undefined here
            continue;
          }
          const level = left + step * (i + 0.5);
          const nearest = (level + 0.5) | 0;
          const strength = LINE_SHADES - 0.01 - Math.abs(level - nearest) * fade;
          const line = strength > 0 && nearest > 0 ? strength | 0 : 0;
          pixels[y * width + x] = shades[(level | 0) * LINE_SHADES + line];
        }
      }
    }
  }
  return image;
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
    const cell = Math.max(Math.round((density * rect.width) / CELLS_ACROSS), 2);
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
