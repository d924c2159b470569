/** Something to drag, with a button that deletes what it belongs to. */
/** @import {Handle} from "./types.js" */
/** @import {Painter, Pixel, Plot} from "../types.js" */
import { circle, distance, pixelOf, fillOutlined, stroke } from "../shapes.js";

const CORNERS = [
  [15, 13],
  [-15, 13],
  [15, -13],
  [-15, -13],
];
const CLEARANCE = 22;

/**
 * At the first corner of its handle that is in the plot, and clear of the other handles.
 *
 * @param {Handle} mark
 * @param {Plot} plot
 */
export function deleteButtonOf(mark, plot) {
  const { x, y } = pixelOf(plot, mark.at.data);
  const { left, top, width, height } = plot.rect;
  const others = plot.view.marks.flatMap((other) =>
    other.type === "handle" && other !== mark ? [pixelOf(plot, other.at.data)] : [],
  );
  const spots = CORNERS.map(([across, up]) => ({
    x: x + across * plot.zoom,
    y: y - up * plot.zoom,
  }));
  const inside = spots.filter(
    (spot) => left < spot.x && spot.x < left + width && top < spot.y && spot.y < top + height,
  );
  const isClear = (/** @type {Pixel} */ spot) =>
    others.every((other) => distance(other, spot) > CLEARANCE * plot.zoom);
  return inside.find(isClear) ?? inside[0] ?? spots[0];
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
