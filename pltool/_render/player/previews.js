/** The picture follows a drag by previews, until the page brings the whole run. */
/** @import {Player} from "./player.js" */
/** @import {Playback, Scene} from "./types.js" */
import { decodeScene } from "./wire.js";

const PAUSE_WHEN_BUSY_MS = 120;

/** It asks for one at a time, and for the latest only. */
export class Previews {
  /**
   * The page's own.
   *
   * @type {{ scene: Scene; playback: Playback } | null}
   */
  #run = null;
  /** @type {object | null} */
  #waiting = null;
  asking = false;
  #player;
  #ask;

  /**
   * @param {Player} player
   * @param {(asked: object) => Promise<ArrayBuffer | "busy" | null>} ask Null if it is refused.
   */
  constructor(player, ask) {
    this.#player = player;
    this.#ask = ask;
    player.onDrag = () => this.#followDrag();
  }

  /**
   * @param {Scene} scene
   * @param {Playback} playback
   */
  showRun(scene, playback) {
    this.#run = { scene, playback };
    this.#waiting = null;
    // The run of an earlier edit may come when the next drag has begun.
    if (this.#player.draggedEdits) this.#followDrag();
    else this.#player.show(scene, playback);
  }

  #followDrag() {
    const edits = this.#player.draggedEdits;
    if (edits) this.request({ edits });
  }

  /** @param {object} asked */
  request(asked) {
    this.#waiting = asked;
    if (!this.asking) this.#askForLatest();
  }

  async #askForLatest() {
    const [asked, run] = [this.#waiting, this.#run];
    this.asking = Boolean(asked);
    if (!asked) return;
    const answer = await this.#ask(asked).catch(() => null);
    if (answer === "busy") return void setTimeout(() => this.#askForLatest(), PAUSE_WHEN_BUSY_MS);
    if (this.#waiting === asked) this.#waiting = null;
    this.#askForLatest(); // The next is computed while this one is drawn.
    if (!run || run !== this.#run) return;
    // With no preview, an earlier one must not stay as if it were of these settings.
    const scene = answer ? decodeScene(answer) : run.scene;
    this.#player.show(scene, run.playback, scene.run !== run.scene.run);
  }
}
