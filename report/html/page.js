// The panels of the step and of the explanation, and navigation.

// isTabbing says that the focus was last moved with the keyboard.
let isTabbing = false;

function renderAction() {
  const step = steps[current];
  const source = data.sources?.[step.source];
  const token = /("(?:[^"\\]|\\.)*"|\\\*.*|\b(?:IF|THEN|ELSE|CASE|OTHER|LET|IN|EXCEPT|UNCHANGED|CHOOSE|ENABLED)\b|\/\\|\\\/|\\[AE]\b)/;
  const classifyToken = (text) => (text[0] === '"' ? "string" : text.startsWith("\\*") ? "comment" : "keyword");
  getById("label").textContent = `${current}. ${step.label}`;
  getById("position").textContent = source?.position ?? "";
  getById("comment").textContent = source?.comment ?? "";
  getById("changes").replaceChildren(...(step.changes ?? []).map((line) => createElement("li", "", line)));
  getById("source").replaceChildren(...(source?.text.split(/\r?\n/) ?? []).flatMap((line, i) => [
    createElement("span", "number", source.line + i),
    createElement("span", "", ...wrapMatches(line, token, (text) => createElement("span", classifyToken(text), text))),
  ]));
}

function linkSteps(text) {
  const createLink = (match) => Object.assign(createElement("a", "", match), { href: `#${match.split(" ")[1]}` });
  return wrapMatches(text, /\b(step \d+)/, createLink);
}

function renderWhy() {
  const createParagraphs = (lines) => (lines ?? []).map((line) => createElement("p", "", ...linkSteps(line)));
  getById("why").hidden = !data.why && !data.loopDescription;
  getById("question").textContent = data.question || "Why";
  getById("subject-comment").textContent = data.comment;
  getById("loop-description").append(...createParagraphs(data.loopDescription));
  getById("causes").append(...createParagraphs(data.causes));
  for (const line of data.why ?? []) {
    const element = createElement("div", line.IsHeading ? "heading" : "");
    element.style.setProperty("--depth", line.Depth);
    if (line.Case) element.append(createElement("span", "case", `${line.Case}: `));
    if (line.Truth) element.append(createElement("span", line.Truth, `${line.Truth} `), line.Text);
    else element.append(...linkSteps(line.Text));
    if (line.Position) element.append(createElement("span", "position", ` (${line.Position})`));
    getById("reasons").append(element);
  }
}

// keepsRows leaves the rows of the table where they are, for a click on one of its cells.
function selectStep(step, { keepsRows = false } = {}) {
  markColumn(false);
  markItem(false);
  current = Math.max(0, Math.min(step, steps.length - 1));
  if (current < firstColumn || current >= firstColumn + maxColumns) renderTable();
  markColumn(true);
  markItem(true);
  renderAction();
  scrollToItem();
  if (!keepsRows) scrollToChanges();
  scrollToColumn();
}

// navigateToStep selects a step and stores its index in the URL fragment, so that a link can refer to it.
function navigateToStep(step, options) {
  selectStep(step, options);
  history.replaceState(null, "", `#${current}`);
}

function selectStepFromURL() {
  selectStep(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : steps.length - 1);
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
}

function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "t") switchTheme();
  if (event.key === "Tab") isTabbing = true;
  const offsets = { j: 1, k: -1, ArrowRight: 1, ArrowLeft: -1, Home: -Infinity, End: Infinity };
  // The vertical keys scroll a panel that was reached with Tab, since there is then no other way to scroll it.
  if (!isTabbing || !event.target.closest?.("#action, #why, #variables")) Object.assign(offsets, { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 });
  if (steps.length > 0 && event.key in offsets) {
    event.preventDefault();
    navigateToStep(current + offsets[event.key]);
  }
}

function initializePage() {
  getById("theme").onclick = switchTheme;
  addEventListener("keydown", handleKey);
  addEventListener("pointerdown", () => (isTabbing = false));
  for (const id of ["comment", "subject-comment"]) getById(id).onclick = (event) => event.target.classList.toggle("expanded");
  renderWhy();
  if (steps.length === 0) return;
  addEventListener("hashchange", selectStepFromURL);
  addEventListener("resize", () => selectStep(current));
  renderSequence();
  initializeTable();
  selectStepFromURL();
}

initializePage();
