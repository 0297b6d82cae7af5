// Behind a real nginx, set up by the example in contrib/, with TLS ending there.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { DefaultHttpStack } from 'tus-js-client';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { freePort, Outsider, startNginxExample } from '../../support/proxies.js';
import { expectStoredOnce, reserve, tusUpload } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const HOST = 'photos.example.org';
const LOGIN = { username: 'ann', password: PASSWORD };
const STRICT_TUS = 'location /tus/ { proxy_pass http://127.0.0.1:8420; client_max_body_size 1m; }';

const isSecure = (answer) => /; Secure$/.test(answer.headers['set-cookie'][0]);

describe('behind nginx', () => {
  let app;
  let nginx;
  let visitor;
  let ann;

  async function loggedAddress(answer) {
    const id = answer.headers['x-correlation-id'];
    const entry = await until('it is logged', () => app.log.find((e) => e.correlationId === id));
    return entry.client;
  }

  before(async () => {
    app = await startAppliance(null, { trusted_proxies: '127.0.0.1,10.0.0.0/8' });
    ann = await app.addUser('ann', { password: true });
    nginx = await startNginxExample('sleetgarden.conf', app, {
      port: await freePort(),
      edit: (text) => text.replace('location / {', `${STRICT_TUS} $&`),
    });
    visitor = new Outsider(nginx);
  });
  after(async () => {
    await nginx?.stop();
    await app.close();
  });

  test('the cookie is Secure, and a browser can upload and look', async () => {
    const login = await visitor.post('/session', LOGIN);
    assert.ok(isSecure(login));
    const browser = new Outsider(nginx, {
      cookie: login.headers['set-cookie'][0].split(';')[0],
      origin: `https://${HOST}:${nginx.port}`,
    });
    const bytes = uniqueJpeg('x'.repeat(2 << 20));
    const answer = await browser.upload(bytes);
    const photo = await browser.settled(expect(202, answer).id);
    assert.equal(answer.headers.location, `/photos/${photo.id}`);
    expect(200, await browser.get(photo.thumbs.s));
    assert.ok(bytes.equals((await browser.get(photo.originalUrl)).bytes));
    expect(403, await browser.delete('/session', { origin: 'https://other.example' }));
  });

  test('an upload URL leads back through the proxy', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(new Outsider(nginx, ann.headers), bytes, { commit: 'auto' });
    const { origin, pathname, search } = new URL(upload.uploadUrl);
    assert.equal(origin, `https://${HOST}:${nginx.port}`);
    expect(204, await visitor.request('PUT', pathname + search, bytes));
    await expectStoredOnce(ann, upload.id, bytes);
  });

  test("tus gets past nginx's own defaults, which buffer and take 1 MB", async () => {
    const bytes = uniqueJpeg('x'.repeat(3 << 20));
    const options = {
      endpoint: `https://127.0.0.1:${nginx.port}/tus/`,
      httpStack: new DefaultHttpStack({ ca: nginx.ca, servername: HOST }),
    };
    const tooLarge = { ...options, chunkSize: (1 << 20) + 1 };
    await assert.rejects(tusUpload(ann, bytes, tooLarge), /response code: 413|EPIPE|ECONNRESET/);
    const id = await tusUpload(ann, bytes, { ...options, chunkSize: 1 << 20 });
    await expectStoredOnce(ann, id, bytes);
  });

  test('a visitor cannot forge forwarded headers through the proxy', async () => {
    const forged = { 'x-forwarded-for': '192.0.2.1, 10.0.0.1', 'x-forwarded-proto': 'http' };
    const answer = await visitor.delete('/session', forged);
    assert.ok(isSecure(answer));
    assert.equal(await loggedAddress(answer), Outsider.ADDRESS);
    const host = { origin: 'https://other.example', 'x-forwarded-host': 'other.example' };
    expect(403, await visitor.delete('/session', host));
  });

  test('a chain of proxies is believed as far as it is trusted', async () => {
    for (const [chain, client] of [
      ['192.0.2.1, 192.0.2.2, 10.0.0.1', '192.0.2.2'],
      [['192.0.2.1', '2001:db8::1'], '2001:db8::1'],
      ['192.0.2.1, unknown', '127.0.0.1'],
    ]) {
      const answer = await app.stranger.get('/session', { 'x-forwarded-for': chain });
      assert.equal(await loggedAddress(answer), client);
    }
  });

  test('without trusted_proxies, forwarded headers count for nothing', async () => {
    app.settings.trusted_proxies = 'none';
    await app.restart();
    const answer = await visitor.delete('/session');
    assert.ok(!isSecure(answer));
    assert.equal(await loggedAddress(answer), '127.0.0.1');
    const host = { origin: 'https://other.example', 'x-forwarded-host': 'other.example' };
    expect(403, await app.stranger.delete('/session', host));

    const origin = `https://${HOST}:${nginx.port}`;
    assert.ok(isSecure(await visitor.post('/session', LOGIN, { origin })));
  });

  test('public_url stands in for a proxy that passes nothing on', async () => {
    app.settings.public_url = `https://${HOST}/`;
    await app.restart();
    assert.match(app.server.stdout, /From a phone: +https:\/\/photos.example.org\n/);
    assert.ok(isSecure(await app.stranger.delete('/session')));
    expect(204, await app.stranger.delete('/session', { origin: `https://${HOST}` }));
    const { uploadUrl } = await reserve(ann, uniqueJpeg());
    assert.ok(uploadUrl.startsWith(`https://${HOST}/uploads/`), uploadUrl);
  });
});
