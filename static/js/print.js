// Measures tables and formulas before printing, so that the style sheet can shrink them to the width of the paper.

// Anything wider would become too small to read, and breaks into lines instead.
const MOST_EMS = { table: 85, formula: 50 };

/** @type {(node: Element, text?: Element) => number} */
const widthInEms = (node, text = node) =>
  node.getBoundingClientRect().width / Number.parseFloat(getComputedStyle(text).fontSize);

/** @type {(table: HTMLElement) => void} */
function fitTable(table) {
  table.style.width = "min-content";
  const ems = widthInEms(table);
  table.style.width = "";
  table.style.setProperty("--ems", String(ems));
  table.classList.toggle("is-fitted", ems <= MOST_EMS.table);
}

/**
 * A formula breaks only between its outermost terms, so the widest of those must fit.
 * @type {(formula: MathMLElement) => void}
 */
function fitFormula(formula) {
  const row = formula.querySelector(":scope > mrow:only-child") ?? formula;
  const terms = [...row.children].map((term) => widthInEms(term, formula));
  const ems = Math.max(widthInEms(row, formula), 1);
  const isFitted = ems <= MOST_EMS.formula;
  formula.style.setProperty("--ems", String(isFitted ? ems : Math.max(...terms)));
  formula.classList.toggle("is-fitted", isFitted);
}

addEventListener("beforeprint", () => {
  for (const table of document.querySelectorAll("table")) fitTable(table);
  for (const formula of document.querySelectorAll("math")) fitFormula(formula);
});
