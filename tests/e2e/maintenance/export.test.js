// export: where files go, what a second run adds, and what `import` makes of it.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { eicar, sha256, uniqueJpeg, withTags } from '../../support/fixtures.js';
import { listing, timelineOf, transferFor, tree, zipOf } from '../../support/imports.js';
import { originalOf, pad, rot } from '../../support/maintenance.js';
import { uniqueMovie } from '../../support/pairs.js';
import { finish, transfer } from '../../support/sources.js';

test('export', async (t) => {
  const { app, ann } = await startWithMember(t);
  const out = path.join(app.folder, 'out');
  const exported = () => transferFor(ann, 'export', out);
  const edit = async ({ id }, edits) =>
    expect(200, await ann.request('PATCH', `/photos/${id}`, edits));
  const addInJuly = async (name, bytes = uniqueJpeg()) =>
    edit(await ann.add(bytes, name), { takenAt: '2024-07-01T10:15:00+02:00' });

  const star = await addInJuly('IMG_1.jpg');
  await edit(star, { caption: 'Génie,\n"微信"', favourite: true });
  for (const title of ['../Rome', 'Best']) {
    expect(201, await ann.post('/albums', { title, photoIds: [star.id] }));
  }
  const hostile = [
    '../../up: "a?".jpg',
    '..',
    'Thumbs.db',
    'IMG_1.jpg.json',
    `${'é'.repeat(400)}.jpg`,
  ];
  for (const name of ['img_1.JPG', ...hostile]) await addInJuly(name);
  await addInJuly('IMG_1.mov', Buffer.from('no companion of IMG_1.jpg'));
  await addInJuly('papers.zip', zipOf(app, { 'inside.jpg': uniqueJpeg() }));
  const live = tree(app, {
    'IMG_1.jpg': withTags(uniqueJpeg(), '-DateTimeOriginal=2024:07:02 23:04:21'),
    'IMG_1.MOV': uniqueMovie(),
    'IMG_1.jpg.xmp': '<x/>',
    'undated.jpg': uniqueJpeg(),
  });
  fs.utimesSync(`${live}/undated.jpg`, 1e9, 1e9);
  await transferFor(ann, 'import', live);
  await timelineOf(ann);
  await ann.delete(`/photos/${(await ann.add(uniqueJpeg(), 'trashed.jpg')).id}`);
  await ann.add(eicar());
  const bob = await app.addUser('bob');
  await bob.add(uniqueJpeg(), 'of another owner.jpg');

  await t.test('puts originals under their names by date, and trusts none as a path', async () => {
    const summary = await exported();
    assert.deepEqual([summary.status, summary.exported, summary.leftOut], [0, 13, []]);
    const described = [
      '2001/09/undated.jpg',
      ...[
        ...['IMG_1.jpg', 'img_1 (2).JPG', 'IMG_1 (3).mov', 'IMG_1 (4).jpg', 'papers.zip'],
        ...['_._.._up_ _a__.jpg', '__', '_Thumbs.db', 'IMG_1.jpg.json_', `${'é'.repeat(100)}.jpg`],
      ].map((name) => `2024/07/${name}`),
    ];
    const companions = ['MOV', 'MOV.xmp', 'jpg.sleetgarden.xmp'].map(
      (ending) => `2024/07/IMG_1 (4).${ending}`,
    );
    assert.deepEqual(
      Object.keys(listing(out)),
      [...described.flatMap((name) => [name, `${name}.json`, `${name}.xmp`]), ...companions].sort(),
    );
    const file = path.join(out, '2024/07/IMG_1.jpg');
    assert.equal(sha256(fs.readFileSync(file)), star.sha256);
    assert.equal(fs.statSync(file).mtime.toISOString(), '2024-07-01T08:15:00.000Z');
  });

  await t.test('is read back with albums, captions, favourites, dates and companions', async () => {
    const cat = await app.addUser('cat');
    const summary = await transferFor(cat, 'import', out);
    assert.deepEqual([summary.status, summary.imported, summary.leftOut], [0, 13, []]);
    const essence = async (client) =>
      (await timelineOf(client))
        .filter(({ status }) => status !== 'rejected')
        .map((each) => [
          ...[each.sha256, each.filename, each.caption, each.favourite, each.takenAt, each.sortAt],
          ...[each.albums, each.companions.map(({ size }) => size).sort()],
        ])
        .sort();
    assert.deepEqual(await essence(cat), await essence(ann));
  });

  await t.test('a second time adds only what is new, and keeps what others wrote', async () => {
    const before = listing(out);
    const again = await exported();
    assert.deepEqual([again.exported, again.alreadyThere, again.sidecarsUpdated], [0, 13, 0]);
    assert.deepEqual(listing(out), before);

    fs.writeFileSync(`${out}/2024/07/theirs.jpg`, 'not from the library');
    fs.rmSync(`${out}/2001/09/undated.jpg`);
    fs.writeFileSync(`${live}/IMG_1.jpg.xmp`, '<x>changed</x>');
    await transferFor(ann, 'import', live);
    await addInJuly('theirs.jpg');
    await edit(star, { takenAt: '1999-01-01T00:00:00' });
    const third = await exported();
    assert.deepEqual([third.status, third.exported, third.sidecarsUpdated], [0, 3, 2]);
    const read = (name) => fs.readFileSync(`${out}/2024/07/${name}`, 'utf8');
    assert.equal(read('theirs.jpg'), 'not from the library');
    assert.equal(JSON.parse(read('theirs (2).jpg.json')).filename, 'theirs.jpg');
    assert.equal(JSON.parse(read('IMG_1.jpg.json')).takenAt, '1999-01-01T00:00:00');
    assert.equal(read('IMG_1 (4).jpg.xmp'), '<x>changed</x>');
  });

  await t.test('writes a damaged copy again, and keeps the damaged one aside', async () => {
    const before = listing(out);
    const names = ['2024/07/IMG_1 (4).MOV', '2024/07/IMG_1.jpg'];
    for (const name of names) rot(`${out}/${name}`);
    const rotten = listing(out);
    const { status, exported: written, setAside } = await exported();
    assert.deepEqual([status, written], [0, 2]);
    assert.deepEqual(
      setAside.map(({ keptAs }) => keptAs).sort(),
      names.map((name) => `${out}/${name}.damaged`),
    );
    const after = listing(out);
    for (const name of names) {
      assert.equal(after[name].split(' ')[0], before[name].split(' ')[0]);
      assert.equal(after[`${name}.damaged`], rotten[name]);
    }
    assert.equal(Object.keys(after).length, Object.keys(before).length + 2);
  });

  await t.test('names what is unscanned, damaged or changed there, and goes on', async () => {
    const rotten = await addInJuly('rotten.jpg');
    rot(originalOf(app, rotten));
    fs.writeFileSync(`${out}/2024/07/IMG_1.jpg`, 'edited by hand');
    await app.admin('pause', 'scan');
    await ann.upload(uniqueJpeg(), 'waiting.jpg');
    const before = listing(out);
    const { status, leftOut } = await exported();
    assert.equal(status, 1);
    assert.match(
      leftOut.map(({ filename, why }) => `${filename}: ${why}`).join('\n'),
      /^IMG_1.jpg: .*other bytes.*\nrotten.jpg: .*damaged.*\nwaiting.jpg: .*waits for its scan$/,
    );
    assert.deepEqual(listing(out), before);
    assert.equal((await ann.settled(rotten.id)).reason, 'payload_missing');
  });

  await t.test('goes through many pages, with no server', async () => {
    await app.stop();
    pad(app, 110);
    assert.equal((await exported()).exported, 110);
    assert.ok(fs.existsSync(`${out}/1970/01/a (110)`));
  });
});

test('export writes every kept version of a replaced photo, and counts the trash', async (t) => {
  const { app, ann } = await startWithMember(t);
  const out = path.join(app.folder, 'out');
  const [camera, edit, last] = [uniqueJpeg(), uniqueJpeg(), uniqueJpeg()];
  const photo = await ann.add(camera, 'IMG_1.jpg');
  expect(
    200,
    await ann.request('PATCH', `/photos/${photo.id}`, { takenAt: '2024-07-01T10:15:00' }),
  );
  expect(201, await ann.post('/albums', { title: 'Rome', photoIds: [photo.id] }));
  for (const bytes of [edit, camera, last]) {
    await finish(ann, await transfer(ann, bytes, { replaces: photo.id, filename: 'IMG_1.jpg' }));
  }
  await ann.delete(`/photos/${(await ann.add(uniqueJpeg(), 'trashed.jpg')).id}`);

  const first = await transferFor(ann, 'export', out);
  assert.deepEqual([first.status, first.exported, first.inTrash, first.leftOut], [0, 3, 1, []]);
  const read = (name) => fs.readFileSync(`${out}/2024/07/${name}`);
  const names = ['IMG_1.jpg', 'IMG_1 (2).jpg', 'IMG_1 (3).jpg'];
  assert.deepEqual(names.map(read), [last, camera, edit]);
  const sidecars = names.map((name) => JSON.parse(read(`${name}.json`)));
  assert.deepEqual(
    sidecars.map(({ version, albums }) => [version, albums]),
    [
      [undefined, ['Rome']],
      [1, []],
      [2, []],
    ],
  );
  const again = await transferFor(ann, 'export', out);
  assert.deepEqual([again.exported, again.alreadyThere, again.sidecarsUpdated], [0, 3, 0]);

  rot(originalOf(app, { sha256: sha256(edit) }));
  const other = await transferFor(ann, 'export', path.join(app.folder, 'other'));
  assert.deepEqual([other.status, other.exported, other.leftOut.length], [1, 2, 1]);
  assert.match(other.leftOut[0].why, /damaged/);
});
