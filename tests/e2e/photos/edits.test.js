// Edits in bulk and their undoing, and rotation wherever a picture is shown or leaves the library.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { assertQuartersOf, BLUE, RED, sizeOf } from '../../support/colours.js';
import { convert, pipe, uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, visit } from '../../support/links.js';
import { assertSound, rot } from '../../support/maintenance.js';
import { pictureTaken, uniqueMovie } from '../../support/pairs.js';
import { embeddedJpeg } from '../../support/raws.js';
import { finish, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

/** Where the card's red quarter is after each rotation. */
const CORNERS = {
  0: [RED, BLUE, BLUE, BLUE],
  90: [BLUE, RED, BLUE, BLUE],
  180: [BLUE, BLUE, BLUE, RED],
  270: [BLUE, BLUE, RED, BLUE],
};
const card = embeddedJpeg(1300, 200);
const unique = (bytes) => Buffer.concat([bytes, Buffer.from(randomUUID())]);

let app;
let ann;
let bob;
before(async () => {
  ({ app, ann } = await startWithMember(null));
  bob = await app.addUser('bob');
});
after(() => app.close());

const patch = async ({ id }, fields) =>
  expect(200, await ann.request('PATCH', `/photos/${id}`, fields));
const batch = (photos, set, headers) =>
  ann.post('/photos/batch', { action: 'edit', photoIds: photos.map(({ id }) => id), set }, headers);
const edit = async (photos, set) => expect(200, await batch(photos, set));
const now = (photos) => Promise.all(photos.map(({ id }) => ann.settled(id)));
const shown = async (photos, field) => (await now(photos)).map((photo) => photo[field]);
const bytesAt = async (client, url) => {
  const answer = await client.get(url);
  expect(200, answer);
  return answer.bytes;
};

async function undo(answer) {
  for (const body of answer.undo) expect(200, await ann.post('/photos/batch', body));
}

describe('a batch of edits', () => {
  let photos;
  const rows = () =>
    app.sql('SELECT * FROM photos ORDER BY key').map(({ updated_ms, ...row }) => row);

  before(async () => {
    const tags = ['-Subject=Lake', '-XMP:Rating=2', '-GPSLatitude=12.5', '-GPSLongitude=3'];
    const files = [
      withTags(pictureTaken('2024:04:04 23:30:00', { offset: '+02:00' }), ...tags),
      uniqueJpeg(),
      uniqueJpeg(),
    ];
    photos = await Promise.all(files.map((bytes) => ann.addReady(bytes)));
    await patch(photos[1], {
      takenAt: '1987-06-05',
      tags: [],
      title: '',
      rating: 0,
      rotation: 270,
    });
    await patch(photos[1], { place: { latitude: 0, longitude: 0 }, archived: false });
    await patch(photos[2], {
      takenAt: '1999-12-31T23:59:59.250',
      people: ['Mira'],
      caption: 'a\nb',
    });
  });

  test('its undo puts back exactly what each photo had, edited or not', async () => {
    const before = rows();
    const place = { latitude: -12.25, longitude: 45.5 };
    for (const set of [
      { title: 'T', caption: 'C', tags: ['x'], people: ['y'], rating: 5, archived: true, place },
      { title: null, caption: null, tags: null, people: null, rating: null, place: null },
      { takenAt: '1987', rotation: 180, favourite: true },
      { takenAt: null, rotation: null, archived: null },
      { shiftSeconds: -90_000, rotateBy: -90, addTags: ['x'], removeTags: ['lake'] },
      { addPeople: ['Ann'], removePeople: ['Mira'] },
    ]) {
      const answer = await edit(photos, set);
      assert.deepEqual([answer.count, answer.skipped], [3, []]);
      assert.notDeepEqual(rows(), before);
      await undo(answer);
      assert.deepEqual(rows(), before, JSON.stringify(set));
    }
  });

  test('an undo leaves alone what was edited since in other fields', async () => {
    const answer = await edit(photos, { rating: 4 });
    const later = await edit(photos, { title: 'Later' });
    await undo(answer);
    assert.deepEqual(await shown(photos, 'rating'), [2, 0, null]);
    assert.deepEqual(await shown(photos, 'title'), ['Later', 'Later', 'Later']);
    await undo(later);
  });

  test('relative edits start from what each photo shows, and happen once', async () => {
    const set = { shiftSeconds: 90_000, rotateBy: 90, addTags: ['Trip', 'lake'] };
    const send = () => batch([...photos, photos[0]], set, { 'idempotency-key': 'once' });
    const answer = expect(200, await send());
    assert.deepEqual(expect(200, await send()), answer);
    assert.deepEqual(
      (await now(photos)).map((it) => [it.takenAt, it.datePrecision, it.rotation, it.tags]),
      [
        ['2024-04-06T00:30:00+02:00', 'second', 90, ['Lake', 'Trip']],
        ['1987-06-06T00:00:00', 'day', 0, ['Trip', 'lake']],
        ['2000-01-02T00:59:59', 'second', 90, ['Trip', 'lake']],
      ],
    );
    await undo(answer);
    assert.deepEqual(
      (await edit([photos[0]], { addTags: ['LAKE'], removePeople: ['x'] })).undo,
      [],
    );
  });

  test('a photo that the edit does not suit is skipped whole, and says why', async () => {
    const [video, scan] = await Promise.all([ann.add(uniqueMovie()), ann.add(uniqueJpeg())]);
    const tags = Array.from({ length: 500 }, (_, n) => `t${n}`);
    await patch(scan, { takenAt: '1987', tags });
    const before = rows();
    for (const [photo, set, why] of [
      [video, { rotateBy: 90 }, /video/],
      [scan, { shiftSeconds: 86_400 }, /only a month or a year/],
      [scan, { addTags: ['one more'] }, /too many tags/],
      [photos[0], { shiftSeconds: 600 * 365 * 86_400 }, /1500 to 2499/],
    ]) {
      const { count, skipped, undo } = await edit([photo], { ...set, rating: 1 });
      assert.deepEqual([count, skipped[0].photoId, undo], [0, photo.id, []]);
      assert.match(skipped[0].message, why);
    }
    expectProblem(
      409,
      /video/,
      await ann.request('PATCH', `/photos/${video.id}`, { rotation: 90 }),
    );
    assert.deepEqual(rows(), before);
  });

  test('nothing is adjusted before the file has been read', async () => {
    await app.admin('pause', 'render');
    const file = withTags(pictureTaken('2015:06:01 10:00:00'), '-Subject=beach');
    const photo = expect(202, await ann.upload(file));
    for (const set of [{ shiftSeconds: 3600 }, { addTags: ['trip'] }, { addPeople: ['Mira'] }])
      assert.match((await edit([photo], set)).skipped[0].message, /still being processed/);
    await app.admin('resume', 'render');
    const { takenAt, tags } = await ann.settled(photo.id);
    assert.deepEqual([takenAt, tags], ['2015-06-01T10:00:00', ['beach']]);
  });

  test('bad input changes nothing, and neither does another account', async () => {
    const before = rows();
    const photoIds = photos.map(({ id }) => id);
    for (const [set, why] of [
      [undefined, /needs "set"/],
      [{}, /needs "set"/],
      [{ addTag: ['x'] }, /nearest is "addTags"/],
      [{ addTags: 'x' }, /array of strings/],
      [{ removeTags: Array(101).fill('x') }, /at most 100/],
      [{ tags: [], addTags: ['x'] }, /not both/],
      [{ takenAt: null, shiftSeconds: 1 }, /not both/],
      [{ takenAt: '0087' }, /in full/],
      ...[1.5, '60', null, 1e300].map((shiftSeconds) => [{ shiftSeconds }, /whole number/]),
      ...[45, '90', 450].map((rotateBy) => [{ rotateBy }, /90, 180 or 270/]),
      ...[45, '90', 360, -90].map((rotation) => [{ rotation }, /0, 90, 180 or 270/]),
    ]) {
      expectProblem(400, why, await batch(photos, set));
    }
    const each = { [photoIds[0]]: { rating: 1 }, [photoIds[1]]: { rating: 6 } };
    for (const [body, why] of [
      [{ action: 'edit', each }, /rating/],
      [{ action: 'edit', each, photoIds }, /either/],
      [{ action: 'edit', each: [] }, /object/],
      [{ action: 'trash', photoIds, set: { rating: 1 } }, /only with the action edit/],
    ]) {
      expectProblem(400, why, await ann.post('/photos/batch', body));
    }
    const foreign = await bob.post('/photos/batch', {
      action: 'edit',
      photoIds,
      set: { rating: 1 },
    });
    assert.deepEqual(expect(200, foreign), { count: 0, held: [], skipped: [], undo: [] });
    assert.deepEqual(rows(), before);
  });

  test('undoing a place also takes back the time zone that it gave, and lent', async () => {
    const add = async (time) => {
      const address = `/photos?modifiedAt=${Date.parse(time)}`;
      return ann.settled(expect(202, await ann.post(address, uniqueJpeg())).id);
    };
    const day = await Promise.all([18, 19, 20].map((hour) => add(`2011-03-01T${hour}:00:00Z`)));
    const allEndWith = (zone) => async () =>
      (await shown(day, 'sortAt')).every((time) => time.endsWith(zone));
    const answer = await edit(day.slice(0, 2), { place: { latitude: 35.68, longitude: 139.69 } });
    await until('all three are on Tokyo time', allEndWith('+09:00'));
    await undo(answer);
    await until('all three are back in UTC', allEndWith('Z'));
    assert.deepEqual(
      await shown(day, 'sortAt'),
      day.map(({ sortAt }) => sortAt),
    );
  });

  test('an undo that is too large for one request comes as several', async () => {
    const many = await Promise.all([...Array(8)].map(() => ann.add(Buffer.from(randomUUID()))));
    const quotes = (count) => '"'.repeat(count);
    const labels = Array.from({ length: 16 }, (_, n) => quotes(480 + n));
    await edit(many, { tags: labels, people: labels, caption: quotes(4000) });
    const before = rows();
    const answer = await edit(many, { tags: null, people: null, caption: null });
    assert.ok(answer.undo.length > 2);
    await undo(answer);
    assert.deepEqual(rows(), before);
  });
});

describe('a rotation', () => {
  test('shows at once in the size, the thumbnails and the preview, under new URLs', async () => {
    const bytes = unique(card);
    const [upright, bobs] = await Promise.all([ann.addReady(bytes), bob.addReady(bytes)]);
    const urls = new Set();
    for (const rotation of [0, 90, 180, 270]) {
      const photo = await patch(upright, { rotation });
      const sizes = rotation % 180 ? ['200x1300', '23x150'] : ['1300x200', '150x23'];
      assert.equal(`${photo.width}x${photo.height}`, sizes[0]);
      for (const url of [photo.thumbs.m, photo.previewUrl, upright.thumbs.m]) {
        assertQuartersOf(await bytesAt(ann, url), CORNERS[rotation]);
      }
      assert.equal(sizeOf(await bytesAt(ann, photo.thumbs.s)), sizes[1]);
      for (const url of [...Object.values(photo.thumbs), photo.previewUrl]) urls.add(url);
    }
    assert.equal(urls.size, 16);
    for (const url of [upright.thumbs.m, upright.previewUrl]) {
      assert.equal((await ann.get(url)).headers['cache-control'], 'private, no-cache');
    }
    assert.ok((await bytesAt(ann, upright.originalUrl)).equals(bytes));
    assert.equal((await bob.settled(bobs.id)).rotation, 0);
    assertQuartersOf(await bytesAt(bob, bobs.thumbs.m), CORNERS[0]);
    expect(404, await bob.get(upright.thumbs.m));
    assert.deepEqual((await patch(upright, { rotation: null })).thumbs, upright.thumbs);
  });

  test('gives the placeholder of a file that is turned in the same way', async () => {
    const nibbles = ({ thumbHash }) =>
      [...Buffer.from(thumbHash, 'base64')].flatMap((byte) => [byte & 15, byte >> 4]);
    for (const alpha of ['', '-alpha set -channel A -fx i/w*j/h +channel']) {
      const png = convert(`-seed 1 -size 96x64 plasma: ${alpha} -depth 8 png:-`);
      const photo = await ann.addReady(png);
      for (const rotation of [90, 180, 270]) {
        const turned = nibbles(await ann.addReady(convert(`png:- -rotate ${rotation} png:-`, png)));
        const actual = nibbles(await patch(photo, { rotation }));
        const isNear = turned.every((value, i) => Math.abs(value - actual[i]) <= 1);
        assert.ok(isNear && actual.length === turned.length, `${actual} is not near ${turned}`);
      }
    }
  });

  test('shows in covers, links and chat previews, and outlasts a rerender and a new file', async () => {
    const photo = await ann.addReady(unique(card));
    const album = await albumOf(ann, 'Scans', [photo]);
    const visitor = await visit(ann, { albumId: album.id });
    await patch(photo, { rotation: 90 });
    const page = `${await bytesAt(visitor, visitor.prefix)}`;
    const [listed] = expect(200, await visitor.get(`${visitor.prefix}/photos`));
    const { cover } = expect(200, await ann.get(`/albums/${album.id}`));
    assertQuartersOf(await bytesAt(ann, cover.thumbs.s), CORNERS[90]);
    assertQuartersOf(await bytesAt(visitor, listed.previewUrl), CORNERS[90]);
    assertQuartersOf(
      await bytesAt(visitor, page.match(/og:image" content=".*?(\/s\/.*?)"/)[1]),
      CORNERS[90],
    );

    await app.admin('rerender');
    await until(
      'the rerender',
      async () => (await ann.settled(photo.id)).thumbs.s !== cover.thumbs.s,
    );
    assertQuartersOf(await bytesAt(ann, (await shown([photo], 'thumbs'))[0].s), CORNERS[90]);
    const sideways = withTags(unique(card), '-Orientation#=6');
    await finish(ann, await transfer(ann, sideways, { replaces: photo.id }));
    assertQuartersOf(await bytesAt(ann, (await shown([photo], 'thumbs'))[0].s), CORNERS[180]);
  });

  test('has a damaged thumbnail made again, and leaves nothing behind after a purge', async () => {
    const { id, thumbs } = await patch(await ann.addReady(unique(card)), { rotation: 90 });
    const others = new Set(app.files('cache'));
    const good = await bytesAt(ann, thumbs.s);
    const file = app.files('cache').find((it) => !others.has(it));
    rot(file);
    assert.ok((await bytesAt(ann, thumbs.s)).equals(good));
    expect(204, await ann.delete(`/photos/${id}?permanent=true`));
    await until('the file is gone', () => !app.files('cache').includes(file));
    await assertSound(app);
  });
});

test('rotation, removals and album details go into an export, and come back from it', async () => {
  const [cy, dee] = [await app.addUser('cy'), await app.addUser('dee')];
  const photo = await cy.addReady(withTags(card, '-Orientation#=2', '-Subject=Old', '-Title=Old'));
  const details = { description: 'Ten "days"\nby the sea', order: 'oldest' };
  expect(201, await cy.post('/albums', { title: 'Trip', ...details, photoIds: [photo.id] }));

  await app.stop();
  app.sql('UPDATE versions SET orientation = NULL'); // as an earlier release left it
  await app.start();
  const set = { rotateBy: 90, removeTags: ['Old'], title: '', takenAt: '1987-06', rating: 4 };
  expect(200, await cy.post('/photos/batch', { action: 'edit', photoIds: [photo.id], set }));
  await until('the orientation is read', () => app.count('versions WHERE orientation = 2') > 0);

  const out = path.join(app.folder, 'out');
  await app.admin('export', out, '--user', 'cy');
  const xmp = fs.readdirSync(out, { recursive: true }).find((name) => name.endsWith('.xmp'));
  const [read] = JSON.parse(
    pipe('exiftool', ['-j', '-n', '-'], fs.readFileSync(path.join(out, xmp))),
  );
  assert.deepEqual(
    [read.Orientation, read.Subject, read.Title, read.DateTimeOriginal, read.Rating],
    [7, '', '', '1987:06', 4],
  );

  await app.admin('import', out, '--user', 'dee');
  const [{ id }] = expect(200, await dee.get('/photos'));
  const copy = await dee.settled(id);
  assert.deepEqual([copy.rotation, copy.tags, copy.title], [90, [], null]);
  assertQuartersOf(await bytesAt(dee, copy.thumbs.s), CORNERS[180]);
  const [{ description, order }] = expect(200, await dee.get('/albums'));
  assert.deepEqual({ description, order }, details);
});
