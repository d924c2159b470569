/** A polyline, polygon or cloud. */
/** @import {Line} from "./types.js" */
/** @import {Painter, Plot} from "../types.js" */
import { labelsInMargin } from "../axes.js";
import { curveSentence } from "../hover.js";
import { distance, pathOfPairs, pixelOf, stroke } from "../shapes.js";
import { frameOf, interpolate } from "../wire.js";

/** @param {Float32Array} pairs */
function definedPoints(pairs) {
  const points = Array.from({ length: pairs.length / 2 }, (_, i) => [
    pairs[2 * i],
    pairs[2 * i + 1],
  ]);
  return points.filter(([x, y]) => !isNaN(x + y));
}

/**
 * A round's own steps have no counterpart in the next round to interpolate towards. They are taken
 * one by one as their line of the algorithm runs.
 *
 * @param {Line} mark
 * @param {Plot} plot
 */
function pointsOf({ points, dots, width, denotes }, { time, stage }) {
  if (!(dots && width)) return interpolate(points, time);
  const [pairs, share] = [frameOf(points, stage?.frame ?? time), stage?.shareOf(denotes) ?? 1];
  if (share === 1) return pairs;
  const path = definedPoints(pairs);
  if (share === 0 || path.length < 2) return new Float32Array();
  const place = share * (path.length - 1);
  const [from, to] = path.slice(Math.floor(place));
  const head = from.map((value, i) => value + (place % 1) * (to[i] - value));
  return Float32Array.from([...path.slice(0, Math.floor(place) + 1), head].flat());
}

/** @type {Painter<Line>} */
export const line = {
  paint(mark, plot) {
    const { context, theme } = plot;
    const pairs = pointsOf(mark, plot);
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
    return near && curveSentence(plot, mark.label, near);
  },
};
