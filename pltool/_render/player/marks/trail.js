/** A curve that is drawn up to the playhead. */
/** @import {Trail} from "./types.js" */
/** @import {Painter, Plot} from "../types.js" */
import { labelsInMargin } from "../axes.js";
import { curveSentence } from "../hover.js";
import { circle, distance, pathThrough, pixelOf, fillOutlined, stroke } from "../shapes.js";
import { formatNumber } from "../text.js";
import { frameOf, nearestIndex } from "../wire.js";

/**
 * @param {Trail} mark
 * @param {Plot} plot
 * @param {number} count
 */
function pathOf({ x, y }, plot, count) {
  return pathThrough(
    plot,
    count,
    (i) => x.data[i],
    (i) => y.data[i],
  );
}

/**
 * The playhead's place among the curve's points.
 *
 * @param {Trail} mark
 * @param {number} time
 */
function placeAt({ stops }, time) {
  const [now, next = now] = frameOf(stops, 0).subarray(Math.floor(time));
  return now + (time % 1) * (next - now);
}

/** @type {Painter<Trail>} */
export const trail = {
  alwaysMoves: true,

  preview(mark, plot) {
    if (!mark.preview) return;
    plot.context.globalAlpha = 0.2;
    stroke(plot, pathOf(mark, plot, mark.x.data.length), mark);
  },

  paint(mark, plot) {
    const place = placeAt(mark, plot.time);
    const index = Math.floor(place);
    const [from, to] = [index, Math.ceil(place)].map((i) =>
      pixelOf(plot, [mark.x.data[i], mark.y.data[i]]),
    );
    const share = place - index;
    const head = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
    plot.context.globalAlpha = mark.opacity;
    const path = pathOf(mark, plot, index + 1);
    path.lineTo(head.x, head.y);
    stroke(plot, path, mark);
    const radius = mark.head * plot.zoom;
    if (radius) fillOutlined(plot, circle(head, radius), mark.color);

    const value = mark.y.data[mark.stops.data[Math.floor(plot.time)]];
    const readout = plot.view.readout && mark.label && !isNaN(value);
    const text = readout ? `${mark.label} ${formatNumber(value)}` : mark.label;
    if (!labelsInMargin(plot.view)) {
      plot.labels.push({ ...head, text, color: mark.color, side: "any", gap: radius + 1 });
      return;
    }
    // A number stands at its own height on the axis, and a name alone at the curve's end.
    const height = readout ? value : (mark.y.data.findLast((y) => !isNaN(y)) ?? NaN);
    plot.labels.push({ x: 0, y: plot.y.pixel(height), text, color: mark.color, side: "margin" });
  },

  describe(mark, plot, pointer) {
    if (!mark.label || plot.view.x === null) return;
    for (let i = Math.floor(placeAt(mark, plot.time)); i >= 0; i--) {
      const point = [mark.x.data[i], mark.y.data[i]];
      const near = distance(pixelOf(plot, point), pointer) < 8;
      if (near && !plot.view.bare) return curveSentence(plot, mark.label, point);
    }
  },

  heightAt({ x, y }, tick) {
    return y.data[nearestIndex(x.data, tick)];
  },
};
