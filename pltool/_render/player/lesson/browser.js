/** What lessons need of the student's browser: to keep their work, and to follow their place. */

const PREFIX = "pltool:lesson:";

/**
 * What this tab has stored. Storing it again could undo later work in another tab.
 *
 * @type {Map<string, string | null>}
 */
const written = new Map();
/** @type {WeakMap<HTMLElement, string | undefined>} */
const answered = new WeakMap();
let lastPlace = "";
let listening = new AbortController();

/** @returns {Record<string, string>} */
export function read() {
  const ours = Object.entries(localStorage).filter(([name]) => name.startsWith(PREFIX));
  return Object.fromEntries(ours.map(([name, text]) => [name.slice(PREFIX.length), text]));
}

/** @param {Record<string, string | null>} changes */
export function write(changes) {
  for (const [name, text] of Object.entries(changes)) {
    if (written.get(name) === text) continue;
    written.set(name, text);
    if (text === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, text);
  }
}

/** The focus comes too, or the next Tab would leave the page from the buttons at its foot. */
function goToTop() {
  document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  const heading = /** @type {HTMLElement | null} */ (
    document.querySelector(".st-key-lesson-heading")
  );
  if (!heading || !document.activeElement?.closest(".st-key-lesson-onward")) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

/**
 * Streamlit's entry point. Only the first on a page has a `place` and a `session`, and reads.
 *
 * @param {{
 *   parentElement: HTMLElement;
 *   data: { changes: Record<string, string | null>; place?: string; session?: string };
 *   setStateValue: (name: string, value: unknown) => void;
 *   setTriggerValue: (name: string, value: unknown) => void;
 * }} component
 */
export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const { changes, place, session } = data;
  try {
    write(changes);
    if (answered.get(parentElement) !== session) {
      answered.set(parentElement, session);
      const stored = read();
      if (Object.keys(stored).length) setStateValue("stored", stored);
    }
  } catch (error) {
    // A browser may forbid storage, or have none left. The work then lasts as long as the tab.
    if (!(error instanceof DOMException)) throw error;
  }
  if (place === undefined) return;

  if (place !== lastPlace) goToTop();
  lastPlace = place;

  // Streamlit's link to the page that is open keeps the query, and so would stay in the lesson.
  /** @param {MouseEvent} event */
  const leave = (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey);
    if (plain && link?.href === location.origin + location.pathname) setTriggerValue("leave", true);
  };
  listening.abort();
  listening = new AbortController();
  addEventListener("click", leave, { signal: listening.signal });
  return () => listening.abort();
}
