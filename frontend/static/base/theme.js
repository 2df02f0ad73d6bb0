// A classic script in the head, so that the chosen theme applies before the first paint.
{
  const root = document.documentElement;
  const chosen = localStorage.getItem("enref-theme");
  if (chosen) root.dataset.theme = chosen;

  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element) || !event.target.closest("[data-switch-theme]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    localStorage.setItem("enref-theme", root.dataset.theme);
  });
}
