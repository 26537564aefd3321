/** Sets text in which what is between backticks is code. */
function addProse(parent, tag, text) {
  const element = add(parent, tag, { class: "prose" });
  text.split(/`([^`\n]+)`/).forEach((piece, index) => add(element, index % 2 ? "code" : "span", {}, piece));
}

/** The reader in one seat. What that player cannot know stays off the page until the hand's last answer. */
function startSeat(panel) {
  const game = dataOf(panel);
  const [choice, heads, known, ask, options, reply, onward] = ["select", ".heads", ".known", ".ask", ".options", ".reply", ".onward"].map(
    (name) => panel.querySelector(name),
  );
  let [dealt, asked] = [0, 0];
  const own = () => game.seats[choice.value];
  const hand = () => own().hands[dealt % own().hands.length];
  const isLast = () => asked === hand().questions.length - 1;

  function showHeads(all) {
    heads.replaceChildren();
    game.deals[hand().deal].hats.forEach(([name, paint], seat) => {
      const [mine, seen] = [seat === own().seat, all || own().sees.includes(seat)];
      const head = add(heads, "li", mine ? { class: "mine" } : {});
      set(addHat(head), seen ? { fill: paint } : { class: "hidden" });
      add(head, "strong", {}, mine ? `${game.players[seat]} (you)` : game.players[seat]);
      add(head, "span", {}, seen ? name : "?");
    });
  }

  function answer(question, chosen) {
    const { best, outcomes, why } = question;
    [...options.children].forEach((button, index) => set(button, { "aria-pressed": index === chosen }));
    reply.replaceChildren();
    const [agreed, allowed] = [best.includes(chosen), best.map((index) => question.options[index]).join(" or ")];
    const verdict = `${game.judge}: ${allowed}. ${agreed && best.length === 1 ? "So did you." : `You said: ${question.options[chosen]}.`}`;
    add(reply, "p", { class: `says ${agreed ? "right" : "wrong"}` }, verdict);
    const after = [chosen !== best[0] && outcomes[chosen], isLast() && game.deals[hand().deal].unknowns];
    for (const text of [...why, ...after].filter(Boolean)) addProse(reply, "p", text);
    showHeads(isLast());
    onward.textContent = isLast() ? "Another deal" : "Go on in this deal";
  }

  function show() {
    const question = hand().questions[asked];
    for (const part of [known, options, reply]) part.replaceChildren();
    showHeads(false);
    for (const text of [hand().view, ...question.heard]) addProse(known, "li", text);
    ask.textContent = question.ask;
    question.options.forEach((word, index) => {
      add(options, "button", { type: "button" }, word).addEventListener("click", () => answer(question, index));
    });
    onward.textContent = "Another deal";
  }

  game.seats.forEach(({ seat }, value) => add(choice, "option", { value }, game.players[seat]));
  choice.addEventListener("change", () => {
    [dealt, asked] = [dealt + 1, 0];
    show();
  });
  onward.addEventListener("click", () => {
    [dealt, asked] = reply.children.length && !isLast() ? [dealt, asked + 1] : [dealt + 1, 0];
    show();
    options.firstChild.focus();
  });
  show();
}

document.querySelectorAll(".seat").forEach(startSeat);
