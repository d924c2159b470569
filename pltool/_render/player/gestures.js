/** What the pointer does in a panel: hover, click, drag a handle, pan and zoom. */
/** @import {Handle} from "./marks/types.js" */
/** @import {Edits, Pixel, Plot, Target} from "./types.js" */
/** @import {Panel} from "./panel.js" */
import { deleteButtonOf } from "./marks/handle.js";
import { distance, pixelOf } from "./shapes.js";
import { ignoreSecondClick } from "./presses.js";

const HIT_RADIUS = { mouse: 11, finger: 18 };
const CLICK_SLOP = 4;
const SCROLL_MOMENTUM_MS = 350;

let lastScroll = -Infinity;
addEventListener("scroll", (event) => (lastScroll = event.timeStamp), true);

/**
 * The place under a pixel, or the nearest one in the plot.
 *
 * @param {Plot} plot
 * @param {Pixel} pixel
 */
function placeOf({ x, y, rect }, pixel) {
  const across = Math.min(Math.max(pixel.x, rect.left), rect.left + rect.width);
  const down = Math.min(Math.max(pixel.y, rect.top), rect.top + rect.height);
  return [x.value(across), y.value(down)];
}

/**
 * To no more digits than a pixel can tell apart.
 *
 * @param {Plot["x"]} scale
 * @param {number} value
 */
function rounded({ slope }, value) {
  return +value.toFixed(Math.min(Math.max(Math.ceil(Math.log10(Math.abs(slope))), 0), 20));
}

/**
 * @param {Plot} plot
 * @param {Target} target
 * @param {number[]} place
 * @returns {Edits}
 */
function editTo(plot, { path, base, axes, keys, basis }, place) {
  const [x, y] = [rounded(plot.x, place[0]), rounded(plot.y, place[1])];
  if (keys.length) return { [`${path}.${keys[0]}`]: x, [`${path}.${keys[1]}`]: y };
  if (basis.length)
    return { [path]: base.map((value, i) => value + x * basis[0][i] + y * basis[1][i]) };
  const coordinate = (/** @type {number} */ i) => [x, y][axes.indexOf(i)];
  return { [path]: base.map((value, i) => (axes.includes(i) ? coordinate(i) : value)) };
}

/**
 * @param {Plot} plot
 * @param {Handle} handle
 * @param {number[]} place
 * @returns {Edits}
 */
function dragEdit(plot, handle, place) {
  const { origin } = handle;
  if (handle.sets === "place" || !origin) return editTo(plot, handle.target, place);
  const offset = place.map((value, i) => value - origin.data[i]);
  if (handle.sets === "offset") return editTo(plot, handle.target, offset);
  return {
    [handle.target.path]: rounded(plot.x, Math.max(Math.hypot(...offset), 3 / plot.x.slope)),
  };
}

export class Gestures {
  /**
   * The pointer's place, while no button is down.
   *
   * @type {Pixel | null}
   */
  hover = null;
  /** @type {{ handle: Handle; place: number[]; edits?: Edits } | null} */
  drag = null;
  /** @type {{ start: Pixel; last: Pixel; travelled: boolean } | null} */
  #press = null;
  #hitRadius = HIT_RADIUS.mouse;

  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    const { canvas } = panel;
    /** @param {MouseEvent} event */
    const pixel = (event) => ({ x: event.offsetX, y: event.offsetY });
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.#hitRadius = event.pointerType === "touch" ? HIT_RADIUS.finger : HIT_RADIUS.mouse;
      this.#down(pixel(event));
    };
    canvas.onpointermove = (event) => this.#move(pixel(event));
    canvas.onpointerup = (event) => this.#up(pixel(event), event);
    canvas.onpointercancel = canvas.onpointerleave = () => {
      this.hover = this.#press = null;
      panel.release();
    };
    canvas.addEventListener("wheel", (event) => this.#wheel(event, pixel(event)), {
      passive: false,
    });
    // A finger on a handle drags it; anywhere else it scrolls the page.
    canvas.addEventListener("touchstart", (event) => this.drag && event.preventDefault(), {
      passive: false,
    });
  }

  /**
   * The nearest handle or delete button within reach.
   *
   * @param {Plot} plot
   * @param {Pixel} pointer
   */
  #under(plot, pointer) {
    const handles = this.panel.editable
      ? plot.view.marks.filter((mark) => mark.type === "handle")
      : [];
    const spots = handles.flatMap((handle) => [
      { handle, deletes: false, away: distance(pixelOf(plot, handle.at.data), pointer) },
      ...(handle.removes
        ? [{ handle, deletes: true, away: distance(deleteButtonOf(handle, plot), pointer) + 3 }]
        : []),
    ]);
    return spots
      .filter(({ away }) => away < this.#hitRadius * plot.zoom)
      .sort((a, b) => a.away - b.away)[0];
  }

  /** @param {Pixel} pointer */
  #down(pointer) {
    const plot = this.panel.plot;
    if (!plot) return;
    this.#press = { start: pointer, last: pointer, travelled: false };
    this.hover = null;
    const spot = this.#under(plot, pointer);
    if (spot && !spot.deletes) this.drag = { handle: spot.handle, place: [...spot.handle.at.data] };
  }

  /** @param {Pixel} pointer */
  #move(pointer) {
    const { panel } = this;
    const [plot, press] = [panel.plot, this.#press];
    if (!plot) return;
    if (!press) {
      const spot = this.#under(plot, pointer);
      this.hover = spot ? null : pointer;
      panel.canvas.style.cursor = spot ? (spot.deletes ? "pointer" : "grab") : "";
      return panel.repaint();
    }
    press.travelled ||= distance(press.start, pointer) > CLICK_SLOP;
    if (!press.travelled) return;
    if (this.drag) {
      const { handle } = this.drag;
      const [x, y] = placeOf(plot, pointer);
      this.drag.place = [x, handle.target.axes.length > 1 ? y : handle.at.data[1]];
      this.drag.edits = dragEdit(plot, handle, this.drag.place);
      panel.host.onDrag();
      panel.repaint();
    } else if (panel.viewport.zoomed) {
      const { width, height } = plot.rect;
      panel.viewport.pan({
        x: (pointer.x - press.last.x) / width,
        y: (press.last.y - pointer.y) / height,
      });
      panel.refit();
    } else if (plot.view.x === null) {
      panel.host.seekTick(plot.x.value(pointer.x));
    }
    press.last = pointer;
  }

  /**
   * @param {Pixel} pointer
   * @param {PointerEvent} event
   */
  #up(pointer, event) {
    const { panel } = this;
    const [plot, press] = [panel.plot, this.#press];
    this.#press = null;
    if (plot && press && !press.travelled && !this.drag && panel.picture?.contains(pointer)) {
      const spot = this.#under(plot, pointer);
      const { click, x } = plot.view;
      if (spot?.deletes) {
        panel.host.edit({ [spot.handle.removes]: null });
        ignoreSecondClick(event);
      } else if (click && panel.editable)
        panel.host.edit(editTo(plot, click, placeOf(plot, pointer)));
      else if (x === null) panel.host.seekTick(plot.x.value(pointer.x));
    }
    panel.release();
  }

  /**
   * The wheel zooms maps, unless the page is being scrolled past them; charts need Ctrl too.
   *
   * @param {WheelEvent} event
   * @param {Pixel} pointer
   */
  #wheel(event, pointer) {
    const { panel } = this;
    const plot = panel.plot;
    if (!plot || !panel.zoomable || !panel.picture?.contains(pointer)) return;
    const scrolling = event.timeStamp - lastScroll < SCROLL_MOMENTUM_MS;
    const meant = plot.view.equal && !scrolling && (event.deltaY < 0 || panel.viewport.zoomed);
    if (!meant && !event.ctrlKey) return;
    event.preventDefault();
    const { left, top, width, height } = plot.rect;
    const notches = Math.min(Math.max(-event.deltaY / (event.ctrlKey ? 25 : 100), -2), 2);
    panel.zoom(1.25 ** notches, (pointer.x - left) / width, 1 - (pointer.y - top) / height);
  }
}
