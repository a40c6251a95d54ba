// What the browser keeps for the page. One that blocks storage, or has no room left, throws: the page then does without.

const [DATABASE, SPARES, BY_TIME] = ["gridroute", "spares", "time"];
const MAX_SPARES = 40;

let database = null;

/** For what lasts until the tab is closed. */
export function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function spares(mode) {
  if (!database) {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(SPARES).createIndex(BY_TIME, "time");
    database = resultOf(opening);
  }
  return (await database).transaction(SPARES, mode).objectStore(SPARES);
}

/** For what is too large for the browser's history: boards and files. The oldest make way. */
export async function keepSpare(key, value) {
  try {
    const store = await spares("readwrite");
    store.put({ value, time: Date.now() }, key);
    const keys = await resultOf(store.index(BY_TIME).getAllKeys());
    for (const old of keys.slice(0, -MAX_SPARES)) store.delete(old);
    await new Promise((done) => (store.transaction.oncomplete = store.transaction.onabort = done));
  } catch {
    // The service still has the board.
  }
}

/** Null if there is none. */
export async function spareOf(key) {
  try {
    return (await resultOf((await spares("readonly")).get(key)))?.value ?? null;
  } catch {
    return null;
  }
}
