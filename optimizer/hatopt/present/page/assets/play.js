const MOST_NAMED = 4;

/** Each seat's word by name or, for many seats, how often each word comes. */
function summary(seats, chosen, word) {
  if (chosen.length <= MOST_NAMED) return chosen.map((seat) => `${seats[seat].name}: ${word(seat)}`).join(", ");
  const counts = new Map();
  for (const seat of chosen) counts.set(word(seat), (counts.get(word(seat)) ?? 0) + 1);
  return [...counts].map(([text, count]) => `${count}\u00a0×\u00a0${text}`).join(", ");
}

/** Everyone's answer, looked up block by block. Null if the deal cannot occur. */
function answersTo(game, deal) {
  const answers = [];
  for (const block of game.blocks) {
    const said = block.says[block.seats.map((seat) => deal[seat]).join(" ")];
    if (!said) return null;
    block.seats.forEach((seat, member) => (answers[seat] = said[member]));
  }
  return answers;
}

function outcome(game, deal, answers) {
  if (!answers) return "This deal is impossible: the rules never give it.";
  const given = answers.filter((answer) => answer !== null);
  if (game.kind === "deduction") {
    return given.length ? `Somebody first knows at turn ${Math.min(...given)}.` : "Nobody ever knows.";
  }
  const right = answers.filter((answer, seat) => answer === deal[seat]).length;
  const wrong = given.length - right;
  const score = `Score ${game.scores[(game.byTally ? [right, wrong] : deal).join(" ")]}`;
  if (game.kind === "actions") return `${score}.`;
  const passed = deal.length - given.length;
  return `${score}: ${right} right, ${wrong} wrong${passed ? `, ${passed} passed` : ""}.`;
}

function addCard(list, seat) {
  const card = add(list, "li");
  const hat = addHat(card);
  const choice = add(add(card, "label", {}, seat.name), "select", { "aria-label": `Hat of ${seat.name}` });
  for (const [value, name] of seat.hats) add(choice, "option", { value }, name);
  const [partners, sees, hears, says] = ["partners", "sees", "hears", "says"].map((name) => add(card, "p", { class: name }));
  return { hat, choice, partners, sees, hears, says };
}

function startPlay(panel) {
  const game = dataOf(panel);
  const cards = game.seats.map((seat) => addCard(panel.querySelector(".seats"), seat));
  const names = game.seats.map((seat) => new Map(seat.hats));

  function speech(seat, hat, answer, word) {
    if (answer === null) return ["", game.kind === "deduction" ? "Never says" : "Passes"];
    if (game.kind === "deduction") return ["right", `Says ${names[seat].get(hat)} at turn ${answer}`];
    if (game.kind === "actions") return ["", `Says ${word}`];
    return answer === hat ? ["right", `Says ${word}: right`] : ["wrong", `Says ${word}: wrong`];
  }

  function update() {
    const deal = cards.map((card) => card.choice.value);
    const answers = answersTo(game, deal);
    const worn = (seat) => names[seat].get(deal[seat]);
    const said = (seat) => (game.kind === "guesses" ? names[seat].get(answers[seat]) : answers[seat]) ?? "pass";
    cards.forEach((card, seat) => {
      const { sees, hears, partners, hats } = game.seats[seat];
      const [mark, words] = answers ? speech(seat, deal[seat], answers[seat], said(seat)) : ["", "No answer"];
      set(card.hat, { fill: hats[card.choice.selectedIndex][2] });
      const named = partners.map((other) => game.seats[other].name + (sees.includes(other) ? ` (${worn(other)})` : ""));
      card.partners.textContent = named.length ? `Partner${named.length > 1 ? "s" : ""}: ${named.join(", ")}` : "";
      card.sees.textContent = `Sees ${summary(game.seats, sees, worn) || "nobody"}`;
      card.hears.textContent = answers && hears.length ? `Hears ${summary(game.seats, hears, said)}` : "";
      card.says.textContent = words;
      card.says.className = `says ${mark}`;
    });
    panel.querySelector(".status").textContent = outcome(game, deal, answers);
  }

  function deal(pick) {
    for (const block of game.blocks) {
      const hats = pick(Object.keys(block.says)).split(" ");
      block.seats.forEach((seat, member) => (cards[seat].choice.value = hats[member]));
    }
    update();
  }

  panel.addEventListener("change", update);
  panel.querySelector(".shuffle").addEventListener("click", () => {
    deal((deals) => deals[Math.floor(Math.random() * deals.length)]);
  });
  deal((deals) => game.start ?? deals[Math.min(1, deals.length - 1)]);
}

document.querySelectorAll(".play").forEach(startPlay);
