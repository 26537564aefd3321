const RADIUS = 22;
const ARROWS = new Map(Object.entries({ ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }));

function fraction(top, bottom) {
  let [divisor, rest] = [bottom, top];
  while (rest) [divisor, rest] = [rest, divisor % rest];
  return bottom === divisor ? `${top / divisor}` : `${top / divisor}/${bottom / divisor}`;
}

function weightOf(vertices) {
  return vertices.reduce((sum, vertex) => sum + BigInt(vertex.weight), 0n);
}

/** The point at a distance from one place, towards another. */
function towards([x, y], [toX, toY], distance) {
  const share = distance / Math.hypot(toX - x, toY - y);
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/** The edge nearest to the pointer, if that is on one. Where edges cross, the topmost is often not the one meant. */
function edgeAt(event, svg, edges) {
  if (!event.target.closest(".edge")) return null;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const distance = ({ places: [[x1, y1], [x2, y2]] }) => {
    const [dx, dy] = [x2 - x1, y2 - y1];
    const share = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)));
    return Math.hypot(x1 + share * dx - x, y1 + share * dy - y);
  };
  return edges.reduce((best, edge) => (distance(edge) < distance(best) ? edge : best));
}

/** Makes elements one stop for Tab, among which the arrow keys move. Enter or Space clicks. */
function rove(elements) {
  elements.forEach((element, index) => {
    set(element, { role: "button", tabindex: index ? -1 : 0 });
    element.addEventListener("focus", () => elements.forEach((each) => set(each, { tabindex: each === element ? 0 : -1 })));
    element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") element.dispatchEvent(new MouseEvent("click"));
      else if (ARROWS.has(event.key)) elements.at((index + ARROWS.get(event.key)) % elements.length).focus();
      else return;
      event.preventDefault();
    });
  });
}

function drawEdge(svg, edge, places) {
  const [[x1, y1], [x2, y2]] = places;
  edge.places = places;
  edge.element = add(svg, "g", { class: "edge" });
  for (const name of ["reach", "stick"]) add(edge.element, "line", { class: name, x1, y1, x2, y2 });
  edge.head = add(edge.element, "circle", { r: 8 });
}

function drawVertex(svg, vertex) {
  const [x, y] = vertex.at;
  vertex.element = add(svg, "g");
  add(vertex.element, "rect", { x: x - RADIUS, y: y - RADIUS, width: 2 * RADIUS, height: 2 * RADIUS });
  add(vertex.element, "circle", { cx: x, cy: y, r: RADIUS + 5 });
  add(vertex.element, "text", { x, y }, vertex.label);
}

function showEdge(edge, guess, colors) {
  edge.guess = guess;
  edge.words = `${edge.view}, and ${guess === null ? "passes" : `guesses ${colors[guess]}`}`;
  set(edge.element, { class: guess === null ? "edge" : "edge placed", "aria-label": edge.words });
  if (guess !== null) {
    const [cx, cy] = towards(edge.places[guess], edge.places[1 - guess], RADIUS + 11);
    set(edge.head, { cx, cy });
  }
}

/** Marks a vertex by the guesses on its edges, which are in seat order. */
function showVertex(vertex, picked) {
  vertex.marks = vertex.edges.map(({ guess, seat }) => (guess === null ? "" : `${guess}` === vertex.label[seat] ? "right" : "wrong"));
  const answers = vertex.edges.map((edge) => edge.guess ?? "-").join("");
  if (!vertex.wins) vertex.state = "impossible";
  else vertex.state = vertex.wins.includes(answers) ? "won" : vertex.marks.includes("wrong") ? "sacrificed" : "lost";
  set(vertex.element, { class: `vertex ${vertex.state}`, "aria-label": `${vertex.name}: ${vertex.state}`, "aria-pressed": picked });
  set(vertex.element.firstChild, { rx: vertex.state === "sacrificed" ? 3 : RADIUS });
}

/** What each player sees and does at a vertex, and what comes of it. */
function showDeal(box, vertex, players) {
  box.replaceChildren();
  add(box, "p", {}, `Deal ${vertex.label}: ${vertex.name}.`);
  if (!vertex.wins) return add(box, "p", {}, IMPOSSIBLE);
  const list = add(box, "ul");
  vertex.edges.forEach((edge, seat) => {
    edge.element.classList.add("through");
    add(list, "li", {}, `${edge.words}${vertex.marks[seat] && `: ${vertex.marks[seat]}`}.`);
  });
  const [mark, result] = vertex.state === "won" ? ["right", "wins"] : ["wrong", "loses"];
  add(add(box, "p"), "strong", { class: mark }, `The team ${result}: ${whoIsRight(players, vertex.marks)}.`);
}

function startCube(panel) {
  const { vertices, edges, players, colors, mayPass } = dataOf(panel);
  const [svg, status, view, box] = ["svg", ".status", ".view", ".picked"].map((name) => panel.querySelector(name));
  const choices = mayPass ? [null, 0, 1] : [0, 1];
  const possible = vertices.filter((vertex) => vertex.wins);
  const bare = edges.map(() => choices[0]);
  const state = { guesses: bare, picked: vertices.indexOf(possible[0]) };

  function show() {
    edges.forEach((edge, index) => showEdge(edge, state.guesses[index], colors));
    vertices.forEach((vertex, index) => showVertex(vertex, index === state.picked));
    showDeal(box, vertices[state.picked], players);
    const won = vertices.filter((vertex) => vertex.state === "won");
    const chance = fraction(weightOf(won), weightOf(possible));
    status.textContent = `${won.length} of ${possible.length} deals won: chance ${chance}.`;
    view.textContent = "";
  }

  function tell(edge) {
    view.textContent = `This edge: ${edge.words}.`;
  }

  function cycle(chosen) {
    chosen.element.focus({ preventScroll: true });
    const next = choices[(choices.indexOf(chosen.guess) + 1) % choices.length];
    change({ guesses: edges.map((edge) => (edge === chosen ? next : edge.guess)) });
    tell(chosen);
  }

  for (const edge of edges) {
    drawEdge(svg, edge, edge.ends.map((end) => vertices[end].at));
    // A click by key or screen reader has no `detail`, and no place.
    edge.element.addEventListener("click", (event) => cycle(event.detail ? edgeAt(event, svg, edges) : edge));
    edge.element.addEventListener("focus", () => tell(edge));
  }
  vertices.forEach((vertex, picked) => {
    drawVertex(svg, vertex);
    vertex.edges = edges.filter((edge) => edge.ends.includes(picked));
    vertex.element.addEventListener("click", () => change({ picked }));
  });
  for (const parts of [edges, vertices]) rove(parts.map((part) => part.element));
  svg.addEventListener("pointermove", (event) => {
    const near = edgeAt(event, svg, edges);
    for (const edge of edges) edge.element.toggleAttribute("data-near", edge === near);
  });
  panel.querySelectorAll(".plan").forEach((button, plan) => {
    button.addEventListener("click", () => change({ guesses: edges.map((edge) => edge.plans[plan]) }));
  });
  panel.querySelector(".reset").addEventListener("click", () => change({ guesses: bare }));
  const change = follow(state, show);
}

document.querySelectorAll(".cube").forEach(startCube);
