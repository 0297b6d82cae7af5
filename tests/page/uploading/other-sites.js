// A page of another site uploads to the server.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { test } from 'node:test';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { shutDown } from '../../support/shut-down.js';
import { reserve } from '../../support/sources.js';
import { browser } from '../chromium.js';

const TUS_CLIENT = fs.readFileSync('tests/node_modules/tus-js-client/dist/tus.min.js', 'utf8');

test('a listed site uploads with a token in three ways, and can do nothing with cookies', async (t) => {
  const site = http.createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(site, 'listening');
  const context = await browser.newContext();
  t.after(() => context.close());
  t.after(() => shutDown(site));

  // All three are one "site" to the browser, so it sends the session's cookie along.
  const [listed, unlisted] = ['blog', 'shop'].map(
    (n) => `http://${n}.home.test:${site.address().port}`,
  );
  const app = await startAppliance(t, { cors_origins: `https://example.org:443, ${listed}/` });
  const server = `http://photos.home.test:${app.port}`;
  const ann = await app.addUser('ann', { password: true });
  const page = await context.newPage();
  const statusOf = (path, options) =>
    page.evaluate(
      ([url, init]) =>
        fetch(url, init).then(
          (it) => it.status,
          () => 'refused',
        ),
      [server + path, options],
    );
  const signIn = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ username: 'ann', password: PASSWORD }),
  };
  await page.goto(`${server}/healthz`);
  assert.equal(await statusOf('/session', signIn), 200);

  const files = [uniqueJpeg(), uniqueJpeg(), uniqueJpeg()];
  const signed = new URL((await reserve(ann, files[1])).uploadUrl, server);
  const headers = { authorization: `Bearer ${ann.token}` };
  await page.goto(listed);
  await page.addScriptTag({ content: TUS_CLIENT });
  const statuses = await page.evaluate(
    async ({ base, signedPath, auth, bytes }) => {
      const [posted, put, resumed] = bytes.map((it) => new File([new Uint8Array(it)], 'a.jpg'));
      const body = new FormData();
      body.append('file', posted);
      const answers = [
        await fetch(`${base}/photos`, { method: 'POST', headers: auth, body }),
        await fetch(base + signedPath, { method: 'PUT', body: put }),
      ];
      await new Promise((onSuccess, onError) => {
        const options = {
          endpoint: `${base}/tus`,
          headers: auth,
          chunkSize: 1000,
          retryDelays: [],
        };
        new globalThis.tus.Upload(resumed, { ...options, onSuccess, onError }).start();
      });
      return answers.map(({ ok }) => ok);
    },
    {
      base: server,
      signedPath: signed.pathname + signed.search,
      auth: headers,
      bytes: files.map((it) => [...it]),
    },
  );
  assert.deepEqual(statuses, [true, true]);
  assert.equal(expect(200, await ann.get('/photos')).length, 3);

  const withCookies = { credentials: 'include' };
  assert.equal(await statusOf('/photos', withCookies), 'refused');
  assert.equal(await statusOf('/photos', { ...withCookies, method: 'POST', body: 'x' }), 'refused');
  assert.equal(await statusOf('/photos', { method: 'POST', body: 'x' }), 401);
  assert.equal(await statusOf('/session', signIn), 403);
  await page.goto(unlisted);
  assert.equal(await statusOf('/photos', { headers }), 'refused');
  assert.equal(expect(200, await ann.get('/photos')).length, 3);

  const { headers: cookie } = await app.signIn('ann');
  expect(401, await app.stranger.get('/photos', { ...cookie, origin: 'https://example.org' }));
});
