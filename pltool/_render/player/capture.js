/** Saving what the player shows: a panel as a PNG, or a play-through as a video. */
/** @import {Panel} from "./panel.js" */
/** @import {Player} from "./player.js" */
import { element } from "./dom.js";
import { drawText, fontSize } from "./text.js";

// MP4 goes into any slide program, so it comes first where the browser can write it.
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm"];
const MARGIN = 12;

/**
 * @param {Blob} blob
 * @param {string} name
 */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Panels copied onto one opaque canvas with their titles, as they lie on the page. */
class Sheet {
  canvas = document.createElement("canvas");

  /**
   * @param {Player} player
   * @param {Panel[]} panels
   * @param {boolean} captioned
   */
  constructor(player, panels, captioned) {
    this.panels = panels;
    const boxes = panels.map((panel) => panel.element.getBoundingClientRect());
    const left = Math.min(...boxes.map((box) => box.left)) - MARGIN;
    const top = Math.min(...boxes.map((box) => box.top)) - MARGIN;
    this.places = panels.map((panel) => {
      const box = panel.canvas.getBoundingClientRect();
      return new DOMRect(box.left - left, box.top - top, box.width, box.height);
    });
    this.width = Math.max(...this.places.map((place) => place.right)) + MARGIN;
    this.height = Math.max(...this.places.map((place) => place.bottom)) + MARGIN;
    this.height += captioned ? 2 * fontSize(player) : 0;
    // Video encoders need even sides.
    this.canvas.width = 2 * Math.floor((this.width * devicePixelRatio) / 2);
    this.canvas.height = 2 * Math.floor((this.height * devicePixelRatio) / 2);
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    this.pen = { context, theme: player.theme, zoom: player.zoom };
  }

  paint(caption = "") {
    const { pen } = this;
    pen.context.fillStyle = pen.theme.color("paper");
    pen.context.fillRect(0, 0, this.width, this.height);
    this.panels.forEach((panel, i) => {
      const { x, y, width, height } = this.places[i];
      pen.context.drawImage(panel.canvas, x, y, width, height);
      const heading = { color: "ink", weight: 600, size: 1.12 };
      drawText(pen, panel.view.title, x, y - fontSize(pen), heading);
    });
    drawText(pen, caption, MARGIN, this.height - 1.3 * fontSize(pen), { color: "ink", size: 1.1 });
  }
}

/**
 * @param {Player} player
 * @param {Panel} panel
 */
export function savePicture(player, panel) {
  const sheet = new Sheet(player, [panel], false);
  sheet.paint();
  sheet.canvas.toBlob((blob) => blob && download(blob, `pltool-${panel.key}.png`));
}

/** Records from the first frame until the last, or until play is paused. */
export class Recording {
  /**
   * @param {Player} player
   * @param {Panel[]} panels
   */
  constructor(player, panels) {
    this.sheet = new Sheet(player, panels, true);
    const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
    const stream = this.sheet.canvas.captureStream(30);
    this.recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 6e6 });
    const extension = mimeType?.includes("mp4") ? "mp4" : "webm";
    this.recorder.ondataavailable = ({ data }) => download(data, `pltool.${extension}`);
  }

  /** @param {string} caption */
  addFrame(caption) {
    this.sheet.paint(caption);
    if (this.recorder.state === "inactive") this.recorder.start();
  }

  finish() {
    this.recorder.stop();
  }
}
