// Each table takes the first of these layouts in which it fits: as it is, with less space, without its minor columns,
// or with each row as a card. Without this script, a wide table scrolls inside its box.
const LAYOUTS = [[], ["tight"], ["tight", "brief"], ["tight", "brief", "stacked"]];
const LAYOUTS_OF_ALL_COLUMNS = [[], ["tight"], ["tight", "stacked"]];
const FEWEST_FILTERED = 20;

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Lower case without accents, so that "zoe" finds "Zoë".
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function addFilter(tools, rows) {
  const field = element("input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
  const count = element("output");
  const text = (row) => folded([...row.cells].map((cell) => cell.textContent).join(" "));
  field.addEventListener("input", () => {
    const wanted = field.value.trim();
    for (const row of rows) row.hidden = !text(row).includes(folded(wanted));
    count.value = wanted && `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows have "${wanted}"`;
  });
  tools.prepend(field, count);
}

for (const box of document.querySelectorAll(".scroll")) {
  const table = box.firstElementChild, rows = [...table.tBodies[0].rows];
  const titles = [...table.tHead.rows[0].cells].map((header) => header.textContent);
  for (const row of rows) [...row.cells].forEach((cell, column) => (cell.dataset.title = titles[column]));

  const showAll = element("input", { type: "checkbox" }), choice = element("label");
  const tools = element("div", { className: "tools" });
  choice.append(showAll, " All columns");
  tools.append(choice);
  if (rows.length >= FEWEST_FILTERED) addFilter(tools, rows);
  box.before(tools);

  const fit = () => {
    for (const layout of showAll.checked ? LAYOUTS_OF_ALL_COLUMNS : LAYOUTS) {
      box.className = ["scroll", ...layout, "fitted"].join(" ");
      if (table.getBoundingClientRect().right <= box.getBoundingClientRect().right - 1) break;
    }
    choice.hidden = !showAll.checked && !(box.matches(".brief") && table.querySelector(".minor, .detail"));
  };
  fit();
  tools.addEventListener("input", fit);
  addEventListener("resize", fit);
  addEventListener("afterprint", fit);
}
