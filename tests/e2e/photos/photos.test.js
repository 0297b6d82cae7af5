// A library's photos: duplicates, lists, waiting, the trash, and keeping owners apart.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { sha256, truncatedJpeg, uniqueJpeg, withTags } from '../../support/fixtures.js';

let app;
let ann;
let bob;

const originalsOf = (bytes) => app.files('originals').filter((f) => f.endsWith(sha256(bytes)));
const flagsOf = ({ duplicate, restored, repaired }) => ({ duplicate, restored, repaired });
const idsOf = (photos) => photos.map((photo) => photo.id);
const list = async (client, query) => idsOf(expect(200, await client.get(`/photos?${query}`)));
const rowsOf = (table, id) =>
  app.count(`${table} JOIN versions v ON v.key = version_key WHERE upload_id = '${id}'`);

async function assertWhole(client, id, bytes) {
  const photo = await client.settled(id);
  assert.equal(photo.status, 'ready');
  assert.deepEqual((await client.get(photo.originalUrl)).bytes, bytes);
  for (const url of Object.values(photo.thumbs)) expect(200, await client.get(url));
}

describe('photos', () => {
  before(async () => {
    ({ app, ann } = await startWithMember());
    bob = await app.addUser('bob');
  });
  after(() => app.close());

  test('a ready photo has every field', async () => {
    const bytes = uniqueJpeg();
    const photo = await ann.add(bytes, 'a.jpg');
    const { id, createdAt, updatedAt, sortAt, thumbs, thumbHash, ...rest } = photo;
    assert.deepEqual(rest, {
      status: 'ready',
      reason: null,
      message: null,
      version: 1,
      pending: null,
      duplicateOf: null,
      filename: 'a.jpg',
      size: bytes.length,
      sha256: sha256(bytes),
      contentType: 'image/jpeg',
      width: 600,
      height: 400,
      takenAt: null,
      dateSource: 'uploaded',
      datePrecision: 'second',
      previewUrl: thumbs.l,
      rotation: 0,
      playbackUrl: null,
      playbackStatus: null,
      motionUrl: null,
      replicatedAt: null,
      retryable: false,
      kind: 'photo',
      frames: 1,
      durationMs: null,
      camera: null,
      lens: null,
      exposure: null,
      place: null,
      title: null,
      caption: null,
      tags: [],
      people: [],
      rating: null,
      archived: false,
      companions: [],
      deletedAt: null,
      purgeAt: null,
      senders: [],
      favourite: false,
      hold: false,
      owner: 'ann',
      guest: null,
      partOf: null,
      statusUrl: `/photos/${id}`,
      originalUrl: `/photos/${id}/original`,
      downloadable: true,
    });
    for (const time of [createdAt, updatedAt, sortAt]) assert.equal(new Date(time).toJSON(), time);
    assert.equal(Buffer.from(thumbHash, 'base64').toString('base64'), thumbHash);
    for (const size of 'sml') assert.ok(thumbs[size].startsWith(`/thumbs/${id}/${size}.webp?v=`));
  });

  test('the same bytes again are the same photo, under its first name', async () => {
    const bytes = uniqueJpeg();
    const first = await ann.add(bytes, 'first.jpg');
    const again = expect(200, await ann.upload(bytes, 'second.jpg'));
    assert.deepEqual(again, { ...first, duplicate: true, restored: false, repaired: false });
    assert.deepEqual(app.files('quarantine'), []);
  });

  test('twenty at once make one photo and one scan', async () => {
    const bytes = uniqueJpeg();
    const answers = await Promise.all(Array.from({ length: 20 }, () => ann.upload(bytes)));
    assert.deepEqual(answers.map((a) => a.status).sort(), [...Array(19).fill(200), 202]);
    const [id, ...others] = new Set(answers.map((a) => a.data.id));
    assert.deepEqual(others, []);
    await assertWhole(ann, id, bytes);
    assert.equal(rowsOf('scans', id), 1);
    assert.deepEqual(app.files('quarantine'), []);
  });

  test('a duplicate of a photo in the trash restores it, and says so', async () => {
    const bytes = uniqueJpeg();
    expect(204, await ann.delete((await ann.add(bytes)).statusUrl));
    const again = expect(200, await ann.upload(bytes));
    assert.deepEqual(flagsOf(again), { duplicate: true, restored: true, repaired: false });
    assert.equal(again.deletedAt, null);
  });

  const harms = {
    missing: (file) => fs.rmSync(file),
    'cut short': (file) => fs.truncateSync(file, 100),
    overwritten: (file) => fs.writeFileSync(file, Buffer.alloc(fs.statSync(file).size)),
  };
  for (const [name, harm] of Object.entries(harms)) {
    test(`an original that is ${name} is repaired, for every owner, by a new upload`, async () => {
      const bytes = uniqueJpeg();
      const [anns, bobs] = [await ann.add(bytes), await bob.add(bytes)];
      harm(originalsOf(bytes)[0]);
      const again = expect(200, await ann.upload(bytes));
      assert.deepEqual(flagsOf(again), { duplicate: true, restored: false, repaired: true });
      await assertWhole(ann, anns.id, bytes);
      await assertWhole(bob, bobs.id, bytes);
      assert.equal(rowsOf('scans', anns.id), 2);
    });
  }

  test('a duplicate of a failed photo tries it again', async () => {
    const bytes = truncatedJpeg();
    const { id } = await ann.add(bytes);
    assert.equal(expect(200, await ann.upload(bytes)).status, 'scanned');
    assert.equal((await ann.settled(id)).reason, 'truncated');
    assert.equal(rowsOf('attempts JOIN inbox i ON i.key = inbox_key', id), 3);
  });

  test("another owner's bytes are processed anew, stored once, and outlive a deletion", async () => {
    const bytes = uniqueJpeg();
    const anns = await ann.add(bytes);
    const accepted = expect(202, await bob.upload(bytes));
    assert.deepEqual([accepted.status, accepted.duplicate], ['scanning', false]);
    const bobs = await bob.settled(accepted.id);
    assert.deepEqual([rowsOf('scans', bobs.id), rowsOf('renditions', bobs.id)], [1, 3]);
    assert.notEqual(bobs.thumbs.s.split('=')[1], anns.thumbs.s.split('=')[1]);
    assert.equal(originalsOf(bytes).length, 1);

    expect(204, await ann.delete(`${anns.statusUrl}?permanent=true`));
    await assertWhole(bob, bobs.id, bytes);
    expect(204, await bob.delete(`${bobs.statusUrl}?permanent=true`));
    assert.deepEqual(originalsOf(bytes), []);
  });

  test('a deletion that races with the same bytes on their way never takes them along', async () => {
    for (let round = 0; round < 8; round++) {
      const bytes = uniqueJpeg();
      const anns = round % 2 ? await ann.add(bytes) : expect(202, await ann.upload(bytes));
      const { id } = expect(202, await bob.upload(bytes));
      expect(204, await ann.delete(`${anns.statusUrl}?permanent=true`));
      await assertWhole(bob, id, bytes);
    }
  });

  test("another owner's photo is answered like no photo", async () => {
    const { id } = await ann.add(uniqueJpeg());
    const routes = ['GET /photos/ID', 'GET /photos/ID/original', 'GET /thumbs/ID/s.webp'];
    routes.push('DELETE /photos/ID', 'POST /photos/ID/retry', 'POST /photos/ID/restore');
    for (const route of routes) {
      for (const each of [id, 'nothing']) {
        const answer = await bob.request(...route.replace('ID', each).split(' '));
        expectProblem(404, /^There is no photo with that id\.$/, answer);
      }
    }
    assert.deepEqual(await list(bob, `ids=${id}`), []);
  });

  test('lists go by time taken, else file time, else upload, in pages and filters', async () => {
    const cat = await app.addUser('cat');
    const add = async (bytes, year) => {
      const query = year ? `?modifiedAt=${Date.UTC(year, 0)}` : '';
      return (await cat.settled(expect(202, await cat.post(`/photos${query}`, bytes)).id)).id;
    };
    const now = await add(uniqueJpeg());
    const taken = await add(withTags(uniqueJpeg(), '-DateTimeOriginal=2001:01:01 12:00:00'), 2020);
    const tied = [await add(uniqueJpeg(), 2010), await add(uniqueJpeg(), 2010)];
    const failed = await add(truncatedJpeg(), 2015);
    const order = [now, failed, tied[1], tied[0], taken];

    for (const limit of [1, 3, 5]) {
      const seen = [];
      for (let cursor = ''; cursor !== null; ) {
        const { json } = await cat.get(`/photos?limit=${limit}&cursor=${cursor}`);
        assert.ok(json.data.length > 0 && json.data.length <= limit);
        seen.push(...idsOf(json.data));
        cursor = json.next;
      }
      assert.deepEqual(seen, order);
    }
    assert.deepEqual(await list(cat, 'status=failed'), [failed]);
    assert.deepEqual(await list(cat, 'status=ready,failed&limit=5000'), order);
    assert.deepEqual(await list(cat, `ids=${taken},"junk",,${now},${now}`), [now, taken]);
    assert.deepEqual(await list(cat, `ids=${now},${failed}&status=ready`), [now]);
    assert.deepEqual(await list(cat, 'ids='), []);
  });

  test('a bad query names its parameter', async () => {
    const bad = ['limit=0', 'limit=-1', 'limit=x', 'cursor=x', 'cursor=1_', 'status=x', 'trash=x'];
    for (const query of bad) {
      expectProblem(400, new RegExp(query.split('=')[0]), await ann.get(`/photos?${query}`));
    }
    expectProblem(400, /wait/, await ann.get('/photos/any?wait=soon'));
  });

  test('the trash hides a photo and keeps its files; deleting for good frees them', async () => {
    const bytes = uniqueJpeg();
    const { id, statusUrl } = await ann.add(bytes);
    const isListed = async (query) => (await list(ann, query)).includes(id);
    for (const _twice of [1, 2]) expect(204, await ann.delete(statusUrl));
    assert.deepEqual([await isListed(''), await isListed('trash=true')], [false, true]);
    assert.ok((await ann.settled(id)).deletedAt);
    await assertWhole(ann, id, bytes);
    assert.equal(expect(200, await ann.post(`${statusUrl}/restore`)).deletedAt, null);
    assert.deepEqual([await isListed(''), await isListed('trash=true')], [true, false]);

    const thumbnails = app.files('thumbs').length;
    expect(204, await ann.delete(`${statusUrl}?permanent=true`));
    assert.deepEqual([originalsOf(bytes), app.files('thumbs').length], [[], thumbnails - 3]);
    expect(404, await ann.get(statusUrl));
    assert.equal(app.count(`audit WHERE action = 'photo.purge' AND subject = '${id}'`), 1);
    assert.notEqual(expect(202, await ann.upload(bytes)).id, id);
  });
});

test('?wait= ends when its time is up, or when the photo goes', async (t) => {
  const { app, ann } = await startWithMember(t, { require_official_signatures: true });
  const { statusUrl } = expect(202, await ann.upload(uniqueJpeg()));
  const patient = ann.get(`${statusUrl}?wait=60`);
  const leaving = ann.start('GET', `${statusUrl}?wait=60`).on('error', () => {});
  leaving.end();

  const started = performance.now();
  assert.equal(expect(200, await ann.get(`${statusUrl}?wait=1`)).status, 'scanning');
  assert.ok(performance.now() - started > 900);
  leaving.destroy();
  expect(204, await ann.delete(`${statusUrl}?permanent=true`));
  expect(404, await patient);
  assert.deepEqual([app.files('quarantine'), app.count('inbox')], [[], 0]);
});
