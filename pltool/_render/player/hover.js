/** The sentences that the pointer brings up. */
/** @import {Plot} from "./types.js" */
import { formatPoint } from "./shapes.js";
import { formatNumber } from "./text.js";

const LIST = new Intl.ListFormat("en-GB");

/**
 * @param {Plot} plot
 * @param {string} place
 * @param {{ label: string; value: number }[]} heights Of the curves there.
 */
export function heightsSentence({ view }, place, heights) {
  const quantity = view.explanation?.quantity || "the height is";
  const known = heights.filter(({ value }) => !isNaN(value));
  const parts = known.map(({ label, value }) => `${formatNumber(value)} (${label})`);
  return known.length ? `At ${place}, ${quantity} ${LIST.format(parts)}.` : undefined;
}

/**
 * @param {Plot} plot
 * @param {string} label
 * @param {ArrayLike<number>} point
 */
export function curveSentence(plot, label, point) {
  const { x, explanation } = plot.view;
  if (!x?.label || !explanation?.quantity || plot.view.equal)
    return `The curve “${label}” passes through ${formatPoint(point)}.`;
  const place = `${x.label} = ${formatNumber(point[0], 4)}`;
  return heightsSentence(plot, place, [{ label, value: point[1] }]);
}
