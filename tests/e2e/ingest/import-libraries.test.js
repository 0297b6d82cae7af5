// import: of what iCloud, Google Photos, Apple's Photos, phones and file servers really hold.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { addDavMember, families } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import {
  assertReasons,
  byName,
  timelineOf,
  transferFor,
  tree,
  zipOf,
} from '../../support/imports.js';
import { pictureTaken, uniqueMovie } from '../../support/pairs.js';

let app;
before(async () => {
  app = await startAppliance();
});
after(() => app.close());

const newMember = async () => (await addDavMember(app)).api;
const importFor = (client, ...args) => transferFor(client, 'import', ...args);
const photosOf = async (client) => byName(await timelineOf(client));
const albumsOf = async (client) =>
  expect(200, await client.get('/albums'))
    .map(({ title }) => title)
    .sort();
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, file]) => [`${folder}/${name}`, file]));

const HEADER = 'imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount';
const MAY_5 = '"Friday May 5,2023 10:00 PM GMT"';
const row = (name, flags = 'no,no,no', date = MAY_5) => `${name},x,${flags},${date},0`;

test('a copy of iCloud Photos brings dates, favourites and albums across its parts', async () => {
  const ann = await newMember();
  const first = {
    'Photos/star.jpg': uniqueJpeg(),
    'Photos/hidden.jpg': uniqueJpeg(),
    'Photos/deleted.jpg': uniqueJpeg(),
    'Photos/twice.jpg': uniqueJpeg(),
    'Photos/Photo Details.csv': [
      HEADER,
      row('star.jpg', 'yes,no,no'),
      row('hidden.jpg', 'no,yes,no'),
      row('deleted.jpg', 'no,no,yes'),
      row('twice.jpg'),
    ].join('\n'),
    'Albums/Dunes.csv': 'Images\nstar.jpg\n"a, b.jpg"\n',
    'Albums/Unsure.csv': 'Images\ntwice.jpg\n',
    'Memories/Summer.csv': 'imageName\nstar.jpg\n',
  };
  const second = {
    'Photos/a, b.jpg': pictureTaken('2023:05:06 00:00:37'),
    'Photos/twice.jpg': uniqueJpeg(),
    'Photos/Photo Details-1.csv': `\ufeff${HEADER}\r\n${row('"a, b.jpg"')}\r\n${row('twice.jpg', undefined, '"Monday January 2,2012 12:05\u202fAM GMT"')}\r\n`,
    'Recently Deleted/binned.jpg': uniqueJpeg(),
  };
  const root = tree(app, { ...inFolder('Part 1', first), 'Part 2.zip': zipOf(app, second) });
  const summary = await importFor(ann, root, '--albums-from-folders');
  assert.deepEqual([summary.status, summary.imported], [0, 5]);
  assertReasons(summary.leftOut, {
    'deleted.jpg': /Recently Deleted/,
    'binned.jpg': /Recently Deleted/,
    'Unsure.csv': /twice.jpg, since several photos have that name/,
    'Summer.csv': /no picture/,
  });

  const all = await timelineOf(ann);
  const { 'star.jpg': star, 'a, b.jpg': dated, 'hidden.jpg': hidden } = byName(all);
  const instantOf = ({ takenAt }) => new Date(takenAt).toISOString().slice(0, 16);
  assert.deepEqual(
    [instantOf(star), star.dateSource, star.favourite, star.albums, hidden.archived],
    ['2023-05-05T22:00', 'sidecar', true, ['Dunes'], true],
  );
  assert.deepEqual([dated.takenAt, dated.albums], ['2023-05-06T00:00:37', ['Dunes']]);
  const twins = all.filter(({ filename }) => filename === 'twice.jpg');
  assert.deepEqual(twins.map(instantOf).sort(), ['2012-01-02T00:05', '2023-05-05T22:00']);
  assert.deepEqual(await albumsOf(ann), ['Dunes']);
});

test('a list that cannot be read is named with its cause, and its photos go in', async () => {
  const ann = await newMember();
  const lists = {
    date: [`${HEADER}\n${row('a.jpg', 'yes,no,no', '05/06/2023')}`, /row 2: .*"05\/06\/2023"/],
    quote: [`${HEADER}\n"a.jpg,x`, /quotation mark is not closed/],
    wide: [Buffer.from(`\ufeff${HEADER}`, 'utf16le'), /not text in UTF-8/],
    empty: ['name,size\n', /no column named imgName/],
  };
  const files = {};
  const reasons = {};
  for (const [name, [list, reason]] of Object.entries(lists)) {
    files[`${name}/a.jpg`] = uniqueJpeg();
    files[`${name}/Photo Details-${name}.csv`] = list;
    reasons[`Photo Details-${name}.csv`] = reason;
  }
  const summary = await importFor(ann, tree(app, files));
  assert.deepEqual([summary.status, summary.imported], [1, 4]);
  assertReasons(summary.failed, reasons);
  assert.equal((await timelineOf(ann)).filter(({ favourite }) => favourite).length, 1);
});

const sidecar = (title, more) => ({
  title,
  description: 'Kites',
  photoTakenTime: { timestamp: '1311076800' },
  ...more,
});

test('a Takeout’s sidecars are found under odd names, and its years are no albums', async () => {
  const ann = await newMember();
  const described = ['Soup.jpg', 'B(1).jpg', 'C.jpg', 'C-edited(1).jpg', 'Mo\u0308we.jpg'];
  const root = tree(app, {
    ...inFolder('Takeout/Google Fotos/2011 年の写真', {
      ...Object.fromEntries(described.map((name) => [name, uniqueJpeg()])),
      'Soup.supplemental-metadata.json': sidecar('Soup'),
      'B.JPG(1).json': sidecar('B.JPG'),
      'C.jpg.json': sidecar('C.jpg'),
      'Möwe.jpg.json': sidecar('Möwe.jpg'),
      'PXL_1.MP.jpg': uniqueJpeg(),
      'PXL_1.MP': uniqueMovie(),
      'PXL_1.MP.jpg.json': sidecar('PXL_1.MP.jpg', { trashed: true }),
    }),
    'Takeout/Google Fotos/Untitled/u.jpg': uniqueJpeg(),
    'Takeout/Google Fotos/Untitled/metadata.json': { title: '' },
    'Takeout/Google Fotos/Rom 2011/r.jpg': uniqueJpeg(),
    'Takeout/Google Fotos/Rom 2011/Metadaten.json': { title: 'Rom 2011' },
  });
  const summary = await importFor(ann, root, '--albums-from-folders');
  assertReasons(summary.leftOut, { 'PXL_1.MP.jpg': /trash/, 'PXL_1.MP': /trash/ });
  const photos = await photosOf(ann);
  for (const name of described) {
    const { caption, takenAt } = photos[name];
    assert.deepEqual([name, caption, takenAt?.slice(0, 10)], [name, 'Kites', '2011-07-19']);
  }
  assert.deepEqual(await albumsOf(ann), ['Rom 2011']);
});

test('a changed sidecar is read again, below the owner’s edits', async () => {
  const ann = await newMember();
  const root = tree(app, { 'a.jpg': uniqueJpeg(), 'b.jpg': uniqueJpeg() });
  const importWith = async (more) => {
    for (const name of ['a.jpg', 'b.jpg']) {
      fs.writeFileSync(`${root}/${name}.json`, JSON.stringify(sidecar(name, more)));
    }
    assert.equal((await importFor(ann, root)).status, 0);
    return photosOf(ann);
  };
  const { 'b.jpg': edited } = await importWith({ geoData: { latitude: 0, longitude: 0 } });
  assert.deepEqual([edited.place, edited.dateSource], [null, 'sidecar']);
  const edits = { caption: 'Mine', takenAt: '1987-06-05T04:03:02' };
  expect(200, await ann.request('PATCH', `/photos/${edited.id}`, edits));

  const { 'a.jpg': a, 'b.jpg': b } = await importWith({
    description: 'Dunes',
    photoTakenTime: { timestamp: '1701406860' },
    people: [{ name: 'Mira' }],
    geoData: { latitude: 34.05, longitude: -118.25 },
    archived: true,
  });
  assert.deepEqual(
    [a.caption, a.takenAt, a.people, a.place.longitude, a.archived],
    ['Dunes', '2023-11-30T21:01:00-08:00', ['Mira'], -118.25, true],
  );
  assert.deepEqual([b.caption, b.takenAt, b.people], [edits.caption, edits.takenAt, ['Mira']]);
});

test('recycle bins, snapshots, previews and unfinished files stay out, by any source', async () => {
  const { api, dav } = await addDavMember(app);
  const library = 'Photos Library.photoslibrary';
  const junk = [
    ...['@Recycle', '.recycle/ann', '#snapshot/1', '.zfs/snapshot/1'].map((at) => `${at}/a.jpg`),
    `${library}/resources/derivatives/7/a_1_105_c.jpeg`,
    '.pending-1700000000-a.jpg',
  ];
  const kept = [`${library}/originals/7/a.jpeg`, 'resources/derivatives/b.jpg'];
  const files = Object.fromEntries([...junk, ...kept].map((name) => [name, uniqueJpeg()]));
  const root = tree(app, files);
  assert.equal((await importFor(api, `${root}/${library}`, '--albums-from-folders')).imported, 1);
  assert.deepEqual(await albumsOf(api), []);
  assert.equal((await importFor(api, root)).imported, 1);
  for (const name of junk) await dav.put(name, files[name]);
  assert.deepEqual(await families(api), { 'a.jpeg': [], 'b.jpg': [] });
  assert.equal((await importFor(api, `${root}/@Recycle`)).imported, 1, 'when it is named');
});

test('a file with no ending is taken by its first bytes', async () => {
  const ann = await newMember();
  const root = tree(app, {
    drone: uniqueJpeg(),
    'clip 2019.06.05': uniqueMovie(),
    'in.zip': zipOf(app, { LICENSE: 'text', zipped: uniqueJpeg() }),
    'a.jpg_original': uniqueJpeg(),
    README: 'text',
  });
  const { leftOut } = await importFor(ann, root);
  assertReasons(leftOut, { README: /no pic/, LICENSE: /no pic/, 'a.jpg_original': /no pic/ });
  assert.deepEqual(Object.keys(await photosOf(ann)).sort(), ['clip 2019.06.05', 'drone', 'zipped']);
});

test('an album’s title is one title, however its accents are encoded', async () => {
  const ann = await newMember();
  const zip = zipOf(app, { 'Brucke/c.jpg': uniqueJpeg() }, '-0').toString('latin1');
  for (const files of [
    { 'Bru\u0308cke/a.jpg': uniqueJpeg() },
    { 'Brücke/b.jpg': uniqueJpeg() },
    { 'dos.zip': Buffer.from(zip.replaceAll('Brucke', 'Br\x81cke'), 'latin1') },
  ]) {
    await importFor(ann, tree(app, files), '--albums-from-folders');
  }
  const albums = (await timelineOf(ann)).map((photo) => photo.albums);
  assert.deepEqual(albums, [['Brücke'], ['Brücke'], ['Brücke']]);
  assert.deepEqual(await albumsOf(ann), ['Brücke']);
});
