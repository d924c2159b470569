/** Rectangles that come and go with the stages of a search. */
/** @import {Boxes} from "./types.js" */
/** @import {Painter} from "../types.js" */
import { interpolate } from "../wire.js";

// A box that has closed in on a point must still be seen.
const LEAST_PIXELS = 3;

/** @type {Painter<Boxes>} */
export const boxes = {
  paint({ corners, stages, stage, color, lasting }, { context, theme, time, x, y }) {
    const now = Math.floor(interpolate(stage, time)[0]);
    const path = new Path2D();
    stages.data.forEach((own, i) => {
      if (lasting ? own > now : own !== now) return;
      const [left, right, bottom, top] = corners.data.subarray(4 * i, 4 * i + 4);
      const [width, height] = [x.pixel(right) - x.pixel(left), y.pixel(bottom) - y.pixel(top)];
      const [across, down] = [width, height].map((side) =>
        Math.max(side, lasting ? 0 : LEAST_PIXELS),
      );
      path.rect(
        x.pixel(left) - (across - width) / 2,
        y.pixel(top) - (down - height) / 2,
        across,
        down,
      );
    });
    context.fillStyle = context.strokeStyle = theme.color(color);
    context.lineWidth = 1;
    context.globalAlpha = lasting ? 0.45 : 0.9;
    context.stroke(path);
    context.globalAlpha = 0.25;
    if (!lasting) context.fill(path);
  },
};
