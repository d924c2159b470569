/** The texts that a visitor has had in one editor, so that replacing one loses none. */
import { saveCode, savedCode } from "./storage.js";

const MOST_EARLIER = 10;

export class CodeHistory {
  #name;
  #isWork;
  #example;

  /**
   * @param {string} name
   * @param {boolean} isWork
   * @param {string} example It has a button of its own, so it is never kept as an earlier text.
   */
  constructor(name, isWork, example) {
    this.#name = name;
    this.#isWork = isWork;
    this.#example = example;
  }

  get latest() {
    return savedCode(this.#name, this.#isWork) ?? this.#example;
  }

  set latest(text) {
    saveCode(this.#name, this.#isWork, text);
  }

  /**
   * The most recent first.
   *
   * @param {string} shown
   */
  otherThan(shown) {
    const earlier = JSON.parse(savedCode(`${this.#name}:earlier`, this.#isWork) ?? "[]");
    const texts = new Set(/** @type {string[]} */ ([this.latest, ...earlier]));
    return [...texts].filter((text) => text.trim() && text !== shown && text !== this.#example);
  }

  /** @param {string} text It did not come from editing the latest, which is therefore kept. */
  replace(text) {
    this.#keep(this.otherThan(text), text);
  }

  /**
   * Repeated, it goes round them all.
   *
   * @param {string} shown
   */
  goBack(shown) {
    const [next, ...rest] = this.otherThan(shown);
    this.#keep(shown === this.latest ? [...rest, shown] : rest, next);
    return next;
  }

  /**
   * @param {string[]} earlier
   * @param {string} latest
   */
  #keep(earlier, latest) {
    const kept = [...new Set(earlier)].filter((text) => text !== this.#example);
    saveCode(`${this.#name}:earlier`, this.#isWork, JSON.stringify(kept.slice(0, MOST_EARLIER)));
    this.latest = latest;
  }
}
