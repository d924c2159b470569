/** A heatmap with its values, under a bar for each column's weight. */
/** @import {Matrix} from "./types.js" */
/** @import {Painter, Plot} from "../types.js" */
import { halo, stroke } from "../shapes.js";
import { drawText, fontSize, formatNumber } from "../text.js";
import { mix } from "../theme.js";
import { frameOf } from "../wire.js";

/**
 * @param {Matrix} mark
 * @param {Plot} plot
 */
function gridOf({ labels }, plot) {
  const { rect } = plot;
  const size = fontSize(plot);
  const side = Math.max(1.9, ...labels.map((label) => 0.7 * label.length)) * size;
  const [header, footer] = [Math.max(0.2 * rect.height, 2.4 * size), 1.4 * size];
  const height = (rect.height - header - footer) / labels.length;
  const width = Math.min((rect.width - side - 2) / labels.length, 1.5 * height);
  const left = rect.left + side + (rect.width - side - width * labels.length) / 2;
  return { left, top: rect.top + header, width, height, header, size };
}

/**
 * As many digits as a cell has room for.
 *
 * @param {number} value
 * @param {boolean} signed
 */
function cellText(value, signed) {
  if (isNaN(value)) return "–";
  if (!signed && Math.abs(value) < 100) return value.toFixed(2);
  const size = Math.abs(value);
  const short = size >= 1e4 || (size < 0.001 && size > 0);
  return short ? formatNumber(value, 2) : formatNumber(+value.toPrecision(2));
}

/** @type {Painter<Matrix>} */
export const matrix = {
  paint(mark, plot) {
    const { context, theme } = plot;
    const { left, top, width, height, header, size } = gridOf(mark, plot);
    const values = frameOf(mark.values, plot.time);
    const weights = frameOf(mark.weights, plot.stage?.timeOf(mark.weights_label) ?? plot.time);
    const [barsGlow, cellsGlow] = [true, false].map((bars) =>
      plot.glowing?.some((symbol) => (symbol === mark.weights_label) === bars),
    );
    const count = mark.labels.length;
    const scale = mark.signed ? Math.max(...values.map(Math.abs), 1e-30) : 1;
    const roomy = width > 2.5 * size && height > 1.1 * size;
    const named = Math.ceil((1.1 * size) / height);
    const gap = roomy ? 1.5 : 0.3;

    for (let column = 0; column < count; column++) {
      const x = left + column * width;
      const entries = Array.from({ length: count }, (_, row) => values[row * count + column]);
      entries.forEach((value, row) => {
        if (plot.glowing && !cellsGlow) return;
        const y = top + row * height;
        const strength = Math.min(Math.abs(value) / scale, 1) ** 0.8;
        const hue = mark.signed && value > 0 ? "theta" : "heat";
        context.fillStyle = `rgb(${mix(theme.rgb("grid"), theme.rgb(hue), strength)})`;
        const cell = new Path2D();
        cell.roundRect(x + gap, y + gap, width - 2 * gap, height - 2 * gap, roomy ? 4 : 0);
        if (cellsGlow && roomy) halo(plot, cell, hue, 0);
        context.fill(cell);
        const isBest = mark.signed && value > 0 && value === Math.max(...entries);
        if (isBest) stroke(plot, cell, { color: "ink", width: 1.6 });
        if (!roomy) return;
        const text = cellText(value, mark.signed);
        const fit = Math.min(1.05, width / (0.56 * size * text.length));
        const style = { color: strength > 0.55 ? "paper" : "ink", align: 0.5, size: fit };
        drawText(plot, text, x + width / 2, y + height / 2, style);
      });

      const color = mark.colors[column];
      const bar = weights[column] * (header - 1.25 * size) + 1;
      context.fillStyle = theme.color(color);
      const shape = new Path2D();
      shape.rect(x + 0.2 * width, top - 2 - bar, 0.6 * width, bar);
      if (barsGlow) halo(plot, shape, color, 0);
      context.fill(shape);
      const name = { color, weight: 600, align: 0.5 };
      const weight = cellText(weights[column], false);
      if (roomy)
        drawText(plot, weight, x + width / 2, top - bar - 0.65 * size, { ...name, size: 0.9 });
      if (column % named) continue;
      const label = mark.labels[column];
      drawText(plot, label, x + width / 2, top + count * height + 0.6 * size, name);
      drawText(plot, label, left - 0.4 * size, top + (column + 0.5) * height, {
        ...name,
        align: 1,
      });
    }
    const corner = { color: "ink", weight: 600, align: 0.5 };
    drawText(plot, mark.weights_label, left - 0.9 * size, top - 0.7 * size, corner);
  },

  describe(mark, plot, pointer) {
    const { left, top, width, height } = gridOf(mark, plot);
    const column = Math.floor((pointer.x - left) / width);
    const row = Math.floor((pointer.y - top) / height);
    if (!(column in mark.labels && row in mark.labels)) return;
    const value = frameOf(mark.values, plot.time)[row * mark.labels.length + column];
    /** @type {Record<string, string>} */
    const words = {
      row: mark.labels[row],
      column: mark.labels[column],
      value: formatNumber(value),
      percent: `${formatNumber(100 * value)}%`,
    };
    return mark.sentences[Number(row === column)].replace(/{(\w+)}/g, (_, name) => words[name]);
  },
};
