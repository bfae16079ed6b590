// Keys and reusable comments. Everything else is plain forms, which work without this script.
const form = document.querySelector("#decide");
const comments = [...document.querySelectorAll("[data-comment]")];
let leaving = false;

// A second press while the page is being replaced would post the same decision again.
addEventListener("submit", (event) => {
  if (leaving) event.preventDefault();
  leaving = true;
});
addEventListener("pageshow", () => (leaving = false));

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches("textarea") || (target.name === "score" && !/^[a-z]$/i.test(key));
  if (event.isComposing || event.altKey) return;
  if (key === "Enter" && event.repeat && !target.matches("textarea")) return event.preventDefault();
  if (key === "Escape" && typing) return target.blur();
  if (key === "Enter" && form && (event.ctrlKey || event.metaKey || !target.matches("textarea, a, button, summary"))) {
    event.preventDefault();
    return form.requestSubmit(form.querySelector(".primary"));
  }
  if (typing || event.repeat || event.ctrlKey || event.metaKey) return;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("a, button")) return control.click();
  control.focus();
  if (control.matches("input")) control.select();
});

for (const button of comments) {
  button.addEventListener("click", (event) => {
    const { score, comment } = form.elements;
    const chosen = button.ariaPressed !== "true";
    const rest = comment.value.replace(button.dataset.comment, "").trim();
    button.ariaPressed = chosen;
    comment.value = chosen ? `${rest}\n${button.dataset.comment}`.trim() : rest;
    const pressed = comments.filter((each) => each.ariaPressed === "true");
    const left = pressed.reduce((points, each) => points - each.dataset.deduction, Number(form.dataset.points));
    score.value = pressed.length ? Math.max(0, Number(left.toFixed(2))) : score.defaultValue;
    if (event.detail) button.blur(); // After a click, Enter should save and not press this again.
  });
}

const ticked = document.querySelector("#ticked");
const count = () => (ticked.textContent = form.querySelectorAll("[name=member]:checked").length);
if (ticked) {
  form.addEventListener("change", count);
  count();
}
if (form && !form.elements.score.value) form.elements.score.focus({ preventScroll: true });
if (matchMedia("(min-width: 56em)").matches) document.querySelector(".blamed > summary")?.scrollIntoView({ block: "nearest" });
