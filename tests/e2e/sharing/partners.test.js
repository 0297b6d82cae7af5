// Partners, and favourites among other people's photos.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { addDavMember } from '../../support/dav.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, idsAt } from '../../support/links.js';
import { checkAndClose } from '../../support/sources.js';

const edit = async (client, { id }, fields) =>
  expect(200, await client.request('PATCH', `/photos/${id}`, fields));

/** The ids in a list, after checking that its months count the same photos. */
async function listed(client, query = '') {
  const ids = await idsAt(client, `/photos?${query}`);
  const months = expect(200, await client.get(`/months?${query}`));
  assert.equal(
    months.reduce((sum, { count }) => sum + count, 0),
    ids.length,
    query,
  );
  return ids;
}

describe('partners', () => {
  let app;
  before(async () => {
    app = await startAppliance();
  });
  after(() => checkAndClose(app));

  async function couple() {
    const [{ api: ann }, { api: bob }] = [await addDavMember(app), await addDavMember(app)];
    const [hers, his] = [
      await ann.addReady(uniqueJpeg(), 'heron.jpg'),
      await bob.addReady(uniqueJpeg()),
    ];
    expect(204, await ann.request('PUT', `/account/partners/${bob.name}`));
    const end = async () => expect(204, await ann.delete(`/account/partners/${bob.name}`));
    return { ann, bob, hers, his, end };
  }

  test('a library is seen one way, and joins the timeline and the search only by choice', async () => {
    const { ann, bob, hers, his } = await couple();
    assert.equal(expect(200, await bob.get('/notifications'))[0].kind, 'library_shared');
    assert.deepEqual(await listed(bob, `owner=${ann.name}`), [hers.id]);
    assert.deepEqual([await listed(bob), await listed(bob, 'q=heron')], [[his.id], []]);
    expectProblem(404, /shares their library/, await ann.get(`/photos?owner=${bob.name}`));
    expect(404, await ann.request('PATCH', `/account/partners/${bob.name}`, { inTimeline: true }));

    expect(204, await bob.request('PATCH', `/account/partners/${ann.name}`, { inTimeline: true }));
    assert.deepEqual(
      [await listed(bob), await listed(bob, 'q=heron')],
      [[his.id, hers.id], [hers.id]],
    );
    assert.deepEqual(await listed(bob, `owner=${bob.name}`), [his.id]);
    assert.deepEqual(expect(200, await bob.get('/account/partners')), [
      { name: ann.name, seesYours: false, sharesTheirs: true, inTimeline: true },
    ]);
    await app.admin('user', 'disable', ann.name);
    assert.deepEqual(await listed(bob), [his.id]);
  });

  test('the trash, the archive and what was refused stay private, by any filter', async () => {
    const { ann, bob, hers } = await couple();
    const [trashed, archived] = [
      await ann.addReady(uniqueJpeg(), 'secret.jpg'),
      await ann.addReady(uniqueJpeg(), 'secret.jpg'),
    ];
    const refused = await ann.add(eicar(), 'secret.jpg');
    for (const photo of [trashed, archived]) await edit(bob, photo, { favourite: true });
    await edit(ann, hers, { favourite: true });
    expect(204, await ann.delete(trashed.statusUrl));
    await edit(ann, archived, { archived: true });

    const owner = `owner=${ann.name}`;
    assert.deepEqual(await listed(bob, owner), [hers.id]);
    for (const query of [
      'trash=true',
      'archived=true',
      'q=secret',
      'status=rejected',
      'favourite=true',
    ])
      assert.deepEqual(await listed(bob, `${owner}&${query}`), [], query);
    for (const { statusUrl, thumbs } of [trashed, archived, refused])
      for (const url of [statusUrl, thumbs?.s ?? statusUrl]) expect(404, await bob.get(url));
  });

  test('its end counts from the next request, for cached thumbnails and zips too', async () => {
    const { bob, hers, end } = await couple();
    const zip = expect(201, await bob.post('/zips', { photoIds: [hers.id] }));
    for (const _ of [1, 2]) expect(200, await bob.get(hers.thumbs.s));
    const { last } = (await bob.get('/events?after=latest')).json;
    await end();
    for (const url of [hers.thumbs.s, hers.originalUrl]) expect(404, await bob.get(url));
    assert.ok(!(await bob.get(`/zips/${zip.id}`)).bytes.includes('heron.jpg'));
    const events = expect(200, await bob.get(`/events?after=${last}`));
    assert.ok(events.some(({ eventType }) => eventType === 'PhotoChanged'));
  });

  test("a favourite is each viewer's own, and is listed while they can see the photo", async () => {
    const { ann, bob, hers, his, end } = await couple();
    const inAlbum = await ann.addReady(uniqueJpeg());
    const album = await albumOf(ann, 'Birds', [inAlbum]);
    expect(
      200,
      await ann.request('PUT', `/albums/${album.id}/members/${bob.name}`, { role: 'view' }),
    );
    const photoIds = [inAlbum.id, his.id, hers.id];
    assert.equal(
      expect(200, await bob.post('/photos/batch', { action: 'favourite', photoIds })).count,
      3,
    );
    assert.deepEqual(await listed(bob, 'favourite=true'), photoIds);
    assert.deepEqual(await listed(bob, `favourite=true&album=${album.id}`), [inAlbum.id]);
    assert.deepEqual(await listed(ann, 'favourite=true'), []);
    assert.equal((await ann.settled(hers.id)).favourite, false);
    expect(404, await bob.request('PATCH', hers.statusUrl, { favourite: false, caption: 'Mine' }));
    assert.equal((await bob.settled(hers.id)).favourite, true);

    await end();
    assert.deepEqual(await listed(bob, 'favourite=true'), [inAlbum.id, his.id]);
    assert.equal((await edit(bob, inAlbum, { favourite: false })).favourite, false);
    assert.deepEqual(await listed(bob, 'favourite=true'), [his.id]);
  });
});
