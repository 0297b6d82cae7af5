// Thumbnails through a CDN, which is a real nginx on the example in contrib/.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { Appliance, startWithMember } from '../../support/appliance.js';
import { Client, expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { freePort, Outsider, startNginxExample } from '../../support/proxies.js';
import { routeTable } from '../../support/routes.js';

const SECRET = 'a7e1c09b5d3f48269c1e7b04d5f8a3c2';
const pathOf = (url) => new URL(url).pathname;

describe('with a CDN', () => {
  let app;
  let ann;
  let cdn;
  let viewer;
  let origin;

  before(async () => {
    const port = await freePort();
    const settings = { cdn_url: `https://cdn.example.org:${port}/`, cdn_secret: SECRET };
    ({ app, ann } = await startWithMember(null, settings));
    const edit = (text) => text.replaceAll('CHANGE-ME', SECRET);
    cdn = await startNginxExample('cdn.conf', app, { port, edit });
    viewer = new Outsider(cdn);
    origin = new Client(app, { 'x-cdn-secret': SECRET });
  });
  after(async () => {
    await cdn?.stop();
    await app.close();
  });

  test('a thumbnail is a miss, and then a hit with the origin stopped', async () => {
    const photo = await ann.add(uniqueJpeg());
    assert.ok(photo.thumbs.s.startsWith(`${cdn.url}/cdn/`), photo.thumbs.s);
    const miss = await viewer.get(photo.thumbs.s);
    expect(200, miss);
    assert.equal(miss.headers['x-cache'], 'MISS');
    assert.equal(miss.headers['cache-control'], 'public, max-age=31536000, immutable');
    assert.deepEqual(miss.bytes, (await ann.get(`/thumbs/${photo.id}/s.webp`)).bytes);

    await app.stop();
    const hit = await viewer.get(photo.thumbs.s);
    const other = await viewer.get(photo.thumbs.m);
    await app.start();
    assert.deepEqual([hit.status, hit.headers['x-cache'], hit.bytes], [200, 'HIT', miss.bytes]);
    expect(502, other);
    assert.deepEqual((await ann.settled(photo.id)).thumbs, photo.thumbs);
  });

  test('the page may show pictures from the CDN, and nothing else from there', async () => {
    const policy = (await app.stranger.get('/')).headers['content-security-policy'].split('; ');
    const rules = policy.filter((rule) => rule.includes(cdn.url));
    assert.deepEqual(rules, [`img-src 'self' blob: data: ${cdn.url}`]);
    const answer = await viewer.get((await ann.add(uniqueJpeg())).thumbs.l);
    assert.equal(answer.headers['cross-origin-resource-policy'], 'cross-origin');
  });

  test('a token that only uploads is given no URL that shows a picture', async () => {
    const { id } = await ann.add(uniqueJpeg());
    const uploader = await app.withToken('ann', 'upload');
    const { thumbs } = await uploader.settled(id);
    assert.match(thumbs.l, /^\/thumbs\//);
    expect(403, await uploader.get(thumbs.l));
  });

  test('one URL does not lead to another', async () => {
    const [first, second] = [await ann.add(uniqueJpeg()), await ann.add(uniqueJpeg())];
    for (const guess of [
      first.thumbs.s.replace('-s.', '-l.'),
      first.thumbs.s.replace(first.id, second.id),
      first.thumbs.s.replace(/\w{32}-/, `${'0'.repeat(32)}-`),
      `/cdn/${first.id}/s.webp`,
    ]) {
      const answer = await viewer.get(guess);
      expectProblem(404, /no such thumbnail/, answer);
      assert.equal(answer.headers['cache-control'], 'no-store');
    }
  });

  test('the origin answers those URLs only to the secret', async () => {
    const target = pathOf((await ann.add(uniqueJpeg())).thumbs.s);
    expect(200, await origin.get(target));
    for (const caller of [app.stranger, ann, new Client(app, { 'x-cdn-secret': `${SECRET}0` })]) {
      expectProblem(403, /Only the CDN/, await caller.get(target));
    }
  });

  test('the secret opens nothing but thumbnails', async () => {
    const { id } = await ann.add(uniqueJpeg());
    const holder = new Client(app, { ...origin.headers, authorization: `Bearer ${SECRET}` });
    const guarded = routeTable.filter((route) => route.access.startsWith('MAY_'));
    assert.ok(guarded.length > 50);
    for (const route of guarded) {
      const target = route.path
        .replace(':id', id)
        .replace(':file', 's.webp')
        .replace(/:\w+|\*/g, 'x');
      const { status } = await holder.request(route.method, target, undefined, {
        'tus-resumable': '1.0.0',
      });
      assert.equal(status, route.path.startsWith('/s/') ? 404 : 401, `${route.method} ${target}`);
    }
  });

  test('the origin withdraws a deleted photo, and the cache keeps what it has', async () => {
    const photo = await ann.add(uniqueJpeg());
    expect(200, await viewer.get(photo.thumbs.s));
    expect(204, await ann.delete(`/photos/${photo.id}`));
    expect(404, await viewer.get(photo.thumbs.m));
    assert.match((await ann.settled(photo.id)).thumbs.m, /^\/thumbs\//);

    expect(200, await ann.post(`/photos/${photo.id}/restore`));
    expect(200, await viewer.get(photo.thumbs.m));
    expect(204, await ann.delete(`/photos/${photo.id}?permanent=true`));
    expect(404, await origin.get(pathOf(photo.thumbs.s)));
    expect(200, await viewer.get(photo.thumbs.s));
  });

  test('the origin withdraws a blocked photo', async () => {
    const photo = await ann.add(uniqueJpeg());
    await app.stop();
    app.sql(`UPDATE versions SET status = 'blocked' WHERE upload_id = '${photo.id}';`);
    await app.start();
    expect(404, await origin.get(pathOf(photo.thumbs.s)));
  });

  test('what can be unshared keeps URLs that end with the sharing', async () => {
    const bob = await app.addUser('bob');
    const { id } = await ann.add(uniqueJpeg());
    const album = expect(201, await ann.post('/albums', { title: 'Herons', photoIds: [id] }));
    expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'view' }));
    assert.match(expect(200, await bob.get(`/photos/${id}`)).thumbs.s, /^\/thumbs\//);

    const link = pathOf(expect(201, await ann.post('/shares', { albumId: album.id })).url);
    for (const visitor of [app.stranger, ann]) {
      const [photo] = expect(200, await visitor.get(`${link}/photos`));
      assert.ok(photo.thumbs.s.startsWith(`${link}/thumbs/`), photo.thumbs.s);
    }
  });

  test('a new secret ends the old URLs, and without a CDN there are none', async () => {
    const photo = await ann.add(uniqueJpeg());
    app.settings.cdn_secret = 'another';
    await app.restart();
    expect(404, await origin.get(pathOf(photo.thumbs.s), { 'x-cdn-secret': 'another' }));
    app.settings.cdn_url = 'none';
    await app.restart();
    assert.match((await ann.settled(photo.id)).thumbs.s, /^\/thumbs\//);
    expectProblem(404, /no cdn_url/, await origin.get(pathOf(photo.thumbs.s)));
  });
});

test('cdn_url needs cdn_secret, and is an address and no more', async (t) => {
  for (const [settings, complaint] of [
    [{ cdn_url: 'https://cdn.example.org' }, /cdn_url needs cdn_secret/],
    [{ cdn_url: 'https://cdn.example.org/a;b', cdn_secret: SECRET }, /no path/],
  ]) {
    const run = await new Appliance(t, settings).cli(['serve']);
    assert.notEqual(run.status, 0);
    assert.match(run.stderr, complaint);
  }
});
