/** The shapes that the modules share. */
/** @import {Mark} from "./marks/types.js" */

/**
 * @typedef {object} Track An array from the server. A moving one has a row for each frame.
 * @property {Float32Array} data
 * @property {number[]} shape
 * @property {boolean} [moving]
 */

/** @typedef {{ label: string; low: number; high: number; log: boolean }} Axis */
/** @typedef {{ path: string; base: number[]; axes: number[]; keys: string[]; basis: number[][] }} Target */
/** @typedef {Record<string, unknown>} Edits Dotted keys of the experiment; null removes one. */
/** @typedef {{ x: number; y: number }} Pixel */
/** @typedef {{ left: number; top: number; width: number; height: number }} Rect */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {string} name
 * @property {Mark[]} marks
 * @property {Axis | null} x
 * @property {Axis} y
 * @property {boolean} equal
 * @property {boolean} bare
 * @property {boolean} readout
 * @property {Target | null} click
 * @property {{ label: string; edits: Edits }[]} actions
 * @property {Explanation | null} explanation
 * @property {Mark[]} when_lit
 */

/** @typedef {{ lesson: string; number: number; title: string }} LessonStep */
/** @typedef {{ text: string; taught_in: LessonStep; quantity: string; terms: string[] }} Explanation */
/** @typedef {{ name: string; meaning: string; spellings: string[] }} Definition */
/** @typedef {{ template: string; values: Track | null }} Reading */
/** @typedef {{ code: string; meaning: string; readings: Reading[] }} Wording */
/** @typedef {{ wordings: Wording[]; choice: Track | null; sets: string[]; ahead: boolean }} CodeLine */
/** @typedef {{ text: string; name: string; meaning: string; color: string }} CodeSymbol */

/**
 * @typedef {object} Algorithm See `pltool/_scene/algorithm.py`.
 * @property {string} title
 * @property {Track} rounds
 * @property {CodeLine[]} lines
 * @property {CodeSymbol[]} symbols
 * @property {Explanation} explanation
 */

/**
 * @typedef {object} Moment What every panel is to show.
 * @property {number} time The playhead, in frames; fractional while playing.
 * @property {number} tick The clock's reading at that time.
 * @property {import("./stepping.js").Stage | null} stage If a round is being stepped through.
 * @property {string} lit The symbol that is pointed at, if some mark denotes it.
 */

/**
 * @typedef {object} Scene
 * @property {string} run
 * @property {Record<string, View[]>} panels
 * @property {string[]} layout
 * @property {number[]} columns
 * @property {Track} clock
 * @property {{ templates: string[]; choice: Track | null; values: Record<string, Track> }} caption
 * @property {string} unit
 * @property {number} seconds
 * @property {number | null} rests_at
 * @property {Algorithm | null} algorithm
 * @property {Definition[]} definitions
 */

/**
 * @typedef {object} Playback How to show a scene; see `pltool/_render/wire.py`.
 * @property {boolean} editable
 * @property {number} playthrough
 * @property {boolean} present
 * @property {number | null} round
 * @property {boolean} held
 * @property {string} [previews]
 */

/**
 * @typedef {object} Label
 * @property {string} text
 * @property {string} color
 * @property {number} x
 * @property {number} y
 * @property {"any" | "above" | "below" | "on" | "margin"} side
 * @property {number} [gap] Clearance round the anchor.
 * @property {boolean} [faint]
 */

/**
 * @typedef {object} Plot What a painter works with.
 * @property {CanvasRenderingContext2D} context
 * @property {Rect} rect The plotting area, in CSS pixels.
 * @property {import("./scale.js").Scale} x
 * @property {import("./scale.js").Scale} y
 * @property {import("./theme.js").Theme} theme
 * @property {View} view
 * @property {number} time The playhead, in frames; fractional while playing.
 * @property {number} zoom The size of type and lines, where 1 suits a laptop.
 * @property {Label[]} labels Painters add to it, and labels are placed last.
 * @property {import("./stepping.js").Stage | null} [stage]
 * @property {string[]} [glowing] The symbols for which the mark in hand is to stand out.
 * @property {Rect[]} controls Handles and their buttons, which no label may cover.
 */

/**
 * @template {Mark} M
 * @typedef {object} Painter
 * @property {(mark: M, plot: Plot) => void} paint
 * @property {(mark: M, plot: Plot) => void} [preview] The still part of a moving mark.
 * @property {(mark: M, plot: Plot, pointer: Pixel) => string | undefined} [describe] In a sentence.
 * @property {(mark: M, x: number) => number} [heightAt] On a chart against the clock.
 * @property {boolean} [alwaysMoves]
 * @property {boolean} [isBackground] Painted under everything else.
 */

export {};
