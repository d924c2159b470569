import assert from "node:assert/strict";
import test from "node:test";
import { evaluateSlice } from "../../../pltool/_render/player/slices.js";
import { fromPython } from "./python.js";

const { texts, side, point, slices, values } = fromPython("slices");
const through = { data: Float32Array.from(point), shape: [3] };

texts.forEach((text, index) =>
  test(`${text} is what Python makes of it`, () => {
    const found = evaluateSlice({ ...slices, through }, index, side, 0);
    assert.equal(found.length, side * side);
    values[index].map(Number).forEach((expected, i) => {
      const close = Math.abs(found[i] - expected) < 1e-12 * (1 + Math.abs(expected));
      assert.ok(close || Object.is(found[i], expected), `node ${i}: ${found[i]}, not ${expected}`);
    });
  }),
);

test("the slice follows its point between frames", () => {
  const moving = { data: Float32Array.of(0, 2, 0, 0, 6, 0), shape: [2, 3], moving: true };
  const found = evaluateSlice({ ...slices, through: moving }, texts.indexOf("y"), 2, 0.25);
  assert.deepEqual([...found], [3, 3, 3, 3]);
});
