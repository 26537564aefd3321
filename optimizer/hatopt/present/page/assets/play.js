const DEALS_TRIED = 200;

/** Each seat's word by name or, for many seats, how often each word comes. */
function summary(seats, chosen, word, link) {
  if (chosen.length <= MOST_NAMED) return chosen.map((seat) => `${word(seat)} ${link}\u00a0${seats[seat].name}`).join(", ");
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

/** What a seat goes by, and what the rule makes of that. Empty if the page does not hold it. */
function working(game, deal, seat) {
  const number = game.blocks.findIndex((block) => block.seats.includes(seat));
  const { seats } = game.blocks[number];
  const steps = game.workings?.[game.works[number][seats.map((each) => deal[each]).join(" ")][seats.indexOf(seat)]];
  return steps ? steps[0].toUpperCase() + steps.slice(1) : "";
}

function marksOf(deal, answers) {
  return answers.map((answer, seat) => (answer === null ? "" : answer === deal[seat] ? "right" : "wrong"));
}

/** What a deal comes to, without naming anybody. */
function outcome(game, deal, answers) {
  const given = answers.filter((answer) => answer !== null);
  if (game.kind === "deduction") {
    return given.length ? `Somebody first knows ${game.step} ${Math.min(...given)}` : "Nobody ever knows";
  }
  const right = answers.filter((answer, seat) => answer === deal[seat]).length;
  return `The team ${game.outcomes[(game.byTally ? [right, given.length - right] : deal).join(" ")]}`;
}

function dealBy(game, pick) {
  const deal = [];
  for (const block of game.blocks) {
    block.deals ??= Object.keys(block.says);
    pick(block.deals).split(" ").forEach((hat, member) => (deal[block.seats[member]] = hat));
  }
  return deal;
}

/** A new deal. Each outcome that turns up among many is as likely as another, so that rare ones are seen too. */
function anotherDeal(game, old) {
  const pick = (items) => items[Math.floor(Math.random() * items.length)];
  const byOutcome = new Map();
  for (let tried = 0; tried < DEALS_TRIED; tried++) {
    const deal = dealBy(game, pick);
    if (`${deal}` !== `${old}`) byOutcome.set(outcome(game, deal, answersTo(game, deal)), deal);
  }
  return pick([...byOutcome.values()]) ?? old;
}

function addCard(list, seat, { noun, badges }) {
  const card = add(list, "li");
  const hat = addHat(card, badges);
  const choice = add(add(card, "label", {}, seat.name), "select", { "aria-label": `${seat.name}'s ${noun}`, autocomplete: "off" });
  for (const [value, name] of seat.hats) add(choice, "option", { value }, name);
  if (seat.rule) add(card, "p", { class: "rule" }, `“${seat.rule}”`);
  const lines = ["partners", "sees", "hears", "works", "says"].map((name) => [name, add(card, "p", { class: name })]);
  return { hat, choice, ...Object.fromEntries(lines) };
}

function startPlay(panel) {
  const game = dataOf(panel);
  const cards = game.seats.map((seat) => addCard(panel.querySelector(".seats"), seat, game));
  const names = game.seats.map((seat) => new Map(seat.hats));
  const state = { deal: game.start?.split(" ") ?? dealBy(game, (deals) => deals[1] ?? deals[0]) };

  function speech(seat, hat, answer, word) {
    if (answer === null) return ["", game.kind === "deduction" ? "Is never certain, so stays silent" : "So passes"];
    if (game.kind === "deduction") return ["right", `Is certain ${game.step} ${answer}, so says ${names[seat].get(hat)}`];
    if (game.kind === "actions") return ["", `So says ${word}`];
    return answer === hat ? ["right", `So says ${word}: right`] : ["wrong", `So says ${word}: wrong`];
  }

  function verdict(deal, answers) {
    if (!answers) return IMPOSSIBLE;
    const players = game.seats.map((seat) => seat.name);
    return `${outcome(game, deal, answers)}${game.kind === "guesses" ? `: ${whoIsRight(players, marksOf(deal, answers))}` : ""}.`;
  }

  function show() {
    const { deal } = state;
    const answers = answersTo(game, deal);
    const worn = (seat) => names[seat].get(deal[seat]);
    const said = (seat) => (game.kind === "guesses" ? names[seat].get(answers[seat]) : answers[seat]) ?? "pass";
    cards.forEach((card, seat) => {
      const { sees, hears, partners, hats } = game.seats[seat];
      const [mark, words] = answers ? speech(seat, deal[seat], answers[seat], said(seat)) : ["", "No answer"];
      card.choice.value = deal[seat];
      set(card.hat, { fill: hats[card.choice.selectedIndex][2] });
      const named = partners.map((other) => game.seats[other].name + (sees.includes(other) ? ` (${worn(other)})` : ""));
      card.partners.textContent = named.length ? `Partner${named.length > 1 ? "s" : ""}: ${named.join(", ")}` : "";
      card.sees.textContent = `Sees ${summary(game.seats, sees, worn, "on") || "nobody"}`;
      card.hears.textContent = answers && hears.length ? `Hears ${summary(game.seats, hears, said, "from")}` : "";
      card.works.textContent = answers ? working(game, deal, seat) : "";
      card.sees.hidden = card.hears.hidden = card.works.textContent !== "";
      card.says.textContent = words;
      card.says.className = `says ${mark}`;
    });
    panel.querySelector(".status").textContent = verdict(deal, answers);
  }

  const change = follow(state, show);
  panel.addEventListener("change", () => change({ deal: cards.map((card) => card.choice.value) }));
  panel.querySelector(".shuffle").addEventListener("click", () => change({ deal: anotherDeal(game, state.deal) }));
}

document.querySelectorAll(".play").forEach(startPlay);
