/** Starts the live site, and keeps its own links from loading a new page. */
import { countDoubleClicksOnce, guardDoubleClicks } from "../../_render/player/presses.js";
import { pageAt } from "./address.js";
import { Site } from "./site.js";

// A relative base would move with the address.
document.querySelector("base")?.setAttribute("href", document.baseURI);
guardDoubleClicks(":is(#sidebar, #heading) button");
countDoubleClicksOnce(":is(.st-key-lesson-heading, .st-key-lesson-onward, .pl-prose) button");

const site = new Site(JSON.parse(document.getElementById("contents")?.textContent ?? ""));

addEventListener("popstate", () => site.open());
addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link?.href.startsWith(document.baseURI) || modified) return;
  const address = new URL(link.href);
  if (!document.querySelector(`nav [data-page="${CSS.escape(pageAt(address))}"]`)) return;
  if (document.body.matches(".embedded")) return void (link.target = "_blank");
  event.preventDefault();
  site.go(address);
});
site.open();
