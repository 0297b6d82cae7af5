// With local_originals, originals leave the disk, and everything that reads them still works.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance } from '../../support/appliance.js';
import { assertFails, fileIn, purge } from '../../support/backups.js';
import { expect, expectProblem } from '../../support/client.js';
import { DavClient } from '../../support/dav.js';
import { convert, pipe, uniqueJpeg } from '../../support/fixtures.js';
import { assertSound, fsck, originalOf, rot, statusOf } from '../../support/maintenance.js';
import {
  addPhoto,
  assertHas,
  KEEP_NEWEST,
  paddedJpeg,
  restoreFrom,
  startReplicated,
  sync,
} from '../../support/replicas.js';
import { faults, needsS3, S3Server } from '../../support/s3.js';
import { until } from '../../support/wait.js';

const KIB = 1024;
const server = new S3Server();
const isLocal = (app, photo) => fs.existsSync(originalOf(app, photo));
const cacheFolder = (app) => path.join(app.dataDir, 'cache');
const cached = (app) => (fs.existsSync(cacheFolder(app)) ? app.files('cache') : []);

/** A library of that many photos of about 100 KiB, none of which is on its disk. */
async function startEvicted(t, count, settings = {}) {
  const library = await startReplicated(t, server, { local_originals: 0, ...settings });
  const photos = [];
  for (let i = 0; i < count; i++)
    photos.push(await addPhoto(library.ann, paddedJpeg(100 * KIB), `${i}.jpg`));
  await sync(library.app);
  assert.deepEqual(library.app.files('originals'), []);
  return { ...library, photos };
}

test('local_originals needs a bucket', (t) =>
  assertFails(new Appliance(t, { local_originals: '1G' }), ['serve'], /needs s3_url/));

describe('with a store', { ...needsS3, concurrency: 3 }, () => {
  before(() => server.start());
  after(() => server.close());

  test('the least recently used leave, only when it is safe, and `all` brings them back', async (t) => {
    const settings = { local_originals: '250K' };
    const { app, ann, place, proxy } = await startReplicated(t, server, settings);
    await sync(app);
    proxy.always(/^PUT .*snapshots\//, faults.full);
    const photos = [];
    for (let i = 0; i < 4; i++) photos.push(await addPhoto(ann, paddedJpeg(100 * KIB)));
    await assertFails(app, ['replica', 'sync'], /full/);
    await app.restart();
    await assertHas(ann, [photos[0]]);
    assert.equal(app.files('originals').length, 4, 'no snapshot covers them');

    // A damaged object has the right size, so only reading it back can tell.
    for (const key of await place.keys('originals/')) await place.rot(key);
    proxy.heal();
    await sync(app);
    assert.equal(app.files('originals').length, 4, 'the bucket has no good copy');
    await sync(app);
    assert.deepEqual(
      photos.map((photo) => isLocal(app, photo)),
      [true, false, false, true],
    );
    assert.equal((await app.admin('replica', 'status')).evicted, 2);

    app.settings.local_originals = 'all';
    await app.restart();
    await until('they are back', () => app.count('blobs WHERE is_evicted') === 0);
    for (const photo of photos)
      assert.ok(fs.readFileSync(originalOf(app, photo)).equals(photo.bytes));
    await assertSound(app);
  });

  test('downloads, ranges, zips and rescans work through a bounded cache', async (t) => {
    const { app, ann, proxy, photos } = await startEvicted(t, 6, { cache_size: '250K' });
    await Promise.all(photos.map((photo) => assertHas(ann, [photo, photo])));
    const part = await ann.get(photos[0].originalUrl, { range: 'bytes=70000-70099' });
    assert.equal(part.status, 206);
    assert.ok(part.bytes.equals(photos[0].bytes.subarray(70_000, 70_100)));
    proxy.seen = [];
    await assertHas(ann, [photos[0]]);
    assert.deepEqual(proxy.seen, [], 'it is cached');

    const { url } = expect(201, await ann.post('/zips', { photoIds: photos.map(({ id }) => id) }));
    const zip = path.join(app.folder, 'all.zip');
    fs.writeFileSync(zip, (await ann.get(url)).bytes);
    assert.equal(`${pipe('unzip', ['-Z1', zip])}`.trim().split('\n').length, photos.length);
    for (const { filename, bytes } of photos)
      assert.ok(pipe('unzip', ['-p', zip, filename]).equals(bytes));

    const rescan = await app.admin('rescan', '--wait');
    assert.deepEqual([rescan.files, rescan.failed], [6, 0]);
    await until('the cache is within its size', () => cached(app).length <= 2);
    assert.deepEqual(app.files('originals'), []);
    await assertSound(app);

    for (const photo of photos) await purge(ann, photo);
    await until('no copy is left', () => cached(app).length === 0);
  });

  test('previews, new thumbnails and WebDAV work with a file larger than the cache', async (t) => {
    const { app, ann } = await startReplicated(t, server, { local_originals: 0, cache_size: '1K' });
    const photo = await addPhoto(ann, convert('-size 2400x1400 gradient: jpg:-'));
    const [dav, bytes] = [new DavClient(ann), uniqueJpeg()];
    await dav.put('a.jpg', bytes);
    await until('both are ready', () => app.count("versions WHERE status = 'ready'") === 2);
    await sync(app);
    await app.stop();
    app.sql('UPDATE paths SET md5 = NULL, sha1 = NULL;');
    await app.start();
    assert.deepEqual(app.files('originals'), []);

    assert.match(photo.previewUrl, /preview/);
    expect(200, await ann.get(photo.previewUrl));
    assert.ok((await dav.send('GET', 'a.jpg')).bytes.equals(bytes));
    const asked =
      '<propfind xmlns="DAV:"><prop><checksums xmlns="http://owncloud.org/ns"/></prop></propfind>';
    await assertHas(ann, [photo]);
    const listing = await dav.send('PROPFIND', '', asked, { depth: '1' });
    assert.ok(listing.bytes.includes(createHash('md5').update(bytes).digest('hex')));
    await app.admin('rerender');
    await until(
      'it has new thumbnails',
      async () => (await ann.settled(photo.id)).thumbs.s !== photo.thumbs.s,
    );
    assert.deepEqual(cached(app), []);
  });

  test('without a server, backup, export, fsck and doctor take nothing for lost', async (t) => {
    const { app, ann, place, photos } = await startEvicted(t, 6, { cache_size: '150K' });
    assert.equal(expect(200, await ann.upload(photos[0].bytes)).duplicate, true);
    await sync(app);
    await app.stop();
    const [vault, folder] = [path.join(app.folder, 'vault'), path.join(app.folder, 'export')];
    assert.deepEqual((await app.admin('backup', vault)).missing, []);
    await app.admin('export', folder, '--user', 'ann');
    const exported = fs.readdirSync(folder, { recursive: true });
    for (const photo of photos) {
      assert.ok(fs.readFileSync(fileIn(vault, photo)).equals(photo.bytes));
      const name = exported.find((it) => path.basename(it) === photo.filename);
      assert.ok(fs.readFileSync(path.join(folder, name)).equals(photo.bytes));
    }
    await assertSound(app);
    assert.deepEqual((await app.admin('reconcile')).findings, []);
    assert.doesNotMatch((await app.cli(['doctor'])).stdout, /originals\/ is missing/);

    const small = await restoreFrom(t, { ...place.settings(), local_originals: 0 });
    for (const { id } of photos)
      await until(
        'it has thumbnails',
        async () => (await small.ann.get(`/thumbs/${id}/s.webp`)).status === 200,
      );
    assert.deepEqual(small.app.files('originals'), []);
    await assertHas(small.ann, photos);
    const whole = await restoreFrom(t, place.settings());
    assert.equal(whole.app.files('originals').length, 6);
    await until('none counts as evicted', () => whole.app.count('blobs WHERE is_evicted') === 0);
  });

  test('with the store down, all goes on but a download, which says why', async (t) => {
    const { app, ann, proxy, photos } = await startEvicted(t, 3, { reconcile_every: '2s' });
    proxy.always(/./, faults.slowDown);
    await app.admin('rerender');
    const answer = await ann.get(photos[0].originalUrl);
    expectProblem(503, /kept off-site, and cannot be fetched just now: .*503/, answer);
    assert.ok(answer.headers['retry-after'] > 0);
    expect(200, await ann.get(photos[0].thumbs.s));
    await assertHas(ann, [await addPhoto(ann)]);
    expect(200, await app.stranger.get('/readyz'));
    await assertFails(app, ['backup', path.join(app.folder, 'vault')], /kept off-site/);
    assert.deepEqual((await fsck(app, '--repair')).findings, []);

    proxy.heal();
    for (const { id, thumbs } of photos)
      await until('it is rendered', async () => (await ann.settled(id)).thumbs.s !== thumbs.s);
    await assertHas(ann, photos);
    assert.deepEqual(await app.admin('dlq', 'list'), []);
  });

  test('with the store down, a zip that needs it says why before it begins', async (t) => {
    const { app, ann, proxy, photos } = await startEvicted(t, 3);
    const choose = (...chosen) => ann.post('/zips', { photoIds: chosen.map(({ id }) => id) });
    const { url } = expect(201, await choose(...photos));
    await assertHas(ann, [photos[0]]);
    proxy.always(/./, faults.slowDown);
    await app.restart(); // so that it holds no fetch that has just ended

    const atHand = expect(201, await choose(photos[0], await addPhoto(ann)));
    expect(200, await ann.get(atHand.url));
    const why = /kept off-site, and cannot be fetched just now: .*503/;
    const photoIds = photos.map(({ id }) => id);
    expectProblem(503, why, await choose(...photos));
    expectProblem(503, why, await ann.post(`${atHand.url}/photos`, { photoIds }));
    expectProblem(503, why, await ann.get(url));

    proxy.heal();
    await until('it can be had', async () => (await ann.get(url)).status === 200);
  });

  test('a wrong or missing s3_url, or a damaged cache, loses nothing', async (t) => {
    const { app, ann, photos } = await startEvicted(t, 2, KEEP_NEWEST);
    const good = { ...app.settings };
    Object.assign(app.settings, { s3_url: 'none', local_originals: 'all' });
    await app.restart();
    expectProblem(503, /s3_url is not set/, await ann.get(photos[0].originalUrl));
    assert.ok((await app.admin('status')).warnings.some(({ code }) => code === 'replica_failed'));

    app.settings = { ...good, ...server.place().settings() };
    await app.restart();
    await assertFails(app, ['replica', 'sync'], /2 originals are not in the bucket/);
    expectProblem(410, /the bucket does not have it/, await ann.get(photos[0].originalUrl));
    assert.equal((await fsck(app, '--repair')).findings.length, 2);

    app.settings = good;
    await app.restart();
    await sync(app);
    await assertHas(ann, photos);
    await app.restart();
    for (const file of cached(app)) rot(file);
    await assert.rejects(assertHas(ann, [photos[0]]));
    await assertHas(ann, [photos[0]]);
    assert.equal((await app.admin('rescan', '--wait')).failed, 0);
    for (const { id } of photos) assert.equal(await statusOf(ann, id), 'ready');
  });

  test('what the bucket loses is repaired from the cache, or by uploading it again', async (t) => {
    const { app, ann, place, photos } = await startEvicted(t, 2);
    await assertHas(ann, [photos[0]]);
    for (const key of await place.keys('originals/')) await place.rot(key);
    const run = await app.cli(['replica', 'verify', '--json']);
    const { damaged, repaired } = JSON.parse(run.stdout).data;
    assert.deepEqual([run.status, damaged, repaired], [1, 2, 1]);

    expect(200, await ann.upload(photos[1].bytes));
    await ann.settled(photos[1].id);
    await sync(app);
    assert.deepEqual((await app.admin('replica', 'verify')).findings, []);
    await assertHas(ann, photos);
  });

  test('a local original that is lost comes back from the bucket', async (t) => {
    const { app, ann } = await startReplicated(t, server);
    const photos = [await addPhoto(ann), await addPhoto(ann), await addPhoto(ann)];
    await sync(app);
    fs.rmSync(originalOf(app, photos[0]));
    rot(originalOf(app, photos[1]));
    assert.equal((await fsck(app, '--repair')).findings.length, 2);
    await sync(app);
    await app.admin('reconcile');
    for (const { id } of photos) assert.equal((await ann.settled(id)).status, 'ready');
    await assertHas(ann, photos);
  });
});
