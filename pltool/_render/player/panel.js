/** One panel: its title, a choice of views, and a canvas. Zoom and choice outlive a new run. */
/** @import {Axis, Definition, Moment, Pixel, View} from "./types.js" */
/** @import {Player} from "./player.js" */
import { element, iconButton, textButton } from "./dom.js";
import { Explainer } from "./explainer.js";
import { Gestures } from "./gestures.js";
import { Picture } from "./picture.js";
import { withTerms } from "./terms.js";
import { setText } from "./text.js";
import { Viewport } from "./viewport.js";

export class Panel {
  /** @type {View[]} */
  views = [];
  /** @type {Picture | null} */
  picture = null;
  viewport = new Viewport();
  onScreen = true;
  #chosen = "";
  #isChosen = (/** @type {View} */ view) => view.name === this.#chosen;
  #stale = true;
  #painted = "";
  /** @type {{ x: Axis; y: Axis } | null} */
  #axes = null;
  #title = element("div", { class: "pl-title" });
  #heading = element("div", { class: "pl-heading" });
  #buttons = element("div", { class: "pl-buttons" });
  #tooltip = element("div", { class: "pl-tooltip", hidden: "" });
  #zoomButtons = element("span", {}, [
    iconButton("plus", "Zoom in", () => this.zoom(1.6)),
    iconButton("minus", "Zoom out", () => this.zoom(1 / 1.6)),
    iconButton("reset", "Reset zoom", () => this.resetZoom()),
  ]);
  #tools = element("div", { class: "pl-tools" }, [
    iconButton("expand", "Enlarge or restore this panel", () => this.host.enlarge(this.key)),
    iconButton("save", "Save this panel as a PNG", () => this.host.savePicture(this)),
    this.#zoomButtons,
  ]);
  canvas = element("canvas", { role: "img" });
  #stillLayer = element("canvas");

  /**
   * @param {string} key
   * @param {Player} host
   */
  constructor(key, host) {
    this.key = key;
    this.host = host;
    this.explainer = new Explainer(host);
    const { button, card } = this.explainer;
    this.#heading.append(element("div", {}, [this.#title, button]));
    this.element = element("section", { class: "pl-panel", "data-panel": key }, [
      element("div", { class: "pl-header" }, [this.#heading, card, this.#buttons]),
      element("div", { class: "pl-plot" }, [this.canvas, this.#tools, this.#tooltip]),
    ]);
    Object.assign(this.element, { panel: this }); // for scripts that point at a place in the plot
    this.element.style.setProperty("--area", key);
    this.gestures = new Gestures(this);
    new ResizeObserver(() => this.refit()).observe(this.canvas);
    new IntersectionObserver((entries) => {
      this.onScreen = entries.at(-1)?.isIntersecting ?? true;
      host.requestPaint();
    }).observe(this.element);
  }

  get view() {
    return this.views.find(this.#isChosen) ?? this.views[0];
  }

  get plot() {
    return this.picture?.plot;
  }

  get editable() {
    return this.host.playback.editable;
  }

  get zoomable() {
    return !this.view.bare || this.view.equal;
  }

  /** @param {View[]} views */
  show(views) {
    this.views = views;
    this.element.inert = false;
    this.#heading.dataset.room = views.map(({ title }) => title).join("\n");
    this.#introduceView();
    const focused = [...this.#buttons.children].findIndex((button) => button.matches(":focus"));
    this.#buttons.replaceChildren(...this.#viewButtons(), ...this.#actionButtons());
    /** @type {HTMLElement | undefined} */ (this.#buttons.children[focused])?.focus();
    this.refit();
  }

  #introduceView() {
    const { view } = this;
    this.explainer.show(view.explanation, view.title);
    this.#title.title = view.title;
    this.canvas.setAttribute("aria-label", view.title);
    this.canvas.classList.toggle("pl-clickable", Boolean(view.click) && this.editable);
    this.#zoomButtons.hidden = !this.zoomable;
  }

  /**
   * The buttons stay those of the whole run, so that nothing moves.
   *
   * @param {View[]} views Without the chosen one, the panel fades until the whole run comes.
   */
  preview(views = []) {
    if (!this.view) return this.show(views);
    const { name, title } = this.view;
    const next =
      views.find(this.#isChosen) ??
      views.find((view) => view.name === name) ??
      (this.view === this.views[0] ? views[0] : undefined);
    const fades = !next && !this.gestures.drag; // An inert panel would drop its handle.
    if (this.element.inert !== fades) this.element.inert = fades;
    if (!next) return;
    this.views = this.#isChosen(next) ? views : [next, ...views.filter((view) => view !== next)];
    if (next.title !== title) {
      this.#introduceView();
      this.host.writeTitles();
    }
    this.refit();
  }

  /** @param {Set<Definition>} seen The terms that earlier titles have marked. */
  writeTitle(seen) {
    this.#title.replaceChildren(...withTerms(this.view.title, this.host.glossary, seen));
  }

  #viewButtons() {
    if (this.views.length === 1) return [];
    return this.views.map((view) => {
      const button = textButton(view.name, () => {
        this.#chosen = view.name;
        this.viewport = new Viewport();
        this.show(this.views);
        this.host.writeTitles();
      });
      button.setAttribute("aria-pressed", String(view === this.view));
      return button;
    });
  }

  #actionButtons() {
    const actions = this.editable ? this.view.actions : [];
    return actions.map(({ label, edits }) => textButton(label, () => this.host.edit(edits)));
  }

  /**
   * @param {number} factor
   * @param {number} [x]
   * @param {number} [y] What stays put, in shares of the plot.
   */
  zoom(factor, x = 0.5, y = 0.5) {
    this.viewport.zoom(factor, this.view.x === null ? { x } : { x, y });
    this.refit();
  }

  resetZoom() {
    this.viewport = new Viewport();
    this.refit();
  }

  /** Ends a drag, during which the axes were held still under the pointer. */
  release() {
    const { drag } = this.gestures;
    if (drag?.edits) this.host.edit(drag.edits);
    if (drag) this.refit();
    this.gestures.drag = null;
    this.repaint();
  }

  refit() {
    this.#stale = true;
    this.element.dataset.zoom = this.viewport.magnification.toFixed(2);
    this.repaint();
  }

  repaint() {
    this.#painted = "";
    this.host.requestPaint();
  }

  /** @param {Moment} moment */
  paint(moment) {
    const { time, stage, lit } = moment;
    const state = [time, stage?.line, stage?.progress, lit].join();
    const tooSmall =
      this.#stale && Math.min(this.canvas.clientWidth, this.canvas.clientHeight) < 60;
    if (!this.onScreen || this.element.inert || tooSmall || state === this.#painted) return;
    const { view, host } = this;
    const { drag } = this.gestures;
    if (this.#stale || !this.picture) {
      if (!drag || !this.#axes) this.#axes = { x: view.x ?? host.clockAxis, y: view.y };
      const { theme, zoom, playback } = host;
      const setting = { view, axes: this.#axes, spans: this.viewport.spans };
      this.picture = new Picture(this.canvas, this.#stillLayer, {
        ...setting,
        theme,
        zoom,
        held: playback.held,
      });
      this.#stale = false;
      // The tools keep clear of the labels in the margin.
      const { left, width } = this.picture.plot.rect;
      const margin = view.bare ? 0 : this.canvas.clientWidth - left - width;
      this.#tools.style.setProperty("--margin", `${margin}px`);
    }
    // The handle follows the pointer at once, while the run catches up.
    const handles = view.marks.filter((mark) => mark.type === "handle");
    const dragged = handles.find(({ target }) => target.path === drag?.handle.target.path);
    if (dragged && drag) dragged.at = { ...dragged.at, data: Float32Array.from(drag.place) };
    this.picture.paint(moment);
    this.#painted = state;
    this.element.classList.toggle("pl-unlit", Boolean(lit) && !this.picture.shows(lit));
    this.element.dataset.frame = String(Math.floor(time));
    this.#showTooltip(this.picture);
  }

  /**
   * @param {Picture} picture
   * @param {Pixel} pointer
   */
  #describe(picture, pointer) {
    const { clockAxis, glossary } = this.host;
    if (picture.contains(pointer)) return picture.describe(pointer, clockAxis.label);
    const term = glossary.split(picture.labelAt(pointer) ?? "").find(({ entry }) => entry)?.entry;
    return term ? `${term.name}: ${term.meaning}` : "";
  }

  /** @param {Picture} picture */
  #showTooltip(picture) {
    const pointer = this.gestures.hover;
    const text = pointer ? this.#describe(picture, pointer) : "";
    this.#tooltip.toggleAttribute("hidden", !text); // free if nothing changes
    if (!pointer || !text) return;
    setText(this.#tooltip, text);
    const { offsetWidth: width, offsetHeight: height } = this.#tooltip;
    const { clientWidth, clientHeight } = this.canvas;
    const left = Math.min(Math.max(pointer.x - width / 2, 0), clientWidth - width);
    const top = pointer.y + (pointer.y > clientHeight / 2 ? -height - 12 : 20);
    this.#tooltip.style.transform = `translate(${left}px, ${top}px)`;
  }
}
