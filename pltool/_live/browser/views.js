/** Draws described elements. One that is described again keeps its node, and so its focus. */
/** @import {Site} from "./site.js" */
/** @import {Described, View, ViewMaker} from "./types.js" */
import { element } from "../../_render/player/dom.js";
import { CONTENT } from "./content.js";
import { CodeEditor } from "./editor.js";
import { Figure } from "./figure.js";
import { setHtml } from "./labels.js";
import { WIDGETS } from "./widgets.js";

/** @type {WeakMap<Element, View & { name: string }>} */
const views = new WeakMap();

/**
 * @param {HTMLElement} parent
 * @param {Described[]} elements
 * @param {ArrayBuffer} scenes
 * @param {Site} site
 */
export function showAll(parent, elements, scenes, site) {
  const spare = [...parent.children].flatMap((child) => views.get(child) ?? []);
  const chosen = elements.map(({ type, key }) => {
    const name = `${type}:${key}`;
    const place = spare.findIndex((view) => view.name === name);
    return place < 0 ? { ...MAKERS[type](key, site), name } : spare.splice(place, 1)[0];
  });
  for (const { root } of spare) root.remove();
  chosen.forEach((view, place) => {
    views.set(view.root, view);
    const there = parent.children[place] ?? null;
    if (there !== view.root) parent.insertBefore(view.root, there);
    view.show(elements[place], scenes);
  });
}

/** @type {ViewMaker} */
function Group(key, site) {
  // Streamlit's name for a container with a key, so that the app's style sheets serve here too.
  const root = element("div", { class: key ? `group st-key-${key.replace(/\s/g, "-")}` : "group" });
  return {
    root,
    show({ children, row, tight }, scenes) {
      root.classList.toggle("row", Boolean(row));
      root.classList.toggle("tight", Boolean(tight));
      showAll(root, children, scenes, site);
    },
  };
}

/** @type {ViewMaker} */
function Columns(_, site) {
  const root = element("div");
  return {
    root,
    show({ columns, shares, look }, scenes) {
      root.className = `columns ${look}`;
      /** @type {Described[]} */
      const groups = columns.map((/** @type {Described[]} */ children) => ({
        type: "Group",
        key: "",
        children,
      }));
      const widths = groups.map((_, place) => `minmax(0, ${shares[place] ?? 1}fr)`);
      root.style.setProperty("--widths", widths.join(" "));
      showAll(root, groups, scenes, site);
    },
  };
}

/** @type {ViewMaker} */
function Folder(_, site) {
  const [summary, inside] = [element("summary"), element("div", { class: "group" })];
  const root = element("details", {}, [summary, inside]);
  return {
    root,
    show({ type, html, children }, scenes) {
      root.className = type.toLowerCase();
      setHtml(summary, html);
      showAll(inside, children, scenes, site);
    },
  };
}

/** @type {Record<string, ViewMaker>} */
const MAKERS = { ...WIDGETS, ...CONTENT, Group, Columns, Folder, Item: Folder, Figure, CodeEditor };
