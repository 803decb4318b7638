// Keeps the index open from one search to the next, for as long as it is the one that is published.
import { Index, publishedVersion, TIMEOUT_MS } from "./index.js";

/**
 * A build writes index.json in here, in its copy for api.js.
 * @type {import("./index.js").Meta | null}
 */
const BUILT_IN_META = null;

/** @type {Promise<Index> | null} */
let current = BUILT_IN_META && Promise.resolve(new Index(BUILT_IN_META));

/**
 * Runs a task on one index. A new deployment removes files of the old index, so a task that fails,
 * or finds its index out of date, runs once more on one that is opened anew.
 * @type {<T>(task: (index: Index) => Promise<T>, options?: {checksVersion: boolean}) => Promise<T>}
 */
export async function withIndex(task, { checksVersion } = { checksVersion: true }) {
  const start = performance.now();
  try {
    return await attempt(task, current && checksVersion ? publishedVersion() : null);
  } catch (error) {
    if (performance.now() - start > TIMEOUT_MS / 2) throw error; // The reader has waited long enough.
    return attempt(task, null);
  }
}

/** @type {<T>(task: (index: Index) => Promise<T>, published: Promise<string | null> | null) => Promise<T>} */
async function attempt(task, published) {
  current ??= Index.open();
  const used = current;
  try {
    const index = await used;
    const [result, version] = await Promise.all([task(index), published]);
    if (version && version !== index.meta.version) throw new Error("the site has been updated");
    return result;
  } catch (error) {
    if (current === used) current = null; // Otherwise another task has already opened a newer one.
    throw error;
  }
}
