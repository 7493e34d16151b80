// The list of steps, drawn as a sequence diagram.

const lanes = data.lanes ?? [];
const arrows = data.arrows ?? [];
const hues = [232, 165, 28, 305, 198, 95, 350, 265];
const maxMessagesPerStep = 4;

const getItem = (step) => getById(`item-${step}`);
const formatLanePosition = (lane) => `${((lane + 0.5) / lanes.length) * 100}%`;

function assignLane(element, lane) {
  if (lane < 0) return element;
  element.style.setProperty("--hue", hues[lane % hues.length]);
  element.classList.add("lane-color");
  return element;
}

// listMessageTexts returns a line for each message that step sends, with equal ones merged, and for each message of the
// initial state that it receives.
function listMessageTexts(step) {
  const sent = arrows.filter((arrow) => step > 0 && arrow.fromStep === step);
  const initial = arrows.filter((arrow) => arrow.fromStep === 0 && arrow.toStep === step);
  const texts = [...new Set([...initial.map((arrow) => `← ${arrow.text}`), ...sent.map((arrow) => `→ ${arrow.text}`)])];
  return texts.length > maxMessagesPerStep ? [...texts.slice(0, maxMessagesPerStep - 1), `and ${texts.length - maxMessagesPerStep + 1} more`] : texts;
}

function createStepItem(step, index) {
  const marks = step.marks ?? [];
  const item = createElement("li", "", createElement("span", "number", index), assignLane(createElement("span", "step-label", step.name), step.lane));
  if (marks.length > 0) item.append(createElement("span", "marks", marks.join(" · ")));
  for (const text of listMessageTexts(index)) item.append(Object.assign(createElement("span", "message", text), { title: text }));
  if (step.lane >= 0) item.style.setProperty("--x", formatLanePosition(step.lane));
  item.classList.toggle("looping", isInLoop(index));
  item.classList.toggle("unneeded", marks.includes("not needed"));
  item.classList.toggle("receives", arrows.some((arrow) => arrow.toStep === index && arrow.fromStep > 0));
  if (arrows.some((arrow) => arrow.fromStep === index && arrow.kind === "pending" && arrow.toLane >= 0)) item.style.paddingBottom = "12px";
  return Object.assign(item, { id: `item-${index}`, role: "option", ariaLabel: `${index}. ${step.label}`, title: step.label, onclick: () => navigateToStep(index) });
}

function createLine(className, attributes) {
  const svg = getById("arrows");
  const line = document.createElementNS(svg.namespaceURI, "line");
  for (const [name, value] of Object.entries({ class: className, ...attributes })) line.setAttribute(name, value);
  return svg.appendChild(line);
}

// drawArrow connects the last line of the sending step to the label of the receiving one. The rows do not wrap, so the
// coordinates hold at every width.
function drawArrow(arrow) {
  if (arrow.fromStep === 0 || arrow.toLane < 0) return;
  const lastLine = getItem(arrow.fromStep).lastChild;
  const y1 = lastLine.offsetTop + lastLine.offsetHeight;
  const y2 = arrow.kind === "pending" ? y1 + 10 : getItem(arrow.toStep).querySelector(".step-label").offsetTop - 1;
  const x1 = formatLanePosition(steps[arrow.fromStep].lane);
  arrow.line = createLine(arrow.kind, { x1, y1, x2: formatLanePosition(arrow.toLane), y2, "marker-end": `url(#${arrow.kind})` });
}

function renderSequence() {
  document.querySelector("main").style.setProperty("--lanes", Math.max(lanes.length, 1));
  getById("lanes").append(...lanes.map((name, i) => Object.assign(assignLane(createElement("span", "", name), i), { title: name })));
  if (lanes.length === 0) getById("lanes").append("Steps");
  steps.forEach((step, i) => getById("list").append(createStepItem(step, i)));
  lanes.forEach((_, i) => assignLane(createLine("lifeline", { x1: formatLanePosition(i), x2: formatLanePosition(i), y1: 0, y2: "100%" }), i));
  arrows.forEach(drawArrow);
}

function markItem(isCurrent) {
  getItem(current).ariaSelected = isCurrent;
  for (const arrow of arrows) arrow.line?.classList.toggle("current", arrow.fromStep === current || arrow.toStep === current);
}

function scrollToItem() {
  const margin = 30;
  const { top, bottom } = getItem(current).getBoundingClientRect();
  scrollToRange(getById("lanes").parentElement, getById("lanes").offsetHeight, top - margin, bottom + margin);
  getById("list").setAttribute("aria-activedescendant", getItem(current).id);
}
