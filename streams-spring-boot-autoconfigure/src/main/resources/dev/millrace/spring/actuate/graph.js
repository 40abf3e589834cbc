"use strict";

// Every name and message enters the page through these two, as a text node or an attribute's value.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(child => child !== null));
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const BOX = { width: 140, height: 38, gapX: 24, gapY: 10, letters: 20 };

/** Gives each step the column after its furthest parent, and the first free row from its parents' on. */
function layOut(steps) {
  const places = new Map(steps.map(step => [step.name, { step, parents: [] }]));
  for (const place of places.values()) place.step.next.forEach(name => places.get(name).parents.push(place));
  const taken = new Set();
  const settle = place => {
    if (place.column !== undefined) return;
    place.parents.forEach(settle);
    place.column = Math.max(-1, ...place.parents.map(parent => parent.column)) + 1;
    place.row = place.parents.length ? Math.min(...place.parents.map(parent => parent.row)) : 0;
    while (taken.has(`${place.column} ${place.row}`)) place.row++;
    taken.add(`${place.column} ${place.row}`);
    place.x = 1 + place.column * (BOX.width + BOX.gapX);
    place.y = 1 + place.row * (BOX.height + BOX.gapY);
    // Keeps other steps off an edge that skips columns.
    for (const parent of place.parents) {
      for (let column = parent.column + 1; column < place.column; column++) taken.add(`${column} ${parent.row}`);
    }
  };
  places.forEach(settle);
  return [...places.values()];
}

const shortened = text => text.length > BOX.letters ? `${text.slice(0, BOX.letters - 8)}…${text.slice(-7)}` : text;

const plainName = name => name.replace(/^K(?:STREAM|TABLE)-(.+)-\d{10}$/, (all, operation) => operation.toLowerCase());

function drawStep({ step, x, y }) {
  const name = plainName(step.name);
  const uses = step.uses.join(", ");
  const isTopic = step.kind !== "processor";
  const internal = /^(.+)-(repartition(?:-filter)?)$/.exec(isTopic ? uses : name);
  const lines = internal?.slice(1) ?? (isTopic ? [uses || "topic by record", step.kind] : uses ? [name, uses] : [name]);
  return svg("g", { class: isTopic || !uses ? step.kind : "stateful", "data-step": step.name },
    svg("title", {}, `${step.name}\n${uses}`),
    svg("rect", { x, y, width: BOX.width, height: BOX.height, rx: isTopic ? 18 : 5 }),
    svg("line", { x1: x + 14, x2: x + 14, y1: y + BOX.height - 3, y2: y + BOX.height - 3 }),
    lines.map((line, i) =>
      svg("text", { x: x + BOX.width / 2, y: y + (lines.length === 1 ? 23 : 16 + 14 * i) }, shortened(line))));
}

function drawEdge(from, to) {
  const [fromY, toY] = [from.y + BOX.height / 2, to.y + BOX.height / 2];
  const bend = to.x - BOX.gapX / 2;
  return svg("path", {
    d: `M${from.x + BOX.width} ${fromY} H${to.x - BOX.gapX} C${bend} ${fromY} ${bend} ${toY} ${to.x} ${toY} m-5 -3 l5 3 l-5 3`,
  });
}

/** One sub-topology, left to right. It shrinks a little to fit, and scrolls beyond that. */
function drawPart(steps) {
  const places = layOut(steps);
  const width = Math.max(...places.map(place => place.x)) + BOX.width + 1;
  const height = Math.max(...places.map(place => place.y)) + BOX.height + 1;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, width, style: `max-width: max(100%, ${width * 0.75}px)` },
    places.map(place => place.parents.map(parent => drawEdge(parent, place))),
    places.map(drawStep));
}

/** Underlines each drawn step by its share of the slowest one's time. */
function heat(graph, shares, slowest) {
  for (const box of graph.querySelectorAll("[data-step]")) {
    const bar = box.querySelector("line");
    const share = (shares.get(box.dataset.step) ?? 0) / (shares.get(slowest) ?? 1);
    bar.setAttribute("x2", bar.x1.baseVal.value + share * (BOX.width - 28));
    box.classList.toggle("slowest", box.dataset.step === slowest);
  }
}
