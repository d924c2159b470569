/** One symbol. */
/** @import {Painter, Pixel} from "../types.js" */
import { circle, distance, formatPoint, pixelOf, stamp, stroke } from "../pen.js";
import { frameOf, glide } from "../wire.js";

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

/** @type {Painter} */
export const point = {
  paint({ at, color, label, symbol, size, side }, stage) {
    const centre = pixelOf(stage, glide(at, stage.time));
    const radius = size * stage.zoom;
    if (symbol === "ring") stroke(stage, circle(centre, radius), { color });
    if (symbol === "dot") stamp(stage, circle(centre, radius), color);
    if (symbol in STARS) stamp(stage, starShape(centre, radius, symbol), color);
    stage.labels.push({ ...centre, text: label, color, side, gap: radius + 2 });
  },

  describe({ at, label }, stage, pointer) {
    const place = frameOf(at, stage.time);
    const near = distance(pixelOf(stage, place), pointer) < 10;
    return near && label && !stage.view.bare ? `${label}: ${formatPoint(place)}` : undefined;
  },
};
