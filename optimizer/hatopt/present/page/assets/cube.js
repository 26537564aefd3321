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

function drawEdge(svg, edge, places) {
  const [[x1, y1], [x2, y2]] = places;
  edge.places = places;
  edge.element = add(svg, "g", { class: "edge", role: "button", tabindex: -1 });
  for (const name of ["reach", "stick"]) add(edge.element, "line", { class: name, x1, y1, x2, y2 });
  edge.head = add(edge.element, "circle", { r: 8 });
}

function drawVertex(svg, vertex) {
  const [x, y] = vertex.at;
  vertex.element = add(svg, "g", { role: "img" });
  add(vertex.element, "rect", { x: x - RADIUS, y: y - RADIUS, width: 2 * RADIUS, height: 2 * RADIUS });
  add(vertex.element, "text", { x, y }, vertex.label);
}

function showEdge(edge, colors) {
  const placed = edge.guess !== null;
  const label = `${edge.view}, and ${placed ? `guesses ${colors[edge.guess]}` : "passes"}`;
  set(edge.element, { class: placed ? "edge placed" : "edge", "aria-label": label });
  if (placed) {
    const [cx, cy] = towards(edge.places[edge.guess], edge.places[1 - edge.guess], RADIUS + 11);
    set(edge.head, { cx, cy });
  }
}

/** Marks a vertex by the guesses on its edges, which are in seat order. */
function showVertex(vertex, edges) {
  const answers = edges.map((edge) => edge.guess ?? "-");
  const wrong = answers.some((answer, seat) => answer !== "-" && `${answer}` !== vertex.label[seat]);
  if (!vertex.wins) vertex.state = "impossible";
  else vertex.state = vertex.wins.includes(answers.join("")) ? "won" : wrong ? "sacrificed" : "lost";
  set(vertex.element, { class: `vertex ${vertex.state}`, "aria-label": `${vertex.name}: ${vertex.state}` });
  set(vertex.element.firstChild, { rx: vertex.state === "sacrificed" ? 3 : RADIUS });
}

function startCube(panel) {
  const { vertices, edges, colors, mayPass } = dataOf(panel);
  const svg = panel.querySelector("svg");
  const guesses = mayPass ? [null, 0, 1] : [0, 1];
  const possible = vertices.filter((vertex) => vertex.wins);
  let current = edges[0];

  function place(guess) {
    for (const edge of edges) {
      edge.guess = guess(edge);
      showEdge(edge, colors);
    }
    vertices.forEach((vertex, index) => showVertex(vertex, edges.filter((edge) => edge.ends.includes(index))));
    const won = vertices.filter((vertex) => vertex.state === "won");
    const chance = fraction(weightOf(won), weightOf(possible));
    panel.querySelector(".status").textContent = `${won.length} of ${possible.length} vertices won: chance ${chance}.`;
    choose(current);
  }

  /** The board is one stop for Tab, at the edge that was last chosen. */
  function choose(edge) {
    set(current.element, { tabindex: -1 });
    set(edge.element, { tabindex: 0 });
    current = edge;
    panel.querySelector(".view").textContent = `${edge.element.getAttribute("aria-label")}.`;
  }

  function cycle(chosen) {
    choose(chosen);
    chosen.element.focus({ preventScroll: true });
    place((edge) => (edge === chosen ? guesses[(guesses.indexOf(edge.guess) + 1) % guesses.length] : edge.guess));
  }

  edges.forEach((edge, index) => {
    drawEdge(svg, edge, edge.ends.map((end) => vertices[end].at));
    // A screen reader's click has no `detail`, and no place.
    edge.element.addEventListener("click", (event) => cycle(event.detail ? edgeAt(event, svg, edges) : edge));
    edge.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") cycle(edge);
      else if (ARROWS.has(event.key)) choose(edges.at((index + ARROWS.get(event.key)) % edges.length));
      else return;
      current.element.focus();
      event.preventDefault();
    });
  });
  svg.addEventListener("pointermove", (event) => {
    const near = edgeAt(event, svg, edges);
    for (const edge of edges) edge.element.toggleAttribute("data-near", edge === near);
  });
  for (const vertex of vertices) drawVertex(svg, vertex);
  panel.querySelector(".optimum").addEventListener("click", () => place((edge) => edge.found));
  panel.querySelector(".reset").addEventListener("click", () => place(() => guesses[0]));
  place(() => guesses[0]);
}

document.querySelectorAll(".cube").forEach(startCube);
