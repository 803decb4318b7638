// Tables and formulas are measured before printing, so that the style sheet can shrink them to the width of the paper.
export {};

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
 * A cell of `aligned`, or one beside a `\tag`, must stay a cell. So it gets a row that can break.
 * @type {(cell: Element) => void}
 */
function wrapInRow(cell) {
  const row = document.createElementNS(cell.namespaceURI, "mrow");
  row.append(...cell.children);
  cell.append(row);
}

/**
 * Long rows break, the innermost first, such as a numerator. What is then still too wide shrinks.
 * @type {(formula: MathMLElement) => void}
 */
function fitFormula(formula) {
  formula.classList.add("is-fitted");
  formula.style.width = "max-content";
  for (const cell of formula.querySelectorAll("mtd")) if (cell.children.length > 1) wrapInRow(cell);
  for (const row of [formula, ...formula.querySelectorAll("mrow")].reverse()) {
    // What follows a broken row must go below it, or it would seem to follow the first line.
    const mustBreak = row.querySelector(":scope > .is-broken") || widthInEms(row, formula) > MOST_EMS.formula;
    if (mustBreak) row.classList.add("is-broken");
  }
  formula.style.setProperty("--ems", String(Math.max(1, widthInEms(formula))));
  formula.style.width = "";
}

addEventListener("beforeprint", () => {
  for (const table of document.querySelectorAll("table")) fitTable(table);
  for (const formula of document.querySelectorAll("math")) fitFormula(formula);
});
addEventListener("afterprint", () => {
  for (const row of document.querySelectorAll(".is-broken")) row.classList.remove("is-broken");
});
