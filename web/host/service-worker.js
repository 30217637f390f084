// Keeps one whole release for use offline. The site builder puts RELEASE above this line:
// its `id`, the integrity hash of each of its `assets`, and the `ownPort` of `perceptron-lab`.
//
// A release's page names its files by their content, so it can never be given another's. A new
// release is used only once all of it is stored, and only for pages opened after that.

const SCOPE = registration.scope;
const PREFIX = `perceptron-lab ${SCOPE} `;
const CACHE = PREFIX + RELEASE.id;
// There, builds and the Panel server take turns, and whichever is running must be the one shown.
const IS_OWN_PORT = [`127.0.0.1:${RELEASE.ownPort}`, `localhost:${RELEASE.ownPort}`].includes(location.host);

self.oninstall = (event) => event.waitUntil(store().then(() => skipWaiting()));
self.onactivate = (event) => event.waitUntil(clients.claim());

self.onfetch = (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  if (request.method !== "GET") return;
  if (address === SCOPE || address === `${SCOPE}index.html`) {
    const stored = () => caches.match(SCOPE, { cacheName: CACHE });
    if (!IS_OWN_PORT) event.respondWith(storedOrFetched(stored(), request));
    else if (request.mode === "navigate") event.respondWith(fetch(request).catch(stored));
  } else if (address.startsWith(`${SCOPE}assets/`)) {
    event.respondWith(storedOrFetched(caches.match(address), request));
  }
};

// A page says which release it has started.
self.onmessage = (event) => {
  if (event.data === RELEASE.id) event.waitUntil(dropOlderReleases());
};

async function storedOrFetched(stored, request) {
  return (await stored.catch(() => null)) ?? fetch(request);
}

async function store() {
  const page = await fetch(SCOPE, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.id)) {
    throw new Error("The server's page is from another release.");
  }
  const cache = await caches.open(CACHE);
  const assets = Object.entries(RELEASE.assets).map(async ([path, integrity]) => {
    const response =
      (await caches.match(path)) ??
      (await fetch(path, { integrity, cache: "force-cache" }).catch(() =>
        fetch(path, { integrity, cache: "reload" }),
      ));
    await cache.put(path, response);
  });
  await Promise.all(assets);
  await cache.put(SCOPE, page);
}

async function dropOlderReleases() {
  const pages = await clients.matchAll({ type: "window" });
  if (pages.length > 1) return; // Another tab may still need an older release to restart.
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const older = names.slice(0, Math.max(0, names.indexOf(CACHE)));
  await Promise.all(older.map((name) => caches.delete(name)));
}
