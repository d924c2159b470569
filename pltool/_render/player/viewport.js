/** The part of a view that zooming and panning have brought into sight. */
/** @import {Span} from "./scale.js" */

const NARROWEST = 1 / 200;

/**
 * @param {number} low
 * @param {number} width
 * @returns {Span}
 */
function withinWhole(low, width) {
  const start = Math.min(Math.max(low, 0), 1 - width);
  return [start, start + width];
}

export class Viewport {
  /** @type {{ x: Span; y: Span }} */
  spans = { x: [0, 1], y: [0, 1] };

  get magnification() {
    return 1 / (this.spans.x[1] - this.spans.x[0]);
  }

  get zoomed() {
    return this.magnification > 1.0001;
  }

  /**
   * @param {number} factor
   * @param {{ x?: number; y?: number }} fixed What stays put, in shares of the plot. An axis left
   *   out is not zoomed.
   */
  zoom(factor, fixed) {
    for (const axis of /** @type {const} */ (["x", "y"])) {
      const share = fixed[axis];
      if (share === undefined) continue;
      const [low, high] = this.spans[axis];
      const width = Math.min(Math.max((high - low) / factor, NARROWEST), 1);
      this.spans[axis] = withinWhole(low + share * (high - low - width), width);
    }
  }

  /** @param {{ x: number; y: number }} shift In shares of the plot. */
  pan(shift) {
    for (const axis of /** @type {const} */ (["x", "y"])) {
      const [low, high] = this.spans[axis];
      this.spans[axis] = withinWhole(low - shift[axis] * (high - low), high - low);
    }
  }
}
