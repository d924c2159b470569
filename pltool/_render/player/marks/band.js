/** The area between two series. */
/** @import {Painter} from "../types.js" */
import { pathThrough } from "../pen.js";
import { formatNumber } from "../text.js";
import { nearestIndex } from "../wire.js";

/** @type {Painter} */
export const band = {
  paint({ x, lower, upper, color, label, opacity }, stage) {
    const count = x.data.length;
    const outline = pathThrough(
      stage,
      2 * count,
      (i) => x.data[i < count ? i : 2 * count - 1 - i],
      (i) => (i < count ? upper.data[i] : lower.data[2 * count - 1 - i]),
    );
    stage.context.globalAlpha = opacity;
    stage.context.fillStyle = stage.theme.color(color);
    stage.context.fill(outline);
    const [top, bottom] = [upper, lower].map((edge) => stage.y.pixel(edge.data[count - 1]));
    if (bottom - top < 1) return;
    stage.labels.push({ x: 0, y: (top + bottom) / 2, text: label, color, side: "margin" });
  },

  describe({ x, lower, upper, label }, stage, pointer) {
    const i = nearestIndex(x.data, stage.x.value(pointer.x));
    return label ? `${label}: ${formatNumber(upper.data[i] - lower.data[i])}` : undefined;
  },
};
