/** The feasible region, and each constraint's boundary. */
/** @import {Region} from "./types.js" */
/** @import {Painter, Pixel, Plot} from "../types.js" */
/** @import {Lattice} from "../surface.js" */
import { clipTo, drawPixels, pathOfPairs, stroke } from "../shapes.js";
import { functionCount, sampleOnScreen, weightedGrid } from "../surface.js";
import { packed } from "../theme.js";

/**
 * Marching squares for the level 0.
 *
 * @param {Plot} plot
 * @param {Lattice} lattice
 */
function boundaryOf({ rect }, { values, columns, rows, cell }) {
  const path = new Path2D();
  /** @type {Pixel[]} */
  const points = [];
  const corners = [0, 1, columns + 1, columns];
  for (let at = 0; at < (rows - 1) * columns; at++) {
    const inside = values[at] <= 0;
    const uniform =
      values[at + 1] <= 0 === inside &&
      values[at + columns] <= 0 === inside &&
      values[at + columns + 1] <= 0 === inside;
    if (uniform || at % columns === columns - 1) continue;
    const crossings = corners.flatMap((corner, side) => {
      const [from, to] = [at + corner, at + corners[(side + 1) % 4]];
      if (values[from] <= 0 === values[to] <= 0) return [];
      const share = values[from] / (values[from] - values[to]);
      /** @param {(node: number) => number} place */
      const between = (place) => cell * (place(from) + share * (place(to) - place(from)));
      const x = rect.left + between((node) => node % columns);
      return [{ x, y: rect.top + between((node) => Math.floor(node / columns)) }];
    });
    if (crossings.some(({ x, y }) => isNaN(x + y))) continue;
    crossings.forEach(({ x, y }, i) => (i % 2 ? path.lineTo(x, y) : path.moveTo(x, y)));
    points.push(crossings[0]);
  }
  return { path, points };
}

/**
 * Lowers each node's depth to its distance inside this constraint, in cells.
 *
 * @param {Float32Array} depths
 * @param {Lattice} lattice
 */
function lowerDepths(depths, { values, columns }) {
  for (let at = 0; at < values.length; at++) {
    const beside = values[at % columns ? at - 1 : at + 1] - values[at];
    const above = values[at < columns ? at + columns : at - columns] - values[at];
    const depth = -values[at] / (Math.sqrt(beside * beside + above * above) + 1e-30);
    depths[at] = Math.min(depths[at], isNaN(depth) ? -1 : depth);
  }
}

/**
 * @param {Plot} plot
 * @param {Float32Array} depths
 * @param {Lattice} lattice
 */
function tint(plot, depths, { columns, rows, cell }) {
  const image = new ImageData(columns, rows);
  const color = plot.theme.rgb("feasible");
  const opacity = plot.theme.dark ? 0.27 : 0.62;
  const pixels = new Uint32Array(image.data.buffer);
  const inside = packed(color, opacity);
  for (let at = 0; at < depths.length; at++) {
    const cover = depths[at] + 0.5;
    if (cover > 0) pixels[at] = cover >= 1 ? inside : packed(color, opacity * cover);
  }
  const [left, top] = [plot.rect.left - cell / 2, plot.rect.top - cell / 2];
  drawPixels(plot, image, { left, top, width: columns * cell, height: rows * cell });
}

/** @type {Painter<Region>} */
export const region = {
  paint(mark, plot) {
    const { rect, context } = plot;
    const count = functionCount(mark.surface);
    if (count === 1) return;
    const cell = rect.width / (mark.surface.type === "grids" ? 150 : 60);
    const lattices = Array.from({ length: count - 1 }, (_, i) => {
      const weights = Array.from({ length: count }, (_, k) => Number(k === i + 1));
      const grid = weightedGrid(mark.surface, weights, plot.time);
      return sampleOnScreen(plot, cell, grid);
    });
    const depths = new Float32Array(lattices[0].values.length).fill(Infinity);
    for (const lattice of lattices) lowerDepths(depths, lattice);
    clipTo(plot, mark.clip);
    if (mark.shaded && !plot.glowing) tint(plot, depths, lattices[0]);

    const outline = mark.clip && pathOfPairs(plot, mark.clip.data);
    const density = context.getTransform().a;
    const { columns } = lattices[0];
    /** @param {Pixel} pixel */
    const isClear = ({ x, y }) =>
      Math.abs(x - rect.left - rect.width / 2) < 0.44 * rect.width &&
      Math.abs(y - rect.top - rect.height / 2) < 0.44 * rect.height &&
      (!outline || context.isPointInPath(outline, x * density, y * density));
    /** @param {Pixel} pixel */
    const depthAt = ({ x, y }) =>
      depths[Math.round((y - rect.top) / cell) * columns + Math.round((x - rect.left) / cell)];

    lattices.forEach((lattice, i) => {
      if (!mark.labels[i]) return;
      const { path, points } = boundaryOf(plot, lattice);
      stroke(plot, path, { color: mark.colors[i], width: 2.2 });
      // A boundary is named far from the feasible region, which is where θ will be.
      const clear = points.filter((point, k) => k % 4 === 0 && isClear(point));
      const [place] = clear.sort((a, b) => Math.round(depthAt(a)) - Math.round(depthAt(b)));
      if (place)
        plot.labels.push({ ...place, text: mark.labels[i], color: mark.colors[i], side: "on" });
    });

    if (!mark.shaded) return;
    let [deepest, middle] = [(14 * plot.zoom) / cell, { x: NaN, y: NaN }];
    for (let at = 0; at < depths.length; at += 3) {
      if (depths[at] <= deepest) continue;
      const x = rect.left + cell * (at % columns);
      const y = rect.top + cell * Math.floor(at / columns);
      if (isClear({ x, y })) [deepest, middle] = [depths[at], { x, y }];
    }
    plot.labels.push({ ...middle, text: "feasible", color: "ink", side: "on" });
  },
};
