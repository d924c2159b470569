/** Starts every player in a page that has no server behind it. */
import { Player } from "./player.js";
import { decode } from "./wire.js";

for (const holder of document.querySelectorAll("div[data-scene]")) {
  const text = atob(holder.getAttribute("data-scene") ?? "");
  const { scene, playback } = decode(Uint8Array.from(text, (character) => character.charCodeAt(0)));
  const player = new Player(/** @type {HTMLElement} */ (holder), () => {});
  // A site of lessons names those that it holds.
  const lessons = holder.closest("[data-lessons]")?.getAttribute("data-lessons")?.split(" ");
  player.addressOf = ({ lesson, number }) =>
    lessons?.includes(lesson) ? `lesson-${lesson}.html#step-${number}` : undefined;
  player.show(scene, playback);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
    player.show(scene, playback),
  );
}
