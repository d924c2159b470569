/** The pages that were computed beforehand; see `pltool/_live/stored.py`. */
/** @import {Contents, Described, Update} from "./types.js" */
import { savedWork } from "./storage.js";
import { storedUpdates } from "./updates.js";

/** @type {{ updates: Update[]; isWhole: boolean }} */
export const NOTHING_STORED = { updates: [], isWhole: false };

/**
 * A step without its figure, its controls and its question, which a student's work would change.
 *
 * @param {Described[]} elements
 * @returns {Described[]}
 */
function wordsOf(elements) {
  return elements.flatMap((each) => {
    if (each.type === "Group") return { ...each, children: wordsOf(each.children) };
    if (each.type === "Columns") return { ...each, columns: [wordsOf(each.columns[0]), []] };
    const asksNothing = each.type === "Prose" && each.on_choice === null;
    return asksNothing || each.type === "Text" || each.type === "Jump" ? each : [];
  });
}

export class StoredPages {
  /** @type {Set<string>} */
  #changedLabs = new Set();
  #pages;

  /** @param {Contents["stored"]} pages */
  constructor(pages) {
    this.#pages = pages;
  }

  /** @param {string} page One that may have left its opening settings. */
  forget(page) {
    this.#changedLabs.add(page);
  }

  /**
   * A page's updates, less any part that would show some other run than the one asked for.
   *
   * @param {string} page
   * @param {URLSearchParams} query
   */
  async find(page, query) {
    const lesson = page === "lessons" && query.get("lesson");
    const found = this.#pages[lesson ? `${lesson}/${query.get("step") ?? 1}` : page];
    const isLab = page !== "lessons" && page !== "home";
    if (!found || (isLab && this.#changedLabs.has(page))) return NOTHING_STORED;
    const updates = await storedUpdates(found.file).catch(() => []);
    const own = new URLSearchParams(updates.at(-1)?.query ?? {});
    if (!updates.length || (isLab && query.size && String(query) !== String(own)))
      return NOTHING_STORED;
    const hasWork = Object.keys(savedWork()).some((name) => name.startsWith(found.work));
    if (!found.work || !hasWork) return { updates, isWhole: true };
    const [{ regions, scenes }] = updates;
    const words = { regions: { stage: wordsOf(regions?.stage ?? []) }, scenes };
    return { updates: [words], isWhole: false };
  }
}
