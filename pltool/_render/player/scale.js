/** From values to pixels, and the ticks along the way. */
/** @import {Axis} from "./types.js" */
import { formatExactly, formatNumber, powerOfTen } from "./text.js";

/** @typedef {[number, number]} Span The part of an axis that shows, as shares of the whole. */

// Canvas drops paths with enormous coordinates.
const FARTHEST_PIXEL = 1e5;
// Over a wider ratio than this, even steps crowd at the top of a logarithmic axis.
const BUNCHED = 8;

export class Scale {
  /**
   * @param {Axis} axis
   * @param {Span} span
   * @param {number} from
   * @param {number} to In pixels.
   */
  constructor(axis, span, from, to) {
    this.log = axis.log;
    const [low, high] = [axis.low, axis.high].map((end) => (axis.log ? Math.log10(end) : end));
    this.low = low + span[0] * (high - low);
    this.high = low + span[1] * (high - low);
    this.from = from;
    this.slope = (to - from) / (this.high - this.low);
  }

  /**
   * On a log axis, zero and whatever else lies below rests on the bottom.
   *
   * @param {number} value
   */
  pixel(value) {
    const place = this.log ? Math.max(Math.log10(Math.max(value, 0)), this.low) : value;
    const pixel = this.from + this.slope * (place - this.low);
    return Math.min(Math.max(pixel, -FARTHEST_PIXEL), FARTHEST_PIXEL);
  }

  /** @param {number} pixel */
  value(pixel) {
    const place = this.low + (pixel - this.from) / this.slope;
    return this.log ? 10 ** place : place;
  }

  /**
   * @param {number} spacing The least distance between ticks, in pixels.
   * @param {number} [leastStep]
   */
  ticks(spacing, leastStep = 0) {
    const wanted = spacing / Math.abs(this.slope);
    if (this.log && Math.floor(this.high) > Math.ceil(this.low)) {
      const plain = this.low > -4 && this.high < 5;
      return multiples(Math.ceil(wanted), this.low, this.high).map((exponent) => ({
        value: 10 ** exponent,
        text:
          plain || exponent === 0 || exponent === 1
            ? formatNumber(10 ** exponent)
            : powerOfTen(exponent),
      }));
    }
    const [low, high] = this.log ? [10 ** this.low, 10 ** this.high] : [this.low, this.high];
    if (this.log && high > BUNCHED * low) {
      const factors = wanted < Math.log10(2) ? [1, 2, 5] : [1, 3];
      const decade = 10 ** Math.floor(this.low);
      const values = [decade, 10 * decade]
        .flatMap((power) => factors.map((factor) => factor * power))
        .filter((value) => low <= value && value <= high);
      if (values.length > 1) return values.map((value) => ({ value, text: formatNumber(value) }));
    }
    const share = (wanted / (this.high - this.low)) * (this.log ? 1.5 : 1);
    const step = Math.max(roundStep(Math.min(share, 0.4) * (high - low)), leastStep);
    return multiples(step, low, high).map((value) => ({
      value,
      text: formatExactly(
        value,
        Math.max(3, Math.ceil(Math.log10(Math.abs(value) / step + 1)) + 1),
      ),
    }));
  }
}

/**
 * The next of 1, 2 and 5 times a power of ten.
 *
 * @param {number} step
 */
function roundStep(step) {
  const decade = 10 ** Math.floor(Math.log10(step));
  return decade * ([1, 2, 5].find((factor) => factor * decade >= step) ?? 10);
}

/**
 * @param {number} step
 * @param {number} low
 * @param {number} high
 */
function multiples(step, low, high) {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: Math.min(length, 50) }, (_, i) => (first + i) * step);
}
