/** In a larger team the hats are drawn small, and the words below them say what the player sees. */
const MOST_LABELLED = 32;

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
  const isCrowd = heads.classList.toggle("crowd", game.players.length > MOST_LABELLED);
  const state = { place: 0, dealt: 0, asked: 0, chosen: null };
  const own = () => game.seats[state.place];
  const hand = () => own().hands[state.dealt % own().hands.length];
  const isLast = () => state.asked === hand().questions.length - 1;

  function showHeads(all) {
    heads.replaceChildren();
    game.deals[hand().deal].hats.forEach(([name, paint], seat) => {
      const [mine, seen] = [seat === own().seat, all || own().sees.includes(seat)];
      const head = add(heads, "li", mine ? { class: "mine" } : {});
      set(addHat(head, game.badges), seen ? { fill: paint } : { class: "hidden" });
      const label = isCrowd && !mine ? { class: "unseen" } : {};
      add(head, "strong", label, mine ? `${game.players[seat]} (you)` : game.players[seat]);
      add(head, "span", label, seen ? name : "?");
      head.title = `${game.players[seat]}: ${seen ? name : "?"}`;
    });
  }

  function showQuestion(question) {
    for (const part of [known, options]) part.replaceChildren();
    for (const text of [hand().view, ...question.heard]) addProse(known, "li", text);
    ask.textContent = question.ask;
    question.options.forEach((word, chosen) => {
      const button = add(options, "button", { type: "button" }, word);
      button.addEventListener("click", () => state.chosen === null && change({ chosen }));
    });
  }

  function showReply(question, chosen) {
    const { best, outcomes, why } = question;
    [...options.children].forEach((button, index) => {
      // The chosen one keeps the keyboard's focus.
      set(button, index === chosen ? { "aria-pressed": true, "aria-disabled": true } : { disabled: "" });
    });
    const [agreed, allowed] = [best.includes(chosen), best.map((index) => question.options[index]).join(" or ")];
    const verdict = `${game.judge}: ${allowed}. ${agreed && best.length === 1 ? "So did you." : `You said: ${question.options[chosen]}.`}`;
    add(reply, "p", { class: `says ${agreed ? "right" : "wrong"}` }, verdict);
    const after = [chosen !== best[0] && outcomes[chosen], isLast() && game.deals[hand().deal].unknowns];
    for (const text of [...why, ...after].filter(Boolean)) addProse(reply, "p", text);
  }

  function show() {
    const [question, answered] = [hand().questions[state.asked], state.chosen !== null];
    choice.value = state.place;
    showHeads(answered && isLast());
    reply.replaceChildren();
    if (!answered || !options.firstChild) showQuestion(question);
    if (answered) showReply(question, state.chosen);
    onward.textContent = isLast() ? "Another deal" : "Go on in this deal";
    onward.classList.toggle("waiting", !answered);
  }

  /** The button's empty place stays under the finger, so that a second tap meets nothing. */
  function goOn() {
    const top = () => onward.getBoundingClientRect().top;
    const before = top();
    reply.style.minHeight = "";
    change(isLast() ? { dealt: state.dealt + 1, asked: 0, chosen: null } : { asked: state.asked + 1, chosen: null });
    scrollBy(0, top() - before);
    reply.style.minHeight = `${Math.max(before - top(), 0)}px`;
    ask.focus({ preventScroll: true });
  }

  game.seats.forEach(({ seat }, value) => add(choice, "option", { value }, game.players[seat]));
  const change = follow(state, show);
  choice.addEventListener("change", () => {
    change({ place: choice.selectedIndex, dealt: game.actual ? 0 : state.dealt + 1, asked: 0, chosen: null });
  });
  onward.addEventListener("click", goOn);
}

document.querySelectorAll(".seat").forEach(startSeat);
