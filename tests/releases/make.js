// Makes the archive of a released format: a data folder, its backup, and what that release answered.
// Build the release somewhere else, then: TEST_BUILD=ITS_BUILD node tests/releases/make.js NAME
// An archive is made once and never again, so this script may grow with later releases.
import fs from 'node:fs';
import path from 'node:path';
import { Appliance } from '../support/appliance.js';
import { expect } from '../support/client.js';
import { DavClient, idle, tiles, uniqueXmp } from '../support/dav.js';
import { pipe, truncatedJpeg, uniqueJpeg } from '../support/fixtures.js';
import { albumOf, guestOf, share } from '../support/links.js';
import { pictureTaken, rawTaken, uniqueMovie } from '../support/pairs.js';
import { finish, transfer } from '../support/sources.js';

const TAKEN = '2024:04:04 10:00:00';
const OLD = '2004:01:01 09:00:00';
const APPLE_ID = '5A10377B-0000-4A48-BE3B-9CEF6CE207D0';
const clip = (utc = '2024-04-04T08:00:01Z', keys = {}) => uniqueMovie(2, { utc, keys });
const edit = async (client, { id }, fields) =>
  expect(200, await client.request('PATCH', `/photos/${id}`, fields));

/** Ann's photos, which every later release must show in just the same way. */
async function fillLibrary(app, ann, bob) {
  const heron = await ann.add(pictureTaken(TAKEN, { offset: '+02:00' }), 'Héron.jpg');
  await edit(ann, heron, { caption: 'On the pier', favourite: true });
  await edit(ann, await ann.add(uniqueJpeg(), 'scan.jpg'), { takenAt: '1987-06-05T04:03:02' });
  const first = await ann.add(uniqueJpeg(), 'first.jpg');
  await finish(ann, await transfer(ann, uniqueJpeg(), { replaces: first.id, filename: 'new.jpg' }));
  await ann.add(truncatedJpeg(), 'cut.jpg');
  await ann.add(uniqueMovie(20), 'film.mov');
  expect(204, await ann.delete((await ann.add(uniqueJpeg(), 'trashed.jpg')).statusUrl));
  await app.admin('hold', 'set', first.id);
  await new DavClient(ann).put('Phone/synced.jpg', uniqueJpeg());

  const album = await albumOf(ann, 'Lisbon', [heron, first]);
  expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'add' }));
  const his = await bob.add(uniqueJpeg(), 'his.jpg');
  expect(200, await bob.post(`/albums/${album.id}/photos`, { photoIds: [his.id] }));
  const link = await share(ann, { albumId: album.id, allowUpload: true, allowView: true });
  await (await guestOf(app, link, 'Gus')).add(uniqueJpeg(), 'party.jpg');
  expect(201, await ann.post('/issues', { title: 'Blurred', description: 'Very.' }));
  await idle(app);

  const shared = new URL(link.url).pathname;
  return [
    ...['/photos', '/photos?trash=true', '/photos?q=pier', '/photos?favourite=true', '/months'],
    ...[`/photos?album=${album.id}`, `${first.statusUrl}/versions`, `${heron.statusUrl}/history`],
    ...['/albums', '/account', '/issues', `${shared}/photos`],
  ];
}

/** Cat's photos, which that release stacked by their names and hashes alone. */
async function fillStacks(app, cat) {
  const dav = new DavClient(cat);
  const files = {
    'live.jpg': pictureTaken(TAKEN),
    'live.mov': clip(),
    'live.aae': uniqueXmp(),
    'raw.jpg': pictureTaken(TAKEN),
    'raw.dng': rawTaken.dng(TAKEN),
    'marked.jpg': pictureTaken(OLD, { id: APPLE_ID }),
    'marked.mov': clip(undefined, { 'content.identifier': APPLE_ID }),
    'false.jpg': pictureTaken(OLD),
    'false.mov': clip(),
    'false.dng': rawTaken.dng(TAKEN),
    'false.dng.xmp': uniqueXmp(),
    'binned.jpg': pictureTaken(OLD),
    'binned.mov': clip(),
    'alone.jpg': pictureTaken(TAKEN),
    'alone.mov': clip(),
    'captioned.mov': clip(),
    'purged.jpg': pictureTaken(OLD),
  };
  for (const [name, bytes] of Object.entries(files)) await dav.put(name, bytes);
  const photos = await tiles(cat);
  await edit(cat, photos['captioned.mov'], { caption: 'First steps' });
  await dav.put('captioned.jpg', pictureTaken(TAKEN));
  expect(204, await cat.delete(photos['binned.jpg'].statusUrl));
  expect(204, await cat.delete(`/photos/${photos['alone.jpg'].companions[0].id}`));
  expect(204, await cat.delete(`${photos['purged.jpg'].statusUrl}?permanent=true`));
  await dav.put('purged.mov', clip());

  const album = await albumOf(cat, 'Party');
  const link = await share(cat, { albumId: album.id, allowUpload: true, allowView: true });
  const bytes = uniqueJpeg();
  await (await guestOf(app, link, 'Gus')).add(bytes, 'twice.jpg');
  const copy = await (await guestOf(app, link, 'Ida')).add(bytes, 'twice.jpg');
  await edit(cat, copy, { favourite: true });
  await idle(app);
}

const [name] = process.argv.slice(2);
if (!name) throw new Error('Name the archive, as in schema-10.');
const app = await new Appliance().start();
try {
  const ann = await app.addUser('ann', { admin: true, password: true });
  const [bob, cat, dan] = [
    await app.addUser('bob'),
    await app.addUser('cat'),
    await app.addUser('dan'),
  ];
  const paths = await fillLibrary(app, ann, bob);
  await fillStacks(app, cat);
  const answers = {};
  for (const each of paths) answers[each] = expect(200, await ann.get(each));

  await app.admin('pause', 'scan');
  const queued = expect(202, await dan.upload(uniqueJpeg(), 'queued.jpg')).id;
  await app.admin('backup', path.join(app.folder, 'backup'));
  await app.stop();
  const facts = JSON.stringify({ answers, queued, token: ann.token });
  fs.writeFileSync(path.join(app.folder, 'facts.json'), facts);
  const archive = path.resolve(`tests/releases/${name}.tar.gz`);
  const contents = ['--exclude=ballast', 'data', 'backup', 'facts.json'];
  pipe('tar', [
    '--owner=0',
    '--group=0',
    '--numeric-owner',
    '-C',
    app.folder,
    '-czf',
    archive,
    ...contents,
  ]);
} finally {
  await app.close();
}
