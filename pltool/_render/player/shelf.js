/** The panels under the timeline. Several rows of them are folded, so that the answer comes first. */
import { element, textButton } from "./dom.js";

const ONE_ROW = 3;

export class Shelf {
  panels = element("div", { class: "pl-below" });
  #open = false;
  #button = textButton("", () => {
    this.#open = !this.#open;
    this.update();
  });
  element = element("div", { class: "pl-shelf" }, [this.#button, this.panels]);

  /** Call it when the panels have changed. */
  update() {
    const count = this.panels.childElementCount;
    const folds = count > ONE_ROW;
    this.#button.hidden = !folds;
    this.#button.textContent = `${this.#open ? "Hide" : "Show"} ${count} more charts`;
    this.#button.setAttribute("aria-expanded", String(this.#open));
    this.panels.hidden = folds && !this.#open;
  }
}
