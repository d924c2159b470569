/** The panel of pseudocode, with the current line lit and the round's numbers beside each line. */
/** @import {Algorithm, CodeLine, CodeSymbol, Reading, Wording} from "./types.js" */
/** @import {Player} from "./player.js" */
import { element, iconButton, setIcon, textButton } from "./dom.js";
import { Explainer } from "./explainer.js";
import { termElement, Vocabulary } from "./terms.js";
import { formatCount, formatNumber, setText, textOf, typesetNodes } from "./text.js";
import { frameOf } from "./wire.js";

/**
 * Empty if the number is not known, as for the round after the last.
 *
 * @param {Reading} reading
 * @param {number} frame
 */
function readingAt({ template, values }, frame) {
  const row = values ? [...frameOf(values, frame)] : [];
  if (row.some(isNaN)) return "";
  const text = template.replace(/{(?::(\w+))?}/, (_, noun) =>
    row.map((value) => formatCount(value, noun)).join(", "),
  );
  return text.replace(/(?<!,) /g, "\u00a0");
}

/**
 * @param {Wording} wording
 * @param {number} frame
 */
function numbersAt({ readings }, frame) {
  return readings
    .map((reading) => readingAt(reading, frame))
    .filter(Boolean)
    .join(", ");
}

/**
 * @param {CodeLine} line
 * @param {number} frame
 */
function choiceAt({ choice }, frame) {
  return choice?.data[frame] ?? 0;
}

/** @param {CodeLine} line */
function codeOf({ wordings }) {
  return JSON.stringify(wordings.map(({ code }) => code));
}

/** @param {string[]} texts */
function longest(texts) {
  return texts.reduce((a, b) => (b.length > a.length ? b : a), "");
}

export class AlgorithmPanel {
  /** @type {Algorithm | null} */
  #algorithm = null;
  /**
   * @type {{
   *   code: string;
   *   item: HTMLElement;
   *   wordings: { box: HTMLElement; live: HTMLElement }[];
   * }[]}
   */
  #rows = [];
  #held = false;
  #shown = "";
  #title = element("span");
  #heading = element("div", { class: "pl-heading" });
  #round = element("span", { class: "pl-round" });
  #list = element("ol", { class: "pl-code" });
  /** On a wide screen only a screen reader has it, since the caption says the same. */
  #meaning = element("div", { class: "pl-meaning", "aria-live": "polite" });

  /** @param {Player} host */
  constructor(host) {
    const { stepper } = host;
    this.host = host;
    this.explainer = new Explainer(host);
    this.walk = iconButton("play", "Play line by line", () => stepper.toggleWalk());
    const next = textButton("Next line", () => host.stepLine(1));
    next.classList.add("pl-next");
    const back = iconButton("up", "Previous line", () => host.stepLine(-1));
    const title = element("div", { class: "pl-title" }, [this.#title, this.#round]);
    this.#heading.append(element("div", {}, [title, this.explainer.button]));
    this.element = element("section", { class: "pl-algorithm", "aria-label": "The algorithm" }, [
      element("div", { class: "pl-header" }, [
        this.#heading,
        this.explainer.card,
        element("div", { class: "pl-buttons" }, [this.walk, back, next]),
      ]),
      this.#list,
      this.#meaning,
    ]);
    /** @param {EventTarget | null} target */
    const light = (target) =>
      host.light(target instanceof HTMLElement ? target.closest("[data-symbol]") : null);
    this.#list.onpointerover = (event) => light(event.target);
    this.#list.onpointerleave = (event) => event.pointerType !== "touch" && light(null);
    this.#list.addEventListener("focusin", (event) => light(event.target));
    this.#list.addEventListener("focusout", () => light(null));
  }

  /**
   * @param {Algorithm} algorithm
   * @param {boolean} held Whether its numbers must stay unseen.
   * @param {boolean} isPreview The panel then keeps its height, and a line its layout if it can.
   */
  show(algorithm, held, isPreview) {
    [this.#algorithm, this.#held, this.#shown] = [algorithm, held, ""];
    const { lines, rounds, symbols, title, explanation } = algorithm;
    const digits = formatNumber(rounds.data.at(-1) ?? 0).length;
    this.#round.style.width = `${digits}ch`;
    if (this.#title.textContent !== `${title}\u00a0`) this.#title.textContent = `${title}\u00a0`;
    const earlier = isPreview ? this.#rows : [];
    const kept = lines.map((line, index) => earlier[index]?.code === codeOf(line));
    if (earlier.length === lines.length && kept.every(Boolean)) return;
    const { style } = this.#list;
    if (earlier.length) style.height ||= `${this.#list.getBoundingClientRect().height}px`;
    else [style.height, this.#heading.dataset.room] = ["", `${title} ${"0".repeat(digits)}`];
    this.explainer.show(explanation, "the algorithm");
    const known = new Vocabulary(symbols.map((each) => ({ ...each, spellings: [each.text] })));
    /** @type {Set<CodeSymbol>} */
    const seen = new Set();
    this.#rows = lines.map((line, index) => {
      if (kept[index]) return earlier[index];
      const wordings = line.wordings.map((wording, which) => {
        const texts = Array.from(rounds.data, (_, frame) =>
          choiceAt(line, frame) === which && !held ? numbersAt(wording, frame) : "",
        );
        // Of several wordings only one shows, so each needs its own stops for the Tab key.
        const stops = line.choice ? new Set(seen) : seen;
        const code = wording.code.split("\n").map((text) => this.#code(text, known, stops));
        const live = element("span");
        const numbers = element("div", { class: "pl-numbers", "data-room": longest(texts) }, [
          live,
        ]);
        return { box: element("div", { class: "pl-wording" }, [...code, numbers]), live };
      });
      const item = element(
        "li",
        {},
        wordings.map(({ box }) => box),
      );
      item.onclick = ({ target }) => {
        if (/** @type {Element} */ (target).closest(".pl-term")) return;
        this.host.stepper.stopWalking();
        this.host.stepper.goTo(index);
      };
      return { code: codeOf(line), item, wordings };
    });
    this.#list.replaceChildren(...this.#rows.map(({ item }) => item));
  }

  /**
   * @param {string} text
   * @param {Vocabulary<CodeSymbol & { spellings: string[] }>} known
   * @param {Set<CodeSymbol>} seen Those that the Tab key already reaches.
   */
  #code(text, known, seen) {
    const nodes = known.split(text).flatMap(({ text, entry }) => {
      if (!entry) return typesetNodes(text);
      const symbol = termElement(text, entry);
      symbol.dataset.symbol = entry.text;
      symbol.style.color = this.host.theme.color(entry.color);
      symbol.tabIndex = seen.has(entry) ? -1 : 0;
      seen.add(entry);
      return [symbol];
    });
    return element("div", { class: "pl-statement" }, nodes);
  }

  /** What the line that is being stepped through does, or nothing. */
  get meaning() {
    const { stepper, clock } = this.host;
    const line = stepper.stepping ? this.#algorithm?.lines[stepper.line] : undefined;
    return line?.wordings[choiceAt(line, clock.frame)].meaning ?? "";
  }

  update() {
    const { clock, stepper } = this.host;
    const { frame, playing } = clock;
    const state = [frame, playing, stepper.line, stepper.stepping, stepper.walking].join();
    if (!this.#algorithm || state === this.#shown) return;
    this.#shown = state;
    const { lines, rounds } = this.#algorithm;
    this.#round.textContent = formatNumber(rounds.data[frame]);
    this.#list.classList.toggle("pl-running", playing);
    this.#rows.forEach(({ item, wordings }, index) => {
      const current = !playing && index === stepper.line ? "step" : null;
      if (item.ariaCurrent !== current) item.ariaCurrent = current;
      item.classList.toggle("pl-to-come", stepper.stepping && index > stepper.line);
      wordings.forEach(({ box, live }, which) => {
        const used = which === choiceAt(lines[index], frame);
        box.classList.toggle("pl-unused", !used);
        setText(live, used && !this.#held ? numbersAt(lines[index].wordings[which], frame) : "");
      });
    });
    setText(this.#meaning, this.meaning);
    const label = stepper.walking ? "Stop at this line" : "Play line by line";
    if (this.walk.title !== label) setIcon(this.walk, stepper.walking ? "pause" : "play", label);
  }

  /** Each piece of text that shows, and its place, for a video. */
  words() {
    const parts = ".pl-title, .pl-wording:not(.pl-unused) > *";
    return [...this.element.querySelectorAll(parts)].map((part) => {
      const box = part.getBoundingClientRect();
      const indent = parseFloat(getComputedStyle(part).paddingLeft);
      const text = textOf(part);
      return { text, box: new DOMRect(box.x + indent, box.y, box.width - indent, box.height) };
    });
  }
}
