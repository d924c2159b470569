/** The pages that were computed beforehand; see `pltool/_live/stored.py`. */
/** @import {Contents} from "./types.js" */
import { savedWork } from "./storage.js";
import { storedUpdates } from "./updates.js";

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
   * A page's updates, unless they would show some other run than the one asked for.
   *
   * @param {string} page
   * @param {URLSearchParams} query
   */
  async find(page, query) {
    const lesson = page === "lessons" && query.get("lesson");
    const found = this.#pages[lesson ? `${lesson}/${query.get("step") ?? 1}` : page];
    const isLab = page !== "lessons" && page !== "home";
    if (!found || (isLab && this.#changedLabs.has(page))) return null;
    const work = Object.keys(savedWork());
    if (found.work && work.some((name) => name.startsWith(found.work))) return null;
    const updates = await storedUpdates(found.file).catch(() => null);
    const own = new URLSearchParams(updates?.at(-1)?.query ?? {});
    return isLab && query.size && String(query) !== String(own) ? null : updates;
  }
}
