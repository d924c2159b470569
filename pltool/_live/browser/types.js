/** What the site's Python sends; see `pltool/_live/description.py`. */

/**
 * @typedef {{ type: string; key: string } & Record<string, any>} Described An element's fields.
 *
 * @typedef {{ data: string; code: string }} Trial Some code, and the experiment to run it on.
 */

/**
 * @typedef {object} Contents See `pltool/_live/site.py`.
 * @property {string} course
 * @property {Record<string, { file: string; work: string }>} stored
 * @property {string[]} explained The lessons that a panel's explanation may link to.
 */

/** @typedef {Record<string, unknown>} Event What the visitor did; see `pltool/_live/session.py`. */

/**
 * @typedef {object} Update
 * @property {ArrayBuffer} scenes Those of its figures.
 * @property {Record<string, Described[]>} [regions]
 * @property {Record<string, string> | null} [query] For the address bar.
 * @property {Record<string, string | null>} [work] Changes to a student's work.
 * @property {string} [enter] The lab that a problem has been carried to.
 * @property {Trial | null} [record] What the sandbox is to run.
 */

/**
 * @typedef {object} View
 * @property {HTMLElement} root
 * @property {(described: Described, scenes: ArrayBuffer) => void} show
 */

/** @typedef {(key: string, site: import("./site.js").Site) => View} ViewMaker */

export {};
