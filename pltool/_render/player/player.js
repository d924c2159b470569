/** The one player of every lab: panels on one timeline. */
/** @import {Axis, Definition, Edits, LessonStep, Playback, Scene} from "./types.js" */
import { AlgorithmPanel } from "./algorithm.js";
import { Recording, savePicture } from "./capture.js";
import { Clock, prefersReducedMotion } from "./clock.js";
import { element } from "./dom.js";
import { listenForKeys } from "./keyboard.js";
import { Panel } from "./panel.js";
import { guardDoubleClicks } from "./presses.js";
import { Shelf } from "./shelf.js";
import { Stepper } from "./stepping.js";
import { listenForTerms, Vocabulary } from "./terms.js";
import { forgetMeasurements } from "./text.js";
import { Theme } from "./theme.js";
import { Timeline, wordsAt } from "./timeline.js";
import { nearestIndex } from "./wire.js";

const LAPTOP_WIDTH = 1000;
const PROJECTOR_ZOOM = 1.25;
const WAITING_FRAME_MS = 150;
const THEMED = ["paper", "ink", "muted", "grid", "theta"];
const ALGORITHM = "algorithm";

document.fonts.addEventListener("loadingdone", forgetMeasurements);
guardDoubleClicks(".pl-player button");
listenForTerms();

/**
 * A row that is there for the algorithm alone is as tall as its lines. The rest share what is left.
 *
 * @param {string[]} layout
 */
function rowSizes(layout) {
  const rows = layout.map((row) => row.split(" "));
  const sizes = rows.map((row) => {
    const own = row.filter((key) => rows.every((other) => other === row || !other.includes(key)));
    const fits = rows.length > 1 && own.length && own.every((key) => key === ALGORITHM);
    return fits ? "fit-content(45%)" : "1fr";
  });
  return sizes.join(" ");
}

export class Player {
  /** @type {Scene | null} */
  scene = null;
  /** @type {Playback} */
  playback = { editable: false, playthrough: NaN, present: false, round: null, held: false };
  /** @type {Map<string, Panel>} */
  panels = new Map();
  /** @type {Axis} */
  clockAxis = { label: "", low: 0, high: 1, log: false };
  zoom = 1;
  clock = new Clock(() => {
    this.stepper.follow();
    this.#publish();
    this.requestPaint();
  });
  stepper = new Stepper(this.clock, prefersReducedMotion);
  /** @type {Vocabulary<Definition>} */
  glossary = new Vocabulary([]);
  /**
   * Where this page can reach the lessons.
   *
   * @type {(step: LessonStep) => string | undefined}
   */
  addressOf = () => undefined;
  /**
   * The key of the panel that has the stage to itself.
   *
   * @type {string | undefined}
   */
  enlarged;
  #timeline = new Timeline(this);
  #algorithm = new AlgorithmPanel(this);
  /** The symbol of the algorithm that is pointed at. */
  #lit = "";
  #stage = element("div", { class: "pl-stage" });
  #shelf = new Shelf();
  #columns = [1];
  #isPreview = false;
  /** A preview may end before the playhead's tick, which is then kept for the next run. */
  #keptTick = { tick: 0, atFrame: NaN };
  #requested = false;
  #paintedAt = -Infinity;
  /** While a page awaits a run, fewer frames leave it the time to take one in. */
  awaitsRun = () => false;
  /** @type {Recording | null} */
  #recording = null;
  #onEdit;
  /** After a deletion the scene's keys name the wrong things, until the next scene comes. */
  #outdated = false;
  onDrag = () => {};

  /**
   * @param {HTMLElement} parent
   * @param {(edits: Edits) => void} onEdit
   */
  constructor(parent, onEdit) {
    this.#onEdit = onEdit;
    const attributes = { class: "pl-player", "data-testid": "pltool-player", tabindex: "-1" };
    this.root = element("div", attributes, [
      this.#stage,
      this.#timeline.element,
      this.#shelf.element,
    ]);
    parent.append(this.root);
    this.theme = new Theme(this.root);
    new ResizeObserver(() => {
      this.#shareWidth();
      this.#rescale();
    }).observe(this.#stage);
    document.fonts.ready.then(() => this.panels.forEach((panel) => panel.refit()));
    listenForKeys(this);
  }

  /**
   * Shows a run at the same tick as the last, keeping zoom and play state, unless it starts over.
   *
   * @param {Scene} scene
   * @param {Playback} playback
   * @param {boolean} [isPreview] The panels that it lacks then wait for the whole run.
   */
  show(scene, playback, isPreview = false) {
    const theme = new Theme(this.root);
    const sameCue = JSON.stringify(playback) === JSON.stringify(this.playback);
    const same = scene.run === this.scene?.run && isPreview === this.#isPreview;
    if (same && theme.dark === this.theme.dark && sameCue) return;
    this.#isPreview = isPreview;
    for (const role of THEMED) this.root.style.setProperty(`--pl-${role}`, theme.color(role));

    this.#outdated = false;
    this.#paintedAt = -Infinity;
    const { clock } = this;
    const kept = this.#keptTick;
    let tick =
      kept.atFrame === clock.frame ? kept.tick : (this.scene?.clock.data[clock.frame] ?? 0);
    if (
      playback.playthrough !== this.playback.playthrough ||
      playback.held !== this.playback.held
    ) {
      if (this.playback.held) clock.playing = !prefersReducedMotion();
      if (playback.held || playback.round !== null) clock.playing = false;
      tick = clock.playing || playback.held ? -Infinity : (playback.round ?? Infinity);
      this.panels.forEach((panel) => panel.resetZoom());
    }
    const opensAtRound =
      playback.round !== null && playback.playthrough !== this.playback.playthrough;
    if (scene.rests_at !== null && !playback.held && !opensAtRound)
      [clock.playing, tick] = [false, scene.rests_at];
    const sameLayout = String(scene.layout) === String(this.scene?.layout);
    Object.assign(this, { scene, playback, theme });
    const ticks = scene.clock.data;
    const high = Math.max(ticks[ticks.length - 1], ticks[0] + 1);
    this.clockAxis = { label: scene.unit.toLowerCase(), low: ticks[0], high, log: false };
    Object.assign(clock, { frames: ticks.length, seconds: scene.seconds });
    this.glossary = new Vocabulary(scene.definitions);
    this.stepper.algorithm = scene.algorithm;
    this.#lit = "";
    if (scene.algorithm) this.#algorithm.show(scene.algorithm, playback.held, isPreview);
    if (!isPreview) this.#timeline.show(scene);
    this.root.inert = playback.held;
    // Laying the page out again would cost a drag a third of its pictures.
    if (isPreview && sameLayout) {
      for (const [key, panel] of this.panels) panel.preview(scene.panels[key]);
    } else {
      this.#arrange(scene);
      this.#rescale();
    }
    const frame = nearestIndex(ticks, tick);
    this.#keptTick = { tick, atFrame: isPreview ? frame : NaN };
    // Previews can come faster than frames do, and must not hold the play back.
    clock.seek(isPreview && clock.playing && frame === clock.frame ? clock.time : frame);
  }

  /** What the handle that is held would set, if it were let go here. */
  get draggedEdits() {
    if (this.#outdated) return undefined;
    return [...this.panels.values()].map(({ gestures }) => gestures.drag?.edits).find(Boolean);
  }

  /** @param {Edits} edits */
  edit(edits) {
    if (this.#outdated) return;
    this.#outdated = Object.values(edits).includes(null);
    this.#onEdit(edits);
  }

  /** @param {number} lines 1 for the algorithm's next line, and −1 for the one before. */
  stepLine(lines) {
    this.stepper.stopWalking();
    if (lines > 0) this.stepper.forward();
    else this.stepper.back();
  }

  /** @param {HTMLElement | null} symbol In the algorithm. */
  light(symbol) {
    this.#lit = symbol?.dataset.symbol ?? "";
    for (const each of this.root.querySelectorAll("[data-symbol]"))
      each.classList.toggle("pl-lit", each.getAttribute("data-symbol") === this.#lit);
    this.requestPaint();
  }

  /** A term is marked in the first title that has it, and in the caption if none on stage does. */
  writeTitles() {
    const seen = new Set();
    const inside = (/** @type {HTMLElement} */ home) =>
      [...this.panels.values()].filter((panel) => home.contains(panel.element));
    for (const panel of inside(this.#stage)) panel.writeTitle(seen);
    this.#timeline.defined = new Set(seen);
    for (const panel of inside(this.#shelf.panels)) panel.writeTitle(seen);
  }

  /** @param {number} tick */
  seekTick(tick) {
    if (this.scene) this.clock.pauseAt(nearestIndex(this.scene.clock.data, tick));
  }

  /** @param {string | undefined} key Naming the enlarged panel again, or none, brings all back. */
  enlarge(key) {
    this.enlarged = key === this.enlarged ? undefined : key;
    if (this.scene) this.#arrange(this.scene);
    this.root.focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  toggleFullScreen() {
    if (!document.fullscreenEnabled || !this.root.requestFullscreen) return;
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }

  /** @param {Panel} panel */
  savePicture(panel) {
    savePicture(this, panel);
  }

  toggleRecording() {
    const { scene } = this;
    if (this.#recording || !scene) return this.clock.pauseAt(this.clock.frame);
    const words = Array.from(scene.clock.data, (_, frame) => wordsAt(scene, frame));
    const staged = [...this.panels.values()].filter((panel) => this.#stage.contains(panel.element));
    const code = this.#stage.contains(this.#algorithm.element) ? this.#algorithm : undefined;
    this.#recording = new Recording(this, staged, words, code);
    this.root.classList.add("pl-recording");
    this.clock.pauseAt(0);
    this.clock.toggle();
  }

  requestPaint() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame((timestamp) => {
      this.#requested = false;
      const waits = this.clock.playing && this.awaitsRun();
      if (waits && timestamp - this.#paintedAt < WAITING_FRAME_MS) this.requestPaint();
      else if (!this.root.isConnected) this.stepper.stopWalking();
      else if (this.scene) this.#paint(this.scene, timestamp);
    });
  }

  /**
   * @param {Scene} scene
   * @param {number} timestamp
   */
  #paint(scene, timestamp) {
    const { clock } = this;
    clock.advance(timestamp);
    this.#paintedAt = timestamp;
    const [now, next = now] = scene.clock.data.subarray(clock.frame);
    const tick = now + (clock.time - clock.frame) * (next - now);
    const [panels, stage] = [[...this.panels.values()], this.stepper.stageAt(timestamp)];
    const lit =
      this.#lit && panels.some((panel) => panel.picture?.shows(this.#lit)) ? this.#lit : "";
    for (const panel of panels) panel.paint({ time: clock.time, tick, stage, lit });
    this.#publish();
    if (this.root.dataset.run !== scene.run) this.root.dataset.run = scene.run;
    this.root.toggleAttribute("data-preview", this.#isPreview);
    this.#recording?.addFrame(wordsAt(scene, clock.frame));
    if (this.#recording && (!clock.playing || clock.hasFinished)) {
      this.#recording.finish();
      this.#recording = null;
      this.root.classList.remove("pl-recording");
    }
    if ((clock.playing && clock.frames > 1) || (stage && stage.progress < 1)) this.requestPaint();
  }

  /** Tells people and scripts where the clock stands. */
  #publish() {
    if (this.scene) this.#timeline.update(this.scene, this.#algorithm.meaning);
    if (this.scene?.algorithm) this.#algorithm.update();
    const { frame, frames, playing } = this.clock;
    const line = this.stepper.stepping ? this.stepper.line + 1 : "";
    for (const [name, value] of Object.entries({ frame, frames, playing, line })) {
      if (this.root.dataset[name] !== String(value)) this.root.dataset[name] = String(value);
    }
  }

  /** @param {Scene} scene */
  #arrange({ panels, layout, columns, algorithm }) {
    const keys = new Set([...(this.#isPreview ? this.panels.keys() : []), ...Object.keys(panels)]);
    if (this.enlarged && keys.has(this.enlarged)) [layout, columns] = [[this.enlarged], [1]];
    const { style } = this.#stage;
    style.setProperty("--areas", layout.map((row) => `"${row}"`).join(" "));
    style.setProperty("--rows", rowSizes(layout));
    const keepsWidths = this.#isPreview && String(columns) === String(this.#columns);
    this.#columns = columns;
    const staged = layout.join(" ").split(" ");
    for (const [key, panel] of this.panels) if (!keys.has(key)) panel.element.remove();
    this.panels = new Map(
      [...keys].map((key) => [key, this.panels.get(key) ?? new Panel(key, this)]),
    );
    [...this.panels.values()].forEach((panel, order) => {
      const home = staged.includes(panel.key) ? this.#stage : this.#shelf.panels;
      if (panel.element.parentElement !== home) home.append(panel.element);
      panel.element.style.order = String(2 * order); // the algorithm comes second
      if (this.#isPreview) panel.preview(panels[panel.key]);
      else panel.show(panels[panel.key]);
    });
    const code = this.#algorithm.element;
    const home = staged.includes(ALGORITHM) ? this.#stage : this.#shelf.panels;
    if (!algorithm) code.remove();
    else if (code.parentElement !== home) home.insertBefore(code, home.children[1] ?? null);
    this.#shelf.update();
    this.writeTitles();
    if (!keepsWidths) this.#shareWidth();
  }

  /** On a wide, low screen, a square first panel leaves what it cannot fill to the others. */
  #shareWidth() {
    const { clientWidth, clientHeight, style } = this.#stage;
    const [lead] = this.panels.values();
    const tracks = this.#columns.map((share) => `minmax(0, ${share}fr)`);
    const offered = (clientWidth * this.#columns[0]) / this.#columns.reduce((a, b) => a + b);
    const { equal, x, y } = lead?.view ?? {};
    if (tracks.length > 1 && equal && x && y) {
      const filled = clientHeight * Math.max((x.high - x.low) / (y.high - y.low), 1);
      if (filled < offered) tracks[0] = `${filled}px`;
    }
    style.setProperty("--columns", tracks.join(" "));
  }

  /** Type and lines grow with the screen, so that the back of a hall can read them. */
  #rescale() {
    const roomy = Math.min(Math.max((this.#stage.clientWidth / LAPTOP_WIDTH) ** 0.6, 1), 2);
    const zoom = roomy * (this.playback.present ? PROJECTOR_ZOOM : 1);
    if (zoom === this.zoom) return;
    this.zoom = zoom;
    this.root.style.setProperty("--pl-zoom", String(zoom));
    this.panels.forEach((panel) => panel.refit());
  }
}
