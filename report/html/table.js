// The table of variables.

const rows = data.rows ?? [];
// The table renders at most this many steps around the current one, so that a long trace stays responsive.
const maxColumns = 96;
let firstColumn = 0;

const hasChanges = (row) => row.runs.length > 1 || row.runs[0].step > 0;

function setExpanded(siblings, shouldExpand) {
  for (const row of siblings) {
    row.isExpanded = Boolean(row.children) && shouldExpand(row);
    setExpanded(row.children ?? [], shouldExpand);
  }
}

function* listVisibleRows(siblings, depth, path) {
  const showUnchanged = getById("show-unchanged").checked;
  for (const row of siblings.filter((row) => showUnchanged || hasChanges(row))) {
    yield [row, depth, path];
    if (row.isExpanded) yield* listVisibleRows(row.children, depth + 1, path + row.name);
  }
}

function createRowHeading(row, depth, path) {
  const heading = createElement("th", depth === 0 ? "variable" : "", createElement("span", "", row.name));
  heading.scope = "row";
  heading.style.setProperty("--depth", depth);
  if (row.children) {
    row.button = Object.assign(createElement("button", "", row.name), { type: "button", ariaExpanded: row.isExpanded });
    row.button.onclick = () => {
      const top = row.button.getBoundingClientRect().top;
      row.isExpanded = !row.isExpanded;
      renderTable();
      getById("table").parentElement.scrollTop += row.button.getBoundingClientRect().top - top;
      row.button.focus({ preventScroll: true });
    };
    heading.replaceChildren(row.button);
  }
  heading.firstChild.dataset.path = row.name.startsWith("∋") ? `${path} ` : path;
  return heading;
}

function createRowCells(row, columns) {
  let next = 0;
  return columns.map((step) => {
    while (row.runs[next]?.step <= step) next++;
    const run = row.runs[next - 1] ?? { text: "" };
    // An expanded row omits a compound value, because its child rows show it.
    const shownByChildren = row.isExpanded && /^(\[|\(|\{|<<)/.test(run.text);
    const changed = run.step === step && step > 0 && !shownByChildren;
    const cell = createElement("td", changed ? "changed" : "", shownByChildren ? "" : run.text || (changed ? "–" : ""));
    if (step === data.loop) cell.classList.add("loop-start");
    if (run.text.length > 30) cell.title = run.text;
    return cell;
  });
}

function createColumnHeading(step) {
  const heading = createElement("th", isInLoop(step) ? "looping" : "", step === data.loop ? `${step} ↻ loop` : step);
  heading.classList.toggle("loop-start", step === data.loop);
  return Object.assign(heading, { scope: "col", title: steps[step].label });
}

function renderTable() {
  firstColumn = Math.max(0, Math.min(current - maxColumns / 2, steps.length - maxColumns));
  const columns = [...steps.keys()].slice(firstColumn, firstColumn + maxColumns);
  const body = createElement("tbody", "");
  for (const [row, depth, path] of listVisibleRows(rows, 0, "")) {
    body.append(Object.assign(createElement("tr", "", createRowHeading(row, depth, path), ...createRowCells(row, columns)), { depth }));
  }
  const head = createElement("thead", "", createElement("tr", "", createElement("th", "", "step"), ...columns.map(createColumnHeading)));
  getById("table").replaceChildren(head, body);
  getById("hidden-rows").textContent = "";
  markColumn(true);
  scrollToColumn();
}

const getCurrentCell = (line) => line.cells[current - firstColumn + 1];

function markColumn(isCurrent) {
  for (const line of getById("table").rows) getCurrentCell(line).classList.toggle("current", isCurrent);
}

// scrollToColumn keeps the current column, and some on each side of it, to the right of the sticky row headings.
function scrollToColumn() {
  const header = getById("table").rows[0];
  const viewport = getById("table").parentElement;
  const column = getCurrentCell(header).getBoundingClientRect();
  const headingWidth = header.cells[0].getBoundingClientRect().width;
  const freeWidth = Math.max(0, viewport.clientWidth - headingWidth - column.width);
  const offset = column.left - viewport.getBoundingClientRect().left - headingWidth;
  viewport.scrollLeft += offset - Math.min(Math.max(offset, freeWidth * 0.3), freeWidth * 0.7);
}

// listChangedLines returns the lines that the current step changes, each after the lines of its enclosing values.
function listChangedLines(lines) {
  const selected = new Set();
  const ancestors = [];
  for (const line of lines) {
    ancestors.splice(line.depth, Infinity, line);
    if (getCurrentCell(line).classList.contains("changed")) ancestors.forEach((ancestor) => selected.add(ancestor));
  }
  return selected;
}

// scrollToChanges shows the rows that the current step changes. If they do not fit, it hides the rows between them, and
// then also the enclosing rows, whose names move into the headings.
function scrollToChanges() {
  const table = getById("table");
  const lines = [...table.tBodies[0].rows];
  for (const line of lines) line.className = "";
  getById("hidden-rows").textContent = "";
  let shown = [...listChangedLines(lines)];
  if (!getById("follow").checked || shown.length === 0) return;
  const span = lines.slice(lines.indexOf(shown[0]), lines.indexOf(shown.at(-1)) + 1);
  const getRange = () => [shown[0].getBoundingClientRect().top, shown.at(-1).getBoundingClientRect().bottom];
  const isTooTall = () => getRange()[1] - getRange()[0] > table.parentElement.clientHeight - table.tHead.offsetHeight;
  const hideOtherLines = (shownClassName) => {
    for (const line of span) line.className = shown.includes(line) ? shownClassName : "omitted";
    getById("hidden-rows").textContent = span.length > shown.length ? `rows hidden: ${span.length - shown.length}` : "";
  };
  if (isTooTall()) hideOtherLines("");
  if (isTooTall()) {
    shown = shown.filter((line) => getCurrentCell(line).classList.contains("changed"));
    hideOtherLines("qualified");
  }
  scrollToRange(table.parentElement, table.tHead.offsetHeight, ...getRange());
}

function initializeTable() {
  const refresh = () => {
    renderTable();
    scrollToChanges();
  };
  const createExpandHandler = (shouldExpand) => () => {
    setExpanded(rows, shouldExpand);
    refresh();
  };
  getById("show-unchanged").checked = !rows.some(hasChanges);
  getById("show-unchanged").onchange = refresh;
  getById("follow").onchange = scrollToChanges;
  getById("expand").onclick = createExpandHandler(() => true);
  getById("collapse").onclick = createExpandHandler(() => false);
  getById("table").onclick = (event) => {
    const column = event.target.closest("td, th")?.cellIndex;
    if (column > 0) navigateToStep(firstColumn + column - 1, { keepsRows: true });
  };
  createExpandHandler((row) => hasChanges(row) && row.children.filter(hasChanges).length <= 24)();
}
