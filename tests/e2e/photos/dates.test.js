// Where a photo stands in the timeline: the zone of an instant, partial dates, and bursts.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { addDavMember } from '../../support/dav.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, guestOf, idsAt, share } from '../../support/links.js';
import { pictureTaken, uniqueMovie } from '../../support/pairs.js';
import { checkAndClose, times } from '../../support/sources.js';
import { until } from '../../support/wait.js';

/** 7 PM on 31 December in Los Angeles. */
const INSTANT = '2024-01-01T03:00:00Z';

const edit = (client, { id }, fields) => client.request('PATCH', `/photos/${id}`, fields);
const setZone = (client, timeZone) => client.request('PATCH', '/account', { timeZone });

async function addModified(client, time = INSTANT) {
  const answer = await client.post(`/photos?modifiedAt=${Date.parse(time)}`, uniqueJpeg());
  return client.settled(expect(202, answer).id);
}

const comesToSortAt = (client, { id }, sortAt) =>
  until(`it sorts at ${sortAt}`, async () => (await client.settled(id)).sortAt === sortAt);

/** Follows the cursors of a list, a few photos at a time. */
async function idsByPages(client, path, limit) {
  const ids = [];
  for (let cursor = ''; cursor !== null; ) {
    const { data, json } = await client.get(`${path}&limit=${limit}${cursor}`);
    ids.push(...data.map(({ id }) => id));
    cursor = json.next && `&cursor=${json.next}`;
  }
  return ids;
}

describe('dates', () => {
  let app;
  before(async () => {
    app = await startAppliance(undefined, { rate_limit: 0 });
  });
  after(() => checkAndClose(app));

  const member = async () => (await addDavMember(app)).api;

  test("an instant follows the account's time zone, and a wall clock does not", async () => {
    const api = await member();
    const video = await api.addReady(uniqueMovie(1, { utc: INSTANT }), 'clip.mov');
    const message = await addModified(api);
    const picture = await api.addReady(pictureTaken('2024:01:01 03:00:00'));
    assert.deepEqual([message.dateSource, message.takenAt], ['modified', null]);

    assert.equal(
      expect(200, await setZone(api, 'America/Los_Angeles')).timeZone,
      'America/Los_Angeles',
    );
    await comesToSortAt(api, video, '2023-12-31T19:00:00-08:00');
    await comesToSortAt(api, message, '2023-12-31T19:00:00-08:00');
    assert.equal((await api.settled(picture.id)).sortAt, '2024-01-01T03:00:00');
    assert.deepEqual(expect(200, await api.get('/months')), [
      { month: '2024-01', count: 1 },
      { month: '2023-12', count: 2 },
    ]);
    assert.equal(
      (await addModified(api, '2024-07-01T03:00:00Z')).sortAt,
      '2024-06-30T20:00:00-07:00',
    );

    expectProblem(400, /no time zone "Mars\/Olympus"/, await setZone(api, 'Mars/Olympus'));
    expect(200, await setZone(api, null));
    await comesToSortAt(api, message, '2024-01-01T03:00:00.000Z');
  });

  test('an instant borrows the zone of the nearest photo, whichever arrives first', async () => {
    const api = await member();
    expect(200, await setZone(api, 'Europe/Berlin'));
    const first = await addModified(api);
    const later = await addModified(api, '2024-01-05T03:00:00Z');
    await api.addReady(pictureTaken('2024:01:01 22:00:00', { offset: '+09:00' }));
    await comesToSortAt(api, first, '2024-01-01T12:00:00+09:00');

    const place = ['-GPSLatitude*=34.1', '-GPSLongitude*=-118.3'];
    const nearer = await api.addReady(withTags(pictureTaken('2023:12:31 18:00:00'), ...place));
    await comesToSortAt(api, first, '2023-12-31T19:00:00-08:00');
    assert.equal((await addModified(api)).sortAt, '2023-12-31T19:00:00-08:00');
    assert.equal((await api.settled(later.id)).sortAt, '2024-01-05T04:00:00+01:00');
    assert.equal(nearer.takenAt, '2023-12-31T18:00:00');
  });

  test("no one learns another's zone from a date, nor a guest the owner's edit", async () => {
    const [owner, other] = [await member(), await member()];
    await owner.addReady(pictureTaken('2024:01:01 12:00:00', { offset: '+09:00' }));
    const album = await albumOf(owner, 'Box');
    const link = await share(owner, { albumId: album.id, allowUpload: true, allowView: false });
    const guest = await guestOf(app, link, 'Gil');
    const sent = await addModified(guest);
    assert.equal(sent.sortAt, '2024-01-01T03:00:00.000Z');
    assert.equal((await addModified(other)).sortAt, sent.sortAt);

    expect(200, await edit(owner, sent, { takenAt: '1987' }));
    const seen = await guest.settled(sent.id);
    assert.deepEqual([seen.sortAt, seen.dateSource], [sent.sortAt, 'modified']);
  });

  test('an edit may be partial, and an impossible year is refused', async () => {
    const api = await member();
    const photo = await api.addReady(uniqueJpeg(), 'IMG-20200314-WA0007.jpg');
    const dateOf = (it) => [it.sortAt, it.takenAt, it.dateSource, it.datePrecision];
    const fromName = ['2020-03-14T00:00:00', null, 'name', 'day'];
    assert.deepEqual(dateOf(photo), fromName);
    for (const [takenAt, start, precision] of [
      ['1987', '1987-01-01T00:00:00', 'year'],
      ['1957-06', '1957-06-01T00:00:00', 'month'],
      ['1987-06-05', '1987-06-05T00:00:00', 'day'],
    ]) {
      const edited = expect(200, await edit(api, photo, { takenAt }));
      assert.deepEqual(dateOf(edited), [start, start, 'edit', precision]);
      assert.deepEqual(await idsAt(api, `/photos?q=WA0007&from=${takenAt}&to=${takenAt}`), [
        photo.id,
      ]);
    }
    for (const takenAt of ['0098-05-01T10:00:00', '0198', '9999-01-01'])
      expectProblem(400, /year must be written in full/, await edit(api, photo, { takenAt }));
    for (const takenAt of ['98-05-01', '1987-13', '1987-00', '1987-06T10:00'])
      expectProblem(400, /takenAt/, await edit(api, photo, { takenAt }));
    assert.deepEqual(dateOf(expect(200, await edit(api, photo, { takenAt: null }))), fromName);
  });

  test('a burst keeps its order in the timeline and in an album, across pages', async () => {
    const api = await member();
    const photos = await times(7, () => api.addReady(uniqueJpeg()));
    const seconds = ['00.100', '01', '00.600', '00.020', '00.500', '00.300', '00.400'];
    for (const [index, second] of seconds.entries())
      expect(200, await edit(api, photos[index], { takenAt: `2024-05-05T10:00:${second}` }));
    const order = [1, 2, 4, 6, 5, 0, 3].map((index) => photos[index].id);
    const album = await albumOf(api, 'Burst', photos);
    for (const path of ['/photos?status=ready', `/photos?album=${album.id}`]) {
      for (const limit of [1, 2, 10]) assert.deepEqual(await idsByPages(api, path, limit), order);
      assert.deepEqual(await idsAt(api, `${path}&skip=3&limit=2`), order.slice(3, 5));
    }
  });

  test('hundreds of files with one time are each listed once, and all change their zone', async () => {
    const api = await member();
    const photos = [];
    while (photos.length < 210) photos.push(...(await times(10, () => addModified(api))));
    const album = await albumOf(api, 'Copied', photos);
    const inTimeline = await idsAt(api, '/photos?limit=500');
    assert.deepEqual(await idsByPages(api, `/photos?album=${album.id}`, 50), inTimeline);

    expect(200, await setZone(api, 'America/Los_Angeles'));
    await until('all have moved', async () =>
      isDeepStrictEqual((await api.get('/months')).data, [{ month: '2023-12', count: 210 }]),
    );
  });
});
