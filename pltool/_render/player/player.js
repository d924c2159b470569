/** The one player of every lab: panels on one timeline. */
/** @import {Axis, Edits, Scene} from "./types.js" */
import { Clock } from "./clock.js";
import { element } from "./dom.js";
import { Panel } from "./panel.js";
import { Theme } from "./theme.js";
import { Timeline } from "./timeline.js";
import { nearestIndex } from "./wire.js";

const LAPTOP_WIDTH = 1000;
const THEMED = ["paper", "ink", "muted", "grid", "theta"];

export class Player {
  /** @type {Scene | null} */
  scene = null;
  /** @type {Map<string, Panel>} */
  panels = new Map();
  /** @type {Axis} */
  clockAxis = { label: "", low: 0, high: 1, log: false };
  zoom = 1;
  clock = new Clock(() => this.requestPaint());
  #timeline = new Timeline(this.clock, () => this.#toggleFullScreen());
  #stage = element("div", { class: "pl-stage" });
  #below = element("div", { class: "pl-below" });
  #requested = false;

  /**
   * @param {HTMLElement} parent
   * @param {((edits: Edits) => void) | null} onEdit Null where nothing can recompute.
   */
  constructor(parent, onEdit) {
    this.editable = onEdit !== null;
    this.edit = onEdit ?? (() => {});
    const attributes = { class: "pl-player", "data-testid": "pltool-player", tabindex: "-1" };
    this.root = element("div", attributes, [this.#stage, this.#timeline.element, this.#below]);
    parent.append(this.root);
    this.theme = new Theme(this.root);
    new ResizeObserver(() => this.#rescale()).observe(this.#stage);
    document.fonts.ready.then(() => this.panels.forEach((panel) => panel.refit()));
    const onKey = (/** @type {KeyboardEvent} */ event) =>
      this.root.isConnected ? this.#onKey(event) : document.removeEventListener("keydown", onKey);
    document.addEventListener("keydown", onKey);
  }

  /**
   * Shows a new run at the same tick, keeping zoom and play state.
   *
   * @param {Scene} scene
   */
  show(scene) {
    const theme = new Theme(this.root);
    if (scene.run === this.scene?.run && theme.dark === this.theme.dark) return;
    this.theme = theme;
    for (const role of THEMED) this.root.style.setProperty(`--pl-${role}`, theme.color(role));

    const { clock } = this;
    const ticks = scene.clock.data;
    const tick = this.scene?.clock.data[clock.frame] ?? (clock.playing ? -Infinity : Infinity);
    this.scene = scene;
    const [first, last] = [ticks[0], ticks[ticks.length - 1]];
    const high = Math.max(last, first + 1);
    this.clockAxis = { label: scene.unit.toLowerCase(), low: first, high, log: false };
    Object.assign(clock, { frames: ticks.length, seconds: scene.seconds });
    this.#timeline.controls.hidden = ticks.length === 1;
    this.#arrange(scene);
    this.#rescale();
    clock.seek(nearestIndex(ticks, tick));
  }

  /** For a different experiment, as opposed to a changed one. */
  startOver() {
    this.panels.forEach((panel) => panel.resetZoom());
    this.clock.seek(this.clock.playing ? 0 : Infinity);
  }

  /** @param {number} tick */
  seekTick(tick) {
    if (this.scene) this.clock.pauseAt(nearestIndex(this.scene.clock.data, tick));
  }

  requestPaint() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame((stamp) => {
      this.#requested = false;
      if (this.scene && this.root.isConnected) this.#paint(this.scene, stamp);
    });
  }

  /**
   * @param {Scene} scene
   * @param {number} stamp
   */
  #paint(scene, stamp) {
    const { clock } = this;
    clock.advance(stamp);
    const [now, next = now] = scene.clock.data.subarray(clock.frame);
    const tick = now + (clock.time - clock.frame) * (next - now);
    for (const panel of this.panels.values()) panel.paint(clock.time, tick);
    this.#timeline.update(scene);
    const { frame, frames, playing } = clock;
    for (const [name, value] of Object.entries({ frame, frames, playing, run: scene.run })) {
      if (this.root.dataset[name] !== String(value)) this.root.dataset[name] = String(value);
    }
    if (playing && frames > 1) this.requestPaint();
  }

  /** @param {Scene} scene */
  #arrange({ panels, layout, columns }) {
    const { style } = this.#stage;
    style.setProperty("--areas", layout.map((row) => `"${row}"`).join(" "));
    style.setProperty("--columns", columns.map((share) => `minmax(0, ${share}fr)`).join(" "));
    const staged = layout.join(" ").split(" ");
    for (const [key, panel] of this.panels) {
      if (key in panels) continue;
      panel.element.remove();
      this.panels.delete(key);
    }
    Object.entries(panels).forEach(([key, views], order) => {
      const panel = this.panels.get(key) ?? new Panel(key, this);
      this.panels.set(key, panel);
      const home = staged.includes(key) ? this.#stage : this.#below;
      if (panel.element.parentElement !== home) home.append(panel.element);
      panel.element.style.setProperty("--area", key);
      panel.element.style.order = String(order);
      panel.show(views);
    });
  }

  /** Type and lines grow with the screen, so that the back of a hall can read them. */
  #rescale() {
    const zoom = Math.min(Math.max((this.#stage.clientWidth / LAPTOP_WIDTH) ** 0.6, 1), 2);
    if (zoom === this.zoom) return;
    this.zoom = zoom;
    this.root.style.setProperty("--pl-zoom", String(zoom));
    this.panels.forEach((panel) => panel.refit());
  }

  #toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }

  /**
   * Keys work from inside the player, and from the page when no control has the focus. *
   *
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const inside = this.root.contains(target);
    const fromPage =
      (target === document.body || target.contains(this.root)) &&
      document.querySelector(".pl-player") === this.root;
    const itsOwn = target.matches("select") || (event.key === " " && target.matches("button"));
    const action = this.#timeline.keys[event.key];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || !(inside || fromPage) || itsOwn || modified) return;
    event.preventDefault();
    action(event);
  }
}
