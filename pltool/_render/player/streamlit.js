/** The player as a Streamlit component, which is mounted again on each new run or theme. */
/** @import {Edits} from "./types.js" */
import { fitToScreen } from "./fitting.js";
import { Player } from "./player.js";
import { guardDoubleClicks } from "./presses.js";
import { Previews } from "./previews.js";
import { decode } from "./wire.js";

const LONGEST_WAIT_MS = 400;
const ASK_AGAIN = 202;

guardDoubleClicks(":is(.st-key-settings, .st-key-heading, .st-key-presenting) button");
guardDoubleClicks("[role=option]");

/** Sends one edit at a time and keeps only the latest, so quick clicks never queue up runs. */
class EditQueue {
  /** @type {Edits | null} */
  #waiting = null;
  #timer = 0;
  /** @type {(edits: Edits) => void} */
  deliver = () => {};

  /** @param {Edits} edits */
  send(edits) {
    this.#waiting = { ...this.#waiting, ...edits };
    if (!this.#timer) this.flush();
  }

  flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#waiting) return;
    this.deliver(this.#waiting);
    this.#waiting = null;
    this.#timer = setTimeout(() => this.flush(), LONGEST_WAIT_MS);
  }
}

/**
 * A test for whether the script has begun again, since the run that has just been delivered.
 *
 * @param {HTMLElement} root
 */
function awaitingRun(root) {
  let rested = false;
  return () => {
    const running = root.matches("[data-test-script-state=running] *");
    rested ||= !running;
    return rested && running;
  };
}

/**
 * @param {Player} player
 * @param {object} asked
 */
async function fetchPreview({ playback }, asked) {
  if (!playback.previews) return null;
  const request = { method: "POST", body: JSON.stringify(asked) };
  const response = await fetch(new URL(playback.previews, document.baseURI), request);
  if (response.status === ASK_AGAIN) return "busy";
  return response.status === 200 ? response.arrayBuffer() : null;
}

/** @type {WeakMap<HTMLElement, { player: Player; queue: EditQueue; previews: Previews }>} */
const mounted = new WeakMap();
/**
 * Of the one figure that the page's sliders set.
 *
 * @type {Previews | undefined}
 */
let following;
/** @type {WeakMap<Element, string | null>} */
const labels = new WeakMap();

addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement) labels.set(target, target.ariaValueText);
});

// Streamlit's slider reports only once it is let go, but its label shows where it is.
new MutationObserver((changes) => {
  const input = document.activeElement;
  if (!input || !changes.some(({ target }) => target === input)) return;
  const widget = input.closest("[data-testid=stSlider]")?.closest("[class*=st-key-]");
  const slider = [...(widget?.classList ?? [])].find((name) => name.startsWith("st-key-"));
  // Streamlit writes the label again whenever it draws the page.
  if (!slider || input.ariaValueText === labels.get(input)) return;
  labels.set(input, input.ariaValueText);
  following?.request({ slider, title: input.ariaLabel, label: input.ariaValueText });
}).observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });

/**
 * Streamlit's entry point.
 *
 * @param {{
 *   parentElement: HTMLElement;
 *   data: Uint8Array;
 *   setTriggerValue: (name: string, value: unknown) => void;
 * }} component
 */
export function mount({ parentElement, data, setTriggerValue }) {
  let state = mounted.get(parentElement);
  if (!state?.player.root.isConnected) {
    const queue = new EditQueue();
    const player = new Player(parentElement, (edits) => queue.send(edits));
    player.addressOf = ({ lesson, number }) =>
      new URL(`lessons?lesson=${lesson}&step=${number}`, document.baseURI).href;
    fitToScreen(player.root, parentElement.closest("[data-testid=stMainBlockContainer]"));
    const previews = new Previews(player, (asked) => fetchPreview(player, asked));
    mounted.set(parentElement, (state = { player, queue, previews }));
  }
  state.queue.deliver = (edits) => setTriggerValue("edit", edits);
  const { scene, playback } = decode(data);
  state.previews.showRun(scene, playback);
  if (playback.previews) following = state.previews;
  const [{ previews }, isRerunning] = [state, awaitingRun(state.player.root)];
  state.player.awaitsRun = () => isRerunning() || previews.asking;
  state.queue.flush();
}
