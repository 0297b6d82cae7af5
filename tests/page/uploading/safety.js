import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { PHONE } from '../chromium.js';
import { carryOn, startSignedIn } from '../start.js';

/** A worker's changes are announced a moment later, so those events are left out. */
const OUTCOMES = "outbox WHERE type NOT GLOB '*Changed' OR type = 'CredentialsChanged'";
const NAMES = [
  '<img src=x onerror=alert(1)>.jpg',
  "\"><b>bold &amp; 'quoted'.jpg",
  'Génie, 微信 100%.jpg',
  'a#b?c=d&e+f%2F.jpg',
  'שלום.jpg',
  `${'long'.repeat(55)}.jpg`,
];

test('names stay text in tiles, in the viewer and in the API', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: PHONE });
  await page.setViewportSize({ width: 360, height: 3200 }); // holds every tile, in any order
  const files = NAMES.flatMap((name) => [
    [name, uniqueJpeg()],
    [`!${name}`, truncatedJpeg()],
  ]);
  await visit.pick(Object.fromEntries(files));
  await visit.sees(`${NAMES.length} added · ${NAMES.length} failed`);
  await visit.button('Done').click();

  for (const name of NAMES) {
    assert.equal(await visit.problem(`!${name}`).locator('.file-name').innerText(), `!${name}`);
    const viewer = await visit.openViewer(name);
    assert.equal(await viewer.locator('.file-name').innerText(), name);
    assert.equal(await page.locator('b, [onerror]').count(), 0);
    await visit.button('Close').click();
  }
  await visit.assertFitsScreen();

  const stored = expect(200, await ann.get('/photos?status=ready')).map((it) => it.filename);
  assert.deepEqual(stored.sort(), [...NAMES].sort());
  const viewer = await visit.openViewer(NAMES[2]);
  assert.equal((await visit.download(viewer.getByRole('link'))).name, NAMES[2]);
});

test('an uploaded HTML or SVG file is saved, and never runs', async (t) => {
  const script = '<script>localStorage.setItem("ran", "yes")</script>';
  const files = {
    'page.html': `<!doctype html>${script}`,
    'drawing.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${script}</svg>`,
    'disguised.jpg': `<html>${script}</html>`,
  };
  const { visit, page } = await carryOn(t);
  await visit.pick(files);
  await visit.sees('3 added');
  await visit.button('Done').click(); // the panel would cover a link

  for (const [name, text] of Object.entries(files)) {
    const link = (await visit.openViewer(name)).getByRole('link', { name: /^Download \(/ });
    await link.evaluate((a) => a.removeAttribute('download')); // as if its address were pasted
    assert.equal((await visit.download(link)).bytes.toString(), text);
    await visit.button('Close').click();
  }
  assert.equal(await page.evaluate(() => localStorage.getItem('ran')), null);
});

/** Runs in a page of another origin: every write that a browser sends or asks to send from there. */
async function tryToWrite({ origin, id }) {
  const send = (path, options) =>
    fetch(origin + path, { credentials: 'include', ...options }).catch(() => {});
  await send('/photos?filename=planted.jpg', { method: 'POST', mode: 'no-cors', body: 'planted' });
  await send(`/photos/${id}/retry`, { method: 'POST', mode: 'no-cors' });
  await send('/photos/upload/planted.jpg', { method: 'PUT', body: 'planted' });
  await send(`/photos/${id}?permanent=true`, { method: 'DELETE' });
  await send('/session', { method: 'DELETE' });
}

test('a form or a fetch from another origin changes nothing', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, { settings: {} });
  await page.context().clearCookies();
  await visit.goto();
  await visit.submit('Sign in', ann.name); // for a cookie with the server's own attributes
  await visit.sees('No photos yet');
  const photo = await ann.add(truncatedJpeg());
  const events = app.count(OUTCOMES);

  const form = `<form method="post" enctype="multipart/form-data" action="${visit.origin}/photos">
    <input type="file" name="file"><button>Send</button></form>`;
  const other = http.createServer((_, response) => {
    response.writeHead(200, { 'content-type': 'text/html', connection: 'close' }).end(form);
  });
  await once(other.listen(0, '127.0.0.1').unref(), 'listening');
  t.after(() => other.close());
  visit.expectErrors(/CORS policy|ERR_FAILED|ERR_BLOCKED_BY_RESPONSE|status of 40[13]|favicon/);

  // Another port of the same host is the same site, so the browser does send the cookie from it.
  for (const host of ['elsewhere.test', 'photos.test']) {
    await page.goto(`http://${host}:${other.address().port}/`);
    await page.evaluate(tryToWrite, { origin: visit.origin, id: photo.id });
    await page.locator('input').setInputFiles(visit.save({ 'planted.jpg': uniqueJpeg() }));
    const answer = page.waitForResponse(`${visit.origin}/photos`);
    await visit.button('Send').click();
    assert.ok([401, 403].includes((await answer).status()));
    await page.waitForURL(`${visit.origin}/photos`);
  }

  assert.equal(app.count(OUTCOMES), events);
  await visit.goto();
  await visit.problem(photo.filename).waitFor();
  assert.equal(await visit.tiles.count(), 1);
});
