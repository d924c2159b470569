import assert from "node:assert/strict";
import test from "node:test";
import { decode, frameOf, interpolate, nearestIndex } from "../../../pltool/_render/player/wire.js";
import { fromPython } from "./python.js";

const bytes = Uint8Array.from(fromPython("wire"));
const { playback, scene } = decode(bytes);
const [point, line, trail, field] = scene.panels.plane[0].marks;

test("the playback, the text and the kinds of marks arrive", () => {
  assert.deepEqual([playback.editable, playback.round, playback.held], [true, 2, false]);
  assert.equal(point.label, "θ₁ 😀");
  assert.deepEqual(
    [point.type, line.type, trail.type, field.type],
    ["point", "line", "trail", "field"],
  );
});

test("infinity arrives as NaN, and a huge number is clipped", () => {
  assert.deepEqual(line.points.shape, [2, 2]);
  assert.deepEqual([...line.points.data], [0, 10, NaN, Math.fround(-1e30)]);
});

test("equal arrays that travel once are each whole", () => {
  assert.equal(trail.y.offset, scene.clock.offset);
  for (const track of [trail.x, trail.y, scene.clock]) assert.deepEqual([...track.data], [5, 6, 7]);
});

test("a grid keeps its detail beside a large offset", () => {
  const { values, offsets } = field.surface;
  assert.deepEqual(
    [...values.data].map((value) => value + offsets[0] - 1e9),
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
  );
});

test("bytes in the middle of a larger buffer decode alike", () => {
  assert.deepEqual(decode(Uint8Array.of(1, ...bytes, 1).subarray(1, -1)), { playback, scene });
});

test("a moving track is interpolated, but not towards NaN", () => {
  assert.deepEqual([...frameOf(point.at, 1.9)], [2, 30]);
  assert.deepEqual([...interpolate(point.at, 0.25)], [0.5, 15]);
  assert.deepEqual([...interpolate(point.at, 1.5)], [2, 40]);
  assert.equal(interpolate(line.points, 1.5), line.points.data);
});

test("the nearest tick is found, from beyond either end too", () => {
  const found = [-Infinity, 5.4, 5.6, 7, Infinity].map((at) => nearestIndex(scene.clock.data, at));
  assert.deepEqual(found, [0, 0, 1, 2, 2]);
});
