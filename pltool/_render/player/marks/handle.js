/** Something to drag, with a button that deletes what it belongs to. */
/** @import {Handle} from "./types.js" */
/** @import {Painter, Pixel, Plot} from "../types.js" */
import { circle, pixelOf, fillOutlined, stroke } from "../shapes.js";

/**
 * @param {Handle} mark
 * @param {Plot} plot
 */
export function deleteButtonOf(mark, plot) {
  const { x, y } = pixelOf(plot, mark.at.data);
  const { left, top, width } = plot.rect;
  const [across, up] = [15 * plot.zoom, 13 * plot.zoom];
  // At an edge of the plot it goes to the other side, where it can still be reached.
  return {
    x: x + across < left + width ? x + across : x - across,
    y: y - up > top ? y - up : y + up,
  };
}

/**
 * @param {Pixel} centre
 * @param {number} reach
 */
function squareRound({ x, y }, reach) {
  return { left: x - reach, top: y - reach, width: 2 * reach, height: 2 * reach };
}

/** @type {Painter<Handle>} */
export const handle = {
  alwaysMoves: true,

  paint(mark, plot) {
    const { color, label, origin } = mark;
    const centre = pixelOf(plot, mark.at.data);
    if (origin) {
      const from = pixelOf(plot, origin.data);
      const spoke = new Path2D(`M${from.x} ${from.y}L${centre.x} ${centre.y}`);
      stroke(plot, spoke, { color, width: 1.2, dash: "dotted" });
    }
    const radius = (origin ? 4 : 5.5) * plot.zoom;
    fillOutlined(plot, circle(centre, radius), "paper");
    stroke(plot, circle(centre, radius), { color, width: 2.2 });
    plot.labels.push({ ...centre, text: label, color, side: "any", gap: radius + 3 });
    plot.controls.push(squareRound(centre, radius + 2));
    if (!mark.removes) return;
    const { x, y } = deleteButtonOf(mark, plot);
    plot.controls.push(squareRound({ x, y }, 6.5 * plot.zoom));
    const arm = 2.5 * plot.zoom;
    fillOutlined(plot, circle({ x, y }, 5.5 * plot.zoom), "paper");
    const cross = `M${x - arm} ${y - arm}L${x + arm} ${y + arm}M${x - arm} ${y + arm}L${x + arm} ${y - arm}`;
    stroke(plot, new Path2D(cross), { color, width: 1.5 });
  },
};
