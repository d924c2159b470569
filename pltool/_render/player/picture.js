/** Painting one view on one canvas. What does not move is painted once, and kept. */
/** @import {Mark} from "./marks/types.js" */
/** @import {Axis, Label, Moment, Pixel, Plot, Rect, View} from "./types.js" */
/** @import {Span} from "./scale.js" */
/** @import {Theme} from "./theme.js" */
import { drawAxes, fitAxes } from "./axes.js";
import { drawLabels } from "./labels.js";
import { heightsSentence } from "./hover.js";
import { denotation, denoted, moves, painterOf } from "./marks/index.js";
import { formatNumber } from "./text.js";

/** The paper's opacity, over what is not lit. */
const VEIL = "b8";
const MOST_SENTENCES = 2;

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
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  if (canvas.width === across && canvas.height === down) context.reset();
  else Object.assign(canvas, { width: across, height: down });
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

/**
 * Where the mark stands by this line of the round, if one is being stepped through.
 *
 * @param {Plot} plot
 * @param {Mark} mark
 */
function paintInTurn(plot, mark) {
  const { stage } = plot;
  if (!stage) return paintMark(plot, mark, "paint");
  const denotes = denotation(mark);
  if (mark.type !== "field" && stage.isToCome(denotes)) return;
  paintMark({ ...plot, time: stage.timeOf(denotes) }, mark, "paint");
}

export class Picture {
  /** @type {{ text: string; box: Rect }[]} */
  #inMargin = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLCanvasElement} stillLayer Unseen, for what does not move.
   * @param {Setting} setting
   */
  constructor(canvas, stillLayer, { view, axes, spans, theme, zoom, held }) {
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
    this.stillLayer = stillLayer;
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

  /** @param {Moment} moment */
  paint({ time, tick, stage, lit }) {
    const { plot, stillLayer } = this;
    const { context, rect } = plot;
    const size = [stillLayer.width, stillLayer.height].map((side) => side / devicePixelRatio);
    Object.assign(plot, { time, stage, labels: [...this.stillLabels], controls: [] });
    context.clearRect(0, 0, size[0], size[1]);
    for (const mark of this.background) paintInTurn(plot, mark);
    context.drawImage(stillLayer, 0, 0, size[0], size[1]);
    const playhead = { x: plot.x.pixel(tick), y: rect.top };
    if (plot.view.x === null && this.contains(playhead)) {
      context.fillStyle = plot.theme.color("ink") + "40";
      context.fillRect(playhead.x - 0.5, rect.top, 1, rect.height);
    }
    const set = stage?.lines[stage.line].sets ?? [];
    if (stage) this.#emphasize(set, (mark) => !moves(mark) && !painterOf(mark).isBackground);
    for (const mark of this.moving) paintInTurn(plot, mark);
    if (stage) {
      const requested = (/** @type {Mark} */ mark) => plot.view.when_lit.includes(mark);
      this.#emphasize(set, (mark) => this.moving.includes(mark));
      plot.labels.push(...this.#emphasize(set, requested));
    }
    if (lit && this.shows(lit)) this.#light(lit);
    this.#inMargin = drawLabels(plot);
  }

  /** @param {string} symbol */
  shows(symbol) {
    const { marks, when_lit } = this.plot.view;
    return [...marks, ...when_lit].some((mark) => denoted(mark, [symbol]).length);
  }

  /**
   * Paints again, with a halo, the marks that denote any of some symbols.
   *
   * @param {string[]} symbols
   * @param {(mark: Mark) => boolean} among
   * @returns {Label[]} Theirs.
   */
  #emphasize(symbols, among) {
    /** @type {Label[]} */
    const labels = [];
    const { marks, when_lit } = this.plot.view;
    for (const mark of [...marks, ...when_lit].filter(among)) {
      const glowing = denoted(mark, symbols);
      if (glowing.length) paintInTurn({ ...this.plot, labels, glowing }, mark);
    }
    return labels;
  }

  /** @param {string} symbol */
  #light(symbol) {
    const { plot } = this;
    const { context, rect, theme } = plot;
    context.fillStyle = theme.color("paper") + VEIL;
    context.fillRect(rect.left, rect.top, rect.width, rect.height);
    const own = this.#emphasize([symbol], () => true);
    // A field covers everything, so the landmarks come back faintly.
    if (plot.view.marks.some((mark) => mark.type === "field" && denoted(mark, [symbol]).length)) {
      context.save();
      context.globalAlpha = 0.3;
      context.resetTransform();
      context.drawImage(this.stillLayer, 0, 0);
      context.restore();
    }
    const others = plot.labels.filter(({ text }) => !own.some((label) => label.text === text));
    plot.labels = [...own, ...others.map((label) => ({ ...label, faint: true }))];
  }

  /**
   * The label in the margin that is under the pointer.
   *
   * @param {Pixel} pointer
   */
  labelAt({ x, y }) {
    const holds = (/** @type {Rect} */ box) =>
      x >= box.left && y >= box.top && y < box.top + box.height;
    return this.#inMargin.find(({ box }) => holds(box))?.text;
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
   * @param {string} unit Of the clock.
   */
  describe(pointer, unit) {
    const { plot } = this;
    const { marks, x } = plot.view;
    const tick = Math.round(plot.x.value(pointer.x));
    const heights = (x === null ? marks : []).flatMap((mark) => {
      const value = painterOf(mark).heightAt?.(mark, tick);
      return value !== undefined && "label" in mark && mark.label
        ? { label: mark.label, value }
        : [];
    });
    const sentences = [
      heightsSentence(plot, `${unit} ${formatNumber(tick)}`, heights),
      ...marks.map((mark) => painterOf(mark).describe?.(mark, plot, pointer)),
    ];
    return sentences.filter(Boolean).slice(0, MOST_SENTENCES).join(" ");
  }
}
