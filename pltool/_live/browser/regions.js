/** The parts of the page that the engine describes one by one. */
/** @import {Site} from "./site.js" */
/** @import {Update} from "./types.js" */
import { fragment } from "./address.js";
import { showAll } from "./views.js";

const NAMES = ["sidebar", "heading", "stage", "answers", "dialog"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export class Regions {
  #dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
  #site;

  /** @param {Site} site */
  constructor(site) {
    this.#site = site;
    this.#dialog.onclose = () => byId("dialog").childElementCount && site.closeDialog();
  }

  /** @param {boolean} value Whether the picture is of other settings than the controls show. */
  set outdated(value) {
    document.body.classList.toggle("outdated", value);
  }

  /** @param {string} page */
  begin(page) {
    // A lesson's steps share their frame, so that Next keeps the focus.
    if (page !== "lessons" || document.body.dataset.page !== page) this.clear();
    document.body.dataset.page = page;
    document.body.classList.toggle("embedded", fragment().has("embed"));
    document.body.classList.toggle("with-code", fragment().has("code"));
    for (const link of document.querySelectorAll("nav a")) {
      const isOpen = link.getAttribute("data-page") === page;
      link.ariaCurrent = isOpen ? "page" : null;
      if (!isOpen) continue;
      document.title = link.textContent ?? "";
      // On a phone the bar is wider than the screen.
      const { left, right } = link.getBoundingClientRect();
      if (left < 0 || right > innerWidth) link.closest("nav")?.scrollBy(left - innerWidth / 3, 0);
    }
  }

  clear() {
    for (const name of NAMES) byId(name).replaceChildren();
    this.closeDialog();
  }

  closeDialog() {
    this.#dialog.close();
  }

  /** The focus comes too, or the next Tab would leave a lesson from the buttons at its foot. */
  goToTop() {
    scrollTo(0, 0);
    if (!document.activeElement?.closest(".st-key-lesson-onward")) return;
    const heading = /** @type {HTMLElement} */ (document.querySelector(".st-key-lesson-heading"));
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }

  /** @param {Update} update */
  show({ regions = {}, scenes }) {
    for (const [name, elements] of Object.entries(regions))
      showAll(byId(name), elements, scenes, this.#site);
    if (regions.dialog?.length && !this.#dialog.open) this.#dialog.showModal();
    if (regions.dialog?.length === 0) this.closeDialog();
  }

  markLive() {
    for (const player of document.querySelectorAll(".pl-player"))
      player.setAttribute("data-live", "true");
  }
}
