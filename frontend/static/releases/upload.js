// Refuses a file that is too large before it is sent, and shows that a long upload is under way.

for (const input of document.querySelectorAll("input[data-max-bytes]")) {
  if (!(input instanceof HTMLInputElement)) continue;
  const limit = Number(input.dataset.maxBytes);
  input.addEventListener("change", () => {
    const tooLarge = (input.files?.[0]?.size ?? 0) > limit;
    input.setCustomValidity(tooLarge ? `This file is over the limit of ${limit / 1e6} MB.` : "");
    input.reportValidity();
  });
  const note = input.form?.querySelector("[data-uploading]");
  input.form?.addEventListener("submit", () => note?.removeAttribute("hidden"));
  addEventListener("pageshow", () => note?.setAttribute("hidden", ""));
}
