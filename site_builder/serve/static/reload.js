// Reloads the page when the preview's state is no longer the one that this script's address names.

const shown = new URL(import.meta.url).search.slice(1);
/** @type {EventSource | undefined} */
let events;

/** A hidden tab hangs up, because a browser keeps only six connections to one server. */
function listen() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(new URL("events", import.meta.url));
  events.onmessage = ({ data }) => {
    if (data !== shown) location.reload();
  };
}

document.addEventListener("visibilitychange", listen);
listen();
