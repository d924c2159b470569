/** The controls under the panels, and the caption. */
/** @import {Definition, Scene} from "./types.js" */
/** @import {Player} from "./player.js" */
import { SPEEDS } from "./clock.js";
import { element, iconButton, setIcon } from "./dom.js";
import { withTerms } from "./terms.js";
import { formatCount, formatNumber } from "./text.js";

/**
 * `{name}` is a number, and `{name:noun}` a count of nouns.
 *
 * @param {Scene["caption"]} caption
 * @param {number} frame
 */
function captionAt({ templates, choice, values }, frame) {
  return templates[choice?.data[frame] ?? 0].replace(
    /{(\w+)(?::([\w ]+))?}/g,
    (whole, name, noun) => {
      if (!Object.hasOwn(values, name)) return whole;
      return formatCount(values[name].data[frame], noun);
    },
  );
}

/**
 * @param {Scene} scene
 * @param {number} frame
 */
function counterAt({ clock, unit }, frame) {
  const [now, last] = [frame, clock.data.length - 1].map((i) => formatNumber(clock.data[i]));
  return `${unit} ${now} of ${last}`;
}

/**
 * A frame's caption after its counter.
 *
 * @param {Scene} scene
 * @param {number} frame
 */
export function wordsAt(scene, frame) {
  return `${counterAt(scene, frame)}. ${captionAt(scene.caption, frame)}`;
}

export class Timeline {
  #scrubber = element("input", { type: "range", min: "0", "aria-label": "Timeline" });
  #counter = element("span", { class: "pl-counter" });
  #caption = element("div", { class: "pl-caption" });
  /** Unseen, it holds the room for the longest caption, so that nothing moves during play. */
  #spacer = element("div", { class: "pl-caption-room", "aria-hidden": "true" });
  #speed = element(
    "select",
    { "aria-label": "Speed", title: "Speed" },
    SPEEDS.map((speed) => element("option", { value: String(speed) }, [`${speed}×`])),
  );
  #shown = "";
  /**
   * The terms that titles have already marked.
   *
   * @type {Set<Definition>}
   */
  defined = new Set();

  /** @param {Player} player */
  constructor(player) {
    const { clock } = player;
    this.player = player;
    this.clock = clock;
    this.playButton = iconButton("play", "Play", () => clock.toggle());
    this.playButton.classList.add("pl-play");
    this.#scrubber.oninput = () => clock.pauseAt(this.#scrubber.valueAsNumber);
    this.#speed.onchange = () => (clock.speed = Number(this.#speed.value));
    const record = iconButton("record", "Record a video", () => player.toggleRecording());
    const expand = iconButton("expand", "Full screen", () => player.toggleFullScreen());
    record.hidden = !("MediaRecorder" in window);
    expand.hidden = !(document.fullscreenEnabled && "requestFullscreen" in expand); // as on iPhones
    this.controls = element("div", { class: "pl-controls" }, [
      this.playButton,
      iconButton("back", "Step back", () => clock.step(-1)),
      iconButton("forward", "Step forward", () => clock.step(1)),
      this.#scrubber,
      this.#counter,
      this.#speed,
      record,
      expand,
    ]);
    const words = element("div", { class: "pl-words" }, [this.#spacer, this.#caption]);
    this.element = element("div", { class: "pl-timeline" }, [this.controls, words]);
  }

  /**
   * Makes room for a whole run's words.
   *
   * @param {Scene} scene
   */
  show(scene) {
    const frames = scene.clock.data.length;
    this.controls.hidden = frames === 1;
    const captions = Array.from({ length: frames }, (_, frame) => captionAt(scene.caption, frame));
    const meanings = (scene.algorithm?.lines ?? []).flatMap(({ wordings }) =>
      wordings.map(({ meaning }) => meaning),
    );
    this.#spacer.dataset.text = [...captions, ...meanings].reduce((a, b) =>
      b.length > a.length ? b : a,
    );
    this.#counter.style.minWidth = `${counterAt(scene, frames - 1).length - 2}ch`;
  }

  /**
   * @param {Scene} scene
   * @param {string} meaning Of a line of the algorithm, which then stands in for the caption.
   */
  update(scene, meaning) {
    const { frame, frames, playing, speed } = this.clock;
    const state = [scene.run, frame, playing, speed, meaning].join();
    if (state === this.#shown) return;
    this.#shown = state;
    const label = playing ? "Pause" : "Play";
    if (this.playButton.title !== label)
      setIcon(this.playButton, playing ? "pause" : "play", label);
    const counter = counterAt(scene, frame);
    this.#counter.textContent = counter;
    this.#scrubber.max = String(frames - 1);
    this.#scrubber.value = String(frame);
    this.#scrubber.setAttribute("aria-valuetext", counter);
    this.#scrubber.style.setProperty("--played", `${(100 * frame) / Math.max(frames - 1, 1)}%`);
    this.#speed.value = String(speed);
    const caption = meaning || captionAt(scene.caption, frame);
    this.#caption.replaceChildren(
      ...withTerms(caption, this.player.glossary, new Set(this.defined)),
    );
  }
}
