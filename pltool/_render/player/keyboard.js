/** The player's keys, which include those that a presenter's clicker sends. */
/** @import {Player} from "./player.js" */

const CLICKS_IN_A_RUN = 20;

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionFor(player, { key, shiftKey, target }) {
  const { clock } = player;
  /** @type {Record<string, () => void>} */
  const actions = {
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
  if (player.scene?.algorithm) {
    const [next, previous] = [1, -1].map((lines) => () => player.stepLine(lines));
    Object.assign(actions, { n: next, p: previous });
    // Anywhere else these scroll the page.
    if (/** @type {Element} */ (target).closest(".pl-algorithm"))
      Object.assign(actions, { ArrowDown: next, ArrowUp: previous });
  }
  if (/^\d$/.test(key)) return () => player.enlarge([...player.panels.keys()][Number(key) - 1]);
  return actions[key];
}

/**
 * These keys have other work on an ordinary page. A presenter's work wherever the focus is.
 *
 * @param {Player} player
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function clickerActionFor({ clock, playback, root }, { key, target }) {
  if (!playback.present && document.fullscreenElement !== root) return;
  const typing = /** @type {Element} */ (target).matches("textarea, input:not([type=range])");
  if (typing && key.length === 1) return;
  const stride = Math.ceil(clock.frames / CLICKS_IN_A_RUN);
  /** @type {Record<string, () => void>} */
  const actions = {
    PageDown: () => clock.step(stride),
    PageUp: () => clock.step(-stride),
    b: () => clock.toggle(),
    ".": () => clock.toggle(),
    F5: () => clock.toggle(),
  };
  return actions[key];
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
    if (!root.isConnected) return removeEventListener("keydown", onKey, true);
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const covered = document.querySelector("[data-testid=stDialog], dialog[open], [role=listbox]");
    if (modified || covered || player.playback.held) return;
    const target = /** @type {HTMLElement} */ (event.target);
    const fromPage = target.contains(root) && document.querySelectorAll(".pl-player").length === 1;
    const itsOwn = target.matches("select") || (event.key === " " && target.matches("button"));
    const ours = (root.contains(target) || fromPage) && !itsOwn;
    const action = clickerActionFor(player, event) ?? (ours ? actionFor(player, event) : undefined);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  // On the way down, before a slider can take the key.
  addEventListener("keydown", onKey, true);
}
