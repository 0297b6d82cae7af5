// One photo, album or account, restored from a snapshot into a running library.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { assertFails, fileIn, purge, turnSnapshotBack } from '../../support/backups.js';
import { expect } from '../../support/client.js';
import { DavClient, families, idle, tiles, uniqueRaw, uniqueXmp } from '../../support/dav.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, idsAt, share } from '../../support/links.js';
import { assertSound, DAY_MS, originalOf, rot, snapshot } from '../../support/maintenance.js';
import { pictureTaken, uniqueMovie } from '../../support/pairs.js';
import { finish, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const edit = async (client, { id }, fields) =>
  expect(200, await client.request('PATCH', `/photos/${id}`, fields));
const replace = async (client, { id }, filename) =>
  finish(client, await transfer(client, uniqueJpeg(), { replaces: id, filename }));
const counts = (result) => [
  result.photosRestored,
  result.photosUntrashed,
  result.photosAlreadyThere,
];

async function start(t, settings) {
  const { app, ann } = await startWithMember(t, settings);
  const vault = path.join(app.folder, 'vault');
  const restore = async (...flags) => {
    const result = await app.admin('restore', vault, ...flags);
    await idle(app);
    return result;
  };
  return { app, ann, vault, restore };
}

/** All that the owner can see of their library, but for times of change and thumbnails. */
async function lookAt(client) {
  const get = async (route) => expect(200, await client.get(route));
  const photos = [];
  for (const { id } of [...(await get('/photos')), ...(await get('/photos?trash=true'))]) {
    const photo = await get(`/photos/${id}`);
    const fields = `id filename sha256 status caption takenAt sortAt createdAt favourite version title tags people rating archived place rotation width`;
    photos.push({
      ...Object.fromEntries(fields.split(' ').map((name) => [name, photo[name]])),
      isTrashed: Boolean(photo.deletedAt),
      companions: photo.companions.map((each) => [each.id, each.filename]),
      versions: (await get(`/photos/${id}/versions`)).map((v) => [v.filename, v.sha256, v.status]),
      albums: (await get(`/albums?photo=${id}`)).map((it) => [
        it.id,
        it.title,
        it.description,
        it.order,
      ]),
    });
  }
  return photos;
}

for (const schema of ['this schema', 'schema 10']) {
  test(`an account comes back whole from a snapshot of ${schema}, once`, async (t) => {
    const { app, ann, vault, restore } = await start(t);
    await app.addUser('boss', { admin: true });
    const dav = new DavClient(ann);
    await dav.put('IMG_1.JPG', uniqueJpeg());
    await dav.put('IMG_1.xmp', uniqueXmp());
    await idle(app);
    const [paired] = expect(200, await ann.get('/photos'));
    const edited = await ann.add(uniqueJpeg(), 'camera & co.jpg');
    await replace(ann, edited, 'cropped.jpg');
    await replace(ann, edited, 'final.jpg');
    const takenAt = '1961-07-01T10:15:00-03:30';
    await edit(ann, edited, { caption: 'Héron\n"at dawn"', takenAt, favourite: true });
    if (schema === 'this schema') {
      const place = { latitude: -12.5, longitude: 0 };
      await edit(ann, edited, { title: 'T', tags: ['a\\n"b"'], people: [], rating: 0, place });
      await edit(ann, edited, { rotation: 270 });
    }
    const trashed = await ann.add(uniqueJpeg(), 'blurred.jpg');
    const birds = await albumOf(ann, 'Birds', [paired, edited, trashed]);
    if (schema === 'this schema') {
      const details = { description: 'By the lake', order: 'oldest' };
      expect(200, await ann.request('PATCH', `/albums/${birds.id}`, details));
    }
    expect(204, await ann.delete(`/photos/${trashed.id}`));
    await app.admin('user', 'quota', 'ann', '1G');
    await idle(app);
    const before = await lookAt(ann);
    assert.deepEqual(before.flatMap((photo) => photo.companions).length, 1);
    await app.admin('backup', vault);
    if (schema === 'schema 10') turnSnapshotBack(vault);
    await app.admin('user', 'remove', 'ann', '--delete-photos');
    await idle(app);

    const untouched = snapshot(app);
    const planned = await restore('--user', 'ann', '--dry-run');
    assert.deepEqual(snapshot(app), untouched);
    const result = await restore('--user', 'ann');
    assert.deepEqual([counts(result), result.files, result.accountCreated], [[3, 0, 0], 6, true]);
    assert.deepEqual({ ...planned, dryRun: false }, result);
    expect(401, await ann.get('/photos'));

    const again = await app.withToken('ann', 'write');
    assert.deepEqual(await lookAt(again), before);
    assert.equal(expect(200, await again.get('/account')).quotaBytes, 2 ** 30);
    assert.equal(app.count('scans'), 6, 'every file has been scanned again');
    assert.equal(app.count('dead_letters'), 0);

    const rows = app.count('versions');
    assert.deepEqual(counts(await restore('--user', 'ann')), [0, 0, 3]);
    assert.deepEqual([app.count('versions'), app.count('albums')], [rows, 1]);
    await assertSound(app);
  });
}

test('a photo is found in the last snapshot that has it, by id or by name', async (t) => {
  const { app, ann, vault, restore } = await start(t);
  const photo = await ann.add(uniqueJpeg(), 'one.jpg');
  const namesakes = [await ann.add(uniqueJpeg(), 'a.jpg'), await ann.add(uniqueJpeg(), 'a.jpg')];
  const album = await albumOf(ann, 'Birds', [photo]);
  const { snapshot: holder } = await app.admin('backup', vault);
  for (const each of [photo, ...namesakes]) await purge(ann, each);
  await app.admin('backup', vault);

  const listed = await app.admin('restore', vault, '--list');
  assert.deepEqual([listed.snapshots.length, listed.accounts[0].photos], [2, 0]);
  const inAlbum = await app.admin(
    'restore',
    vault,
    '--list',
    '--snapshot',
    holder,
    '--album=birds',
  );
  assert.deepEqual(
    inAlbum.photos.map(({ id }) => id),
    [photo.id],
  );

  assert.equal((await restore('--photo', 'ONE.jpg')).snapshot, holder);
  assert.deepEqual(await idsAt(ann, `/photos?album=${album.id}`), [photo.id]);
  assert.equal(sha256((await ann.get(photo.originalUrl)).bytes), photo.sha256);

  const run = await assertFails(
    app,
    ['restore', vault, '--photo', 'a.jpg'],
    /2 photos .* that name/,
  );
  for (const { id } of namesakes) assert.ok(run.stdout.includes(id));
  await assertFails(app, ['restore', vault, '--photo', "'; --"], /no photo .* in any snapshot/);
  await assertFails(app, ['restore', vault, '--photo=a', '--photo=b'], /give --photo once/, 2);
  await assertFails(app, ['restore', vault, '--user='], /--user needs a value/, 2);

  rot(fileIn(vault, namesakes[0]));
  const damaged = await assertFails(
    app,
    ['restore', vault, '--photo', namesakes[0].id],
    /left out/,
  );
  assert.match(damaged.stdout, /is damaged/);
  assert.deepEqual(await idsAt(ann, '/photos'), [photo.id]);
});

test('what is newer in the library stays, and what is lost there comes back', async (t) => {
  const { app, ann, vault, restore } = await start(t);
  const resentBytes = uniqueJpeg();
  const resent = await ann.add(resentBytes, 'resent.jpg');
  const [changed, trashed, rotten] = await Promise.all([1, 2, 3].map(() => ann.add(uniqueJpeg())));
  for (const photo of [resent, changed])
    await edit(ann, photo, { caption: 'old', favourite: true });
  const album = await albumOf(ann, 'Birds', [changed, resent]);
  await app.admin('backup', vault);

  await edit(ann, changed, { caption: null, favourite: false });
  const newest = await replace(ann, changed, 'newer.jpg');
  expect(204, await ann.delete(`/photos/${changed.id}/versions/1`));
  expect(200, await ann.post(`/albums/${album.id}/photos/remove`, { photoIds: [changed.id] }));
  expect(204, await ann.delete(`/photos/${trashed.id}`));
  await purge(ann, resent);
  const second = await ann.add(resentBytes, 'resent.jpg');
  rot(originalOf(app, rotten));

  assert.deepEqual(counts(await restore('--user', 'ann')), [2, 1, 1]);
  const now = await ann.settled(changed.id);
  assert.deepEqual([now.sha256, now.caption, now.favourite], [newest.sha256, null, false]);
  const versions = expect(200, await ann.get(`/photos/${changed.id}/versions`));
  assert.deepEqual(versions.map((v) => v.sha256).sort(), [changed.sha256, newest.sha256].sort());
  assert.equal((await idsAt(ann, '/photos')).length, 4);
  assert.deepEqual(await idsAt(ann, `/photos?album=${album.id}`), [second.id]);
  assert.equal((await ann.settled(second.id)).caption, 'old');
  await assertSound(app);

  await edit(ann, second, { caption: null });
  await restore('--user', 'ann');
  assert.equal((await ann.settled(second.id)).caption, null);
  assert.equal((await restore('--album', 'Birds')).albums[0].added, 1);
});

test('an album comes back with its members, but with no link and no photo that another deleted', async (t) => {
  const { app, ann, vault } = await start(t);
  const bob = await app.addUser('bob');
  const own = await ann.add(uniqueJpeg());
  const [kept, deleted] = [await bob.add(uniqueJpeg()), await bob.add(uniqueJpeg())];
  const album = await albumOf(ann, 'Trip', [own]);
  expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'add' }));
  expect(200, await bob.post(`/albums/${album.id}/photos`, { photoIds: [kept.id, deleted.id] }));
  await share(ann, { albumId: album.id });
  await albumOf(bob, 'Trip');
  await app.admin('backup', vault);
  expect(204, await ann.delete(`/albums/${album.id}`));
  await purge(ann, own);
  await purge(bob, deleted);

  await assertFails(app, ['restore', vault, '--album', 'Trip'], /2 albums/);
  const run = await assertFails(app, ['restore', vault, '--album=Trip', '--user=ann'], /left out/);
  assert.match(run.stdout, new RegExp(`Trip +yes +2 +bob[^]*${deleted.id}.*bob's`));
  await idle(app);
  assert.deepEqual(
    (await idsAt(bob, `/photos?album=${album.id}`)).sort(),
    [own.id, kept.id].sort(),
  );
  assert.deepEqual(await idsAt(ann, '/shares'), []);
  expect(404, await bob.get(`/photos/${deleted.id}`));
});

const TAKEN = '2004:04:04 10:00:00';

/** Stacks each file under the picture of its stem, as the last release did. */
function pairByName(app, ...names) {
  const keyOf = (name) => `(SELECT photo_key FROM versions WHERE filename = '${name}')`;
  for (const name of names) {
    app.sql(`UPDATE photos SET parent_key = ${keyOf(name.replace(/\w+$/, 'jpg'))},
      role = 'companion' WHERE key = ${keyOf(name)};`);
  }
}

async function checkPairs(app) {
  await until('the pairs are checked', async () => {
    await app.admin('reconcile');
    return app.count("photos WHERE pairing IN ('unchecked', 'reread')") === 0;
  });
  await idle(app);
}

test('a pair that only a name had made is parted, and no purge takes its other half', async (t) => {
  const { app, ann, vault, restore } = await start(t, { reconcile_every: '1h' });
  await app.addUser('boss', { admin: true });
  const dav = new DavClient(ann);
  for (const stem of ['dated', 'purged']) {
    await dav.put(`${stem}.jpg`, pictureTaken(TAKEN));
    await dav.put(`${stem}.mov`, uniqueMovie(2, { utc: '2019-04-04T10:00:00Z' }));
  }
  await ann.add(uniqueJpeg(), 'undated.jpg');
  await dav.put('undated.cr2', uniqueRaw());
  await idle(app);
  const purged = (await tiles(ann))['purged.jpg'];
  await app.stop();
  pairByName(app, 'dated.mov', 'purged.mov', 'undated.cr2');
  app.sql(`UPDATE photos SET created_ms = created_ms - ${400 * DAY_MS}
    WHERE key = (SELECT photo_key FROM versions WHERE filename = 'undated.jpg');`);
  await app.start();
  await app.admin('backup', vault);
  turnSnapshotBack(vault);
  await app.admin('user', 'remove', 'ann', '--delete-photos');

  await restore('--user', 'ann');
  const again = await app.withToken('ann', 'write');
  await purge(again, purged);
  await checkPairs(app);
  const names = ['dated.jpg', 'dated.mov', 'purged.mov', 'undated.jpg', 'undated.cr2'];
  assert.deepEqual(await families(again), Object.fromEntries(names.map((name) => [name, []])));
  await assertSound(app);
});

test('a true pair stays one, although an import gave both halves a caption and an album', async (t) => {
  const { app, ann, vault, restore } = await start(t);
  const folder = path.join(app.folder, 'takeout', 'Trip');
  fs.mkdirSync(folder, { recursive: true });
  const files = {
    'live.jpg': pictureTaken(TAKEN),
    'live.mov': uniqueMovie(2, { utc: '2004-04-04T08:00:01Z' }),
  };
  for (const [title, bytes] of Object.entries(files)) {
    const details = { title, description: 'Dunes', photoTakenTime: { timestamp: '1081065600' } };
    fs.writeFileSync(path.join(folder, title), bytes);
    fs.writeFileSync(path.join(folder, `${title}.json`), JSON.stringify(details));
  }
  await app.admin('pause', 'scan');
  const run = app.admin('import', path.dirname(folder), '--user', 'ann', '--albums-from-folders');
  await until('both are filed', () => app.count('album_photos') === 2);
  await app.admin('resume', 'scan');
  await run;
  await idle(app);
  const before = await lookAt(ann);
  assert.deepEqual(await families(ann), { 'live.jpg': ['live.mov'] });
  assert.equal(app.count("photos WHERE sidecar_caption = 'Dunes'"), 2);
  await app.admin('backup', vault);
  await purge(ann, before[0]);

  await restore('--photo', 'live.jpg');
  await checkPairs(app);
  assert.deepEqual(await lookAt(ann), before);
  await assertSound(app);
});

test('a detached video comes back detached, and a mistyped year stops no restore', async (t) => {
  const { app, ann, vault, restore } = await start(t);
  const id = 'A1B2C3D4-0000-4000-8000-000000000001';
  await ann.addReady(pictureTaken(TAKEN, { id }), 'live.jpg');
  const video = await ann.addReady(
    uniqueMovie(2, { keys: { 'content.identifier': id } }),
    'live.mov',
  );
  expect(200, await ann.post(`/photos/${video.id}/detach`));
  await app.stop();
  app.sql(`UPDATE photos SET edited_time = '0198-05-01T10:00:00' WHERE id = '${video.id}'`);
  await app.start();
  await app.admin('backup', vault);
  await purge(ann, video);

  await restore('--photo', 'live.mov');
  await checkPairs(app);
  assert.deepEqual(await families(ann), { 'live.jpg': [], 'live.mov': [] });
});

test('a file that today’s signatures flag is not served', async (t) => {
  const { app, ann, vault, restore } = await start(t);
  const bytes = uniqueJpeg();
  const photo = await ann.addReady(bytes);
  await app.admin('backup', vault);
  await purge(ann, photo);
  const signature = `${photo.sha256}:${bytes.length}:Test.Found.Later\n`;
  fs.writeFileSync(path.join(app.signatureDir, 'later.hsb'), signature);
  await app.restart();

  await restore('--photo', photo.id);
  const { status, reason } = await ann.settled(photo.id);
  assert.deepEqual([status, reason], ['blocked', 'malware']);
  assert.notEqual((await ann.get(photo.originalUrl)).status, 200);
});
