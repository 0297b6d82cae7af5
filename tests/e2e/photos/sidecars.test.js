// An XMP sidecar describes its picture for as long as it is its companion, and the metadata stage
// brings sidecars and embedded values to a library from before they were read.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { DavClient, idle, tiles } from '../../support/dav.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { assertSound } from '../../support/maintenance.js';
import { uniqueMovie } from '../../support/pairs.js';
import { finish, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const xmp = (attributes, elements = '') =>
  Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="${randomUUID()}">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:crs="urn:settings" ${attributes}>${elements}
</rdf:Description></rdf:RDF></x:xmpmeta>`);

const KITES = `dc:description="Kites on the düne" exif:DateTimeOriginal="1987-06-05T04:03:02"
  exif:GPSLatitude="12,30.0S" exif:GPSLongitude="45,15.0W" xmp:Rating="4"`;
const KEYWORD = '<dc:subject><rdf:Bag><rdf:li>kite</rdf:li></rdf:Bag></dc:subject>';
const FROM_KITES = {
  caption: 'Kites on the düne',
  takenAt: '1987-06-05T04:03:02',
  dateSource: 'sidecar',
  place: { latitude: -12.5, longitude: -45.25, name: null, region: 'Bahia', country: 'Brazil' },
  rating: 4,
  tags: ['kite'],
};

function assertHas(photo, fields) {
  const found = Object.fromEntries(Object.keys(fields).map((name) => [name, photo[name]]));
  assert.deepEqual(found, fields);
}

describe('an XMP sidecar', () => {
  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => app.close());

  /** Sends the files in turn, and gives the tile of STEM.jpg. */
  async function send(stem, ...files) {
    for (const [ending, bytes] of files) {
      await new DavClient(ann).put(`${stem}.${ending}`, bytes);
      await idle(app);
    }
    return (await tiles(ann))[`${stem}.jpg`];
  }

  test('applies whichever arrives first, and is searched', async () => {
    const picture = () => ['jpg', withTags(uniqueJpeg(), '-Title=Own', '-Description=Own')];
    const sidecar = () => ['xmp', xmp(KITES, KEYWORD)];
    assertHas(await send('early', sidecar(), picture()), { ...FROM_KITES, title: 'Own' });
    assertHas(await send('late', picture(), sidecar()), { ...FROM_KITES, title: 'Own' });
    const found = await tiles(ann, '&q=dune&tag=kite&rating=4&from=1987&to=1987');
    assert.deepEqual(Object.keys(found).sort(), ['early.jpg', 'late.jpg']);
    assert.equal(app.count(`inbox WHERE consumer = 'metadata'`), 0, 'no file is read twice');
  });

  test('dates by CreateDate only a picture without a capture time', async () => {
    const created = () => ['xmp', xmp('xmp:CreateDate="1987-06-05T04:03:02"')];
    const dated = () => withTags(uniqueJpeg(), '-DateTimeOriginal=2001:02:03 04:05:06');
    const captured = { takenAt: '2001-02-03T04:05:06', dateSource: 'capture' };
    const scan = await send('scan', ['jpg', uniqueJpeg()], created());
    assertHas(scan, { takenAt: '1987-06-05T04:03:02', dateSource: 'sidecar' });
    assertHas(await send('camera', ['jpg', dated()], created()), captured);
    const modified = ['xmp', xmp('xmp:ModifyDate="1987-06-05T04:03:02"')];
    assertHas(await send('edited', ['jpg', uniqueJpeg()], modified), { takenAt: null });

    await finish(ann, await transfer(ann, dated(), { replaces: scan.id, filename: 'scan.jpg' }));
    await idle(app);
    assertHas(await ann.settled(scan.id), captured);
  });

  test('keeps the lines of a caption, as the picture does, but not of a title', async () => {
    const own = withTags(uniqueJpeg(), '-IPTC:Caption-Abstract=One\r\ntwo\rthree');
    assertHas(await send('lines', ['jpg', own]), { caption: 'One\ntwo\nthree' });
    const sidecar = xmp('dc:description="Kites &#xA;&#xA; Dune" dc:title="Two&#xA;lines"');
    assertHas(await send('lines', ['xmp', sidecar]), {
      caption: 'Kites\n\nDune',
      title: 'Two lines',
    });
  });

  test('applies to a video', async () => {
    await send('clip', ['mp4', uniqueMovie(2)], ['mp4.xmp', xmp(KITES, KEYWORD)]);
    assertHas((await tiles(ann))['clip.mp4'], FROM_KITES);
  });

  test('is read again when it changes, below the edits of the owner', async () => {
    const first = xmp(KITES, KEYWORD);
    const { id } = await send('changed', ['jpg', uniqueJpeg()], ['xmp', first]);
    expect(200, await ann.request('PATCH', `/photos/${id}`, { caption: 'Mine' }));
    const changed = await send('changed', ['xmp', xmp('dc:description="New" xmp:Rating="1"')]);
    assertHas(changed, { caption: 'Mine', rating: 1, tags: [], place: null, takenAt: null });
    const unedited = expect(200, await ann.request('PATCH', `/photos/${id}`, { caption: null }));
    assert.equal(unedited.caption, 'New');
    assertHas(await send('changed', ['xmp', first]), FROM_KITES);
  });

  test('stops applying when it is detached or deleted', async () => {
    const removals = {
      detached: (id) => ann.post(`/photos/${id}/detach`),
      trashed: (id) => ann.delete(`/photos/${id}`),
      purged: (id) => ann.delete(`/photos/${id}?permanent=true`),
    };
    for (const [stem, remove] of Object.entries(removals)) {
      const photo = await send(stem, ['jpg', uniqueJpeg()], ['xmp', xmp(KITES)]);
      assert.equal(photo.rating, 4);
      assert.ok((await remove(photo.companions[0].id)).status < 300);
      const left = await ann.settled(photo.id);
      assertHas(left, { caption: null, place: null, takenAt: null });
    }
    await assertSound(app);
  });

  test('may be UTF-16, or hold a value of many megabytes', async () => {
    const utf16 = Buffer.from(`\ufeff${xmp(KITES, KEYWORD)}`, 'utf16le');
    const forms = {
      little: utf16,
      big: Buffer.from(utf16).swap16(),
      masks: xmp(`crs:Table="${'x'.repeat(9e6)}" ${KITES}`, KEYWORD),
    };
    for (const [stem, bytes] of Object.entries(forms)) {
      assertHas(await send(stem, ['jpg', uniqueJpeg()], ['xmp', bytes]), FROM_KITES);
    }
  });

  test('says how it is damaged, and leaves the last intact one in force', async () => {
    await send('damaged', ['jpg', uniqueJpeg()], ['xmp', xmp(KITES, KEYWORD)]);
    const entity = `<!DOCTYPE x [<!ENTITY a "b">]><x:xmpmeta xmlns:x="adobe:ns:meta/"/>`;
    for (const [reason, cause, bytes] of [
      ['truncated', /cut short.*line 6/, xmp('xmp:Rating="1"').subarray(0, -25)],
      ['corrupt', /line 5: mismatched tag/, xmp('xmp:Rating="1"', '<dc:title></dc:subject>')],
      ['corrupt', /DOCTYPE/, Buffer.from(entity)],
    ]) {
      const photo = await send('damaged', ['xmp', bytes]);
      assertHas(photo, FROM_KITES);
      const sidecar = await ann.settled(photo.companions[0].id);
      assert.equal(sidecar.reason, reason);
      assert.match(sidecar.message, cause);
      assert.match(photo.companions[0].problem, cause);
    }
  });
});

test('a backfill reads files and sidecars again, and keeps thumbnails and edits', async (t) => {
  const { app, ann } = await startWithMember(t);
  const dav = new DavClient(ann);
  await dav.put('scan.jpg', uniqueJpeg());
  await dav.put('scan.xmp', xmp(KITES, KEYWORD));
  const tags = ['-IPTC:Keywords=lighthouse', '-Title=Breakwater', '-Rating=5'];
  const { id } = await ann.add(withTags(uniqueJpeg(), ...tags), 'tagged.jpg');
  expect(200, await ann.request('PATCH', `/photos/${id}`, { rating: 2 }));
  const read = await tiles(ann);

  await app.stop();
  app.sql(`
    UPDATE versions SET content_type = 'text/plain' WHERE filename = 'scan.xmp';
    UPDATE versions SET file_title = NULL, file_caption = NULL, file_tags = NULL,
      file_rating = NULL, latitude = NULL, longitude = NULL, taken_time = NULL;
    UPDATE photos SET sidecar_caption = NULL, sidecar_tags = NULL, sidecar_rating = NULL,
      sidecar_latitude = NULL, sidecar_longitude = NULL, sidecar_time = NULL;
    DELETE FROM stage_results WHERE stage = 'metadata';
    DELETE FROM cursor_tasks WHERE name = 'metadata';`);
  const renders = app.count(`inbox WHERE consumer = 'render'`);
  await app.start();
  await until('all are read', () => app.count(`stage_results WHERE stage = 'metadata'`) === 3);

  const { 'scan.jpg': scan, 'tagged.jpg': tagged } = await tiles(ann);
  assertHas(scan, { ...FROM_KITES, thumbs: read['scan.jpg'].thumbs });
  assertHas(tagged, { title: 'Breakwater', tags: ['lighthouse'], rating: 2 });
  assert.deepEqual(Object.keys(await tiles(ann, '&q=breakwater')), ['tagged.jpg']);
  assert.equal(app.count(`inbox WHERE consumer = 'render'`), renders);
  await assertSound(app);
});
