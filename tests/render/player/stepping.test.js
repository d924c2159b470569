import assert from "node:assert/strict";
import test from "node:test";
import { Stage, Stepper } from "../../../pltool/_render/player/stepping.js";

/** Λ and θ belong to their own round, and M's update is drawn in the next. */
function algorithm(...rounds) {
  const lines = ["λ", "θ", "M"].map((symbol) => ({ sets: [symbol], ahead: symbol === "M" }));
  return { lines, rounds: { data: Float32Array.from(rounds) } };
}

function times(stage) {
  return ["λ", "θ", "M λ", "other"].map((denotes) => stage.timeOf(denotes));
}

function stepperAt(frame, ...rounds) {
  const clock = { frame, time: frame, playing: false };
  clock.pauseAt = (to) => Object.assign(clock, { frame: to, time: to });
  return Object.assign(new Stepper(clock, () => true), { algorithm: algorithm(...rounds) });
}

test("a mark waits for its line, and moves while that runs", () => {
  const game = algorithm(1, 2, 3);
  assert.deepEqual(times(new Stage(game, 1, 0, 1)), [1, 0, 1, 1]);
  assert.deepEqual(times(new Stage(game, 1, 1, 0.5)), [1, 0.5, 1, 1]);
  assert.deepEqual(times(new Stage(game, 1, 2, 1)), [1, 1, 2, 1]);
});

test("no mark is drawn from beyond the run, or from a frame that is rounds away", () => {
  assert.deepEqual(times(new Stage(algorithm(1, 2), 0, 0, 1)), [0, 0, 0, 0]);
  assert.deepEqual(times(new Stage(algorithm(1, 2), 1, 2, 1)), [1, 1, 1, 1]);
  assert.deepEqual(times(new Stage(algorithm(1, 9, 30), 1, 0, 1)), [1, 1, 1, 1]);
  const first = new Stage(algorithm(1, 2), 0, 0, 1);
  assert.deepEqual(
    ["λ", "θ", "M", ""].map((each) => first.isToCome(each)),
    [false, true, false, false],
  );
});

test("stepping goes on from the line that the picture shows, and round to the start", () => {
  const stepper = stepperAt(0, 1, 2);
  const visited = Array.from({ length: 5 }, () => {
    stepper.forward();
    return `${stepper.clock.frame}:${stepper.line}`;
  });
  assert.deepEqual(visited, ["0:2", "1:0", "1:1", "1:2", "0:0"]);
});

test("a tick that only ends the run is not stepped through", () => {
  const stepper = stepperAt(2, 0, 1, 1);
  stepper.back();
  assert.deepEqual([stepper.clock.frame, stepper.line], [1, 2]);
  stepper.forward();
  assert.deepEqual([stepper.clock.frame, stepper.line], [0, 0]);
});

test("moving the clock leaves the round", () => {
  const stepper = stepperAt(0, 1, 2);
  stepper.goTo(0);
  stepper.follow();
  assert.ok(stepper.stepping);
  stepper.clock.pauseAt(1);
  stepper.follow();
  assert.ok(!stepper.stepping);
});
