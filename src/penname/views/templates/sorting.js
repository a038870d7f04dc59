const headings = [...document.querySelectorAll("#summary th")];
headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const sign = heading.ariaSort === "descending" ? 1 : -1;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = document.querySelector("#summary tbody");
  const cell = (row) => row.cells[column].textContent;
  const order = (a, b) => a - b || a.localeCompare(b, undefined, { numeric: true });
  body.append(...[...body.rows].sort((a, b) => sign * order(cell(a), cell(b))));
}));
