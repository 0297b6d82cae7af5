// Equal files from guests are one tile in an album, and a guest learns nothing else from them.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, guestOf, idsAt, share } from '../../support/links.js';
import { checkAndClose } from '../../support/sources.js';

describe("guests' equal uploads", () => {
  let app;
  let members = 0;
  before(async () => {
    app = await startAppliance();
  });
  after(() => checkAndClose(app));

  const newMember = () => app.addUser(`member${members++}`);

  async function party(owner, photos = []) {
    const album = await albumOf(owner, 'Party', photos);
    const link = await share(owner, { albumId: album.id, allowUpload: true, allowView: true });
    const [gus, ida] = [await guestOf(app, link, 'Gus'), await guestOf(app, link, 'Ida')];
    return { album, gus, ida, inAlbum: `/photos?album=${album.id}` };
  }

  const tilesAt = async (client, path) =>
    expect(200, await client.get(path)).map(({ id, senders }) => [id, senders]);

  test('two guests send one file: one tile, which credits both and is found', async () => {
    const owner = await newMember();
    const { album, gus, ida, inAlbum } = await party(owner);
    const bytes = uniqueJpeg();
    const [first, second] = [await gus.add(bytes), await ida.add(bytes)];
    const one = [[first.id, ['Gus', 'Ida']]];
    expect(200, await owner.post('/photos/batch', { action: 'favourite', photoIds: [second.id] }));
    for (const path of [inAlbum, '/photos', '/photos?q=ida', '/photos?favourite=true']) {
      assert.deepEqual(await tilesAt(owner, path), one, path);
    }
    assert.deepEqual(await tilesAt(ida, '/photos'), one);
    assert.deepEqual(await idsAt(ida, '/uploads'), [second.id]);
    assert.equal(expect(200, await owner.get(`/albums/${album.id}`)).photoCount, 1);
    assert.equal(expect(200, await ida.get('/months'))[0].count, 1);

    expect(204, await owner.delete(`/photos/${first.id}`));
    assert.deepEqual(await idsAt(owner, '/photos?trash=true'), [first.id]);
    expect(200, await owner.post(`/photos/${first.id}/restore`));
    assert.deepEqual(await tilesAt(gus, '/photos'), one);

    expect(200, await owner.post(`/albums/${album.id}/photos/remove`, { photoIds: [first.id] }));
    assert.deepEqual([await idsAt(gus, '/photos'), await idsAt(owner, inAlbum)], [[], []]);
  });

  test('a guest sends a file that the album has', async () => {
    const owner = await newMember();
    const bytes = uniqueJpeg();
    const original = await owner.add(bytes);
    const { gus, inAlbum } = await party(owner, [original]);
    await gus.add(bytes);
    assert.deepEqual(await tilesAt(owner, inAlbum), [[original.id, ['Gus']]]);
    assert.deepEqual(await tilesAt(gus, '/photos'), [[original.id, ['Gus']]]);
  });

  test("visitors see the owner's rotation, date and removed place on a guest's copy", async () => {
    const owner = await newMember();
    const bytes = withTags(uniqueJpeg(), '-GPSLatitude*=57.7', '-GPSLongitude*=11.9');
    const original = await owner.add(bytes);
    const terms = { allowUpload: true, allowView: true, allowLocation: true };
    const link = await share(owner, { albumId: (await albumOf(owner, 'Party')).id, ...terms });
    const gus = await guestOf(app, link, 'Gus');
    await gus.add(bytes);
    async function seenAfter(fields) {
      expect(200, await owner.request('PATCH', original.statusUrl, fields));
      const [{ rotation, place, datePrecision, caption }] = expect(200, await gus.get('/photos'));
      return [rotation, place?.latitude, datePrecision === 'year', caption];
    }
    const nowhere = { latitude: 0, longitude: 0 };
    const edits = { rotation: 90, place: nowhere, takenAt: '1999', caption: 'Secret' };
    assert.deepEqual(await seenAfter(edits), [90, undefined, true, null]);
    const undone = { rotation: 0, place: null, takenAt: null };
    assert.deepEqual(await seenAfter(undone), [0, 57.7, false, null]);
    const pinned = { place: { latitude: 48.1, longitude: 11.5 } };
    assert.deepEqual(await seenAfter(pinned), [0, undefined, false, null]);
  });

  test("the owner's photo outside the album stays unknown to the guests", async () => {
    const owner = await newMember();
    const bytes = uniqueJpeg();
    const original = await owner.add(bytes, 'private.jpg');
    expect(200, await owner.request('PATCH', original.statusUrl, { caption: 'Secret' }));
    await (await guestOf(app, await share(owner, { allowUpload: true }), 'Eve')).add(bytes);

    const { album, gus, ida, inAlbum } = await party(owner);
    const [copy, fresh] = [await gus.add(bytes), await gus.add(uniqueJpeg())];
    await ida.add(bytes);
    const seen = expect(200, await gus.get('/photos'));
    const tile = seen.find(({ id }) => id === copy.id);
    assert.deepEqual(seen.map(({ id }) => id).sort(), [copy.id, fresh.id].sort());
    assert.deepEqual([tile.senders, tile.caption], [['Gus', 'Ida'], null]);
    expect(404, await gus.get(`/photos/${original.id}`));

    assert.deepEqual(await tilesAt(owner, `${inAlbum}&q=ida`), [
      [original.id, ['Eve', 'Gus', 'Ida']],
    ]);
    assert.deepEqual((await idsAt(owner, inAlbum)).sort(), [original.id, fresh.id].sort());
    assert.equal((await idsAt(owner, '/photos?q=party')).length, 2);
    assert.deepEqual(await idsAt(owner, `/albums?photo=${original.id}`), [album.id]);
    expect(200, await owner.request('PATCH', `/albums/${album.id}`, { coverPhotoId: original.id }));

    expect(200, await owner.post(`/albums/${album.id}/photos/remove`, { photoIds: [original.id] }));
    assert.deepEqual(await idsAt(gus, '/photos'), [fresh.id]);
    assert.deepEqual(await idsAt(owner, inAlbum), [fresh.id]);
  });

  test("a guest's upload stands in when a member's equal photo leaves the album", async () => {
    const [owner, friend] = [await newMember(), await newMember()];
    const { album, gus, inAlbum } = await party(owner);
    const path = `/albums/${album.id}`;
    expect(200, await owner.request('PUT', `${path}/members/${friend.name}`, { role: 'add' }));
    const bytes = uniqueJpeg();
    const hers = await friend.add(bytes);
    expect(200, await friend.post(`${path}/photos`, { photoIds: [hers.id] }));
    const sent = await gus.add(bytes);
    for (const client of [owner, friend]) {
      assert.deepEqual(await tilesAt(client, inAlbum), [[hers.id, ['Gus']]]);
    }

    expect(204, await friend.delete(`/photos/${hers.id}?permanent=true`));
    assert.deepEqual(await tilesAt(gus, '/photos'), [[sent.id, ['Gus']]]);
  });
});
