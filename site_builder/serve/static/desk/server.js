// The desk asks the preview's server for views, and has it do actions, one after another and in the order given.
import { one } from "../js/dom.js";
import { gettext } from "../js/language.js";

/** @typedef {Record<string, any>} Reply */
/**
 * @typedef {object} Step This is what one press of "Undo" takes back.
 * @property {string} told It is what the desk said when it was done.
 * @property {unknown} [of] Steps of the same thing in a row are one, as are the saves of a box while it is typed in.
 * @property {() => void} [whenUndone]
 */

/** @type {(Step & {numbers: number[]})[]} */
const steps = [];
/** @type {Promise<unknown>} */
let lastAction = Promise.resolve();
let underWay = 0;
let begun = 0;

export const isActing = () => underWay > 0;
export const changed = () => document.dispatchEvent(new Event("desk:changed"));
export const allDone = () => lastAction;

/** @type {(text: string) => void} */
export function tell(text) {
  one("[data-status]").textContent = text;
}

/** @type {(error?: unknown) => void} */
export function showTrouble(error) {
  one("[data-trouble]").textContent = reasonOf(error);
}

/** @type {(error: unknown) => string} */
export const reasonOf = (error) => (error instanceof Error ? error.message : "");

/** @type {(path: string, request: object) => Promise<Reply>} */
async function post(path, request) {
  const headers = { "Content-Type": "application/json", "X-Papershelf-Token": one("html").dataset.token ?? "" };
  const sent = fetch(new URL(`../${path}`, import.meta.url), {
    method: "POST",
    headers,
    body: JSON.stringify(request),
  });
  const reply = await sent.then((response) => response.json()).catch(() => null);
  if (!reply) throw new Error(gettext("The preview does not answer. Is “papershelf serve” still running?"));
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/**
 * The view is marked `isBehind` if it may lack the result of an action.
 * @type {(request: object) => Promise<Reply>}
 */
export async function view(request) {
  const settled = isActing() ? -1 : begun;
  const reply = await post("view", request);
  return { ...reply, isBehind: settled !== begun };
}

/** @type {<T>(work: () => Promise<T>) => Promise<T>} */
function inTurn(work) {
  begun += 1;
  underWay += 1;
  const result = lastAction.then(work).finally(() => {
    underWay -= 1;
    changed();
  });
  lastAction = result.catch(() => tell("")); // An earlier "Saved" must not stand beside a failure.
  return result;
}

/**
 * Rejects with the reason if the action is refused. A request that depends on those before it is given as a function.
 * @type {(request: object | (() => object), step: Step, whenDone?: (reply: Reply) => void) => Promise<void>}
 */
export function act(request, step, whenDone) {
  showTrouble();
  return inTurn(async () => {
    const reply = await post("act", request instanceof Function ? request() : request);
    whenDone?.(reply);
    const last = steps.at(-1);
    if (reply.undo && step.of && last && last.of === step.of) last.numbers.push(reply.undo);
    else if (reply.undo) steps.push({ ...step, numbers: [reply.undo] });
    if (reply.undo) tell(step.told);
  });
}

export function undo() {
  showTrouble();
  inTurn(async () => {
    const step = steps.pop();
    if (!step) return tell(gettext("There is nothing to undo."));
    for (const number of step.numbers.reverse()) await post("act", { do: "Undo", number });
    tell(gettext("Undone: %(what)s", { what: step.told }));
    step.whenUndone?.();
  }).catch(showTrouble);
}
