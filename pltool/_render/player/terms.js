/** Finding defined words in a text, and showing a definition beside whichever is pointed at. */
/** @import {Definition} from "./types.js" */
import { element } from "./dom.js";
import { typesetNodes } from "./text.js";
import { Theme } from "./theme.js";

const MARGIN = 8;

/**
 * The rule of `pattern_of`, in `pltool/_scene/glossary`.
 *
 * @param {string} spelling
 */
function patternOf(spelling) {
  let pattern = spelling.replace(/[*()]/g, "\\$&");
  if (/^[a-z]{2}/.test(spelling))
    pattern = `[${spelling[0]}${spelling[0].toUpperCase()}]${pattern.slice(1)}s?`;
  const before = /^[A-Za-z]/.test(spelling) ? "(?<![A-Za-z])" : "";
  return before + pattern + (/[A-Za-z]$/.test(spelling) ? "(?![A-Za-z])" : "");
}

/** @template {{ spellings: string[] }} Entry */
export class Vocabulary {
  /** @param {Entry[]} entries */
  constructor(entries) {
    this.entries = entries;
    this.spellings = entries
      .flatMap((entry) => entry.spellings.map((spelling) => ({ spelling, entry })))
      .sort((a, b) => b.spelling.length - a.spelling.length);
    const either = this.spellings.map(({ spelling }) => `(${patternOf(spelling)})`).join("|");
    this.pattern = new RegExp(`(?:${either || "(?!)"})[₀-₉ᵢⱼₖₘₜ]*`, "g");
  }

  /**
   * The text in pieces. A defined word, with any subscript, is a piece of its own.
   *
   * @param {string} text
   */
  split(text) {
    /** @type {{ text: string; entry?: Entry }[]} */
    const pieces = [];
    let end = 0;
    for (const found of text.matchAll(this.pattern)) {
      const { entry } = this.spellings[found.slice(1).findIndex(Boolean)];
      pieces.push({ text: text.slice(end, found.index) }, { text: found[0], entry });
      end = found.index + found[0].length;
    }
    return [...pieces, { text: text.slice(end) }].filter((piece) => piece.text);
  }
}

/**
 * Pointing at it, or giving it the focus, shows its meaning.
 *
 * @param {string} text
 * @param {{ name?: string; meaning: string }} definition
 */
export function termElement(text, { name = "", meaning }) {
  // The empty title keeps an ancestor's own tooltip away.
  const attributes = {
    class: "pl-term",
    title: "",
    "data-name": name,
    "aria-description": meaning,
  };
  return element("span", attributes, typesetNodes(text));
}

/**
 * Typeset, with each term marked where it first appears.
 *
 * @param {string} text
 * @param {Vocabulary<Definition>} glossary
 * @param {Set<Definition>} seen Those that need no mark. It grows.
 */
export function withTerms(text, glossary, seen) {
  return glossary.split(text).flatMap((piece) => {
    if (!piece.entry || seen.has(piece.entry)) return typesetNodes(piece.text);
    seen.add(piece.entry);
    return [termElement(piece.text, piece.entry)];
  });
}

/** @type {HTMLElement | undefined} */
let tip;

/** @param {EventTarget | null} target */
function defineAt(target) {
  const term = target instanceof Element ? target.closest(".pl-term") : null;
  if (tip?.matches(":popover-open")) tip.hidePopover();
  if (!term) return;
  tip ??= element("div", { class: "pl-definition", popover: "manual", role: "tooltip" });
  const theme = new Theme(term.closest(".pl-player, p") ?? document.body);
  tip.replaceChildren(
    element("b", {}, typesetNodes(term.getAttribute("data-name") ?? "")),
    ...typesetNodes(term.getAttribute("aria-description") ?? ""),
  );
  const [color, background] = [theme.color("paper"), theme.color("ink")];
  const fontSize = `calc(14px * ${getComputedStyle(term).getPropertyValue("--pl-zoom") || 1})`;
  Object.assign(tip.style, { color, background, fontFamily: theme.font, fontSize });
  document.body.append(tip);
  tip.showPopover();
  const [word, { width, height }] = [term.getBoundingClientRect(), tip.getBoundingClientRect()];
  const left = Math.min(word.left + (word.width - width) / 2, innerWidth - width - MARGIN);
  const above = word.top - height - MARGIN;
  tip.style.left = `${Math.max(left, MARGIN)}px`;
  tip.style.top = `${above > 0 ? above : word.bottom + MARGIN}px`;
}

/** For the whole page, whose own text may have terms too. */
export function listenForTerms() {
  addEventListener("pointerover", (event) => defineAt(event.target));
  addEventListener("focusin", (event) => defineAt(event.target));
  addEventListener("focusout", () => defineAt(null));
  addEventListener("keydown", (event) => event.key === "Escape" && defineAt(null));
  // Giving a term the focus may itself scroll the page.
  addEventListener(
    "scroll",
    () => tip?.matches(":popover-open") && defineAt(document.activeElement),
    true,
  );
}
