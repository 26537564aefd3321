/** Shows one frame of a deduction at a time. */
function startSteps(panel) {
  const frames = [...panel.querySelectorAll(".frame")];
  const [back, next] = panel.querySelectorAll("button");
  let shown = 0;

  function move(by) {
    shown = Math.max(0, Math.min(frames.length - 1, shown + by));
    frames.forEach((frame, index) => (frame.hidden = index !== shown));
    // A button with `disabled` would drop the keyboard's focus.
    set(back, { "aria-disabled": shown === 0 });
    set(next, { "aria-disabled": shown === frames.length - 1 });
  }

  back.addEventListener("click", () => move(-1));
  next.addEventListener("click", () => move(1));
  move(0);
}

document.querySelectorAll(".steps").forEach(startSteps);
