// Puts the words that are selected in the chat among the places to redact.

const choice = /** @type {HTMLElement} */ (document.getElementById("selection"));
const box = /** @type {HTMLInputElement} */ (choice.querySelector("input"));
const words = /** @type {HTMLElement} */ (choice.querySelector("bdi"));

document.addEventListener("words-selected", (event) => {
  const selected = /** @type {CustomEvent} */ (event).detail;
  choice.hidden = !selected;
  box.checked = Boolean(selected);
  box.value = selected ? `${selected.turn}:${selected.start}:${selected.end}` : "";
  words.textContent = selected?.text ?? "";
});

export {};
