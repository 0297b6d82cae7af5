// Camera RAW files, through the real server and its sandbox.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { needsRelease, startWithMember } from '../../support/appliance.js';
import { assertQuartersOf, BLUE, GREEN, RED, sizeOf } from '../../support/colours.js';
import { visit } from '../../support/links.js';
import { dng, embeddedJpeg, PLACE, rawsAround, TAKEN } from '../../support/raws.js';
import { until } from '../../support/wait.js';

const SIZE = [1500, 1000];
const DEVELOPED = [RED, GREEN, GREEN, GREEN];
const EMBEDDED = [RED, BLUE, BLUE, BLUE];
const UNKNOWN_COMPRESSION = 52546;
const large = embeddedJpeg(...SIZE);
const small = embeddedJpeg(600, 400);

let app;
let ann;
before(async () => ({ app, ann } = await startWithMember(null, { max_post: '64M' })));
after(() => app.close());

async function assertShows(file, size, quarters) {
  const photo = await ann.addReady(file);
  assert.deepEqual([photo.width, photo.height, photo.kind], [...size, 'photo']);
  assertQuartersOf((await ann.get(photo.thumbs.s)).bytes, quarters);
  return photo;
}

function assertDescribed({ takenAt, camera, place }) {
  const found = [takenAt, camera, place?.latitude, place?.longitude];
  assert.deepEqual(found, [TAKEN, 'Sleet R1', PLACE.latitude, PLACE.longitude]);
}

test('the embedded JPEG is used if it is large enough, and else the sensor data', async () => {
  assertDescribed(await assertShows(dng({ size: SIZE, jpeg: large }), SIZE, EMBEDDED));
  assertDescribed(await assertShows(dng({ size: SIZE }), SIZE, DEVELOPED));
  const photo = await assertShows(dng({ size: SIZE, jpeg: small }), SIZE, DEVELOPED);
  assert.equal(sizeOf((await ann.get(photo.thumbs.l)).bytes), '1200x800');
});

test('a damaged JPEG gives way to the sensor data', async () => {
  const jpeg = Buffer.concat([large.subarray(0, large.length / 2), large.subarray(-2)]);
  await assertShows(dng({ size: SIZE, jpeg }), SIZE, DEVELOPED);
});

test('either picture is turned upright, but a JPEG that is upright already is not', async () => {
  const size = [600, 400];
  await assertShows(dng({ size, orientation: 6 }), [400, 600], [GREEN, RED, GREEN, GREEN]);
  await assertShows(dng({ size, orientation: 3 }), size, [GREEN, GREEN, GREEN, RED]);
  const turned = dng({ size, jpeg: small, orientation: 8 });
  await assertShows(turned, [400, 600], [BLUE, BLUE, RED, BLUE]);
  const upright = dng({ size, jpeg: embeddedJpeg(400, 600), orientation: 6 });
  await assertShows(upright, [400, 600], EMBEDDED);
});

test('a picture keeps the shape to which its camera was set', async () => {
  await assertShows(dng({ size: SIZE, jpeg: embeddedJpeg(1280, 720) }), [1500, 844], EMBEDDED);
});

test('a file that LibRaw cannot read is shown by its JPEG, whatever the maker', async () => {
  for (const [type, rawAround] of Object.entries(rawsAround)) {
    const photo = await assertShows(rawAround(small, 6), [400, 600], [BLUE, RED, BLUE, BLUE]);
    assert.equal(photo.contentType, type);
    assertDescribed(photo);
  }
  const newer = dng({ size: SIZE, jpeg: small, compression: UNKNOWN_COMPRESSION });
  await assertShows(newer, [600, 400], EMBEDDED);
});

test('a damaged file says why, keeps its date, and can be downloaded', async () => {
  const whole = dng({ size: SIZE, jpeg: large });
  const LOSSY_JPEG = 34892;
  const cases = [
    [whole.subarray(0, -1000), 'truncated', /ends after/],
    [dng({ size: SIZE, jpeg: small, compression: LOSSY_JPEG }), 'corrupt', /sensor data/],
    [dng({ size: SIZE, compression: UNKNOWN_COMPRESSION }), 'unsupported_format', /LibRaw/],
    [rawsAround['image/x-canon-cr3'](small, 1).subarray(0, -9), 'truncated', /ends after/],
    [rawsAround['image/x-fuji-raf'](small, 1).subarray(0, -9), 'truncated', /ends after/],
  ];
  for (const [file, reason, cause] of cases) {
    const photo = await ann.add(file, 'damaged.dng');
    assert.deepEqual([photo.status, photo.reason, photo.takenAt], ['failed', reason, TAKEN]);
    assert.match(photo.message, cause);
    assert.ok((await ann.get(photo.originalUrl)).bytes.equals(file));
  }
});

test('the metadata stage reads a RAW again without new thumbnails', async (t) => {
  const old = await startWithMember(t);
  const photo = await old.ann.addReady(dng({ size: [300, 200] }));
  await old.app.stop();
  old.app.sql(`UPDATE versions SET camera = NULL;
               DELETE FROM stage_results WHERE stage = 'metadata';
               DELETE FROM cursor_tasks WHERE name = 'metadata';`);
  await old.app.start();
  await until('it is read', async () => (await old.ann.settled(photo.id)).camera);
  const now = await old.ann.settled(photo.id);
  assertDescribed(now);
  assert.deepEqual(now.thumbs, photo.thumbs);
});

test('a link that hides places gives a thumbnail for the file', async () => {
  const photo = await ann.addReady(dng({ size: [300, 200] }));
  const visitor = await visit(ann, { photoId: photo.id, allowDownload: true });
  const answer = await visitor.get(`/photos/${photo.id}/original`);
  assert.equal(answer.headers['content-type'], 'image/webp');
  assert.ok(answer.bytes.equals((await ann.get(photo.thumbs.l)).bytes));
});

test('a large file gets the memory that it asks for, or says how much', needsRelease, async (t) => {
  const file = dng({ size: [6000, 4400] });
  await assertShows(file, [6000, 4400], DEVELOPED);
  const tight = await startWithMember(t, { render_memory: '128M', max_post: '64M' });
  const photo = await tight.ann.add(file, 'large.dng');
  assert.equal(photo.reason, 'too_large');
  assert.match(photo.message, /render_memory/);
});
