/** The player's keys, which include those that a presenter's clicker sends. */
/** @import {Player} from "./player.js" */

const CLICKS_IN_A_RUN = 20;

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionFor(player, { key, shiftKey }) {
  const { clock } = player;
  const stride = Math.ceil(clock.frames / CLICKS_IN_A_RUN);
  /** @type {Record<string, () => void>} */
  const always = {
    " ": () => clock.toggle(),
    k: () => clock.toggle(),
    ArrowLeft: () => clock.step(shiftKey ? -10 : -1),
    ArrowRight: () => clock.step(shiftKey ? 10 : 1),
    Home: () => clock.pauseAt(0),
    End: () => clock.pauseAt(Infinity),
    "-": () => clock.changeSpeed(-1),
    "+": () => clock.changeSpeed(1),
    "=": () => clock.changeSpeed(1),
    f: () => player.toggleFullScreen(),
  };
  /** @type {Record<string, () => void>} These Keys have other work on an ordinary page. */
  const clicker = {
    PageDown: () => clock.step(stride),
    PageUp: () => clock.step(-stride),
    b: () => clock.toggle(),
    ".": () => clock.toggle(),
    F5: () => clock.toggle(),
  };
  if (/^\d$/.test(key)) return () => player.enlarge([...player.panels.keys()][Number(key) - 1]);
  const presenting = player.cue.present || document.fullscreenElement;
  return always[key] ?? (presenting ? clicker[key] : undefined);
}

/**
 * Keys work from inside the player, and from the page when no control has the focus.
 *
 * @param {Player} player
 */
export function listenForKeys(player) {
  const { root } = player;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (!root.isConnected) return document.removeEventListener("keydown", onKey);
    const target = /** @type {HTMLElement} */ (event.target);
    const fromPage = target.contains(root) && document.querySelectorAll(".pl-player").length === 1;
    const itsOwn = target.matches("select") || (event.key === " " && target.matches("button"));
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!(root.contains(target) || fromPage) || itsOwn || modified || player.cue.held) return;
    const action = actionFor(player, event);
    if (action) event.preventDefault();
    action?.();
  };
  document.addEventListener("keydown", onKey);
}
