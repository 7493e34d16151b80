"use strict";

// The page's script is this file followed by sequence.js, table.js and page.js.

const getById = (id) => document.getElementById(id);
const data = JSON.parse(getById("data").textContent);
const steps = data.steps ?? [];
let current = 0;

function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// wrapMatches splits text at the matches of pattern, and replaces each match with the element wrap(match).
function wrapMatches(text, pattern, wrap) {
  return text.split(pattern).map((piece, i) => (i % 2 ? wrap(piece) : piece));
}

// scrollToRange scrolls only viewport, by the least distance that shows the client coordinates from top to bottom below
// its sticky header. If they do not fit, it shows top.
function scrollToRange(viewport, headerHeight, top, bottom) {
  const viewportTop = viewport.getBoundingClientRect().top;
  viewport.scrollTop += Math.min(Math.max(0, Math.ceil(bottom - viewportTop - viewport.clientHeight)), Math.floor(top - viewportTop - headerHeight));
}

const isInLoop = (step) => data.loop >= 0 && step >= data.loop;
