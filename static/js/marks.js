// The star and read buttons, on cards and on a paper's page.
import { all } from "./dom.js";
import { current, follow, toggled, update, watch } from "./state.js";

const HOLDER = ".card[data-paper], [data-slug]";

/** @type {(holder: HTMLElement) => string} */
const slugOf = (holder) => holder.dataset.paper ?? holder.dataset.slug ?? "";

/** Also to be called after cards are added to the page. */
export function showMarks() {
  for (const holder of all("[data-aliases]")) follow(holder.dataset.aliases?.split(" ") ?? [], slugOf(holder));
  const [starred, read] = [new Set(current().starred.map(({ slug }) => slug)), new Set(current().read)];
  for (const holder of all(HOLDER)) {
    const slug = slugOf(holder);
    holder.classList.toggle("is-read", read.has(slug));
    holder.querySelector("[data-star]")?.setAttribute("aria-pressed", String(starred.has(slug)));
    holder.querySelector("[data-read]")?.setAttribute("aria-pressed", String(read.has(slug)));
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-star], [data-read]") : null;
  const holder = button?.closest(HOLDER);
  if (!button || !(holder instanceof HTMLElement)) return;
  const [slug, title] = [slugOf(holder), holder.querySelector("h1, h3")?.textContent ?? ""];
  update((state) => {
    const others = state.starred.filter((item) => item.slug !== slug);
    if (button.matches("[data-read]")) state.read = toggled(state.read, slug);
    else state.starred = others.length < state.starred.length ? others : [{ slug, title }, ...others];
  });
});

watch(showMarks);
