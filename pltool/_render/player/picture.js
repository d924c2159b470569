/** Painting one view on one canvas. What does not move is painted once, and kept. */
/** @import {Mark} from "./marks/types.js" */
/** @import {Axis, Label, Pixel, Plot, View} from "./types.js" */
/** @import {Span} from "./scale.js" */
/** @import {Theme} from "./theme.js" */
import { drawAxes, fitAxes } from "./axes.js";
import { drawLabels } from "./labels.js";
import { moves, painterOf } from "./marks/index.js";

/**
 * @typedef {object} Setting
 * @property {View} view
 * @property {{ x: Axis; y: Axis }} axes
 * @property {{ x: Span; y: Span }} spans
 * @property {Theme} theme
 * @property {number} zoom
 * @property {boolean} held Whether what is to come must stay unseen.
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function sizedContext(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineCap = context.lineJoin = "round";
  return context;
}

/**
 * @param {Plot} plot
 * @param {Mark} mark
 * @param {"paint" | "preview"} part
 */
function paintMark(plot, mark, part) {
  const { context, rect } = plot;
  // Symbols may overhang the edge; areas may not.
  const bleed = ["field", "region", "band"].includes(mark.type) ? 0 : 5 * plot.zoom;
  context.save();
  context.beginPath();
  context.rect(
    rect.left - bleed,
    rect.top - bleed,
    rect.width + 2 * bleed,
    rect.height + 2 * bleed,
  );
  context.clip();
  painterOf(mark)[part]?.(mark, plot);
  context.restore();
}

export class Picture {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Setting} setting
   */
  constructor(canvas, { view, axes, spans, theme, zoom, held }) {
    const { clientWidth: width, clientHeight: height } = canvas;
    const target = { context: sizedContext(canvas, width, height), theme, zoom };
    /** @type {Plot} */
    this.plot = {
      ...target,
      ...fitAxes(target, view, axes, spans, width, height),
      view,
      time: 0,
      labels: [],
      controls: [],
    };

    const isBackground = (/** @type {Mark} */ mark) => Boolean(painterOf(mark).isBackground);
    this.background = view.marks.filter((mark) => moves(mark) && isBackground(mark));
    // A constraint's handles go on top, or an arrow or a trail could hide them.
    const onTop = (/** @type {Mark} */ mark) =>
      Number(mark.type === "handle" && Boolean(mark.removes || mark.origin));
    this.moving = view.marks
      .filter((mark) => moves(mark) && !isBackground(mark))
      .sort((a, b) => onTop(a) - onTop(b));
    this.stillLayer = document.createElement("canvas");
    /** @type {Label[]} */
    this.stillLabels = [];
    const context = sizedContext(this.stillLayer, width, height);
    const still = { ...this.plot, context, labels: this.stillLabels };
    if (!view.bare) drawAxes(still, axes);
    const inOrder = view.marks.toSorted(
      (a, b) => Number(isBackground(b)) - Number(isBackground(a)),
    );
    for (const mark of inOrder) {
      const showsFuture = moves(mark) || mark.type === "band";
      if (!(held && showsFuture)) paintMark(still, mark, moves(mark) ? "preview" : "paint");
    }
  }

  /**
   * @param {number} time
   * @param {number} tick The clock's reading at that time.
   */
  paint(time, tick) {
    const { plot, stillLayer } = this;
    const { context, rect } = plot;
    const size = [stillLayer.width, stillLayer.height].map((side) => side / devicePixelRatio);
    Object.assign(plot, { time, labels: [...this.stillLabels], controls: [] });
    context.clearRect(0, 0, size[0], size[1]);
    for (const mark of this.background) paintMark(plot, mark, "paint");
    context.drawImage(stillLayer, 0, 0, size[0], size[1]);
    const playhead = { x: plot.x.pixel(tick), y: rect.top };
    if (plot.view.x === null && this.contains(playhead)) {
      context.fillStyle = plot.theme.color("ink") + "40";
      context.fillRect(playhead.x - 0.5, rect.top, 1, rect.height);
    }
    for (const mark of this.moving) paintMark(plot, mark, "paint");
    drawLabels(plot);
  }

  /** @param {Pixel} pixel */
  contains({ x, y }) {
    const { left, top, width, height } = this.plot.rect;
    return x >= left - 1 && x <= left + width + 1 && y >= top && y <= top + height;
  }

  /**
   * What the marks have to say about a place.
   *
   * @param {Pixel} pointer
   */
  describe(pointer) {
    const { plot } = this;
    return plot.view.marks.flatMap((mark) => painterOf(mark).describe?.(mark, plot, pointer) ?? []);
  }
}
