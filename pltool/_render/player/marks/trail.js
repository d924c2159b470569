/** A curve that is drawn up to the playhead. */
/** @import {Mark, Painter, Stage} from "../types.js" */
import { labelsInMargin } from "../axes.js";
import { circle, distance, formatPoint, pathThrough, pixelOf, stamp, stroke } from "../pen.js";
import { formatNumber } from "../text.js";
import { frameOf, nearestIndex } from "../wire.js";

/**
 * @param {Mark} mark
 * @param {Stage} stage
 * @param {number} count
 */
function pathOf({ x, y }, stage, count) {
  return pathThrough(
    stage,
    count,
    (i) => x.data[i],
    (i) => y.data[i],
  );
}

/**
 * The playhead's place among the curve's points.
 *
 * @param {Mark} mark
 * @param {number} time
 */
function placeAt({ stops }, time) {
  const [now, next = now] = frameOf(stops, 0).subarray(Math.floor(time));
  return now + (time % 1) * (next - now);
}

/** @type {Painter} */
export const trail = {
  alwaysMoves: true,

  preview(mark, stage) {
    if (!mark.preview) return;
    stage.context.globalAlpha = 0.2;
    stroke(stage, pathOf(mark, stage, mark.x.data.length), mark);
  },

  paint(mark, stage) {
    const place = placeAt(mark, stage.time);
    const index = Math.floor(place);
    const [from, to] = [index, Math.ceil(place)].map((i) =>
      pixelOf(stage, [mark.x.data[i], mark.y.data[i]]),
    );
    const share = place - index;
    const head = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
    stage.context.globalAlpha = mark.opacity;
    const path = pathOf(mark, stage, index + 1);
    path.lineTo(head.x, head.y);
    stroke(stage, path, mark);
    const radius = mark.head * stage.zoom;
    if (radius) stamp(stage, circle(head, radius), mark.color);

    const value = mark.y.data[mark.stops.data[Math.floor(stage.time)]];
    const readout = stage.view.readout && mark.label && !isNaN(value);
    const text = readout ? `${mark.label} ${formatNumber(value)}` : mark.label;
    if (!labelsInMargin(stage.view)) {
      stage.labels.push({ ...head, text, color: mark.color, side: "any", gap: radius + 1 });
      return;
    }
    const last = mark.y.data.findLast((/** @type {number} */ y) => !isNaN(y));
    stage.labels.push({ x: 0, y: stage.y.pixel(last), text, color: mark.color, side: "margin" });
  },

  describe(mark, stage, pointer) {
    if (!mark.label) return;
    if (stage.view.x === null) {
      const value = mark.y.data[nearestIndex(mark.x.data, stage.x.value(pointer.x))];
      return `${mark.label}: ${formatNumber(value, 4)}`;
    }
    for (let i = Math.floor(placeAt(mark, stage.time)); i >= 0; i--) {
      const point = [mark.x.data[i], mark.y.data[i]];
      const near = distance(pixelOf(stage, point), pointer) < 8;
      if (near && !stage.view.bare) return `${mark.label}: ${formatPoint(point)}`;
    }
  },
};
