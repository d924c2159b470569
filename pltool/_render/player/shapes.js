/** Strokes and dots that several painters share. */
/** @import {Dash} from "./marks/types.js" */
/** @import {Pixel, Plot, Track} from "./types.js" */
import { formatNumber } from "./text.js";

/** @type {Record<Dash, number[]>} */
const DASHES = { solid: [], dashed: [6, 5], dotted: [0.1, 4.5] };
const HALO_WIDTH = 6;

/**
 * A path through `count` points, with a break at NaN.
 *
 * @param {Plot} plot
 * @param {number} count
 * @param {(i: number) => number} xAt
 * @param {(i: number) => number} yAt
 */
export function pathThrough(plot, count, xAt, yAt) {
  const path = new Path2D();
  let down = false;
  for (let i = 0; i < count; i++) {
    const x = plot.x.pixel(xAt(i));
    const y = plot.y.pixel(yAt(i));
    const defined = !isNaN(x + y);
    if (defined && down) path.lineTo(x, y);
    else if (defined) path.moveTo(x, y);
    down = defined;
  }
  return path;
}

/**
 * @param {Plot} plot
 * @param {Float32Array} pairs X and y in turn.
 */
export function pathOfPairs(plot, pairs) {
  return pathThrough(
    plot,
    pairs.length / 2,
    (i) => pairs[2 * i],
    (i) => pairs[2 * i + 1],
  );
}

/**
 * @param {Plot} plot
 * @param {Track | null} polygon
 */
export function clipTo(plot, polygon) {
  if (polygon) plot.context.clip(pathOfPairs(plot, polygon.data));
}

/**
 * A soft edge, for a mark that is to stand out.
 *
 * @param {Plot} plot
 * @param {Path2D} path
 * @param {string} color
 * @param {number} width Of the path's own stroke.
 */
export function halo({ context, theme, zoom }, path, color, width) {
  context.strokeStyle = theme.color(color) + "38";
  context.lineWidth = (width + HALO_WIDTH) * zoom;
  context.stroke(path);
}

/**
 * @param {Plot} plot
 * @param {Path2D} path
 * @param {{ color: string; width?: number; dash?: Dash }} style
 */
export function stroke(plot, path, { color, width = 2, dash = "solid" }) {
  const { context, theme, zoom } = plot;
  if (width === 0) return;
  if (plot.glowing && color !== "paper") halo(plot, path, color, width);
  context.strokeStyle = theme.color(color);
  context.lineWidth = width * zoom * (dash === "dashed" ? 0.8 : dash === "dotted" ? 1.2 : 1);
  context.setLineDash(DASHES[dash].map((length) => length * zoom));
  context.stroke(path);
  context.setLineDash([]);
}

/**
 * @param {Pixel} centre
 * @param {number} radius
 */
export function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/**
 * Fills a shape inside a thin rim of paper, which sets it off from what is behind.
 *
 * @param {Plot} plot
 * @param {Path2D} shape
 * @param {string} color
 */
export function fillOutlined(plot, shape, color) {
  if (plot.glowing) halo(plot, shape, color, 5);
  stroke(plot, shape, { color: "paper", width: 2.5 });
  plot.context.fillStyle = plot.theme.color(color);
  plot.context.fill(shape);
}

/**
 * @param {Plot} plot
 * @param {ArrayLike<number>} point
 * @returns {Pixel}
 */
export function pixelOf(plot, point) {
  return { x: plot.x.pixel(point[0]), y: plot.y.pixel(point[1]) };
}

/**
 * @param {Pixel} a
 * @param {Pixel} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** @param {ArrayLike<number>} point */
export function formatPoint(point) {
  return `(${formatNumber(point[0], 4)}, ${formatNumber(point[1], 4)})`;
}

/** @type {HTMLCanvasElement | undefined} */
let scratch;

/**
 * Draws pixels stretched over a rectangle; putImageData alone would ignore the clip.
 *
 * @param {Plot} plot
 * @param {ImageData} image
 * @param {import("./types.js").Rect} rect
 */
export function drawPixels({ context }, image, { left, top, width, height }) {
  scratch ??= document.createElement("canvas");
  if (scratch.width !== image.width) scratch.width = image.width;
  if (scratch.height !== image.height) scratch.height = image.height;
  scratch.getContext("2d")?.putImageData(image, 0, 0);
  context.drawImage(scratch, left, top, width, height);
}
