/** The site as one page, so that the engine outlasts every move between labs and steps. */
/** @import {Previews} from "../../_render/player/previews.js" */
/** @import {Contents, Event, Update} from "./types.js" */
import { download } from "../../_render/player/capture.js";
import { addressOf, fragment, pageAt, publishQuery } from "./address.js";
import { EventQueue } from "./queue.js";
import { Recorder } from "./recorder.js";
import { Regions } from "./regions.js";
import { Status } from "./status.js";
import { saveWork } from "./storage.js";
import { NOTHING_STORED, StoredPages } from "./stored.js";

const LOADING = "The engine is loading.";

export class Site {
  /**
   * For the figure that the page's sliders set.
   *
   * @type {Previews | undefined}
   */
  previews;
  recorder = new Recorder((trial, recording) => this.#send({ ...trial, recording }));
  /** Whether the engine has caught up with the page for the first time. */
  live = false;
  #regions = new Regions(this);
  #status = new Status();
  #queue = new EventQueue({
    onUpdate: (update, opened) => this.#take(update, opened?.visit === this.#visit),
    onProgress: (share) => {
      if (this.#awaitsRun) this.#regions.outdated = true;
      this.#sayBusy("Computing…", share);
    },
    onIdle: (failure) => this.#settle(failure),
  });
  #stored;
  /** Counts the addresses opened, so that a late answer for an earlier one can be dropped. */
  #visit = 0;
  /** Whether the run under way is another than the one on show. */
  #awaitsRun = false;

  /** @param {Contents} contents */
  constructor(contents) {
    this.contents = contents;
    this.#stored = new StoredPages(contents.stored);
    document.body.append(this.#status.root);
  }

  /** @param {URL} address */
  go(address) {
    if (address.href !== location.href) history.pushState(null, "", address);
    this.#regions.goToTop();
    this.open();
  }

  /** Shows what the address bar names. */
  async open() {
    const [page, visit] = [pageAt(location), ++this.#visit];
    const query = new URLSearchParams(location.search);
    this.#regions.begin(page);
    // Once the engine runs, a step takes it less than its stored page would take to download.
    const computes = this.live && page === "lessons" && query.has("lesson");
    const { updates, isWhole } = computes ? NOTHING_STORED : await this.#stored.find(page, query);
    if (visit !== this.#visit) return;
    if (!isWhole) this.#stored.forget(page);
    if (!updates.length && !this.live) this.#regions.clear();
    for (const update of updates) this.#regions.show(update);
    this.#regions.outdated = !isWhole;
    this.#send({
      open: page,
      query: isWhole && page !== "lessons" ? [] : [...query],
      code: fragment().get("code") ?? "",
      visit,
      isStored: isWhole,
    });
    // The first picture is drawn before the engine's download can slow it.
    requestAnimationFrame(() => setTimeout(() => this.#start()));
  }

  /**
   * @param {string} key
   * @param {unknown} value
   * @param {{ keepsRun?: boolean }} [options] Such an event waits for a run in progress.
   */
  report(key, value, { keepsRun } = {}) {
    this.#stored.forget(pageAt(location));
    this.#send({ key, value, keepsRun });
  }

  closeDialog() {
    this.#send({ closes: "share" });
  }

  /** @param {object} asked */
  async preview(asked) {
    if (!this.live) return null;
    return this.#queue.isBusy ? "busy" : this.#queue.call("preview", asked);
  }

  /** @param {string} name */
  async download(name) {
    try {
      await this.#start();
      download(new Blob([await this.#queue.call("download", name)]), name);
    } catch (error) {
      this.#regions.closeDialog();
      this.#status.fail(`${name} could not be written.`, error);
    }
  }

  #start() {
    return this.#queue
      .start({ root: document.baseURI, course: this.contents.course })
      .catch((error) =>
        this.#status.fail("The engine could not start, so the settings are fixed.", error),
      );
  }

  /** @param {Event} event */
  #send(event) {
    this.#queue.add(event);
    this.#awaitsRun ||= !event.isStored && !event.keepsRun;
    if (this.#queue.isStarted) return;
    this.#regions.outdated = !event.isStored;
    const waits = "open" in event ? "This run will follow." : "Your change will follow.";
    if (!this.#status.hasFailed) this.#status.say(event.isStored ? LOADING : `${LOADING} ${waits}`);
  }

  /**
   * @param {Update} update
   * @param {boolean} isCurrent Whether it is for the page that is open.
   */
  #take(update, isCurrent) {
    if (update.work) saveWork(update.work);
    if (update.enter) this.#stored.forget(update.enter);
    if (!isCurrent) return;
    if (update.enter) {
      history.pushState(null, "", addressOf(update.enter));
      this.#regions.goToTop();
      this.#regions.begin(update.enter);
    }
    if (update.query) publishQuery(update.query);
    if (this.#queue.isBehind) return;
    this.#regions.show(update);
    if (update.record !== undefined) this.recorder.record(update.record);
  }

  /**
   * @param {string} words
   * @param {number} [share]
   */
  #sayBusy(words, share) {
    this.#status.say(words, { share, onStop: () => this.#send({ stop: true }) });
  }

  /** @param {unknown} failure */
  #settle(failure) {
    [this.live, this.#awaitsRun] = [true, false];
    this.#regions.markLive();
    this.#regions.outdated = Boolean(failure || this.recorder.pending);
    const broken = "Something went wrong, and the page is out of date. Try another setting.";
    if (failure) this.#status.fail(broken, failure);
    else if (this.recorder.pending) this.#sayBusy("Running your algorithm…");
    else this.#status.say("");
  }
}
