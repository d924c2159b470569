/** The line that says what the page is waiting for, with a bar and a way to stop. */
import { element, textButton } from "../../_render/player/dom.js";

export class Status {
  #words = element("span", { role: "status" });
  #bar = element("progress", { "aria-label": "Progress" });
  #stop = textButton("Stop", () => this.#onStop?.());
  /** @type {(() => void) | undefined} */
  #onStop;
  root = element("div", { id: "status", hidden: "" }, [this.#words, this.#bar, this.#stop]);

  get hasFailed() {
    return this.root.matches(".failed");
  }

  /**
   * @param {string} words
   * @param {unknown} error
   */
  fail(words, error) {
    console.error(error);
    const lastLine = String(error).trim().split("\n").at(-1);
    this.say(`${words} (${lastLine?.replace(/^(Error: )+/, "")})`);
    this.root.classList.add("failed");
  }

  /**
   * @param {string} words Empty ones hide it.
   * @param {{ share?: number; onStop?: () => void }} [more]
   */
  say(words, { share, onStop } = {}) {
    this.root.hidden = !words;
    this.root.classList.remove("failed");
    if (this.#words.textContent !== words) this.#words.textContent = words;
    this.#bar.hidden = share === undefined;
    this.#bar.value = share ?? 0;
    this.#stop.hidden = !onStop;
    this.#onStop = onStop;
  }
}
