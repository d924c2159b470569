/** A positive quantity on a logarithmic colour scale, with its key. */
/** @import {Heatmap} from "./types.js" */
/** @import {Painter, Plot} from "../types.js" */
import { clipTo, drawPixels } from "../shapes.js";
import { sampleOnScreen, weightedGrid, valueAt } from "../surface.js";
import { drawText, fontSize, formatNumber, textWidth } from "../text.js";
import { mix, packed } from "../theme.js";

const CELLS_ACROSS = 160;
const KEY_TEXT = { color: "ink", size: 0.85 };

/** From the low end of the scale to the high. @param {Heatmap} mark @param {Plot} plot */
function rampOf({ color }, { theme }) {
  const [strong, paper] = [theme.rgb(color), theme.rgb("paper")];
  return Uint32Array.from({ length: 128 }, (_, i) =>
    packed(mix(strong, paper, 0.06 + 0.88 * (i / 127) ** 0.75)),
  );
}

/** @param {ArrayLike<number>} pixels @param {number} columns */
function imageOf(pixels, columns) {
  const image = new ImageData(columns, pixels.length / columns);
  new Uint32Array(image.data.buffer).set(pixels);
  return image;
}

/** @param {Heatmap} mark @param {Plot} plot @param {Uint32Array} ramp */
function drawKey(mark, plot, ramp) {
  const { rect, context } = plot;
  const size = fontSize(plot);
  const [low, high] = [formatNumber(mark.low, 2), formatNumber(mark.high, 2)];
  const [before, after] = [low, high].map((text) => textWidth(plot, text, KEY_TEXT) + 8);
  const [bar, middle] = [3.5 * size, rect.top + rect.height - 0.65 * size];
  context.fillStyle = plot.theme.color("paper");
  context.fillRect(rect.left, middle - 0.65 * size, before + bar + after, 1.3 * size);
  const place = { left: rect.left + before, top: middle - size / 4, width: bar, height: size / 2 };
  drawPixels(plot, imageOf(ramp, ramp.length), place);
  drawText(plot, low, rect.left + 4, middle, KEY_TEXT);
  drawText(plot, high, place.left + bar + 4, middle, KEY_TEXT);
}

/** @type {Painter<Heatmap>} */
export const heatmap = {
  isBackground: true,

  paint(mark, plot) {
    const { rect, context } = plot;
    const [grid, ramp] = [weightedGrid(mark.surface, [1], 0), rampOf(mark, plot)];
    const [low, span] = [Math.log10(mark.low), Math.log10(mark.high / mark.low)];
    const { values, columns, rows, cell } = sampleOnScreen(plot, rect.width / CELLS_ACROSS, grid);
    const pixels = Uint32Array.from(values, (value) => {
      const share = Math.min(Math.max((value - low) / span, 0), 1);
      return ramp[Math.round(127 * share)] ?? 0;
    });
    const [left, top] = [rect.left - cell / 2, rect.top - cell / 2];
    context.save();
    context.beginPath();
    context.rect(rect.left, rect.top, rect.width, rect.height);
    context.clip();
    clipTo(plot, mark.clip);
    const size = { width: columns * cell, height: rows * cell };
    drawPixels(plot, imageOf(pixels, columns), { left, top, ...size });
    context.restore();
    drawKey(mark, plot, ramp);
  },

  describe(mark, plot, pointer) {
    const [x, y] = [plot.x.value(pointer.x), plot.y.value(pointer.y)];
    const value = 10 ** valueAt(weightedGrid(mark.surface, [1], 0), x, y);
    const quantity = plot.view.explanation?.quantity || `the ${mark.label} is`;
    return isFinite(value) ? `Here ${quantity} about ${formatNumber(value, 2)}.` : undefined;
  },
};
