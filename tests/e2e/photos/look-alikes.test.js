// Copies of a picture are grouped, others are not, and merging a group loses nothing.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { printed, textOf } from '../../support/documents.js';
import { convert, withTags } from '../../support/fixtures.js';
import { albumOf, idsAt, share } from '../../support/links.js';
import { briefly, fsck } from '../../support/maintenance.js';
import { scene, smallCopy } from '../../support/scenes.js';
import { until } from '../../support/wait.js';

let app;
let accounts = 0;
before(async () => {
  app = await startAppliance(null);
});
after(() => app.close());

const ORIGINAL = scene(1);
const [MEDIUM, SMALL] = [smallCopy(ORIGINAL, 400), smallCopy(ORIGINAL, 300)];

/** A new account, and its photos by name. */
async function libraryOf(files) {
  const owner = await app.addUser(`ann${++accounts}`);
  const photos = { owner };
  for (const [name, bytes] of Object.entries(files))
    photos[name] = await owner.addReady(bytes, name);
  return photos;
}

async function groupsOf(owner, query = '') {
  const groups = expect(200, await owner.get(`/similar${query}`));
  return groups.map(({ photos }) => photos.map(({ filename }) => filename));
}

const seen = ({ id, version, despite }) => ({ id, version, despite });
const merge = (owner, keep, ...trash) =>
  owner.post('/similar/merge', { keep: seen(keep), trash: trash.map(seen) });
const edit = async (owner, { id }, fields) =>
  expect(200, await owner.request('PATCH', `/photos/${id}`, fields));
const takenAt = (bytes, second) => withTags(bytes, `-DateTimeOriginal=2020:05:01 10:00:${second}`);

test('resized, recompressed, converted and turned copies form one group, the best first', async () => {
  const { owner, original } = await libraryOf({
    small: SMALL,
    other: scene(2),
    original: takenAt(ORIGINAL, 10),
    png: convert('- -resize 500 png:-', ORIGINAL),
    recompressed: convert('- -quality 40 jpg:-', ORIGINAL),
    sideways: convert('- -rotate 90 -resize 300 jpg:-', ORIGINAL),
    'other, small': smallCopy(scene(2)),
  });
  const first = ['original', 'recompressed', 'png', 'sideways', 'small'];
  assert.deepEqual(await groupsOf(owner), [['other', 'other, small'], first]);

  const { next } = (await owner.get('/similar?limit=1')).json;
  const last = await owner.get(`/similar?limit=1&cursor=${next}`);
  assert.deepEqual([last.data[0].photoIds[0], last.json.next], [original.id, null]);

  const stranger = (await libraryOf({ medium: MEDIUM })).owner;
  assert.deepEqual(await groupsOf(stranger), []);
});

test('bursts, plain pictures, pages with one layout and edited pictures are no copies', async () => {
  const blot = (area) => `-region ${area} -fill black -colorize 100 +region`;
  const page = (length) =>
    convert(`-size 640x480 xc:white ${blot('640x64+0+0')} ${blot(`${length}x16+64+144`)} png:-`);
  const { owner } = await libraryOf({
    frame: ORIGINAL,
    'still frame': scene(1, '-attenuate 0.03 +noise Gaussian'),
    'moved frame': smallCopy(scene(1, '-distort SRT 0,0,1,0,8,0')),
    'frame with a bird': smallCopy(scene(1, blot('20x16+290+190')), 340),
    'grey frame': smallCopy(scene(1, '-colorspace Gray'), 360),
    cropped: smallCopy(scene(1, '-crop 640x440+0+0'), 380),
    'at ten': takenAt(scene(3), 10),
    'at eleven': takenAt(smallCopy(scene(3)), 11),
    dark: convert('-size 640x480 xc:gray3 jpg:-'),
    'dark too': convert('-size 320x240 xc:gray3 jpg:-'),
    white: convert('-size 640x480 xc:white png:-'),
    'white too': convert('-size 320x240 xc:white jpg:-'),
    page: page(270),
    'page with a dot': convert(`- ${blot('1x1+400+300')} png:-`, page(270)),
    'page with a word': smallCopy(page(300)),
  });
  assert.deepEqual(await groupsOf(owner), []);
});

test('a copy of one frame does not bring the rest of its burst into the group', async () => {
  const { owner } = await libraryOf({
    small: SMALL,
    frame: ORIGINAL,
    'next frame': scene(1, '-attenuate 0.03 +noise Gaussian'),
  });
  assert.deepEqual(await groupsOf(owner), [['frame', 'small']]);
});

test('a merge carries everything over, and its answer undoes that', async () => {
  const { owner, best, medium, small } = await libraryOf({
    best: ORIGINAL,
    medium: MEDIUM,
    small: SMALL,
  });
  const before = await edit(owner, best, { caption: 'Pier', tags: ['sea'], rating: 2 });
  const place = { latitude: 57.7, longitude: 11.9 };
  await edit(owner, medium, { caption: 'At dusk', tags: ['Sea', 'boats'], rating: 5, place });
  await edit(owner, small, {
    title: 'Ferry',
    people: ['Mira'],
    favourite: true,
    takenAt: '1987-06',
  });
  const both = await albumOf(owner, 'Both', [best, small]);
  const trip = await albumOf(owner, 'Trip', [medium]);
  expect(200, await owner.request('PATCH', `/albums/${trip.id}`, { coverPhotoId: medium.id }));

  const { count, undo } = expect(200, await merge(owner, best, medium, small));
  const kept = await owner.settled(best.id);
  assert.deepEqual(
    [count, kept.caption, kept.title, kept.tags, kept.people, kept.rating, kept.favourite],
    [2, 'Pier\nAt dusk', 'Ferry', ['sea', 'boats'], ['Mira'], 2, true],
  );
  assert.deepEqual([kept.place.latitude, kept.datePrecision], [57.7, 'month']);
  for (const { id } of [both, trip]) {
    assert.deepEqual(await idsAt(owner, `/photos?album=${id}`), [best.id]);
  }
  assert.equal((await idsAt(owner, '/photos?trash=true')).length, 2);
  assert.deepEqual(await groupsOf(owner), []);

  assert.deepEqual(undo.albums, [{ albumId: trip.id, added: true, coverPhotoId: medium.id }]);
  assert.deepEqual(
    { ...(await edit(owner, best, undo.edits)), updatedAt: before.updatedAt },
    before,
  );
  expect(200, await owner.post(`/photos/${small.id}/restore`));
  assert.deepEqual(await groupsOf(owner), [['best', 'small']]);
});

test("the owner's rotation, removed place and timeline outlast a merge", async () => {
  const { owner, best, sideways } = await libraryOf({
    best: withTags(ORIGINAL, '-GPSLatitude*=57.7', '-GPSLongitude*=11.9', '-XMP:Title=IMG'),
    sideways: convert('- -rotate 90 -resize 300 jpg:-', ORIGINAL),
  });
  const before = await edit(owner, best, { archived: true });
  assert.equal(before.place.latitude, 57.7);
  await edit(owner, sideways, {
    rotation: 90,
    place: { latitude: 0, longitude: 0 },
    title: 'Ferry',
  });
  const { undo } = expect(200, await merge(owner, best, sideways));
  const { rotation, place, title, archived } = await owner.settled(best.id);
  assert.deepEqual([rotation, place, title, archived], [180, null, 'Ferry', false]);
  assert.deepEqual(
    { ...(await edit(owner, best, undo.edits)), updatedAt: before.updatedAt },
    before,
  );
});

test("no file's value beats the owner's choice, on whichever photo that was made", async () => {
  const fromFile = ['-XMP:Title=DSC', '-XMP:Description=Mine', '-XMP:Subject=old', '-XMP:Rating=1'];
  const gps = ['-GPSLatitude*=57.7', '-GPSLongitude*=11.9'];
  const tagged = withTags(MEDIUM, ...fromFile, ...gps, '-DateTimeOriginal=2000:01:01 00:00:05');
  const shown = async (owner, { id }) => {
    const { title, caption, tags, rating, place, takenAt } = await owner.settled(id);
    return [title || null, caption || null, tags, rating || null, place, takenAt?.slice(0, 4)];
  };

  const three = await libraryOf({ best: ORIGINAL, tagged, small: SMALL });
  const nowhere = { latitude: 0, longitude: 0 };
  const choices = { title: 'Ferry', rating: 5, place: nowhere, takenAt: '1987-06-05' };
  await edit(three.owner, three.small, choices);
  expect(200, await merge(three.owner, three.best, three.tagged, three.small));
  assert.deepEqual(await shown(three.owner, three.best), [
    'Ferry',
    'Mine',
    ['old'],
    5,
    null,
    '1987',
  ]);

  const two = await libraryOf({ best: withTags(ORIGINAL, ...fromFile), tagged });
  await edit(two.owner, two.best, { title: '', caption: '', tags: [], rating: 0, place: nowhere });
  expect(200, await merge(two.owner, two.best, two.tagged));
  assert.deepEqual(await shown(two.owner, two.best), [null, null, [], null, null, '2000']);
});

test("the day that a chat's copy arrived does not replace a capture time", async () => {
  const { owner, best } = await libraryOf({ best: takenAt(ORIGINAL, 10) });
  const folder = fs.mkdtempSync(`${app.folder}/Takeout`);
  const record = { title: 'chat.jpg', photoTakenTime: { timestamp: '1703442600' } };
  fs.writeFileSync(`${folder}/chat.jpg`, MEDIUM);
  fs.writeFileSync(`${folder}/chat.jpg.json`, JSON.stringify(record));
  await app.admin('import', folder, '--user', owner.name);
  const copy = await until(
    'they are grouped',
    async () => (await owner.get('/similar')).data[0]?.photos[1],
  );
  assert.equal(copy.dateSource, 'sidecar');
  expect(200, await merge(owner, best, copy));
  assert.equal((await owner.settled(best.id)).takenAt, best.takenAt);
});

test('a merge shows neither the archive nor private details to anyone unasked', async () => {
  const partner = await app.addUser('pat');
  const audiences = {
    'a link': (owner, photo) => share(owner, { photoId: photo.id }),
    'a selection': (owner, photo) => share(owner, { photoIds: [photo.id] }),
    'an album': async (owner, photo) =>
      share(owner, { albumId: (await albumOf(owner, 'Trip', [photo])).id }),
    'a partner': (owner) => owner.request('PUT', `/account/partners/${partner.name}`),
  };
  for (const [audience, show] of Object.entries(audiences)) {
    const { owner, best, small } = await libraryOf({ best: ORIGINAL, small: SMALL });
    const cautions = async () => expect(200, await owner.get('/similar'))[0].cautions;
    await edit(owner, small, { caption: 'Secret', archived: true });
    assert.deepEqual(await cautions(), { [best.id]: [], [small.id]: [] }, audience);
    await show(owner, best);
    expectProblem(409, /has details/, await merge(owner, best, small));
    expectProblem(409, /link|shared/, await merge(owner, small, best));
    await edit(owner, small, { caption: null });
    assert.deepEqual((await cautions())[small.id], [], audience);
  }
});

test('a copy with a link, a companion or pages goes only if the request names that', async () => {
  const { owner, best, linked, scan } = await libraryOf({
    best: ORIGINAL,
    linked: SMALL,
    scan: convert('- -resize 500 tiff:-', ORIGINAL),
  });
  await share(owner, { photoId: linked.id });
  const send = async (name, bytes) =>
    owner.settled(expect(202, await owner.post(`/photos?filename=${name}&path=${name}`, bytes)).id);
  const paired = await send('a.jpg', MEDIUM);
  const sidecar = await send('a.jpg.aae', Buffer.from('<?xml version="1.0"?><plist/>'));
  assert.deepEqual(expect(200, await owner.get('/similar'))[0].cautions, {
    [best.id]: [],
    [scan.id]: ['pages'],
    [paired.id]: ['companions'],
    [linked.id]: ['link'],
  });
  expectProblem(409, /link/, await merge(owner, best, { ...linked, despite: ['pages'] }));
  expectProblem(409, /pages/, await merge(owner, best, scan));
  expectProblem(409, /came with it/, await merge(owner, best, paired));
  expectProblem(400, /"despite"/, await merge(owner, best, { ...paired, despite: ['all'] }));
  assert.deepEqual(await idsAt(owner, '/photos?trash=true'), []);

  expect(200, await merge(owner, best, { ...paired, despite: ['companions'] }));
  const { companions } = expect(200, await owner.post(`/photos/${paired.id}/restore`));
  assert.equal(companions[0].id, sidecar.id);
});

test('a merge neither shows a private photo to others nor drops other words unasked', async () => {
  const { owner, best, medium, small } = await libraryOf({
    best: takenAt(ORIGINAL, 10),
    medium: MEDIUM,
    small: SMALL,
  });
  const cautions = async () => Object.values(expect(200, await owner.get('/similar'))[0].cautions);
  await share(owner, { albumId: (await albumOf(owner, 'All', [best, medium, small])).id });
  const withMember = await albumOf(owner, 'For Bob', [medium]);
  const withLink = await albumOf(owner, 'For all', [small]);
  assert.deepEqual(await cautions(), [[], [], []]);
  await app.addUser('bob');
  expect(200, await owner.request('PUT', `/albums/${withMember.id}/members/bob`, { role: 'view' }));
  await share(owner, { albumId: withLink.id });
  assert.deepEqual(await cautions(), [[], ['shared'], ['shared']]);
  expectProblem(409, /shared album/, await merge(owner, best, medium));

  await edit(owner, medium, { takenAt: '2020' });
  expect(200, await merge(owner, best, { ...medium, despite: ['shared'] }));
  assert.equal((await owner.settled(best.id)).takenAt, best.takenAt);

  const onPage = ['-background', 'white', '-extent', '1600x1200', '-resize'];
  const bill = (total, size) =>
    printed(`Harbour ferry tickets\nPlease pay ${total} at the gate`, [...onPage, size], 'jpg');
  const bills = await libraryOf({ one: bill('12.80', '100%'), other: bill('12.30', '90%') });
  for (const photo of [bills.one, bills.other]) await textOf(bills.owner, photo);
  expectProblem(409, /has words/, await merge(bills.owner, bills.one, bills.other));
});

test('a merge does nothing unless every photo is still as its owner saw it', async () => {
  const { owner, best, medium, small, other } = await libraryOf({
    best: ORIGINAL,
    medium: MEDIUM,
    small: SMALL,
    other: scene(2),
  });
  await edit(owner, medium, { favourite: true });
  const foreign = (await libraryOf({ small: SMALL })).small;
  expect(404, await merge(owner, best, medium, foreign));
  expect(409, await merge(owner, best, medium, other));
  expect(409, await merge(owner, best, medium, { ...small, version: 2 }));
  expectProblem(400, /cannot also/, await merge(owner, best, medium, best));
  expectProblem(400, /1 to 99/, await merge(owner, best));
  expectProblem(400, /"version"/, await owner.post('/similar/merge', { keep: best.id, trash: [] }));

  await edit(owner, best, { caption: 'a'.repeat(3000) });
  await edit(owner, small, { caption: 'b'.repeat(3000) });
  expectProblem(409, /captions/, await merge(owner, best, medium, small));
  assert.equal((await owner.settled(best.id)).favourite, false);

  expect(204, await owner.delete(`/photos/${best.id}`));
  expect(409, await merge(owner, best, medium));
  assert.deepEqual(await groupsOf(owner), [['medium', 'small']]);

  const bytes = scene(4);
  const reservation = { filename: 'new', size: bytes.length, replaces: small.id };
  const { uploadId, uploadUrl } = expect(201, await owner.post('/uploads', reservation));
  await owner.request('PUT', uploadUrl, bytes);
  await owner.post(`/uploads/${uploadId}/finalize`);
  assert.equal((await owner.settled(small.id)).version, 2);
  assert.deepEqual(await groupsOf(owner), []);
});

test('kept photos stay kept, also when their account is given to another', async () => {
  const { owner, best, medium } = await libraryOf({ best: ORIGINAL, medium: MEDIUM });
  const photoIds = [best.id, medium.id];
  expect(200, await owner.post('/similar/keep', { photoIds }));
  assert.deepEqual(await groupsOf(owner), []);
  expect(200, await owner.post('/similar/keep', { photoIds, kept: false }));
  assert.deepEqual(await groupsOf(owner), [['best', 'medium']]);
  expect(200, await owner.post('/similar/keep', { photoIds }));

  const heir = (await libraryOf({ small: SMALL })).owner;
  await app.admin('user', 'remove', owner.name, '--give-to', heir.name, '--yes');
  assert.deepEqual(await groupsOf(heir), [['best', 'small']]);
  assert.deepEqual(expect(200, await heir.get('/similar'))[0].keptIds, [best.id]);

  expect(200, await heir.post('/photos/batch', { action: 'purge', photoIds }));
  assert.deepEqual(await groupsOf(heir), []);
  const unused =
    'look_alike_groups g WHERE NOT EXISTS (SELECT 1 FROM likenesses WHERE group_key = g.key)';
  assert.equal(app.count(unused), 0);
});

test('an older library is grouped from its thumbnails, and a lost one is no failure', async () => {
  const { owner, lost } = await libraryOf({ best: ORIGINAL, small: SMALL, lost: scene(5) });
  const [{ storage_key: key }] = app.sql(`SELECT r.storage_key FROM renditions r
    JOIN versions v ON v.key = version_key WHERE v.sha256 = '${lost.sha256}' AND variant = 'm';`);
  await app.stop();
  app.sql(`DELETE FROM likenesses WHERE owner_key = (SELECT max(key) FROM users);
    DELETE FROM stage_results WHERE stage = 'likeness'
      AND version_key IN (SELECT key FROM versions WHERE owner_key = (SELECT max(key) FROM users));
    DELETE FROM cursor_tasks WHERE name = 'likeness';`);
  fs.rmSync(app.files('thumbs').find((file) => file.endsWith(key)));
  await app.start();
  const isDone = () =>
    app.count(`stage_results r JOIN versions v ON v.key = version_key
      WHERE stage = 'likeness' AND owner_key = (SELECT max(key) FROM users)`) === 3;
  await until('all are done', isDone);
  assert.deepEqual(await groupsOf(owner), [['best', 'small']]);
  assert.equal(app.count('dead_letters'), 0);
});

test('fsck finds a group that is wrongly closed, and opens it again', async () => {
  await libraryOf({ best: ORIGINAL, small: SMALL });
  await app.stop();
  app.sql(
    'UPDATE look_alike_groups SET is_open = 0 WHERE key = (SELECT max(key) FROM look_alike_groups);',
  );
  const found = briefly(await fsck(app, '--repair')).filter((line) =>
    line.startsWith('look_alike'),
  );
  assert.match(found.join(), /^look_alike_group_differs group \d+ mended$/);
  assert.equal(app.sql('SELECT is_open FROM look_alike_groups ORDER BY key;').at(-1).is_open, 1);
});
