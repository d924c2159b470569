/** The area between two series. */
/** @import {Band} from "./types.js" */
/** @import {Painter} from "../types.js" */
import { pathThrough } from "../shapes.js";
import { nearestIndex } from "../wire.js";

/** @type {Painter<Band>} */
export const band = {
  paint({ x, lower, upper, color, label, opacity }, plot) {
    const count = x.data.length;
    const outline = pathThrough(
      plot,
      2 * count,
      (i) => x.data[i < count ? i : 2 * count - 1 - i],
      (i) => (i < count ? upper.data[i] : lower.data[2 * count - 1 - i]),
    );
    plot.context.globalAlpha = opacity;
    plot.context.fillStyle = plot.theme.color(color);
    plot.context.fill(outline);
    const [top, bottom] = [upper, lower].map((edge) => plot.y.pixel(edge.data[count - 1]));
    if (bottom - top < 1) return;
    plot.labels.push({ x: 0, y: (top + bottom) / 2, text: label, color, side: "margin" });
  },

  heightAt({ x, lower, upper }, tick) {
    const i = nearestIndex(x.data, tick);
    return upper.data[i] - lower.data[i];
  },
};
