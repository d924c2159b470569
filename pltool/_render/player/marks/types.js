/** The marks of `pltool/_scene/marks.py`, as `pltool/_render/wire.py` sends them. */
/** @import {Target, Track} from "../types.js" */

/** @typedef {"solid" | "dashed" | "dotted"} Dash */
/** @typedef {Grids | Slices} Surface */
/**
 * @typedef {Arrow
 *   | Band
 *   | Boxes
 *   | Field
 *   | Handle
 *   | Heatmap
 *   | Line
 *   | Matrix
 *   | Point
 *   | Region
 *   | Trail} Mark
 */

/**
 * @typedef {object} Grids
 * @property {"grids"} type
 * @property {Track} values
 * @property {number[]} offsets
 * @property {number[]} extent
 */

/**
 * @typedef {object} Slices
 * @property {"slices"} type
 * @property {(string | number)[][]} programs
 * @property {number[]} extent
 * @property {number[]} axes
 * @property {Track} through
 */

/**
 * @typedef {object} Arrow
 * @property {"arrow"} type
 * @property {Track} tail
 * @property {Track} head
 * @property {string} color
 * @property {string} label
 * @property {string} denotes
 */

/**
 * @typedef {object} Band
 * @property {"band"} type
 * @property {Track} x
 * @property {Track} lower
 * @property {Track} upper
 * @property {Track} stops
 * @property {string} color
 * @property {string} label
 * @property {number} opacity
 * @property {string} denotes
 */

/**
 * @typedef {object} Boxes
 * @property {"boxes"} type
 * @property {Track} corners
 * @property {Track} stages
 * @property {Track} stage
 * @property {string} color
 * @property {boolean} lasting
 */

/**
 * @typedef {object} Field
 * @property {"field"} type
 * @property {Surface} surface
 * @property {string} label
 * @property {Track | null} weights
 * @property {Track | null} shift
 * @property {Track | null} angle
 * @property {Track | null} clip
 * @property {Track | null} penalties
 * @property {Track | null} barrier
 * @property {string} denotes
 */

/**
 * @typedef {object} Handle
 * @property {"handle"} type
 * @property {Track} at
 * @property {Target} target
 * @property {string} color
 * @property {string} label
 * @property {"place" | "offset" | "distance"} sets
 * @property {Track | null} origin
 * @property {string} removes
 */

/**
 * @typedef {object} Heatmap
 * @property {"heatmap"} type
 * @property {Grids} surface
 * @property {string} label
 * @property {string} color
 * @property {number} low
 * @property {number} high
 * @property {Track | null} clip
 */

/**
 * @typedef {object} Line
 * @property {"line"} type
 * @property {Track} points
 * @property {string} color
 * @property {string} label
 * @property {Dash} dash
 * @property {number} width
 * @property {number} fill
 * @property {number} dots
 * @property {number} opacity
 * @property {boolean} closed
 * @property {string} denotes
 */

/**
 * @typedef {object} Matrix
 * @property {"matrix"} type
 * @property {Track} values
 * @property {Track} weights
 * @property {string[]} labels
 * @property {string[]} colors
 * @property {string} weights_label
 * @property {boolean} signed
 * @property {string[]} sentences
 * @property {string} denotes
 */

/**
 * @typedef {object} Point
 * @property {"point"} type
 * @property {Track} at
 * @property {string} color
 * @property {string} label
 * @property {"dot" | "ring" | "star" | "cross" | "diamond" | "none"} symbol
 * @property {number} size
 * @property {"any" | "above" | "below"} side
 * @property {string} denotes
 */

/**
 * @typedef {object} Region
 * @property {"region"} type
 * @property {Surface} surface
 * @property {string[]} colors
 * @property {string[]} labels
 * @property {Track | null} clip
 * @property {boolean} shaded
 * @property {string} denotes
 */

/**
 * @typedef {object} Trail
 * @property {"trail"} type
 * @property {Track} x
 * @property {Track} y
 * @property {Track} stops
 * @property {string} color
 * @property {string} label
 * @property {Dash} dash
 * @property {number} width
 * @property {number} head
 * @property {number} opacity
 * @property {boolean} preview
 * @property {string} denotes
 */

export {};
