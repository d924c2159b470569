/** Something to drag, with a button that deletes what it belongs to. */
/** @import {Mark, Painter, Pixel, Stage} from "../types.js" */
import { circle, pixelOf, stamp, stroke } from "../pen.js";

/**
 * @param {Mark} mark
 * @param {Stage} stage
 */
export function deleteButtonOf(mark, stage) {
  const { x, y } = pixelOf(stage, mark.at.data);
  const { left, top, width } = stage.rect;
  const [across, up] = [15 * stage.zoom, 13 * stage.zoom];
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

/** @type {Painter} */
export const handle = {
  alwaysMoves: true,

  paint(mark, stage) {
    const { color, label, origin } = mark;
    const centre = pixelOf(stage, mark.at.data);
    if (origin) {
      const from = pixelOf(stage, origin.data);
      const spoke = new Path2D(`M${from.x} ${from.y}L${centre.x} ${centre.y}`);
      stroke(stage, spoke, { color, width: 1.2, dash: "dotted" });
    }
    const radius = (origin ? 4 : 5.5) * stage.zoom;
    stamp(stage, circle(centre, radius), "paper");
    stroke(stage, circle(centre, radius), { color, width: 2.2 });
    stage.labels.push({ ...centre, text: label, color, side: "any", gap: radius + 3 });
    stage.controls.push(squareRound(centre, radius + 2));
    if (!mark.removes) return;
    const { x, y } = deleteButtonOf(mark, stage);
    stage.controls.push(squareRound({ x, y }, 6.5 * stage.zoom));
    const arm = 2.5 * stage.zoom;
    stamp(stage, circle({ x, y }, 5.5 * stage.zoom), "paper");
    const cross = `M${x - arm} ${y - arm}L${x + arm} ${y + arm}M${x - arm} ${y + arm}L${x + arm} ${y - arm}`;
    stroke(stage, new Path2D(cross), { color, width: 1.5 });
  },
};
