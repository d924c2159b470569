/** A panel's ? button, and the card that it opens. */
/** @import {Explanation} from "./types.js" */
/** @import {Player} from "./player.js" */
import { element } from "./dom.js";
import { withTerms } from "./terms.js";
import { typesetNodes } from "./text.js";

const WIDTH_IN_EMS = 25;
const MARGIN = 8;

export class Explainer {
  /** @type {Explanation | null} */
  #explanation = null;
  button = element("button", { type: "button", class: "pl-ask", title: "Explain this panel" }, [
    "?",
  ]);
  card = element("div", { class: "pl-card", popover: "auto", role: "note" });

  /** @param {Player} host */
  constructor(host) {
    this.host = host;
    this.button.popoverTargetElement = this.card;
    const place = () => this.#place();
    this.card.addEventListener("beforetoggle", (event) => {
      const opens = /** @type {ToggleEvent} */ (event).newState === "open";
      this.button.classList.toggle("pl-open", opens);
      for (const type of ["scroll", "resize"])
        window[opens ? "addEventListener" : "removeEventListener"](type, place, true);
      if (!opens) return;
      this.#fill();
      place();
    });
  }

  /**
   * @param {Explanation | null} explanation
   * @param {string} title
   */
  show(explanation, title) {
    this.#explanation = explanation;
    this.button.hidden = !explanation;
    this.button.setAttribute("aria-label", `Explain: ${title}`);
    if (this.card.matches(":popover-open")) this.#fill();
  }

  #fill() {
    if (!this.#explanation) return this.card.replaceChildren();
    const { text, terms, taught_in: step } = this.#explanation;
    const { glossary, addressOf } = this.host;
    const listed = terms.flatMap((name) => glossary.entries.filter((each) => each.name === name));
    const sentences = element("p", {}, withTerms(text, glossary, new Set(listed)));
    for (const term of sentences.querySelectorAll(".pl-term")) term.setAttribute("tabindex", "0");
    const href = addressOf(step);
    const lesson = href
      ? element("a", { href, target: "_blank" }, [`Learn it in a lesson: ${step.title}\u00a0→`])
      : `The pltool app teaches this in step ${step.number} of its lesson “${step.lesson}”.`;
    const definitions = listed.flatMap(({ name, meaning }) => [
      element("dt", {}, typesetNodes(name)),
      element("dd", {}, typesetNodes(meaning)),
    ]);
    this.card.replaceChildren(
      sentences,
      element("p", { class: "pl-lesson" }, [lesson]),
      element("dl", {}, definitions),
    );
  }

  /** Beside the panel, so that both can be seen, or else under its title. */
  #place() {
    const panel = this.button.closest("section")?.getBoundingClientRect();
    if (!panel) return;
    const em = parseFloat(getComputedStyle(this.host.root).fontSize);
    const { clientWidth } = document.documentElement;
    const width = Math.min(WIDTH_IN_EMS * em, clientWidth - 2 * MARGIN);
    const beside = [panel.right + MARGIN, panel.left - MARGIN - width].find(
      (left) => left >= MARGIN && left + width <= clientWidth - MARGIN,
    );
    const button = this.button.getBoundingClientRect();
    const rises = button.top > 0.55 * innerHeight;
    const [top, bottom] =
      beside === undefined
        ? [button.bottom + MARGIN, button.top - MARGIN]
        : [panel.top, Math.min(panel.bottom, innerHeight - MARGIN)];
    const left = beside ?? Math.max(Math.min(panel.left, clientWidth - MARGIN - width), MARGIN);
    Object.assign(this.card.style, {
      width: `${width}px`,
      left: `${left}px`,
      top: rises ? "auto" : `${top}px`,
      bottom: rises ? `${innerHeight - bottom}px` : "auto",
      maxHeight: `${(rises ? bottom : innerHeight - top) - MARGIN}px`,
    });
  }
}
