"use strict";

/** Adds an element to a parent, in HTML or SVG as the parent is. Its text is never read as markup. */
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  set(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

function dataOf(panel) {
  return JSON.parse(panel.querySelector("script").textContent);
}

/** Tells this page from one that replaces it in the same file. */
const EDITION = [...document.body.textContent].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) | 0, 0);

/** Each panel's state, kept in the tab's history, which outlives Back, a reload and the browser's own restart. */
const [states, statesLeft] = [[], history.state?.[EDITION] ?? []];

function keepStates() {
  try {
    history.replaceState({ [EDITION]: states }, "");
  } catch {
    // A browser may refuse, as in a notebook's frame. The panels then start afresh next time.
  }
}

// A link in the contents makes a new entry in the history.
addEventListener("hashchange", keepStates);

/**
 * Shows a panel as the reader left it, and returns the function that changes its `state` and shows that.
 * Menus only reflect the state, so each needs `autocomplete="off"`: else the browser sets them behind the script's back.
 */
function follow(state, show) {
  states.push(Object.assign(state, statesLeft[states.length]));
  show();
  return (changes) => {
    Object.assign(state, changes);
    keepStates();
    show();
  };
}

const MOST_NAMED = 4;
const IMPOSSIBLE = "This deal is impossible: the rules never give it.";

/** As in "P3 is right, and nobody is wrong". A player's mark is "right", "wrong" or, for a pass, empty. */
function whoIsRight(players, marks) {
  if (!marks.some(Boolean)) return "everybody passes";
  const who = (mark) => {
    const found = players.filter((_, seat) => marks[seat] === mark);
    if (found.length < 2) return `${found[0] ?? "nobody"} is ${mark}`;
    if (found.length === players.length) return `everybody is ${mark}`;
    return `${found.length > MOST_NAMED ? `${found.length} players` : `${found.slice(0, -1).join(", ")} and ${found.at(-1)}`} are ${mark}`;
  };
  if (marks.every((mark) => mark === marks[0])) return who(marks[0]);
  return `${who("right")}, and ${who("wrong")}`;
}

const HAT = "M14 34 L17 6 Q32 1 47 6 L50 34 Q62 34 62 38 Q32 48 2 38 Q2 34 14 34 Z";
const BADGE = "M13 23 a19 19 0 1 0 38 0 a19 19 0 1 0 -38 0 Z";

/** What is not worn, such as a wish, is drawn as a plain badge. */
function addHat(parent, badge = false) {
  const icon = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
  set(icon, { class: "hat", viewBox: "0 0 64 46", "aria-hidden": true });
  return add(icon, "path", { d: badge ? BADGE : HAT });
}

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const each of folded) each.open = true;
  addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
});
