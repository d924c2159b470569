/** Turning a function's values into contour levels, from 0 to BANDS, that are spread to be read. */

export const BANDS = 16;
const TABLE_SIZE = 512;
const MOST_SORTED = 600;

/** @typedef {{ low: number; span: number }} Range */

/**
 * @param {Float64Array} values
 * @returns {Range}
 */
export function rangeOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, span: high - low };
}

/**
 * Levels for evenly spaced fourth roots of a share of the range, since a power for each node is
 * slow. Their exponent puts the median value in the middle band.
 *
 * @param {Float64Array} values
 */
export function levelTable(values) {
  const { low, span } = rangeOf(values);
  const sorted = values.filter(isFinite).sort();
  const median = (sorted[sorted.length >> 1] - low) / span;
  const power = Math.min(Math.max(Math.log(0.5) / Math.log(median), 0.1), 1) || 0.5;
  return new Float64Array(TABLE_SIZE + 2).map(
    (_, i) => (BANDS - 0.5) * (i / TABLE_SIZE) ** (4 * power),
  );
}

/**
 * @param {Float64Array} values Changed in place.
 * @param {Range} range
 * @param {Float64Array} table
 */
export function levelByTable(values, { low, span }, table) {
  for (let i = 0; i < values.length; i++) {
    const share = Math.min(Math.max((values[i] - low) / span, 0), 1);
    const height = TABLE_SIZE * Math.sqrt(Math.sqrt(share));
    const index = height | 0;
    values[i] = table[index] + (height - index) * (table[index + 1] - table[index]);
  }
}

/**
 * Gives each band its share of the area, and the lowest ones less. This suits a function with steep
 * walls, whose floor would otherwise fall within one band.
 *
 * @param {Float64Array} values Changed in place.
 */
export function levelByArea(values) {
  const stride = Math.ceil(values.length / MOST_SORTED) | 1;
  const sorted = values.filter((value, i) => i % stride === 0 && isFinite(value)).sort();
  const edges = new Float64Array(BANDS + 1).map(
    (_, i) => sorted[Math.floor((sorted.length - 1) * (i / BANDS) ** 1.5)],
  );
  [edges[0], edges[BANDS]] = [rangeOf(values).low, 2 * edges[BANDS - 1] - edges[BANDS - 2]];
  for (let i = 0, band = 0; i < values.length; i++) {
    const value = values[i];
    while (band > 0 && value <= edges[band]) band--;
    while (band < BANDS - 1 && value > edges[band + 1]) band++;
    const share = (value - edges[band]) / (edges[band + 1] - edges[band] || 1);
    values[i] = Math.min(band + share, BANDS - 0.5);
  }
}
