/**
 * Gives the preview's state, now and after each change. A hidden tab hangs up, because a browser keeps only six
 * connections to one server.
 * @type {(tell: (state: string) => void) => void}
 */
export function whenSiteChanges(tell) {
  /** @type {EventSource | undefined} */
  let events;
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(new URL("events", import.meta.url));
    events.onmessage = ({ data }) => tell(data);
  }
  document.addEventListener("visibilitychange", listen);
  listen();
}
