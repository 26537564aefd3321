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

const HAT = "M14 34 L17 6 Q32 1 47 6 L50 34 Q62 34 62 38 Q32 48 2 38 Q2 34 14 34 Z";

function addHat(parent) {
  const icon = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
  set(icon, { class: "hat", viewBox: "0 0 64 46", "aria-hidden": true });
  return add(icon, "path", { d: HAT });
}

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const each of folded) each.open = true;
  addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
});
