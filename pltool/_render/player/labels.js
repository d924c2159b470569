/** Placing labels so that none covers another, or a handle. */
/** @import {Label, Rect, Plot} from "./types.js" */
import { drawText, fontSize, textWidth } from "./text.js";

const STYLE = { weight: 600, halo: true };
const WORD_SPACE = 5;

/** Directions from the anchor, in order of preference. */
const DIRECTIONS = {
  // prettier-ignore
  any: [[1, -1], [-1, -1], [1, 1], [-1, 1], [1, 0], [-1, 0], [0, -1], [0, 1]],
  above: [[0, -1]],
  below: [[0, 1]],
  // prettier-ignore
  on: [[0, 0], [0, -1], [0, 1], [1, 0], [-1, 0]],
};

/**
 * @param {Rect} a
 * @param {Rect} b
 */
function overlap(a, b) {
  const width = Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left);
  const height = Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** @param {Plot} plot */
function canvasWidth({ context }) {
  return context.canvas.width / context.getTransform().a;
}

/**
 * @param {Plot} plot
 * @returns {{ text: string; box: Rect }[]} Those in the margin, as they were placed.
 */
export function drawLabels(plot) {
  const labels = plot.labels.filter((label) => label.text && isFinite(label.x + label.y));
  const inMargin = stackInMargin(
    plot,
    labels.filter((label) => label.side === "margin"),
  );
  const height = 1.15 * fontSize(plot);
  const { rect } = plot;
  /** @type {Rect[]} */
  const taken = [];
  for (const { text, color, x, y, side, gap = 2, faint } of labels) {
    const showing = overlap(rect, { left: x - 2, top: y - 2, width: 4, height: 4 }) > 0;
    if (side === "margin" || !showing) continue;
    const width = textWidth(plot, text, STYLE);
    const near = DIRECTIONS[side].map(([across, down]) => {
      const reach = across && down ? 0.6 * gap : gap + 1;
      const wanted = x - width / 2 + across * (reach + width / 2 + 1);
      // One that stands straight over or under its point slides along, rather than be cut off.
      const left = across ? wanted : Math.max(Math.min(wanted, canvasWidth(plot) - width), 0);
      return { left, top: y - height / 2 + down * (reach + height / 2), width, height };
    });
    // In a crowd, a label moves one or two lines farther out.
    const boxes = [0, 1, 2]
      .flatMap((lines) =>
        near.map((box, i) => ({ ...box, top: box.top + lines * DIRECTIONS[side][i][1] * height })),
      )
      .filter((box) => !plot.controls.some((control) => overlap(box, control)));
    if (boxes.length === 0) continue;
    const costs = boxes.map((box) =>
      Math.round(
        taken.reduce((cost, other) => cost + overlap(box, other), 0) +
          2 * (width * height - overlap(box, rect)),
      ),
    );
    const box = boxes[costs.indexOf(Math.min(...costs))];
    const spaced = { ...box, left: box.left - WORD_SPACE, width: width + 2 * WORD_SPACE };
    taken.push(spaced, { left: x - gap, top: y - gap, width: 2 * gap, height: 2 * gap });
    drawText(plot, text, box.left, box.top + height / 2, { ...STYLE, color, faint });
  }
  return inMargin;
}

/**
 * Each as near to its curve's height as the others allow.
 *
 * @param {Plot} plot
 * @param {Label[]} labels
 */
function stackInMargin(plot, labels) {
  const { left, top, width, height } = plot.rect;
  const pitch = Math.min(1.1 * fontSize(plot), height / Math.max(labels.length - 1, 1));
  labels.sort((a, b) => a.y - b.y);
  const heights = labels.map((label) => label.y);
  heights.forEach((y, i) => (heights[i] = Math.max(y, i ? heights[i - 1] + pitch : top)));
  for (let i = heights.length - 1, floor = top + height - 3; i >= 0; i--) {
    heights[i] = Math.min(heights[i], floor);
    floor = heights[i] - pitch;
  }
  const edge = canvasWidth(plot);
  return labels.map(({ text, color, faint }, i) => {
    // One that is too long moves into the plot, since a number that is cut short would mislead.
    const x = Math.min(left + width + 8, edge - textWidth(plot, text, STYLE));
    drawText(plot, text, x, heights[i], { ...STYLE, color, faint, halo: x < left + width });
    return { text, box: { left: x, top: heights[i] - pitch / 2, width: edge - x, height: pitch } };
  });
}
