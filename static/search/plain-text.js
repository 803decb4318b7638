// Every page needs this for its star buttons, so it stands apart from paper-page.js.

/**
 * Returns an element's text on one line. A formula counts as its `alttext`, since the bare text of 10⁶ is "106".
 * @type {(within: ParentNode, selector: string) => string}
 */
export function textIn(within, selector) {
  let node = within.querySelector(selector);
  if (node?.querySelector("[alttext]")) {
    node = /** @type {Element} */ (node.cloneNode(true));
    for (const formula of node.querySelectorAll("[alttext]")) {
      formula.replaceWith(formula.getAttribute("alttext") ?? "");
    }
  }
  return node?.textContent?.replace(/\s+/g, " ").trim() ?? "";
}
