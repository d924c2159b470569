/** The visitor's events, which wait for the engine and then reach it in turn. */
/** @import {Event, Update} from "./types.js" */
import { Engine } from "./engine.js";
import { savedWork } from "./storage.js";

/**
 * @typedef {object} Listener
 * @property {(update: Update, opened: Event | undefined) => void} onUpdate `opened` is the event
 *   that opened the page which the engine is on.
 * @property {(share: number) => void} onProgress
 * @property {(failure: unknown) => void} onIdle
 */

/** @param {Event} event */
const endsAnyRun = (event) => "open" in event || "stop" in event;
/** @param {Event} event */
const replacesRun = (event) => !event.keepsRun;

export class EventQueue {
  /** @type {Event[]} */
  #waiting = [];
  /** @type {Event | undefined} */
  #current;
  /** @type {Event | undefined} */
  #opened;
  /** @type {Engine | undefined} */
  #engine;
  /** @type {Promise<Engine> | undefined} */
  #starting;
  /** @type {Promise<void> | undefined} */
  #working;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get isStarted() {
    return Boolean(this.#engine);
  }

  get isBusy() {
    return !this.#engine || Boolean(this.#working);
  }

  /** Whether a newer event waits, so that what the engine is saying is out of date. */
  get isBehind() {
    return this.#waiting.length > 0;
  }

  /** @param {object} settings See `start` in worker.js. */
  start(settings) {
    return (this.#starting ??= this.#start(settings));
  }

  /** @param {Event} event */
  add(event) {
    if ("open" in event && this.#waiting.at(-1)?.open) this.#waiting.pop();
    this.#waiting.push(event);
    this.#interruptIfReplaced();
    if (this.#engine) this.#working ??= this.#work(this.#engine);
  }

  /**
   * Another of the worker's calls, once every event has been handled.
   *
   * @param {string} name
   * @param {unknown} argument
   */
  async call(name, argument) {
    const engine = await this.#starting;
    await this.#working;
    return engine?.call(name, argument);
  }

  /** @param {object} settings */
  async #start(settings) {
    const engine = new Engine();
    engine.onUpdate = (update) => this.#listener.onUpdate(update, this.#opened);
    engine.onProgress = (share) => {
      this.#interruptIfReplaced();
      if (this.#working) this.#listener.onProgress(share);
    };
    await engine.call("start", settings);
    this.#engine = engine;
    if (this.isBehind) this.#working = this.#work(engine);
    return engine;
  }

  #interruptIfReplaced() {
    // The controls of a stored page are known to the engine only once its run is done.
    if (this.#waiting.some(this.#current?.isStored ? endsAnyRun : replacesRun))
      this.#engine?.interrupt();
  }

  /** @param {Engine} engine */
  async #work(engine) {
    let failure;
    while (this.isBehind) {
      const events = this.#nextEvents();
      [this.#current] = events;
      // The work is read only now, since earlier events may have added to it.
      if ("open" in this.#current) this.#opened = Object.assign(events[0], { work: savedWork() });
      await engine.call("handle", events).catch((error) => (failure = error));
    }
    this.#working = this.#current = undefined;
    this.#listener.onIdle(failure);
  }

  /** One control's values go together. Any other event needs the page as those will leave it. */
  #nextEvents() {
    const [{ key }] = this.#waiting;
    const other = this.#waiting.findIndex(
      (next) => !key || next.key !== key || next.value === null,
    );
    return this.#waiting.splice(0, other < 0 ? Infinity : Math.max(other, 1));
  }
}
