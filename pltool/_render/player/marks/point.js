/** One symbol. */
/** @import {Point} from "./types.js" */
/** @import {Painter, Pixel} from "../types.js" */
import { circle, distance, formatPoint, pixelOf, fillOutlined, stroke } from "../shapes.js";
import { frameOf, interpolate } from "../wire.js";

/** Tips and the notches between them, as a share of the radius. @type {Record<string, number[]>} */
const STARS = { star: [5, 0.45], diamond: [2, 1], cross: [4, 0.25] };

/**
 * @param {Pixel} centre
 * @param {number} radius
 * @param {string} symbol
 */
function starShape({ x, y }, radius, symbol) {
  const [tips, notch] = STARS[symbol];
  const path = new Path2D();
  for (let i = 0; i < 2 * tips; i++) {
    const angle = (i * Math.PI) / tips + (symbol === "cross" ? Math.PI / 4 : 0);
    const reach = 1.3 * radius * (i % 2 ? notch : 1);
    path.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  path.closePath();
  return path;
}

/** @type {Painter<Point>} */
export const point = {
  paint({ at, color, label, symbol, size, side }, plot) {
    const centre = pixelOf(plot, interpolate(at, plot.time));
    const radius = size * plot.zoom;
    if (symbol === "ring") stroke(plot, circle(centre, radius), { color });
    if (symbol === "dot") fillOutlined(plot, circle(centre, radius), color);
    if (symbol in STARS) fillOutlined(plot, starShape(centre, radius, symbol), color);
    plot.labels.push({ ...centre, text: label, color, side, gap: radius + 2 });
  },

  describe({ at, label }, plot, pointer) {
    const place = frameOf(at, plot.time);
    const near = distance(pixelOf(plot, place), pointer) < 10;
    return near && label && !plot.view.bare
      ? `The point “${label}” is at ${formatPoint(place)}.`
      : undefined;
  },
};
