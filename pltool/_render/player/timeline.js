/** The controls under the panels, and the caption. */
/** @import {Scene} from "./types.js" */
/** @import {Player} from "./player.js" */
import { SPEEDS } from "./clock.js";
import { element, iconButton, setIcon } from "./dom.js";
import { formatNumber, setText } from "./text.js";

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
      const value = values[name].data[frame];
      return formatNumber(value) + (noun ? ` ${noun}${value === 1 ? "" : "s"}` : "");
    },
  );
}

export class Timeline {
  #scrubber = element("input", { type: "range", min: "0", "aria-label": "Timeline" });
  #counter = element("span", { class: "pl-counter" });
  #caption = element("div", { class: "pl-caption" });
  #speed = element(
    "select",
    { "aria-label": "Speed", title: "Speed" },
    SPEEDS.map((speed) => element("option", { value: String(speed) }, [`${speed}×`])),
  );
  #shown = "";

  /** @param {Player} player */
  constructor(player) {
    const { clock } = player;
    this.clock = clock;
    this.playButton = iconButton("play", "Play", () => clock.toggle());
    this.playButton.classList.add("pl-play");
    this.#scrubber.oninput = () => clock.pauseAt(this.#scrubber.valueAsNumber);
    this.#speed.onchange = () => (clock.speed = Number(this.#speed.value));
    this.controls = element("div", { class: "pl-controls" }, [
      this.playButton,
      iconButton("back", "Step back", () => clock.step(-1)),
      iconButton("forward", "Step forward", () => clock.step(1)),
      this.#scrubber,
      this.#counter,
      this.#speed,
      iconButton("record", "Record a video", () => player.toggleRecording()),
      iconButton("expand", "Full screen", () => player.toggleFullScreen()),
    ]);
    this.element = element("div", { class: "pl-timeline" }, [this.controls, this.#caption]);
  }

  get words() {
    return `${this.#counter.textContent}. ${this.#caption.dataset.text}`;
  }

  /** @param {Scene} scene */
  update(scene) {
    const { frame, frames, playing, speed } = this.clock;
    const state = [scene.run, frame, playing, speed].join();
    if (state === this.#shown) return;
    this.#shown = state;
    const label = playing ? "Pause" : "Play";
    if (this.playButton.title !== label)
      setIcon(this.playButton, playing ? "pause" : "play", label);
    const [now, last] = [frame, frames - 1].map((i) => formatNumber(scene.clock.data[i]));
    const counter = `${scene.unit} ${now} of ${last}`;
    this.#counter.textContent = counter;
    this.#counter.style.minWidth = `${scene.unit.length + 2 * last.length + 3}ch`;
    this.#scrubber.max = String(frames - 1);
    this.#scrubber.value = String(frame);
    this.#scrubber.setAttribute("aria-valuetext", counter);
    this.#scrubber.style.setProperty("--played", `${(100 * frame) / Math.max(frames - 1, 1)}%`);
    this.#speed.value = String(speed);
    setText(this.#caption, captionAt(scene.caption, frame));
  }
}
