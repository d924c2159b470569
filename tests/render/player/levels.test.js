import assert from "node:assert/strict";
import test from "node:test";
import {
  BANDS,
  levelByArea,
  levelByTable,
  levelTable,
  rangeOf,
} from "../../../pltool/_render/player/levels.js";

const sampled = (f) => Float64Array.from({ length: 501 }, (_, i) => f(i / 500));
const METHODS = {
  table: (values) => levelByTable(values, rangeOf(values), levelTable(values)),
  area: levelByArea,
};

test("a range ignores what is not finite", () => {
  assert.deepEqual(rangeOf(Float64Array.of(NaN, 3, -Infinity, -1, Infinity)), { low: -1, span: 4 });
});

for (const [name, level] of Object.entries(METHODS)) {
  test(`levels by ${name} rise with the values through every band, and keep NaN`, () => {
    const values = sampled((x) => 1e6 + x ** 2);
    values[250] = NaN;
    level(values);
    assert.ok(isNaN(values[250]));
    const levels = values.filter(isFinite);
    assert.deepEqual([levels.length, levels[0], levels.at(-1)], [500, 0, BANDS - 0.5]);
    assert.deepEqual(levels, levels.toSorted());
    assert.equal(new Set(levels.map(Math.floor)).size, BANDS);
  });
}

test("the table puts the median in the middle band", () => {
  for (const power of [1, 2, 6]) {
    const values = sampled((x) => x ** power);
    METHODS.table(values);
    assert.ok(Math.abs(values[250] - (BANDS - 0.5) / 2) < 0.01, `${power}: ${values[250]}`);
  }
});

test("by area, steep walls leave the floor its bands", () => {
  const values = sampled((x) => Math.exp(60 * x));
  levelByArea(values);
  assert.equal(Math.floor(values[260]), Math.floor(BANDS * 0.52 ** (2 / 3)));
});
