/** The site as one page, so that the engine outlasts every move between labs and steps. */
/** @import {Previews} from "../../_render/player/previews.js" */
/** @import {Update} from "./types.js" */
import * as work from "../../_render/player/lesson/browser.js";
import { addressOf, fragment, pageAt, publishQuery } from "./address.js";
import { Engine } from "./engine.js";
import { Recorder } from "./recorder.js";
import { Regions } from "./regions.js";
import { Status } from "./status.js";
import { ifStorageAllows } from "./storage.js";
import { storedUpdates } from "./updates.js";

/**
 * @typedef {object} Contents See `pltool/_live/site.py`.
 * @property {string} course
 * @property {Record<string, { file: string; work: string }>} stored
 * @property {string[]} explained The lessons that a panel's explanation may link to.
 */

const LOADING = "The engine is loading in your browser.";

export class Site {
  /** @type {Previews | undefined} Of The one figure that the page's sliders set. */
  previews;
  recorder = new Recorder((trial, recording) => this.#send({ ...trial, recording }));
  live = false;
  #regions = new Regions(this);
  #status = new Status();
  /** @type {Engine | undefined} */
  #engine;
  #started = false;
  /** @type {Record<string, unknown>[]} */
  #events = [];
  #handling = false;
  /** Counts the pages opened, so that a late answer for an earlier one can be dropped. */
  #visit = 0;
  /** The visit whose stored page is on show, until the engine has caught up with it. */
  #storedVisit = -1;
  /** @type {Set<string>} The Labs that have left their opening preset, as far as is known. */
  #changed = new Set();

  /** @param {Contents} contents */
  constructor(contents) {
    this.contents = contents;
    document.body.append(this.#status.root);
  }

  /** @param {URL} address */
  go(address) {
    history.pushState(null, "", address);
    scrollTo(0, 0);
    this.open();
  }

  /** Shows what the address bar names. */
  async open() {
    const [page, visit] = [pageAt(location), ++this.#visit];
    const query = new URLSearchParams(location.search);
    const saved = ifStorageAllows(work.read) ?? {};
    this.#regions.begin(page);
    this.#engine?.interrupt();
    const stored = await this.#storedFor(page, query, saved).catch(() => null);
    if (visit !== this.#visit) return;
    for (const update of stored ?? []) this.#regions.show(update);
    if (stored) this.#storedVisit = visit;
    else this.#changed.add(page);
    const pairs = stored && page !== "lessons" ? [] : [...query];
    this.#send({
      open: page,
      query: pairs,
      work: saved,
      code: fragment().get("code") ?? "",
      visit,
    });
    // The first picture is drawn before the engine's download can slow it.
    if (!this.#engine) requestAnimationFrame(() => setTimeout(() => this.#start()));
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  report(key, value) {
    this.#changed.add(pageAt(location));
    this.#send({ key, value });
  }

  closeDialog() {
    this.#send({ closes: "share" });
  }

  /** @param {object} asked */
  async preview(asked) {
    if (!this.live) return null;
    return this.#handling ? "busy" : this.#engine?.call("preview", asked);
  }

  /** @param {string} key */
  async download(key) {
    await this.#start();
    return this.#engine?.call("download", key);
  }

  /**
   * The page as it was computed beforehand, unless that would show some other run.
   *
   * @param {string} page
   * @param {URLSearchParams} query
   * @param {Record<string, string>} saved
   */
  async #storedFor(page, query, saved) {
    const lesson = page === "lessons" && query.get("lesson");
    const found = this.contents.stored[lesson ? `${lesson}/${query.get("step") ?? 1}` : page];
    const isLab = page !== "lessons" && page !== "home";
    if (!found || (isLab && this.#changed.has(page)) || (lesson && this.live)) return null;
    if (found.work && Object.keys(saved).some((name) => name.startsWith(found.work))) return null;
    const updates = await storedUpdates(found.file);
    const own = new URLSearchParams(updates.at(-1)?.query ?? {});
    return isLab && query.size && String(query) !== String(own) ? null : updates;
  }

  /** @type {Promise<void> | undefined} */
  #starting;

  #start() {
    return (this.#starting ??= (async () => {
      const engine = (this.#engine = new Engine());
      engine.onProgress = (share) =>
        this.#handling &&
        this.#status.say("Computing…", { share, onStop: () => engine.interrupt() });
      try {
        await engine.call("start", { root: document.baseURI, course: this.contents.course });
        this.#started = true;
        this.#handle(engine);
      } catch (error) {
        this.#fail("The engine could not start, so the settings are fixed.", error);
      }
    })());
  }

  /** @param {Record<string, unknown>} event */
  #send(event) {
    if ("open" in event && "open" in (this.#events.at(-1) ?? {})) this.#events.pop();
    this.#events.push(event);
    if (this.#started && this.#engine) {
      // A stored page's own run is short, and its controls work only once that is done.
      if (this.#storedVisit !== this.#visit) this.#engine.interrupt();
      if (!this.#handling) this.#handle(this.#engine);
      return;
    }
    const isOwn = this.#storedVisit === this.#visit && "open" in event;
    this.#regions.outdated = !isOwn;
    const waits = "open" in event ? "It will then compute this run." : "Your change will follow.";
    if (!this.#status.root.matches(".failed"))
      this.#status.say(isOwn ? LOADING : `${LOADING} ${waits}`);
  }

  /** @param {Engine} engine */
  async #handle(engine) {
    this.#handling = true;
    let failed = false;
    while (this.#events.length) {
      // A page's controls are known only once it has been opened.
      const opening = this.#events.findIndex((event) => "open" in event);
      const events = this.#events.splice(0, opening + 1 || Infinity);
      let visit = opening < 0 ? this.#visit : events.at(-1)?.visit;
      engine.onUpdate = (update) => {
        if (update.enter && visit === this.#visit) visit = this.#enter(update.enter);
        this.#take(update, visit === this.#visit);
      };
      await engine.call("handle", events).catch((error) => {
        failed = true;
        this.#fail(
          "Something went wrong, and the page is out of date. Try another setting.",
          error,
        );
      });
      if (visit === this.#storedVisit) this.#storedVisit = -1;
    }
    [this.#handling, this.live, this.#regions.outdated] = [false, true, failed];
    this.#regions.markLive();
    if (failed) return;
    const onStop = () => this.recorder.sandbox.stop();
    this.#status.say(this.recorder.pending ? "Running your algorithm…" : "", { onStop });
  }

  /** @param {string} lab */
  #enter(lab) {
    history.pushState(null, "", addressOf(lab));
    this.#changed.add(lab);
    this.#regions.begin(lab);
    return ++this.#visit;
  }

  /**
   * @param {Update} update
   * @param {boolean} isCurrent Whether it is for the page that is open.
   */
  #take(update, isCurrent) {
    const changes = update.work;
    if (changes) ifStorageAllows(() => work.write(changes));
    if (!isCurrent) return;
    if (update.query) publishQuery(update.query);
    // A newer request replaces this one, which may have been cut short for it.
    if (this.#events.length) return;
    this.#regions.show(update);
    if (update.record) this.recorder.record(update.record);
  }

  /**
   * @param {string} words
   * @param {unknown} error
   */
  #fail(words, error) {
    console.error(error);
    const reason = String(error).trim().split("\n").at(-1);
    this.#status.say(`${words} (${reason})`, { failed: true });
  }
}
