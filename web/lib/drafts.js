// Text that has been typed but not saved. It is kept in localStorage for each account, so that it
// outlasts a reload, a lost connection and a session that expires. Signing out removes it.
import { tabAccount } from '../api/client.js';

/** @param {string} name */
const keyOf = (name) => `draft ${tabAccount.id} ${name}`;

/** @type {Map<string, unknown>} The drafts that storage would not take. They last until a reload. */
const unstored = new Map();

/** @type {(name: string) => any} Null if there is none. */
export function loadDraft(name) {
  const key = keyOf(name);
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(localStorage.getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

/** @type {(name: string, draft: unknown) => void} Null removes it. */
export function saveDraft(name, draft) {
  const key = keyOf(name);
  try {
    if (draft === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(draft));
    unstored.delete(key);
  } catch {
    unstored.set(key, draft);
  }
}

export function forgetDrafts() {
  const prefix = keyOf('');
  unstored.clear();
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(prefix)) localStorage.removeItem(key);
    }
  } catch {
    // Storage is off, so it holds none.
  }
}
