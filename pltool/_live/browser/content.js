/** Words, buttons and links, and the ways in and out of the Share dialog. */
/** @import {ViewMaker} from "./types.js" */
import { element, textButton } from "../../_render/player/dom.js";
import mountProse from "../../_render/player/lesson/prose.js";
import { addressOf, pageAt } from "./address.js";
import { Label, setHtml } from "./labels.js";

/** More than Python accepts, in any encoding, so that it can name the limit. */
const MOST_FILE_BYTES = 2_000_100;

/** @param {string} html */
const textOf = (html) =>
  Object.assign(element("template"), { innerHTML: html }).content.textContent;

/** @type {ViewMaker} */
function Text() {
  const root = element("div");
  return {
    root,
    show({ html, look }) {
      root.className = `text ${look}`;
      root.role = look === "error" || look === "warning" ? "alert" : null;
      setHtml(root, html);
    },
  };
}

/** @type {ViewMaker} */
function Heading() {
  const root = element("div", { class: "text title" });
  return { root, show: ({ html }) => setHtml(root, html) };
}

/** @type {ViewMaker} */
function Prose(key, site) {
  const root = element("div");
  return {
    root,
    show({ html, jumps }) {
      /** @type {(name: string, value: unknown) => void} */
      const setTriggerValue = (_, value) =>
        jumps ? site.go(addressOf(pageAt(location), String(value))) : site.report(key, value);
      mountProse({ parentElement: root, data: html, setTriggerValue });
      // The page's base is the site's root, and a bare query means this page.
      for (const link of root.querySelectorAll('a[href^="?"]'))
        link.setAttribute(
          "href",
          addressOf(pageAt(location), link.getAttribute("href") ?? "").href,
        );
    },
  };
}

/** @type {ViewMaker} */
function Button(key, site) {
  const root = element("button", { type: "button" });
  return {
    root,
    show({ html, look, help, disabled, confirmation, keeps_run: keepsRun }) {
      setHtml(root, html);
      Object.assign(root, { className: look, title: textOf(help), disabled });
      root.onclick = () => {
        if (!confirmation || confirm(`${confirmation}?`)) site.report(key, null, { keepsRun });
      };
    },
  };
}

/** @type {ViewMaker} */
function Jump(_, site) {
  const root = element("button", { type: "button" });
  return {
    root,
    show({ html, query, primary }) {
      setHtml(root, html);
      root.className = primary ? "primary" : "plain";
      root.onclick = () => site.go(addressOf(pageAt(location), query));
    },
  };
}

/** @type {ViewMaker} */
function Link() {
  const root = element("a");
  return {
    root,
    show({ html, page, query, small, code }) {
      setHtml(root, html);
      Object.assign(root, {
        href: addressOf(page, query) + (code ? `#code=${encodeURIComponent(code)}` : ""),
        className: small ? "link small" : "link",
      });
    },
  };
}

/** @type {ViewMaker} */
function Copyable() {
  const box = element("textarea", { readonly: "", rows: "3" });
  // A class often has plain HTTP, where there is no navigator.clipboard.
  const copy = textButton("Copy", () => {
    box.select();
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
  copy.className = "small";
  const label = new Label(box);
  label.root.append(copy);
  return {
    root: element("div", { class: "widget" }, [label.root, box]),
    show(described) {
      label.show(described);
      if (box.value !== described.text) [box.value, copy.textContent] = [described.text, "Copy"];
    },
  };
}

/** @type {ViewMaker} */
function Download(key, site) {
  const root = element("button", { type: "button", class: "plain" });
  return {
    root,
    show({ html }) {
      setHtml(root, html);
      root.onclick = () => site.download(key);
    },
  };
}

/** @type {ViewMaker} */
function FilePicker(key, site) {
  const input = element("input", { type: "file", accept: ".toml" });
  // Unlike Blob.text, it reads the UTF-16 that Windows can save.
  const reader = new FileReader();
  reader.onload = () => site.report(key, reader.result);
  input.onchange = () => {
    for (const file of input.files ?? []) reader.readAsText(file.slice(0, MOST_FILE_BYTES));
  };
  const label = new Label(input);
  const root = element("div", { class: "widget" }, [label.root, input]);
  return { root, show: (described) => label.show(described) };
}

/** @type {Record<string, ViewMaker>} */
export const CONTENT = { Text, Heading, Prose, Button, Jump, Link, Copyable, Download, FilePicker };
