/** A vector. */
/** @import {Arrow} from "./types.js" */
/** @import {Painter} from "../types.js" */
import { distance, pixelOf, stroke } from "../shapes.js";
import { interpolate } from "../wire.js";

/** @type {Painter<Arrow>} */
export const arrow = {
  paint({ tail, head, color, label }, plot) {
    const [from, to] = [tail, head].map((end) => pixelOf(plot, interpolate(end, plot.time)));
    const length = distance(from, to);
    if (!(length > 2)) return;
    const barb = Math.min(10 * plot.zoom, length);
    const { context } = plot;
    context.translate(to.x, to.y);
    context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    stroke(plot, new Path2D(`M${-length} 0H${-0.8 * barb}`), { color, width: 2.2 });
    context.fillStyle = plot.theme.color(color);
    context.fill(new Path2D(`M0 0L${-barb} ${0.45 * barb}V${-0.45 * barb}Z`));
    const beyond = (11 * plot.zoom) / length;
    const [x, y] = [to.x + beyond * (to.x - from.x), to.y + beyond * (to.y - from.y)];
    plot.labels.push({ x, y, text: label, color, side: "on" });
  },
};
