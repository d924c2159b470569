import assert from "node:assert/strict";
import test from "node:test";
import { drawLabels } from "../../../pltool/_render/player/labels.js";

const RECT = { left: 20, top: 10, width: 300, height: 200 };
const [LETTER, SIZE] = [7, 13];

/** The box of each text that is drawn, on a canvas whose letters are all as wide. */
function drawn(labels, controls = []) {
  const boxes = [];
  const context = {
    canvas: { width: 400 },
    getTransform: () => ({ a: 1 }),
    measureText: (text) => ({ width: LETTER * text.length }),
    strokeText() {},
    fillText: (text, left, baseline) =>
      boxes.push({
        text,
        left,
        top: baseline - 0.83 * SIZE,
        width: LETTER * text.length,
        height: SIZE,
      }),
  };
  const theme = { font: "serif", color: () => "#000000" };
  drawLabels({ context, theme, rect: RECT, zoom: 1, labels, controls });
  return boxes;
}

const label = (text, x, y, side = "any") => ({ text, x, y, side, color: "ink" });
const apart = (a, b) => a.left + a.width <= b.left || a.top + a.height <= b.top;
const overlap = (a, b) => !apart(a, b) && !apart(b, a);
const anyOverlap = (boxes) => boxes.some((a, i) => boxes.slice(0, i).some((b) => overlap(a, b)));

test("labels of one point do not cover each other", () => {
  const boxes = drawn(["one", "two", "three", "four", "five"].map((text) => label(text, 150, 100)));
  assert.equal(boxes.length, 5);
  assert.ok(!anyOverlap(boxes));
});

test("a label goes above and to the right, unless that leaves the plot", () => {
  const [usual, cornered] = drawn([label("usual", 150, 100), label("corner", 318, 12)]);
  assert.ok(usual.left > 150 && usual.top + SIZE < 100);
  assert.ok(cornered.left + cornered.width < 318 && cornered.top > 12);
});

test("a label never covers a handle", () => {
  const handle = { left: 152, top: 80, width: 20, height: 18 };
  assert.ok(overlap(drawn([label("start", 150, 100)])[0], handle));
  assert.ok(!overlap(drawn([label("start", 150, 100)], [handle])[0], handle));
});

test("nothing is drawn for a point that is undefined or out of sight", () => {
  assert.deepEqual(drawn([label("a", NaN, 50), label("b", 350, 50), label("", 50, 50)]), []);
});

test("labels in the margin keep their curves' order, apart and within the plot's height", () => {
  const boxes = drawn([
    label("low", 0, 900, "margin"),
    label("high", 0, 205, "margin"),
    label("mid", 0, 206, "margin"),
  ]);
  assert.deepEqual(
    boxes.toSorted((a, b) => a.top - b.top).map((box) => box.text),
    ["high", "mid", "low"],
  );
  assert.ok(!anyOverlap(boxes));
  assert.ok(boxes.every((box) => box.left > 320 && box.top + SIZE / 2 < 210));
});

test("a long label in the margin is not cut short", () => {
  const [box] = drawn([label("a long name 123,456", 0, 50, "margin")]);
  assert.equal(box.left + box.width, 400);
});
