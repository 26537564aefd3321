/** Shows one frame of a deduction at a time. */
function startSteps(panel) {
  const frames = [...panel.querySelectorAll(".frame")];
  const [back, next] = panel.querySelectorAll("button");
  const state = { shown: 0 };
  const change = follow(state, () => {
    frames.forEach((frame, index) => (frame.hidden = index !== state.shown));
    // A button with `disabled` would drop the keyboard's focus.
    set(back, { "aria-disabled": state.shown === 0 });
    set(next, { "aria-disabled": state.shown === frames.length - 1 });
  });
  back.addEventListener("click", () => change({ shown: Math.max(state.shown - 1, 0) }));
  next.addEventListener("click", () => change({ shown: Math.min(state.shown + 1, frames.length - 1) }));
}

document.querySelectorAll(".steps").forEach(startSteps);
