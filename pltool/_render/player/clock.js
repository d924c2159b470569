/** The playhead. It moves smoothly between frames while playing, and rests on a whole one. */

const REST_AT_END_SECONDS = 2;
const LONGEST_FRAME_SECONDS = 0.1;

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

export class Clock {
  time = 0;
  speed = 1;
  playing = !prefersReducedMotion();
  frames = 1;
  /** How long a play-through lasts at normal speed. */
  seconds = 1;
  #rested = 0;
  #lastTimestamp = NaN;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Whether the last frame has been on show for a while. */
  get hasFinished() {
    return this.#rested > REST_AT_END_SECONDS / 2;
  }

  get frame() {
    return Math.floor(this.time);
  }

  /** @param {number} frame */
  seek(frame) {
    this.time = Math.min(Math.max(frame, 0), this.frames - 1);
    this.#rested = 0;
    this.onChange();
  }

  /** @param {number} frame */
  pauseAt(frame) {
    this.playing = false;
    this.seek(frame);
  }

  /** @param {number} frames */
  step(frames) {
    this.pauseAt(this.frame + frames);
  }

  toggle() {
    if (this.playing) return this.pauseAt(this.frame);
    this.playing = true;
    this.#lastTimestamp = NaN;
    this.seek(this.frame === this.frames - 1 ? 0 : this.frame);
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + notches] ?? this.speed;
    this.onChange();
  }

  /** @param {number} timestamp In milliseconds. */
  advance(timestamp) {
    const elapsed = Math.min((timestamp - this.#lastTimestamp) / 1000, LONGEST_FRAME_SECONDS) || 0;
    this.#lastTimestamp = timestamp;
    if (!this.playing) return;
    const last = this.frames - 1;
    if (this.time < last) {
      // The first rounds hold most of the action, so play begins slowly and gathers pace.
      const pace = 0.3 + 1.4 * Math.sqrt(this.time / last);
      this.time = Math.min(this.time + (elapsed * this.speed * pace * last) / this.seconds, last);
    } else if ((this.#rested += elapsed) > REST_AT_END_SECONDS) {
      this.time = this.#rested = 0;
    }
  }
}
