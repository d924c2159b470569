import assert from "node:assert/strict";
import test from "node:test";
import { Scale } from "../../../pltool/_render/player/scale.js";
import { formatNumber } from "../../../pltool/_render/player/text.js";

const scaleOf = (low, high, log = false) => new Scale({ low, high, log }, [0, 1], 0, 400);
const textsOf = (scale, spacing = 50) => scale.ticks(spacing).map((tick) => tick.text);

test("values and pixels map to each other, upside down and zoomed too", () => {
  const scale = new Scale({ low: -10, high: 30, log: false }, [0.25, 0.5], 300, 100);
  assert.deepEqual(
    [0, 5, 10].map((value) => scale.pixel(value)),
    [300, 200, 100],
  );
  assert.equal(scale.value(150), 7.5);
  assert.equal(scaleOf(1, 1e4, true).pixel(100), 200);
  assert.equal(scaleOf(1, 1e4, true).value(300), 1000);
});

test("what a scale cannot show rests on its bottom, stays finite or stays NaN", () => {
  assert.deepEqual(
    [0, -5, NaN].map((value) => scaleOf(1, 100, true).pixel(value)),
    [0, 0, NaN],
  );
  assert.equal(scaleOf(0, 1).pixel(1e30), 1e5);
});

test("ticks are round numbers, or powers of ten", () => {
  assert.deepEqual(textsOf(scaleOf(-0.3, 0.7)), ["−0.2", "0", "0.2", "0.4", "0.6"]);
  assert.deepEqual(textsOf(scaleOf(0.01, 10, true)), ["0.01", "0.1", "1", "10"]);
  assert.deepEqual(textsOf(scaleOf(1e-12, 1, true), 120), ["10⁻¹²", "10⁻⁸", "10⁻⁴", "1"]);
  assert.deepEqual(
    scaleOf(1, 3)
      .ticks(20, 1)
      .map((tick) => tick.value),
    [1, 2, 3],
  );
});

test("ticks keep their distance and read differently, at any size and offset", () => {
  for (const width of [3e-9, 0.007, 1, 42, 9e4, 2e14]) {
    for (const offset of [0, -0.4, 17, 1e5]) {
      const scale = scaleOf(offset * width, (offset + 1) * width);
      const [pixels, texts] = [
        scale.ticks(50).map((tick) => scale.pixel(tick.value)),
        textsOf(scale),
      ];
      assert.ok(pixels.length >= 3 && pixels[1] - pixels[0] > 49.9, String(texts));
      assert.ok(
        pixels.every((pixel) => pixel > -0.1 && pixel < 400.1),
        String(texts),
      );
      assert.equal(new Set(texts).size, texts.length, String(texts));
    }
  }
});

test("numbers are written for people", () => {
  const written = [0, -0.12345, 1234567, 2.5e-7, -1e12, NaN, 1e30].map((each) =>
    formatNumber(each),
  );
  assert.deepEqual(written, [
    "0",
    "−0.123",
    "1,234,567",
    "2.5×10⁻⁷",
    "−10¹²",
    "undefined",
    "over 10³⁰",
  ]);
});

test("a logarithmic axis that holds one power of ten has ticks all along it", () => {
  assert.deepEqual(textsOf(scaleOf(0.018, 0.45, true)), ["0.02", "0.05", "0.1", "0.2"]);
});
