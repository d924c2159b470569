/** A vector. */
/** @import {Painter} from "../types.js" */
import { distance, pixelOf, stroke } from "../pen.js";
import { glide } from "../wire.js";

/** @type {Painter} */
export const arrow = {
  paint({ tail, head, color, label }, stage) {
    const [from, to] = [tail, head].map((end) => pixelOf(stage, glide(end, stage.time)));
    const length = distance(from, to);
    if (!(length > 2)) return;
    const barb = Math.min(10 * stage.zoom, length);
    const { context } = stage;
    context.translate(to.x, to.y);
    context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    stroke(stage, new Path2D(`M${-length} 0H${-0.8 * barb}`), { color, width: 2.2 });
    context.fillStyle = stage.theme.color(color);
    context.fill(new Path2D(`M0 0L${-barb} ${0.45 * barb}V${-0.45 * barb}Z`));
    const beyond = (11 * stage.zoom) / length;
    const [x, y] = [to.x + beyond * (to.x - from.x), to.y + beyond * (to.y - from.y)];
    stage.labels.push({ x, y, text: label, color, side: "on" });
  },
};
