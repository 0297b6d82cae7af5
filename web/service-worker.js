// Takes the files that Android shares with the installed page, and holds them in memory until the
// page asks for them. It handles no other request and stores nothing, so nothing private can outlast
// a sign-out here.

/** A browser ends an idle worker after five minutes at the latest. That is time enough to sign in. */
const HELD_MS = 4 * 60_000;

/** @type {{ files: FormDataEntryValue[], release: () => void } | null} */
let held = null;

/** @param {FormData} form */
function hold(form) {
  held?.release();
  return new Promise((resolve) => {
    const timer = setTimeout(release, HELD_MS);
    function release() {
      clearTimeout(timer);
      held = null;
      resolve(undefined);
    }
    held = { files: form.getAll('files'), release };
  });
}

// The project is type-checked as a page, whose types do not have a worker's events.
addEventListener('install', (/** @type {any} */ event) => {
  // Where the browser supports it, other requests then do not even wake this worker.
  event.addRoutes?.({ condition: { requestMethod: 'GET' }, source: 'network' });
});

addEventListener('fetch', (/** @type {any} */ event) => {
  const { method, url } = event.request;
  if (method !== 'POST' || new URL(url).pathname !== '/share-target') return;
  const form = event.request.formData();
  event.waitUntil(form.then(hold));
  event.respondWith(form.then(() => Response.redirect('/?shared', 303)));
});

addEventListener('message', (event) => {
  event.ports[0].postMessage(held?.files ?? []);
  held?.release();
});
