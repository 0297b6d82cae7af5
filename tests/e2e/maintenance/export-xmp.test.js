// export: its XMP sidecars, and that an import of it loses no field.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueXmp } from '../../support/dav.js';
import { pipe, uniqueJpeg } from '../../support/fixtures.js';
import { byName, listing, timelineOf, transferFor, tree } from '../../support/imports.js';
import { pictureTaken, rawTaken, uniqueMovie } from '../../support/pairs.js';

const TAKEN = '2024:04:04 10:00:00';
const NOWHERE = { latitude: 0, longitude: 0 };
const CAPTION = 'Kites & <dunes>,\n"微信"';

const ownXmp = (title) => `<x:xmpmeta xmlns:x="adobe:ns:meta/">
  <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">
  <dc:title><rdf:Alt><rdf:li xml:lang="x-default">${title}</rdf:li></rdf:Alt></dc:title>
  <dc:description><rdf:Alt><rdf:li xml:lang="x-default">Theirs</rdf:li></rdf:Alt></dc:description>
  </rdf:Description></rdf:RDF></x:xmpmeta>`;

function library() {
  const live = (name, id = randomUUID().toUpperCase()) => ({
    [`${name}.jpg`]: pictureTaken(TAKEN, { id }),
    [`${name} clip.mov`]: uniqueMovie(2, { keys: { 'content.identifier': id } }),
  });
  const aae = (folder) => ({
    [`${folder}/IMG_1.JPG`]: pictureTaken(TAKEN),
    [`${folder}/IMG_1.AAE`]: uniqueXmp(),
    [`${folder}/IMG_O1.AAE`]: uniqueXmp(),
  });
  return {
    'full.jpg': uniqueJpeg(),
    'full.jpg.json': {
      title: 'full.jpg',
      description: CAPTION,
      photoTakenTime: { timestamp: '1311076800' },
      people: [{ name: 'Mira' }, { name: 'Ann' }],
      geoData: { latitude: -12.5, longitude: -45.25 },
      favorited: true,
      archived: true,
    },
    'scan.jpg': uniqueJpeg(),
    'own.jpg': pictureTaken(TAKEN),
    'own.jpg.xmp': ownXmp('First'),
    'later.jpg': pictureTaken(TAKEN),
    'PXL_1.MP.jpg': uniqueJpeg(),
    'PXL_1.MP': uniqueMovie(),
    'PXL_1.dng': rawTaken.dng(TAKEN),
    ...live('live'),
    ...live('parted'),
    ...aae('one'),
    ...aae('two'),
  };
}

/** All that an import must bring back, in an order that does not depend on ids. */
async function essence(client) {
  const names = `filename sha256 title caption tags people rating place archived favourite albums
    takenAt datePrecision dateSource`.split(/\s+/);
  return (await timelineOf(client))
    .map((photo) => ({
      ...Object.fromEntries(names.map((name) => [name, photo[name]])),
      sortAt: photo.sortAt.slice(0, 19),
      companions: photo.companions.map(({ filename, size }) => `${filename} ${size}`).sort(),
    }))
    .sort((a, b) => a.sha256.localeCompare(b.sha256));
}

test('export writes XMP, and an import of it loses nothing', async (t) => {
  const { app, ann } = await startWithMember(t);
  const out = path.join(app.folder, 'out');
  const source = tree(app, library());
  await transferFor(ann, 'import', source, '--albums-from-folders');
  const photos = byName(await timelineOf(ann));
  const edit = async (name, edits) =>
    expect(200, await ann.request('PATCH', `/photos/${photos[name].id}`, edits));
  await edit('full.jpg', { title: 'Breakwater', tags: ['Travel/Portugal'], rating: 4 });
  await edit('scan.jpg', { takenAt: '1987-06' });
  await edit('own.jpg', { caption: 'Mine' });
  expect(200, await ann.post(`/photos/${photos['parted.jpg'].companions[0].id}/detach`));

  const exported = async () => {
    const summary = await transferFor(ann, 'export', out);
    assert.deepEqual([summary.status, summary.leftOut], [0, []]);
    return summary;
  };
  const read = (name) => fs.readFileSync(`${out}/${name}`, 'utf8');
  const tagsOf = (name) => JSON.parse(pipe('exiftool', ['-j', '-n', `${out}/${name}`]))[0];
  await exported();

  await t.test('exiftool reads each field', () => {
    const { Title, Description, HierarchicalSubject, Subject, PersonInImage, Rating, ...rest } =
      tagsOf('2011/07/full.jpg.xmp');
    assert.deepEqual(
      [Title, Description, HierarchicalSubject, Subject, PersonInImage, Rating],
      ['Breakwater', CAPTION, 'Travel|Portugal', 'Portugal', ['Mira', 'Ann'], 4],
    );
    assert.deepEqual(
      [rest.GPSLatitude, rest.GPSLongitude, rest.DateTimeOriginal, rest.Warning],
      [-12.5, -45.25, '2011:07:19 09:00:00-03:00', undefined],
    );
    assert.equal(tagsOf('1987/06/scan.jpg.xmp').DateCreated, '1987:06');
    assert.equal(tagsOf('2024/04/live.mov.xmp').DateTimeOriginal, TAKEN);
  });

  await t.test('the owner’s own sidecar keeps its name and its bytes', () => {
    assert.equal(read('2024/04/own.jpg.xmp'), ownXmp('First'));
    const { Title, Description } = tagsOf('2024/04/own.jpg.sleetgarden.xmp');
    assert.deepEqual([Title, Description], ['First', 'Mine']);
  });

  await t.test('every field and companion comes back, and nothing is added', async () => {
    const cat = await app.addUser('cat');
    const expected = await essence(ann);
    assert.equal(expected.flatMap(({ companions }) => companions).length, 8);
    for (let run = 0; run < 2; run++) {
      const summary = await transferFor(cat, 'import', out);
      assert.deepEqual([summary.status, summary.leftOut], [0, []]);
      assert.deepEqual(await essence(cat), expected);
    }
  });

  await t.test('the XMP alone brings back what it holds', async () => {
    const names = ['2011/07/full.jpg', '1987/06/scan.jpg'].flatMap((name) => [name, `${name}.xmp`]);
    const files = names.map((name) => [name, fs.readFileSync(`${out}/${name}`)]);
    const bob = await app.addUser('bob');
    await transferFor(bob, 'import', tree(app, Object.fromEntries(files)));
    const [own, imported] = [byName(await timelineOf(ann)), byName(await timelineOf(bob))];
    for (const name of ['full.jpg', 'scan.jpg']) {
      for (const field of 'title tags people rating place takenAt datePrecision'.split(' ')) {
        assert.deepEqual(imported[name][field], own[name][field], `${field} of ${name}`);
      }
    }
  });

  await t.test('a second export changes nothing', async () => {
    const before = listing(out);
    const again = await exported();
    assert.deepEqual([again.exported, again.sidecarsUpdated], [0, 0]);
    assert.deepEqual(listing(out), before);
  });

  await t.test('a later export brings later edits, but not over those made since', async () => {
    const eve = await app.addUser('eve');
    await transferFor(eve, 'import', out);
    const { id } = byName(await timelineOf(eve))['scan.jpg'];
    expect(200, await eve.request('PATCH', `/photos/${id}`, { takenAt: '1990' }));
    await edit('scan.jpg', { takenAt: '1987-07' });
    await edit('own.jpg', { caption: 'Mine again' });
    await exported();
    await transferFor(eve, 'import', out);
    const { 'scan.jpg': scan, 'own.jpg': own } = byName(await timelineOf(eve));
    assert.deepEqual([scan.takenAt.slice(0, 4), own.caption], ['1990', 'Mine again']);
  });

  await t.test('its XMP follows edits, and gives way to what others wrote', async () => {
    fs.writeFileSync(`${out}/1987/06/scan.jpg.xmp`, ownXmp('By hand'));
    fs.writeFileSync(`${source}/later.jpg.xmp`, ownXmp('Sent later'));
    await transferFor(ann, 'import', source);
    for (const name of ['full.jpg', 'scan.jpg']) await edit(name, { caption: 'New' });
    await timelineOf(ann);
    await exported();

    assert.equal(tagsOf('2011/07/full.jpg.xmp').Description, 'New');
    assert.equal(read('1987/06/scan.jpg.xmp'), ownXmp('By hand'));
    assert.equal(tagsOf('1987/06/scan.jpg.sleetgarden.xmp').Description, 'New');
    assert.equal(read('2024/04/later.jpg.xmp'), ownXmp('Sent later'));

    const dan = await app.addUser('dan');
    await transferFor(dan, 'import', out);
    const { companions, caption } = byName(await timelineOf(dan))['scan.jpg'];
    assert.deepEqual(
      [companions.map(({ filename }) => filename), caption],
      [['scan.jpg.xmp'], 'New'],
    );
  });

  await t.test('what the owner has removed is written as an empty value', async () => {
    await edit('full.jpg', { title: '', caption: '', tags: [], people: [], place: NOWHERE });
    await exported();
    const tags = tagsOf('2011/07/full.jpg.xmp');
    for (const name of 'Title Description Subject PersonInImage GPSLatitude GPSLongitude'.split(
      ' ',
    ))
      assert.equal(tags[name], '', name);
    assert.equal(tags.Warning, undefined);
  });
});
