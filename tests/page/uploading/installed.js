// The page as an installed app. Browsers allow that on loopback as they do over HTTPS.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { pipe, uniqueJpeg } from '../../support/fixtures.js';
import { PHONE } from '../chromium.js';
import { openTab, startServer } from '../start.js';

test('it installs, takes shared files after asking, and keeps nothing past sign-out', async (t) => {
  const app = await startServer(t);
  const ann = await app.addUser('ann', { password: true });
  const visit = await openTab(t, app, { ...PHONE, serviceWorkers: 'allow' });
  const { page } = visit;
  visit.origin = app.url;
  await visit.goto('/');
  await page.evaluate(() => navigator.serviceWorker.ready);

  const { errors, data } = await visit.devtools.send('Page.getAppManifest');
  const { icons, share_target: target } = JSON.parse(data);
  assert.deepEqual(errors, []);
  for (const { src, sizes } of icons) {
    const { bytes } = await app.stranger.get(src);
    assert.equal(`${pipe('identify', ['-format', '%wx%h', '-'], bytes)}`, sizes);
  }

  /** Posts the form that Android would. */
  async function share(files) {
    const paths = visit.save(files);
    await page.evaluate(({ action, method, enctype, params }) => {
      const form = Object.assign(document.createElement('form'), { action, method, enctype });
      const input = { type: 'file', name: params.files[0].name, multiple: true, id: 'shared' };
      form.append(Object.assign(document.createElement('input'), input));
      document.body.append(form);
    }, target);
    await page.locator('#shared').setInputFiles(paths);
    await page.locator('#shared').evaluate(({ form }) => form.submit());
    await page.waitForURL('**/?shared');
  }
  await share({ 'heron.jpg': uniqueJpeg(), 'egret.jpg': uniqueJpeg() });
  await visit.submit('Sign in', 'ann');
  await visit.sees('heron.jpg and egret.jpg');
  await visit.button('Add to my photos').click();
  await visit.thumbnail('egret.jpg');
  await visit.button('Done').click();

  await share({ 'unwanted.jpg': uniqueJpeg() });
  await visit.sees('unwanted.jpg');
  await page.reload();
  await visit.sees('No files arrived');
  const photos = expect(200, await ann.get('/photos'));
  assert.equal(photos.length, 2);

  visit.expectErrors(/status of 401/);
  await visit.endSession();
  const left = await page.evaluate(
    async (url) => [(await fetch(url)).status, await caches.keys(), await indexedDB.databases()],
    photos[0].statusUrl,
  );
  assert.deepEqual(left, [401, [], []]);
});
