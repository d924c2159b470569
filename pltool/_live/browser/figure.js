/** The player in the live site. */
/** @import {ViewMaker} from "./types.js" */
import { element } from "../../_render/player/dom.js";
import { fitToScreen } from "../../_render/player/fitting.js";
import { Player } from "../../_render/player/player.js";
import { Previews } from "../../_render/player/previews.js";
import { decodeScene } from "../../_render/player/wire.js";
import { addressOf } from "./address.js";

const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {ViewMaker} */
export function Figure(key, site) {
  const root = element("div", { class: "figure" });
  const player = new Player(root, (edits) => site.report(key, edits));
  const previews = new Previews(player, (asked) => site.preview(asked));
  player.addressOf = ({ lesson, number }) =>
    site.contents.explained.includes(lesson)
      ? addressOf("lessons", { lesson, step: String(number) }).href
      : undefined;
  if (site.live) player.root.dataset.live = "true";
  fitToScreen(player.root, document.body);
  const recolour = () => {
    if (!root.isConnected) DARK.removeEventListener("change", recolour);
    else if (player.scene) player.show(player.scene, player.playback);
  };
  DARK.addEventListener("change", recolour);
  return {
    root,
    show({ scene: [start, end], playback }, scenes) {
      previews.showRun(decodeScene(scenes.slice(start, end)), playback);
      site.previews = previews;
    },
  };
}
