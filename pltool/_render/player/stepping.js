/** Going through a round line by line: which line is lit, and what the picture shows by then. */
/** @import {Algorithm} from "./types.js" */
/** @import {Clock} from "./clock.js" */

const LINE_MS = 650;
const WALK_MS = 1800;

/** A moment inside one round. */
export class Stage {
  /**
   * @param {Algorithm} algorithm
   * @param {number} frame
   * @param {number} line
   * @param {number} progress Of that line, from 0 to 1.
   */
  constructor({ lines, rounds }, frame, line, progress) {
    this.lines = lines;
    this.rounds = rounds.data;
    this.frame = frame;
    this.line = line;
    this.progress = progress;
  }

  /** @param {string} denotes */
  #setter(denotes) {
    return this.lines.findLastIndex(({ sets }) => sets.includes(denotes.split(" ")[0]));
  }

  /**
   * How much has run of the line that moves a mark.
   *
   * @param {string} denotes
   */
  shareOf(denotes) {
    const setter = this.#setter(denotes);
    return setter < this.line ? 1 : setter === this.line ? this.progress : 0;
  }

  /**
   * Whether a mark has no earlier state to wait in.
   *
   * @param {string} denotes
   */
  isToCome(denotes) {
    return this.frame === 0 && !this.shareOf(denotes) && !this.lines[this.#setter(denotes)].ahead;
  }

  /**
   * The time at which to paint a mark.
   *
   * @param {string} denotes
   */
  timeOf(denotes) {
    const { frame, rounds } = this;
    const line = this.lines[this.#setter(denotes)];
    if (!line) return frame;
    const from = line.ahead ? frame : frame - 1;
    // In a long run, the frame beside this one may be many rounds away.
    return rounds[from + 1] - rounds[from] <= 1 ? from + this.shareOf(denotes) : frame;
  }
}

export class Stepper {
  /** @type {Algorithm | null} */
  algorithm = null;
  /** @type {{ frame: number; line: number; since: number } | null} */
  #place = null;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #walk;

  /**
   * @param {Clock} clock
   * @param {() => boolean} isStill Whether lines must take effect at once.
   */
  constructor(clock, isStill) {
    this.clock = clock;
    this.isStill = isStill;
  }

  get stepping() {
    return this.#place !== null;
  }

  get walking() {
    return this.#walk !== undefined;
  }

  /** A whole round is drawn as it stands after the last line that belongs to its own tick. */
  get line() {
    return this.#place?.line ?? this.algorithm?.lines.findLastIndex(({ ahead }) => !ahead) ?? -1;
  }

  /** The last frame that has a round of its own. */
  get #lastFrame() {
    const rounds = this.algorithm?.rounds.data ?? [];
    return rounds.length - (rounds.at(-1) === rounds.at(-2) ? 2 : 1);
  }

  /** @param {number} timestamp */
  stageAt(timestamp) {
    if (!this.#place || !this.algorithm) return null;
    const { frame, line, since } = this.#place;
    const share = Math.min(Math.max((timestamp - since) / LINE_MS, 0), 1);
    return new Stage(this.algorithm, frame, line, share * share * (3 - 2 * share));
  }

  /**
   * @param {number} line
   * @param {number} [frame]
   * @param {boolean} [animated]
   */
  goTo(line, frame = Math.min(this.clock.frame, this.#lastFrame), animated = true) {
    const since = animated && !this.isStill() ? performance.now() : -Infinity;
    this.#place = { frame, line, since };
    this.clock.pauseAt(frame);
  }

  forward() {
    if (!this.algorithm) return;
    const { frame, playing } = this.clock;
    if (playing) return this.goTo(0);
    const goesOn = this.line + 1 < this.algorithm.lines.length && frame <= this.#lastFrame;
    if (goesOn) this.goTo(this.line + 1);
    else this.goTo(0, frame < this.#lastFrame ? frame + 1 : 0);
  }

  back() {
    if (!this.algorithm) return;
    const { frame } = this.clock;
    if (frame === 0 || (this.line > 0 && frame <= this.#lastFrame))
      this.goTo(Math.max(this.line - 1, 0), frame, false);
    else this.goTo(this.algorithm.lines.length - 1, frame - 1, false);
  }

  /** Steps on by itself, or stops doing so. */
  toggleWalk() {
    const starts = !this.walking;
    this.stopWalking();
    if (!starts) return this.clock.onChange();
    this.#walk = setInterval(() => this.forward(), WALK_MS / this.clock.speed);
    this.forward();
  }

  stopWalking() {
    clearInterval(this.#walk);
    this.#walk = undefined;
  }

  /** Leaves the round if the clock has, or if a new run no longer has this line. */
  follow() {
    if (!this.#place) return;
    const { frame, line } = this.#place;
    const exists = line < (this.algorithm?.lines.length ?? 0) && frame <= this.#lastFrame;
    if (exists && !this.clock.playing && this.clock.time === frame) return;
    this.#place = null;
    this.stopWalking();
  }
}
