// Pairs whose halves have different names, and pairs that come from the page or the API.
// Runs on: release.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { turnDatabaseBack } from '../../support/backups.js';
import { expect, expectProblem } from '../../support/client.js';
import { addDavMember, families, idle, tiles, uniqueXmp } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { guestOf, idsAt, share } from '../../support/links.js';
import { pictureTaken, rawTaken, uniqueMovie } from '../../support/pairs.js';
import { checkAndClose, tusUpload } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const TAKEN = '2024:04:04 10:00:00';
const dated = () => pictureTaken(TAKEN);
const clip = () => uniqueMovie(2, { utc: '2024-04-04T08:00:01Z' });
const laterClip = () => uniqueMovie(2, { utc: '2025-04-04T08:00:01Z' });
const undatedClip = () => uniqueMovie();
const raw = () => rawTaken.dng(TAKEN);

async function upload(api, name, bytes) {
  const answer = await api.post(`/photos?path=${encodeURIComponent(name)}`, bytes);
  assert.ok([200, 202].includes(answer.status), `${answer.bytes}`);
  return JSON.parse(answer.bytes).data;
}

describe('pairs under other names, and from uploads', () => {
  let app;
  before(async () => {
    app = await startAppliance();
  });
  after(() => checkAndClose(app));

  test('a naming scheme pairs, unless the files contradict it', async () => {
    const { api, dav } = await addDavMember(app);
    const uuid = randomUUID().toUpperCase();
    const cases = [
      [true, 'IMG_1.jpg', dated, 'IMG_1_HEVC.MOV', clip],
      [false, 'IMG_2.jpg', dated, 'IMG_2_HEVC.MOV', laterClip],
      [true, `${uuid}.jpeg`, uniqueJpeg, `${uuid}_3.mov`, undatedClip],
      [true, 'AB12.jpg', dated, 'AB12_3.mov', clip],
      [false, '2024.jpg', uniqueJpeg, '2024_3.mov', undatedClip],
      [true, '2025_3.jpg', dated, '2025_3.mov', clip],
      [false, '2026_3.jpg', dated, '2026.dng', raw],
      [true, 'PXL_1.MP.jpg', uniqueJpeg, 'PXL_1.MP', undatedClip],
      [true, 'PXL_2.RAW-01.COVER.jpg', uniqueJpeg, 'PXL_2.RAW-02.ORIGINAL.dng', raw],
      [true, 'PXL_3.MP.jpg', uniqueJpeg, 'PXL_3.dng', raw],
      [true, 'PXL_4.MP.jpg', uniqueJpeg, 'PXL_4.MP.xmp', uniqueXmp],
      [true, 'IMG_0412.JPG', uniqueJpeg, 'IMG_O0412.AAE', uniqueXmp],
      [true, 'film.m4v', undatedClip, 'film.m4v.xmp', uniqueXmp],
      [false, 'IMG_5.jpg', dated, 'IMG_5.m4v', clip],
    ];
    const expected = {};
    for (const [pairs, name, make, otherName, makeOther] of cases) {
      await dav.put(otherName, makeOther(), { 'x-oc-mtime': '1600000000' });
      await dav.put(name, make(), { 'x-oc-mtime': '1600000400' });
      expected[name] = pairs ? [otherName] : [];
      if (!pairs) expected[otherName] = [];
    }
    assert.deepEqual(await families(api), expected);
  });

  test('an identifier pairs across names, folders and sources', async () => {
    const { api, dav } = await addDavMember(app);
    const id = randomUUID().toUpperCase();
    await dav.put('films/waves.mov', uniqueMovie(2, { keys: { 'content.identifier': id } }));
    await idle(app);
    expect(202, await api.post('/photos?filename=beach.jpg', pictureTaken(TAKEN, { id })));
    assert.deepEqual(await families(api), { 'beach.jpg': ['waves.mov'] });
  });

  test("a guest's picture does not take the owner's video, in either order", async () => {
    for (const order of ['video first', 'picture first']) {
      const { api } = await addDavMember(app);
      const id = randomUUID().toUpperCase();
      const link = await share(api, { allowUpload: true });
      const guest = await guestOf(app, link, 'Gus');
      const video = uniqueMovie(2, { keys: { 'content.identifier': id } });
      const steps = [
        () => api.post('/photos?filename=IMG_1.mov', video),
        () => guest.post('/photos?filename=IMG_1.jpg', pictureTaken(TAKEN, { id })),
      ];
      for (const send of order === 'video first' ? steps : steps.reverse()) {
        expect(202, await send());
        await idle(app);
      }
      assert.deepEqual(await families(api), { 'IMG_1.jpg': [], 'IMG_1.mov': [] }, order);
    }
  });

  test('uploads pair by their paths, through every route', async () => {
    const { api } = await addDavMember(app);
    const tus = (filename, relativePath, bytes) =>
      tusUpload(api, bytes, { chunkSize: 500, metadata: { filename, relativePath } });
    await upload(api, 'trip/a.jpg', dated());
    expect(202, await api.request('PUT', '/photos/upload/a.mov?path=/trip/a.mov', clip()));
    await tus('a.dng', 'trip/a.dng', raw());
    await tus('b.jpg', 'null', dated());
    await upload(api, 'b.mov', clip());
    await upload(api, 'one/c.jpg', dated());
    await upload(api, 'two/c.mov', clip());
    assert.deepEqual(await families(api), {
      'a.jpg': ['a.dng', 'a.mov'],
      'b.jpg': ['b.mov'],
      'c.jpg': [],
      'c.mov': [],
    });
    expectProblem(400, /file's name/, await api.post('/photos?path=trip/', uniqueJpeg()));
  });

  test('files that the library has pair when they are uploaded again with paths', async () => {
    const { api } = await addDavMember(app);
    const files = Object.entries({ 'a.jpg': dated(), 'a.mov': clip() });
    for (const [name, bytes] of files) await api.post(`/photos?filename=${name}`, bytes);
    assert.deepEqual(await families(api), { 'a.jpg': [], 'a.mov': [] });
    for (const [name, bytes] of files) await upload(api, name, bytes);
    assert.deepEqual(await families(api), { 'a.jpg': ['a.mov'] });
  });

  test('each picture keeps its own sidecar, and the last one sent counts', async () => {
    const { api } = await addDavMember(app);
    const [first, second] = [uniqueXmp(), uniqueXmp()];
    for (const name of ['a.jpg', 'b.jpg']) await upload(api, name, uniqueJpeg());
    await upload(api, 'b.xmp', first);
    for (const bytes of [first, second, first]) await upload(api, 'a.xmp', bytes);
    assert.deepEqual(await families(api), { 'a.jpg': ['a.xmp'], 'b.jpg': ['b.xmp'] });
    const [{ originalUrl }] = (await tiles(api))['a.jpg'].companions;
    assert.deepEqual((await api.get(originalUrl)).bytes, first);
  });

  test('a pair that is uploaded into an album is one tile there', async () => {
    const { api } = await addDavMember(app);
    const album = expect(201, await api.post('/albums', { title: 'Trip' }));
    const join = async ({ id }) =>
      expect(
        200,
        await api.post(`/albums/${album.id}/photos`, { photoIds: [id], withUpload: true }),
      );

    await join(await upload(api, 'early.mov', clip()));
    const early = await upload(api, 'early.jpg', dated());
    const late = await upload(api, 'late.jpg', dated());
    const lateClip = await upload(api, 'late.mov', clip());
    await idle(app);
    for (const photo of [early, lateClip, late]) await join(photo);

    assert.deepEqual(await families(api), { 'early.jpg': ['early.mov'], 'late.jpg': ['late.mov'] });
    const shown = await idsAt(api, `/photos?album=${album.id}`);
    assert.deepEqual(shown.sort(), [early.id, late.id].sort());
  });
});

test('an older library gets the new pairs, but for what its owner has filed', async (t) => {
  const app = await startAppliance(t);
  const { api, dav } = await addDavMember(app);
  const id = randomUUID().toUpperCase();
  const files = {
    'IMG_1.jpg': dated(),
    'IMG_1_HEVC.MOV': clip(),
    'IMG_2.jpg': dated(),
    'IMG_2_HEVC.MOV': clip(),
    'IMG_O2.AAE': uniqueXmp(),
    'PXL_1.MP.jpg': uniqueJpeg(),
    'PXL_1.MP': undatedClip(),
    'beach.jpg': pictureTaken(TAKEN, { id }),
    'waves.mov': uniqueMovie(2, { keys: { 'content.identifier': id } }),
  };
  for (const [name, bytes] of Object.entries(files)) await dav.put(name, bytes);
  const [filed] = (await tiles(api))['IMG_1.jpg'].companions;
  expect(201, await api.post('/albums', { title: 'Steps', photoIds: [filed.id] }));

  await app.stop();
  const database = path.join(app.dataDir, 'sleetgarden.db');
  turnDatabaseBack(database);
  execFileSync('sqlite3', [
    database,
    `UPDATE photos SET parent_key = NULL, role = NULL;
     UPDATE paths SET stem = iif(name GLOB '*.MP', NULL, lower(substr(name, 1, length(name) - 4)));`,
  ]);
  await app.start();
  await until('the pairs are made', () => app.count("photos WHERE role = 'companion'") === 4);
  await until('all are looked at', () => app.count('pairing_backlog') === 0);
  assert.deepEqual(await families(api), {
    'IMG_1.jpg': [],
    'IMG_1_HEVC.MOV': [],
    'IMG_2.jpg': ['IMG_2_HEVC.MOV', 'IMG_O2.AAE'],
    'PXL_1.MP.jpg': ['PXL_1.MP'],
    'beach.jpg': ['waves.mov'],
  });
});
