const collator = new Intl.Collator(undefined, { numeric: true });

function sortKey(cell) {
  return "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent.trim();
}

// Whichever way a column is sorted, numbers come first, then words, then empty cells.
function compare(a, b, direction) {
  const kind = (key) => (typeof key === "number" ? 0 : key ? 1 : 2);
  return kind(a) - kind(b) || direction * (kind(a) === 0 ? a - b : collator.compare(a, b));
}

for (const table of document.querySelectorAll("table.sortable")) {
  const headers = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  headers.forEach((header, column) => {
    if (!header.textContent) return;
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const keyed = rows.map((row) => [sortKey(row.cells[column]), row]);
      keyed.sort(([a], [b]) => compare(a, b, direction));
      table.tBodies[0].append(...keyed.map(([, row]) => row));
    });
  });
}
