/** A polyline, polygon or cloud. */
/** @import {Line} from "./types.js" */
/** @import {Painter} from "../types.js" */
import { labelsInMargin } from "../axes.js";
import { distance, formatPoint, pathOfPairs, pixelOf, stroke } from "../shapes.js";
import { frameOf, interpolate } from "../wire.js";

/** @param {Float32Array} pairs */
function definedPoints(pairs) {
  const points = Array.from({ length: pairs.length / 2 }, (_, i) => [
    pairs[2 * i],
    pairs[2 * i + 1],
  ]);
  return points.filter(([x, y]) => !isNaN(x + y));
}

/** @type {Painter<Line>} */
export const line = {
  paint(mark, plot) {
    const { context, theme } = plot;
    // A round's own steps have no counterpart in the next round to interpolate towards.
    const pairs = (mark.dots && mark.width ? frameOf : interpolate)(mark.points, plot.time);
    const path = pathOfPairs(plot, pairs);
    if (mark.closed) path.closePath();
    context.fillStyle = theme.color(mark.color);
    if (mark.fill) {
      context.globalAlpha = mark.fill;
      context.fill(path);
    }
    context.globalAlpha = mark.opacity;
    stroke(plot, path, mark);
    if (!mark.dots && !mark.label) return;

    const pixels = definedPoints(pairs).map((point) => pixelOf(plot, point));
    for (const { x, y } of mark.dots ? pixels : []) {
      context.beginPath();
      context.arc(x, y, mark.dots * plot.zoom, 0, 2 * Math.PI);
      context.fill();
    }
    const side = labelsInMargin(plot.view) && mark.width && !mark.closed ? "margin" : "any";
    const end = pixels.at(-1);
    if (end) plot.labels.push({ ...end, text: mark.label, color: mark.color, side });
  },

  describe(mark, plot, pointer) {
    if (!mark.label) return;
    const near = definedPoints(frameOf(mark.points, plot.time)).find(
      (point) => distance(pixelOf(plot, point), pointer) < 8,
    );
    return near && `${mark.label}: ${formatPoint(near)}`;
  },
};
