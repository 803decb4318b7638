// The schedule's page lists all meetings by date. The reader's clock says which are to come, there and on the home page.
import { all, element, fetchFresh, one, ROOT } from "./dom.js";
import { gettext } from "./language.js";

/**
 * A meeting counts as coming until its day is over.
 * @type {(meeting: Element) => boolean}
 */
function isComing(meeting) {
  const [day] = (one("time", meeting).getAttribute("datetime") ?? "").split("T");
  return new Date(`${day}T23:59:59`).getTime() >= Date.now();
}

/** @type {(whole: Element) => void} */
function split(whole) {
  const meetings = all(".meeting", whole);
  const [coming, past] = [meetings.filter(isComing), meetings.filter((meeting) => !isComing(meeting)).reverse()];
  /** @type {(name: string, heading: string, parts: Element[]) => Element} */
  const section = (name, heading, parts) =>
    element("section", { class: "group", id: name }, element("h2", {}, heading), ...parts);
  const none = element("p", { class: "quiet" }, gettext("No meeting is planned."));
  whole.replaceWith(
    section("coming", gettext("Coming meetings"), coming.length ? coming : [none]),
    ...(past.length ? [section("past", gettext("Past meetings"), past)] : []),
  );
}

/** @type {(place: Element) => Promise<void>} */
async function showNext(place) {
  const page = element("template");
  page.innerHTML = await (await fetchFresh("schedule/")).text();
  const next = [...page.content.querySelectorAll(".meeting")].find(isComing);
  if (!next) return place.append(element("p", { class: "quiet" }, gettext("No meeting is planned.")));
  document.adoptNode(next);
  for (const link of all("a", next)) {
    link.setAttribute("href", new URL(link.getAttribute("href") ?? "", new URL("schedule/", ROOT)).href);
  }
  for (const paper of all("[data-paper]", next)) delete paper.dataset.paper; // It may have a card further down.
  one("h2", place).prepend(`${gettext("Next meeting")} · `);
  place.append(next);
}

for (const whole of all("[data-meetings]")) split(whole);
for (const place of all("[data-next-meeting]")) showNext(place).catch(() => {}); // The link to the schedule remains.
