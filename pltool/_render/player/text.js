/** Numbers and text. Text is never markup: only Unicode sub- and superscripts are typeset. */
/** @import {Plot} from "./types.js" */

const LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₜ";
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const SCRIPTS = new RegExp(`([${LOWERED}]+|[${RAISED}]+)`);
const SCRIPT_SIZE = 0.74;
const BASE_SIZE = 13;
const MOST_MEASURED = 5000;
/** Larger numbers arrive clipped to this. */
const LARGEST_SENT = 1e30;

/**
 * Fonts cover these characters unevenly, so they are set as small plain ones.
 *
 * @param {string} text
 */
function runsOf(text) {
  return text
    .split(SCRIPTS)
    .filter(Boolean)
    .map((run) => {
      const level = LOWERED.includes(run[0]) ? -1 : RAISED.includes(run[0]) ? 1 : 0;
      return { text: level ? run.normalize("NFKD") : run, typed: run, level };
    });
}

/** @param {number} exponent */
export function powerOfTen(exponent) {
  return "10" + [...String(exponent)].map((digit) => RAISED[digit === "-" ? 10 : +digit]).join("");
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function formatNumber(value, digits = 3) {
  if (isNaN(value)) return "undefined";
  if (Math.abs(value) < LARGEST_SENT) return formatExactly(value, digits, digits - 1);
  return `${value > 0 ? "over " : "under −"}${powerOfTen(30)}`;
}

/**
 * For a finite number that was not clipped on its way here, such as a tick.
 *
 * @param {number} value
 * @param {number} digits
 * @param {number} [mantissaDigits] Before a power of ten.
 */
export function formatExactly(value, digits, mantissaDigits = digits) {
  const size = Math.abs(value);
  let text;
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) {
    const [mantissa, exponent] = value.toExponential(mantissaDigits - 1).split("e");
    text =
      (Math.abs(+mantissa) === 1 ? (value < 0 ? "-" : "") : `${+mantissa}×`) +
      powerOfTen(+exponent);
  } else if (size >= 10 ** digits) {
    text = String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
  } else {
    text = String(+value.toPrecision(digits));
  }
  return text.replace("-", "−");
}

/**
 * @param {number} value
 * @param {string} [noun] What it counts, in the singular.
 */
export function formatCount(value, noun) {
  return formatNumber(value) + (noun ? ` ${noun}${value === 1 ? "" : "s"}` : "");
}

/**
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function typesetNodes(text) {
  return runsOf(text).map((run) => {
    if (run.level === 0) return run.text;
    const script = document.createElement(run.level < 0 ? "sub" : "sup");
    script.textContent = run.text;
    script.dataset.typed = run.typed;
    return script;
  });
}

/**
 * The text that some typeset nodes were made from.
 *
 * @param {Node} node
 * @returns {string}
 */
export function textOf(node) {
  if (!(node instanceof HTMLElement)) return node.textContent ?? "";
  return node.dataset.typed ?? [...node.childNodes].map(textOf).join("");
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.dataset.text === text) return;
  element.dataset.text = text;
  element.replaceChildren(...typesetNodes(text));
}

/** @param {Pick<Plot, "zoom">} plot */
export function fontSize(plot) {
  return BASE_SIZE * plot.zoom;
}

/**
 * @typedef {object} TextStyle
 * @property {string} [color] A role.
 * @property {number} [align] 0 for left, 0.5 for centre, 1 for right.
 * @property {number} [weight]
 * @property {number} [size] As a share of the usual size.
 * @property {boolean} [halo]
 * @property {boolean} [faint]
 */

/** @typedef {Pick<Plot, "context" | "theme" | "zoom">} TextTarget */

/** @type {Map<string, { text: string; font: string; drop: number; width: number }[]>} */
const measured = new Map();

/** For when a font has loaded. */
export function forgetMeasurements() {
  measured.clear();
}

/**
 * Most labels are the same from frame to frame, so their measurements are kept.
 *
 * @param {TextTarget} target
 * @param {string} text
 * @param {TextStyle} style
 */
function typeset(target, text, { weight = 400, size = 1 }) {
  const key = `${weight} ${fontSize(target) * size} ${target.theme.font} ${text}`;
  const runs =
    measured.get(key) ??
    runsOf(text).map((run) => {
      const pixels = fontSize(target) * size * (run.level ? SCRIPT_SIZE : 1);
      const font = (target.context.font = `${weight} ${pixels.toFixed(1)}px ${target.theme.font}`);
      const drop = -run.level * pixels * (run.level > 0 ? 0.45 : 0.3);
      return { text: run.text, font, drop, width: target.context.measureText(run.text).width };
    });
  if (measured.size >= MOST_MEASURED) measured.clear();
  measured.set(key, runs);
  return runs;
}

/**
 * @param {TextTarget} target
 * @param {string} text
 * @param {TextStyle} [style]
 */
export function textWidth(target, text, style = {}) {
  return typeset(target, text, style).reduce((total, run) => total + run.width, 0);
}

/**
 * Draws one line, centred vertically on y.
 *
 * @param {TextTarget} target
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {TextStyle} [style]
 */
export function drawText(target, text, x, y, style = {}) {
  const { context, theme } = target;
  const runs = typeset(target, text, style);
  const left = x - (style.align ?? 0) * runs.reduce((total, run) => total + run.width, 0);
  const baseline = y + 0.33 * fontSize(target) * (style.size ?? 1);
  /** @param {"strokeText" | "fillText"} method */
  const pass = (method) =>
    runs.reduce((at, run) => {
      context.font = run.font;
      context[method](run.text, at, baseline + run.drop);
      return at + run.width;
    }, left);
  if (style.halo) {
    context.strokeStyle = theme.color("paper") + "cc";
    context.lineWidth = 3 * target.zoom;
    pass("strokeText");
  }
  context.fillStyle = theme.color(style.color ?? "muted") + (style.faint ? "50" : "");
  pass("fillText");
}
