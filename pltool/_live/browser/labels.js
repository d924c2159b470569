/** A control's title and help. Their HTML is from pltool's typesetter, which escapes the rest. */
/** @import {Described} from "./types.js" */
import { element } from "../../_render/player/dom.js";

/** @type {WeakMap<HTMLElement, string>} */
const written = new WeakMap();
let made = 0;

/**
 * @param {HTMLElement} holder
 * @param {string} html
 */
export function setHtml(holder, html) {
  if (written.get(holder) !== html) holder.innerHTML = html;
  written.set(holder, html);
}

export class Label {
  #title = element("label", { id: `title-${++made}` });
  #help = element("div", { class: "meaning", popover: "", role: "note" });
  #button = element("button", { type: "button", class: "help" }, ["?"]);
  root = element("div", { class: "label" }, [this.#title, this.#button, this.#help]);
  #control;

  /** @param {HTMLElement} control */
  constructor(control) {
    this.#control = control;
    this.#title.htmlFor = control.id = `control-${made}`;
    this.#button.ariaLabel = "Help";
    this.#button.setAttribute("aria-describedby", this.#title.id);
    this.#button.popoverTargetElement = this.#help;
    if (!("labels" in control)) control.setAttribute("aria-labelledby", this.#title.id);
  }

  /** @param {Described} described */
  show({ html, help = "", disabled = false, shows_title = true }) {
    setHtml(this.#title, html);
    setHtml(this.#help, help);
    this.root.classList.toggle("unseen", !shows_title);
    this.#button.hidden = !help || !shows_title;
    this.#button.title = this.#help.textContent ?? "";
    this.#control.toggleAttribute("disabled", disabled);
  }
}
