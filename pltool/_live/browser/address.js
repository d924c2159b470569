/** The address bar: a page, its query, and after the # what no server should see. */

/** @param {URL | Location} address */
export function pageAt({ pathname }) {
  const inside = pathname.slice(new URL(document.baseURI).pathname.length);
  return inside.replace(/\/?(index\.html)?$/, "") || "home";
}

/**
 * @param {string} page
 * @param {string | Record<string, string>} [query]
 */
export function addressOf(page, query = "") {
  const address = new URL(page === "home" ? "./" : `${page}/`, document.baseURI);
  address.search = new URLSearchParams(query).toString();
  return address;
}

export const fragment = () => new URLSearchParams(location.hash.slice(1));

/** Once the visitor has text of their own, a reload must bring that, and not the link's. */
export function forgetLinkedCode() {
  if (!fragment().has("code")) return;
  const address = new URL(location.href);
  address.hash = fragment().has("embed") ? "embed" : "";
  history.replaceState(null, "", address);
}

/** @param {Record<string, string>} query */
export function publishQuery(query) {
  const address = addressOf(pageAt(location), query);
  address.hash = location.hash;
  history.replaceState(null, "", address);
}
