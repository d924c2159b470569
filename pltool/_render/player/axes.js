/** Fitting a view into a canvas, and drawing its axes. */
/** @import {Axis, Plot, View} from "./types.js" */
/** @import {Span} from "./scale.js" */
/** @import {TextTarget} from "./text.js" */
import { Scale } from "./scale.js";
import { drawText, fontSize, textWidth } from "./text.js";

/**
 * Curves over time are named in the right margin, and others where they are.
 *
 * @param {View} view
 */
export function labelsInMargin(view) {
  return !view.equal && !view.bare && !view.click;
}

/**
 * @param {TextTarget} target
 * @param {View} view
 * @param {number} width
 */
function rightMargin(target, view, width) {
  if (!labelsInMargin(view)) return 8;
  const curves = view.marks.filter(
    (mark) => mark.type === "trail" || mark.type === "line" || mark.type === "band",
  );
  const widths = curves.map(({ label }) =>
    label ? textWidth(target, label + (view.readout ? " 00,0000" : ""), { weight: 600 }) : 0,
  );
  return Math.min(Math.max(...widths, 0) + 12, 0.4 * width);
}

/**
 * @param {TextTarget} target
 * @param {View} view
 * @param {{ x: Axis; y: Axis }} axes
 * @param {{ x: Span; y: Span }} spans
 * @param {number} width
 * @param {number} height
 * @returns {Pick<Plot, "rect" | "x" | "y">}
 */
export function fitAxes(target, view, axes, spans, width, height) {
  const size = fontSize(target);
  const rect = { left: 0, top: 0, width, height };
  if (!view.bare) {
    rect.top = Math.round(size / 2);
    rect.height -= rect.top + Math.round(1.6 * size);
    const ticks = yTicks(target, view, new Scale(axes.y, spans.y, rect.height, 0));
    const widest = Math.max(...ticks.map((tick) => textWidth(target, tick.text, TICK)), size);
    rect.left = Math.ceil(widest + 8);
    rect.width -= Math.ceil(rect.left + rightMargin(target, view, width));
    // A name that is too long for the margin stands above the plot, where no field covers it.
    const above = textWidth(target, axes.y.label) < rect.left - 4 ? 0 : Math.round(0.8 * size);
    rect.top += above;
    rect.height -= above;
  } else if (view.equal) {
    // Room for the labels of its topmost and lowest points.
    rect.top = Math.round(size);
    rect.height -= 2 * rect.top;
  }
  if (view.equal) {
    const aspect = (axes.x.high - axes.x.low) / (axes.y.high - axes.y.low);
    const fitted = Math.floor(Math.min(rect.width, rect.height * aspect));
    // A plot with axes stays under its title, unless that would leave much empty beside it.
    if (view.bare || fitted < 0.7 * rect.width) rect.left += Math.floor((rect.width - fitted) / 2);
    rect.top += Math.floor((rect.height - fitted / aspect) / 2);
    [rect.width, rect.height] = [fitted, Math.floor(fitted / aspect)];
  }
  return {
    rect,
    x: new Scale(axes.x, spans.x, rect.left, rect.left + rect.width),
    y: new Scale(axes.y, spans.y, rect.top + rect.height, rect.top),
  };
}

const TICK = { size: 0.92 };
const AXIS_NAME = { color: "ink", align: 1, size: 0.95 };

/**
 * @param {TextTarget} target
 * @param {View} view
 * @param {Scale} scale
 */
function yTicks(target, view, scale) {
  return scale.ticks((view.equal ? 3 : 1.9) * fontSize(target));
}

/**
 * Few enough that their numbers do not touch, however long those are.
 *
 * @param {Plot} plot
 */
function xTicks(plot) {
  const { view, x } = plot;
  const size = fontSize(plot);
  const spaced = (/** @type {number} */ spacing) => x.ticks(spacing, view.x ? 0 : 1);
  const room = (/** @type {{ text: string }} */ tick) => textWidth(plot, tick.text, TICK) + size;
  const usual = (view.equal ? 3 : 3.6) * size;
  const ticks = spaced(Math.max(usual, ...spaced(usual).map((tick) => room(tick) - size / 2)));
  // A scale keeps a few ticks whatever is asked of it, and a logarithmic one bunches them.
  let free = -Infinity;
  return ticks.filter((tick) => {
    const [middle, reach] = [x.pixel(tick.value), room(tick) / 2 - size / 4];
    if (middle - reach < free) return false;
    free = middle + reach;
    return true;
  });
}

/**
 * Each axis's name stands at its far end, in place of any tick there.
 *
 * @param {Plot} plot
 * @param {{ x: Axis; y: Axis }} axes
 */
export function drawAxes(plot, axes) {
  const { context, rect, view, theme } = plot;
  const size = fontSize(plot);
  const [right, bottom] = [rect.left + rect.width, rect.top + rect.height];
  const ruled = !view.marks.some((mark) => mark.type === "field");
  const nameFits = textWidth(plot, axes.y.label) < rect.left - 4;

  for (const tick of yTicks(plot, view, plot.y)) {
    const y = Math.round(plot.y.pixel(tick.value));
    context.fillStyle = theme.color(tick.value === 0 ? "muted" : "grid");
    if (ruled) context.fillRect(rect.left, y, rect.width, tick.value === 0 ? 0.6 : 1);
    const underName = axes.y.label && nameFits && y < rect.top + 1.3 * size;
    if (!underName) drawText(plot, tick.text, rect.left - 6, y, { ...TICK, align: 1 });
  }
  if (nameFits) drawText(plot, axes.y.label, rect.left - 6, rect.top + 0.2 * size, AXIS_NAME);
  else drawText(plot, axes.y.label, rect.left, rect.top - 0.7 * size, { ...AXIS_NAME, align: 0 });

  const nameEnd = Math.min(
    right + (labelsInMargin(view) ? textWidth(plot, axes.x.label) + size : 0),
    context.canvas.width / context.getTransform().a - 2,
  );
  const nameStart = nameEnd - textWidth(plot, axes.x.label, AXIS_NAME);
  for (const tick of xTicks(plot)) {
    const x = Math.round(plot.x.pixel(tick.value));
    context.fillStyle = theme.color("muted");
    context.fillRect(x, bottom, 1, 3);
    const reach = textWidth(plot, tick.text, TICK) / 2;
    if (x < reach || x + reach + 3 > nameStart) continue;
    drawText(plot, tick.text, x, bottom + size, { ...TICK, align: 0.5 });
  }
  drawText(plot, axes.x.label, nameEnd, bottom + size, AXIS_NAME);
}
