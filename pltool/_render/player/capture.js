/** Saving what the player shows: a panel as a PNG, or a play-through as a video. */
/** @import {AlgorithmPanel} from "./algorithm.js" */
/** @import {Panel} from "./panel.js" */
/** @import {Player} from "./player.js" */
/** @import {TextTarget} from "./text.js" */
import { element } from "./dom.js";
import { drawText, fontSize, textWidth } from "./text.js";

// MP4 goes into any slide program, so it comes first where the browser can write it.
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm"];
const MARGIN = 12;
const CAPTION = { color: "ink", size: 1.1 };
const HEADING = { color: "ink", weight: 600, size: 1.12 };
const LINE_HEIGHT = 1.45;

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {TextTarget} target
 * @param {string} caption
 * @param {number} width
 */
function wrapped(target, caption, width) {
  /** @type {string[]} */
  const lines = [];
  let used = Infinity;
  for (const word of caption.split(" ")) {
    const needed = textWidth(target, `${word} `, CAPTION);
    if (used + needed > width) {
      lines.push("");
      used = 0;
    }
    lines[lines.length - 1] += `${word} `;
    used += needed;
  }
  return lines;
}

/** Panels copied onto one opaque canvas with their titles, as they lie on the page. */
class Snapshot {
  canvas = document.createElement("canvas");

  /**
   * @param {Player} player
   * @param {Panel[]} panels
   * @param {string[]} captions Every one that it will have to hold.
   * @param {AlgorithmPanel} [algorithm]
   */
  constructor(player, panels, captions, algorithm) {
    this.panels = panels;
    this.algorithm = algorithm;
    const boxes = panels.map((panel) => panel.element.getBoundingClientRect());
    const left = Math.min(...boxes.map((box) => box.left)) - MARGIN;
    const top = Math.min(...boxes.map((box) => box.top)) - MARGIN;
    this.places = panels.map((panel) => {
      const box = panel.canvas.getBoundingClientRect();
      return new DOMRect(box.left - left, box.top - top, box.width, box.height);
    });
    this.width = Math.max(...this.places.map((place) => place.right)) + MARGIN;
    this.captionTop = Math.max(...this.places.map((place) => place.bottom)) + MARGIN;
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.target = { context, theme: player.theme, zoom: player.zoom };
    const lines = Math.max(...captions.map((caption) => this.#lines(caption).length), 0);
    this.height = this.captionTop + (lines && lines * LINE_HEIGHT * fontSize(player) + MARGIN);
    // Video encoders need even sides.
    this.canvas.width = 2 * Math.floor((this.width * devicePixelRatio) / 2);
    this.canvas.height = 2 * Math.floor((this.height * devicePixelRatio) / 2);
    context.scale(devicePixelRatio, devicePixelRatio);
  }

  /** @param {string} caption */
  #lines(caption) {
    return wrapped(this.target, caption, this.width - 2 * MARGIN);
  }

  #paintAlgorithm() {
    const { target } = this;
    // The page may have been scrolled since the places were measured.
    const [first, place] = [this.panels[0].canvas.getBoundingClientRect(), this.places[0]];
    for (const { text, box } of this.algorithm?.words() ?? []) {
      const [x, y] = [box.x - first.x + place.x, box.y - first.y + place.y];
      const size = Math.min(1.05, box.width / textWidth(target, text));
      drawText(target, text, x, y + box.height / 2, { color: "ink", size });
    }
  }

  paint(caption = "") {
    const { target } = this;
    target.context.fillStyle = target.theme.color("paper");
    target.context.fillRect(0, 0, this.width, this.height);
    this.panels.forEach((panel, i) => {
      const { x, y, width, height } = this.places[i];
      target.context.drawImage(panel.canvas, x, y, width, height);
      const { title } = panel.view;
      const size = HEADING.size * Math.min(width / textWidth(target, title, HEADING), 1);
      drawText(target, title, x, y - fontSize(target), { ...HEADING, size });
    });
    this.#paintAlgorithm();
    this.#lines(caption).forEach((line, i) => {
      const y = this.captionTop + (i + 0.5) * LINE_HEIGHT * fontSize(target);
      drawText(target, line, MARGIN, y, CAPTION);
    });
  }
}

/**
 * @param {Player} player
 * @param {Panel} panel
 */
export function savePicture(player, panel) {
  const snapshot = new Snapshot(player, [panel], []);
  snapshot.paint();
  snapshot.canvas.toBlob((blob) => blob && download(blob, `pltool-${panel.key}.png`));
}

/** Records from the first frame until the last, or until play is paused. */
export class Recording {
  /**
   * @param {Player} player
   * @param {Panel[]} panels
   * @param {string[]} captions
   * @param {AlgorithmPanel} [algorithm]
   */
  constructor(player, panels, captions, algorithm) {
    this.snapshot = new Snapshot(player, panels, captions, algorithm);
    const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
    const stream = this.snapshot.canvas.captureStream(30);
    this.recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 6e6 });
    const extension = mimeType?.includes("mp4") ? "mp4" : "webm";
    this.recorder.ondataavailable = ({ data }) => download(data, `pltool.${extension}`);
  }

  /** @param {string} caption */
  addFrame(caption) {
    this.snapshot.paint(caption);
    if (this.recorder.state === "inactive") this.recorder.start();
  }

  finish() {
    this.recorder.stop();
  }
}
