/** Fitting the player to the screen. */

/**
 * Tells the style sheet how much of the page is above the player, so the timeline stays in sight.
 *
 * @param {HTMLElement} root
 * @param {Element | null} page
 */
export function fitToScreen(root, page) {
  if (!page) return;
  const observer = new ResizeObserver(() => {
    if (!root.isConnected) return observer.disconnect();
    const above = root.getBoundingClientRect().top - page.getBoundingClientRect().top;
    if (!document.fullscreenElement) root.style.setProperty("--pl-above", `${Math.round(above)}px`);
  });
  observer.observe(page);
}
