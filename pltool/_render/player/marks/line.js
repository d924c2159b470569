/** A polyline, polygon or cloud. */
/** @import {Painter} from "../types.js" */
import { labelsInMargin } from "../axes.js";
import { distance, formatPoint, pathOfPairs, pixelOf, stroke } from "../pen.js";
import { frameOf, glide } from "../wire.js";

/** @param {Float32Array} pairs */
function definedPoints(pairs) {
  const points = Array.from({ length: pairs.length / 2 }, (_, i) => [
    pairs[2 * i],
    pairs[2 * i + 1],
  ]);
  return points.filter(([x, y]) => !isNaN(x + y));
}

/** @type {Painter} */
export const line = {
  paint(mark, stage) {
    const { context, theme } = stage;
    // A round's own steps have no counterpart in the next round to glide towards.
    const pairs = (mark.dots && mark.width ? frameOf : glide)(mark.points, stage.time);
    const path = pathOfPairs(stage, pairs);
    if (mark.closed) path.closePath();
    context.fillStyle = theme.color(mark.color);
    if (mark.fill) {
      context.globalAlpha = mark.fill;
      context.fill(path);
    }
    context.globalAlpha = mark.opacity;
    stroke(stage, path, mark);
    if (!mark.dots && !mark.label) return;

    const pixels = definedPoints(pairs).map((point) => pixelOf(stage, point));
    for (const { x, y } of mark.dots ? pixels : []) {
      context.beginPath();
      context.arc(x, y, mark.dots * stage.zoom, 0, 2 * Math.PI);
      context.fill();
    }
    const side = labelsInMargin(stage.view) && mark.width && !mark.closed ? "margin" : "any";
    const end = pixels.at(-1);
    if (end) stage.labels.push({ ...end, text: mark.label, color: mark.color, side });
  },

  describe(mark, stage, pointer) {
    if (!mark.label) return;
    const near = definedPoints(frameOf(mark.points, stage.time)).find(
      (point) => distance(pixelOf(stage, point), pointer) < 8,
    );
    return near && `${mark.label}: ${formatPoint(near)}`;
  },
};
