/** Filled contours, shaded pixel by pixel, which is faster than stroking them. */
/** @import {Lattice} from "./surface.js" */
/** @import {Theme} from "./theme.js" */
import { BANDS } from "./levels.js";
import { mix, packed } from "./theme.js";

const LINE_SHADES = 16;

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

/** @type {WeakMap<Theme, Uint32Array>} */
const SHADES = new WeakMap();

/** Kept between frames, since clearing a new one costs as much as shading it. */
let image = new ImageData(1, 1);

/**
 * Most cells lie inside one band, so each row of cells is first filled flat, a line at a time.
 *
 * @param {Lattice} lattice Of levels from 0 to BANDS; a contour lies at each whole number.
 * @param {number} cell In the image's pixels.
 * @param {number} lineWidth
 * @param {Theme} theme
 */
export function shade({ values, columns, rows }, cell, lineWidth, theme) {
  const [width, height] = [(columns - 1) * cell, (rows - 1) * cell];
  if (image.width !== width || image.height !== height) image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const shades = SHADES.get(theme) ?? shadesOf(theme);
  SHADES.set(theme, shades);
  const hatch = packed(theme.rgb("muted"), 0.55);
  const target = { pixels, width, cell, shades, hatch, lineWidth };
  for (let row = 0; row < rows - 1; row++) {
    const top = row * cell * width;
    const upper = values.subarray(row * columns);
    fillFlat(target, top, upper);
    addContours(target, top, upper, upper.subarray(columns));
  }
  return image;
}

/**
 * @typedef {object} Target
 * @property {Uint32Array} pixels
 * @property {number} width
 * @property {number} cell
 * @property {Uint32Array} shades
 * @property {number} hatch
 * @property {number} lineWidth
 */

/**
 * @param {Target} target
 * @param {number} top The row's first pixel.
 * @param {Float64Array} levels
 */
function fillFlat({ pixels, width, cell, shades }, top, levels) {
  for (let column = 0, at = top; at < top + width; column++) {
    const color = shades[(levels[column] | 0) * LINE_SHADES];
    for (let i = 0; i < cell; i++) pixels[at++] = color;
  }
  for (let j = 1; j < cell; j++) pixels.copyWithin(top + j * width, top, top + width);
}

/**
 * Shades again the cells that a contour comes near, and hatches those with no value.
 *
 * @param {Target} target
 * @param {number} top
 * @param {Float64Array} upper
 * @param {Float64Array} lower The levels along the row's two edges.
 */
function addContours({ pixels, width, cell, shades, hatch, lineWidth }, top, upper, lower) {
  const pitch = 1 / cell;
  for (let column = 0; column * cell < width; column++) {
    const a = upper[column];
    const b = upper[column + 1];
    const c = lower[column];
    const d = lower[column + 1];
    const across = b - a + d - c;
    const down = c - a + d - b;
    const reach = 0.5 * pitch * lineWidth * Math.sqrt(across * across + down * down);
    if (((Math.min(a, b, c, d) - reach) | 0) === ((Math.max(a, b, c, d) + reach) | 0) && reach >= 0)
      continue;
    const fade = LINE_SHADES / (reach + 1e-9);
    for (let j = 0; j < cell; j++) {
      const first = top + j * width + column * cell;
      if (Number.isNaN(reach)) {
        const diagonal = top / width + j + column * cell;
        for (let i = 0; i < cell; i++) pixels[first + i] = (diagonal + i) % 7 ? 0 : hatch;
        continue;
      }
      const share = (j + 0.5) * pitch;
      const left = a + (c - a) * share;
      const step = (b + (d - b) * share - left) * pitch;
      for (let i = 0, level = left + step / 2; i < cell; i++, level += step) {
        const nearest = (level + 0.5) | 0;
        const strength = LINE_SHADES - 0.01 - Math.abs(level - nearest) * fade;
        const line = strength > 0 && nearest > 0 ? strength | 0 : 0;
        pixels[first + i] = shades[(level | 0) * LINE_SHADES + line];
      }
    }
  }
}
