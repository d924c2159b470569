/** A painter for each class in `pltool/_scene/marks.py`. */
/** @import {Mark} from "./types.js" */
/** @import {Painter} from "../types.js" */
import { arrow } from "./arrow.js";
import { band } from "./band.js";
import { boxes } from "./boxes.js";
import { field } from "./field.js";
import { handle } from "./handle.js";
import { heatmap } from "./heatmap.js";
import { line } from "./line.js";
import { matrix } from "./matrix.js";
import { point } from "./point.js";
import { region } from "./region.js";
import { trail } from "./trail.js";

/** @type {{ [M in Mark as M["type"]]: Painter<M> }} */
const PAINTERS = { arrow, band, boxes, field, handle, heatmap, line, matrix, point, region, trail };

/** @param {Mark} mark */
export function painterOf(mark) {
  return /** @type {Painter<Mark>} */ (PAINTERS[mark.type]);
}

/** @param {Mark} mark */
export function denotation(mark) {
  return "denotes" in mark ? mark.denotes : "";
}

/**
 * Those of some symbols that a mark denotes.
 *
 * @param {Mark} mark
 * @param {string[]} symbols
 */
export function denoted(mark, symbols) {
  return symbols.filter((symbol) => denotation(mark).split(" ").includes(symbol));
}

/** @param {Mark} mark */
export function moves(mark) {
  const tracks = [mark, "surface" in mark ? mark.surface : {}].flatMap(Object.values);
  return Boolean(painterOf(mark).alwaysMoves) || tracks.some((track) => track?.moving);
}
