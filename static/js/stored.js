// Small records beside the reader's marks, which the site can do without.
import { STORAGE_KEY } from "./state.js";

/** @type {(name: string) => any} */
export function loadRecord(name) {
  try {
    return JSON.parse(localStorage.getItem(`${STORAGE_KEY}:${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(name: string, record: object) => void} */
export function saveRecord(name, record) {
  try {
    localStorage.setItem(`${STORAGE_KEY}:${name}`, JSON.stringify(record));
  } catch {
    // Without storage, every visit is the first.
  }
}
