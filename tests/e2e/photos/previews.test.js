// Previews are made on demand, for those who may have them, and kept in a bounded cache.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { assertQuartersOf, BLUE, GREEN, RED, sizeOf } from '../../support/colours.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, visit } from '../../support/links.js';
import { assertSound, plant, rot } from '../../support/maintenance.js';
import { uniqueMovie } from '../../support/pairs.js';
import { dng, embeddedJpeg } from '../../support/raws.js';
import { finish, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const card = embeddedJpeg(1500, 1000);
const uniqueCard = (jpeg = card) => Buffer.concat([jpeg, Buffer.from(randomUUID())]);

async function previewOf(client, { previewUrl }) {
  const answer = await client.get(previewUrl);
  assert.deepEqual([answer.status, answer.headers['content-type']], [200, 'image/webp']);
  return answer.bytes;
}

const tagOf = ({ previewUrl }) => previewUrl.split('?v=')[1];
const cacheOf = (app) => (fs.existsSync(path.join(app.dataDir, 'cache')) ? app.files('cache') : []);
const fileOf = (app, photo) => cacheOf(app).find((file) => file.includes(tagOf(photo)));
const rendersOf = (app, { id }) =>
  app.log.filter((line) => line.message === 'a preview was made' && line.photoId === id).length;

describe('previews', () => {
  let app;
  let ann;
  before(async () => ({ app, ann } = await startWithMember(null, { workers: 1 })));
  after(() => app.close());

  test('a preview has up to 4096 pixels, is upright, and has no metadata', async () => {
    const tags = ['-Orientation#=6', '-GPSLatitude=12.5', '-Artist=Ann Example'];
    const photo = await ann.addReady(withTags(embeddedJpeg(5000, 400), ...tags));
    const webp = await previewOf(ann, photo);
    assert.equal(sizeOf(webp), '328x4096');
    assertQuartersOf(webp, [BLUE, RED, BLUE, BLUE]);
    assert.ok(!webp.includes('Ann Example') && !webp.includes('EXIF'));
    assert.match((await ann.get(photo.previewUrl)).headers['cache-control'], /private.*immutable/);
  });

  test('a RAW is developed if its JPEG was only large enough for thumbnails', async () => {
    const photo = await ann.addReady(dng({ size: [2100, 1400], jpeg: card }));
    assertQuartersOf((await ann.get(photo.thumbs.l)).bytes, [RED, BLUE, BLUE, BLUE]);
    const webp = await previewOf(ann, photo);
    assert.equal(sizeOf(webp), '2100x1400');
    assertQuartersOf(webp, [RED, GREEN, GREEN, GREEN]);
  });

  test('a small picture has its thumbnail as its preview, and a video has none', async () => {
    const small = await ann.addReady(uniqueJpeg());
    assert.equal(small.previewUrl, small.thumbs.l);
    for (const file of [uniqueMovie(), Buffer.from('%!PS-Adobe-3.0')]) {
      const photo = await ann.add(file, 'file');
      assert.equal(photo.previewUrl, null);
      assert.equal((await ann.get(`/photos/${photo.id}/preview`)).status, 404);
    }
  });

  test('many requests share one render, and a damaged file is made again', async () => {
    const photo = await ann.addReady(uniqueCard());
    const [first, ...others] = await Promise.all([...Array(6)].map(() => previewOf(ann, photo)));
    for (const other of [...others, await previewOf(ann, photo)]) assert.ok(other.equals(first));
    await until('the render is logged', () => rendersOf(app, photo));
    assert.equal(rendersOf(app, photo), 1);

    rot(fileOf(app, photo));
    assert.ok((await previewOf(ann, photo)).equals(first));
    assert.ok(fs.readFileSync(fileOf(app, photo)).equals(first));
  });

  test('members and links get it, but not a stranger or a link without downloads', async () => {
    const photo = await ann.addReady(uniqueCard());
    const bob = await app.addUser('bob');
    assert.equal((await bob.get(photo.previewUrl)).status, 404);
    const album = await albumOf(ann, 'Dunes', [photo]);
    await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'view' });
    await previewOf(bob, expect(200, await bob.get(`/photos/${photo.id}`)));

    const seenBy = async (visitor) => expect(200, await visitor.get(`/photos/${photo.id}`));
    const open = await visit(ann, { photoId: photo.id });
    assert.equal(sizeOf(await previewOf(app.stranger, await seenBy(open))), '1500x1000');
    const closed = await visit(ann, { photoId: photo.id, allowDownload: false });
    assert.equal(sizeOf(await previewOf(app.stranger, await seenBy(closed))), '1200x800');
    assert.equal((await closed.get(`/photos/${photo.id}/preview`)).status, 403);
  });

  test("one account's many requests do not hold up another's", async () => {
    const cy = await app.addUser('cy');
    const theirs = await cy.addReady(uniqueCard());
    const large = embeddedJpeg(3000, 2000);
    const flood = await Promise.all([...Array(6)].map(() => ann.addReady(uniqueCard(large))));
    let done = 0;
    const flooding = flood.map((photo) => previewOf(ann, photo).then(() => done++));
    await Promise.race(flooding);
    await previewOf(cy, theirs);
    assert.ok(done < flood.length, 'it waited for them all');
    await Promise.all(flooding);
  });

  test('it goes with a version that is replaced or purged, and is never an orphan', async () => {
    const photos = [await ann.addReady(uniqueCard()), await ann.addReady(uniqueCard())];
    for (const photo of photos) await previewOf(ann, photo);
    const leftOver = `cache/00/${'0'.repeat(64)}.webp`;
    plant(app, leftOver);
    await assertSound(app);
    assert.ok(photos.every((photo) => fileOf(app, photo)));

    const [replaced, purged] = photos;
    await finish(ann, await transfer(ann, uniqueCard(), { replaces: replaced.id }));
    await ann.delete(`/photos/${purged.id}`);
    expect(200, await ann.post('/photos/batch', { action: 'purge', photoIds: [purged.id] }));
    await until('both are gone', () => !photos.some((photo) => fileOf(app, photo)));
    const current = expect(200, await ann.get(`/photos/${replaced.id}`));
    assert.notEqual(current.previewUrl, replaced.previewUrl);

    await app.admin('fsck', '--repair');
    await until('the file without a row is gone', () => !cacheOf(app).join().includes(leftOver));
    assert.deepEqual(app.files('lost+found'), []);
  });
});

test('the least recently used goes first, and a full disk keeps none', async (t) => {
  const { app, ann } = await startWithMember(t);
  const [a, b, c] = await Promise.all([1, 2, 3].map(() => ann.addReady(uniqueCard())));
  const { length } = await previewOf(ann, a);
  app.settings.cache_size = Math.round(2.5 * length);
  await app.restart();
  for (const photo of [b, a, c]) await previewOf(ann, photo);
  await until('one has gone', () => cacheOf(app).length === 2);
  assert.ok(fileOf(app, a) && fileOf(app, c));

  app.settings.min_free = '1000000G';
  await app.restart();
  await previewOf(ann, b);
  await until('the cache is empty', () => cacheOf(app).length === 0);
});

test('a preview goes when its photo is blocked as malware', async (t) => {
  const { app, ann } = await startWithMember(t);
  const photo = await ann.addReady(Buffer.concat([card, Buffer.from('a later marker')]));
  await previewOf(ann, photo);
  const rule = `Test.Marker:0:*:${Buffer.from('a later marker').toString('hex')}\n`;
  fs.writeFileSync(path.join(app.signatureDir, 'later.ndb'), rule);
  await app.restart();
  await app.admin('rescan');
  await until('the cache is empty', () => cacheOf(app).length === 0);
  assert.equal((await ann.get(photo.previewUrl)).status, 404);
});

test('a preview that needs too much memory says so', async (t) => {
  const { ann } = await startWithMember(t, { render_memory: '64M' });
  const answer = await ann.get((await ann.addReady(embeddedJpeg(4000, 3000))).previewUrl);
  assert.equal(answer.status, 409);
  assert.match(answer.json.detail, /render_memory/);
});
