/** What each colour role looks like. The hues stay apart under the common colour blindnesses. */

/** @typedef {[number, number, number]} Rgb */

const LIGHT = {
  paper: "#ffffff",
  ink: "#1c2333",
  muted: "#737d90",
  grid: "#e9ecf2",
  theta: "#d6195c",
  theory: "#1c2333",
  budget: "#7a4fd0",
  other: "#4d8a94",
  feasible: "#ffeb8a",
  fieldLow: "#9db3d6",
  fieldHigh: "#f8fafd",
  fieldLine: "#5f7aa8",
  heat: "#2b4a80",
  players: ["#d6195c", "#6b3fc9", "#1c2333", "#1497b5"],
  series: ["#1a6fd4", "#cf7a00", "#00866b", "#a0459c", "#3aa3c9", "#7d6240", "#7c8a00", "#17452a"],
};

const DARK = {
  paper: "#0f131c",
  ink: "#e9edf5",
  muted: "#8e99ae",
  grid: "#222939",
  theta: "#ff5c93",
  theory: "#e9edf5",
  budget: "#b69cff",
  other: "#7cc0ca",
  feasible: "#ffe27a",
  fieldLow: "#3b547f",
  fieldHigh: "#121826",
  fieldLine: "#7f9bcb",
  heat: "#8fb0e8",
  players: ["#ff5c93", "#b69cff", "#e9edf5", "#4fd3ee"],
  series: ["#5aa5ff", "#ffb03a", "#2fd0a8", "#e08fdc", "#8adcf7", "#c9a77c", "#c3d24a", "#3f9142"],
};

export class Theme {
  /** @param {HTMLElement} element Whose inherited text colour and font the player follows. */
  constructor(element) {
    const style = getComputedStyle(element);
    const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? []).map(Number);
    this.dark = red + green + blue > 384;
    this.palette = this.dark ? DARK : LIGHT;
    this.font = style.fontFamily;
  }

  /**
   * @param {string} role
   * @returns {string}
   */
  color(role) {
    if (role.startsWith("player")) return this.palette.players[Number(role.at(-1))];
    const index = role.match(/^g(\d+)$/)?.[1];
    if (index === undefined) return /** @type {any} */ (this.palette)[role];
    // Only the objective is ever blue; constraints share the other hues in turn.
    const { series } = this.palette;
    return series[index === "0" ? 0 : 1 + ((Number(index) - 1) % (series.length - 1))];
  }

  /**
   * @param {string} role
   * @returns {Rgb}
   */
  rgb(role) {
    const value = parseInt(this.color(role).slice(1), 16);
    return [value >> 16, (value >> 8) & 255, value & 255];
  }
}

/**
 * @param {Rgb} from
 * @param {Rgb} to
 * @param {number} share
 * @returns {Rgb}
 */
export function mix(from, to, share) {
  return /** @type {Rgb} */ (from.map((value, i) => Math.round(value + share * (to[i] - value))));
}

/**
 * A pixel as ImageData holds it.
 *
 * @param {Rgb} rgb
 * @param {number} [opacity]
 */
export function packed([red, green, blue], opacity = 1) {
  return ((Math.round(255 * opacity) << 24) | (blue << 16) | (green << 8) | red) >>> 0;
}
