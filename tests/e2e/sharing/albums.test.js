// Albums, and what their members get.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, idsAt, share, shareBriefly, visit } from '../../support/links.js';
import { checkAndClose } from '../../support/sources.js';
import { until } from '../../support/wait.js';

describe('albums', () => {
  let app;
  let ann;
  let bob;
  const invite = (album, name, role) =>
    ann.request('PUT', `/albums/${album.id}/members/${name}`, { role });
  const add = (client, album, { id }) =>
    client.post(`/albums/${album.id}/photos`, { photoIds: [id] });
  const remove = (client, album, { id }) =>
    client.post(`/albums/${album.id}/photos/remove`, { photoIds: [id] });
  const statuses = (client, photo) =>
    Promise.all(
      [photo.statusUrl, photo.thumbs.s, photo.originalUrl].map(
        async (url) => (await client.get(url)).status,
      ),
    );

  before(async () => {
    ({ app, ann } = await startWithMember());
    bob = await app.addUser('bob');
  });
  after(() => checkAndClose(app));

  test('an album has a count and a cover, which follow the trash', async () => {
    const [first, second] = [await ann.add(uniqueJpeg()), await ann.add(uniqueJpeg())];
    const album = await albumOf(ann, ' <i>Été</i> ', [first, second, first]);
    assert.deepEqual([album.title, album.photoCount, album.role], ['<i>Été</i>', 2, 'owner']);
    assert.deepEqual(album.cover.thumbs, first.thumbs);

    const path = `/albums/${album.id}`;
    const chosen = expect(200, await ann.request('PATCH', path, { coverPhotoId: second.id }));
    assert.equal(chosen.coverPhotoId, second.id);
    expect(204, await ann.delete(second.statusUrl));
    const [listed] = expect(200, await ann.get(`/albums?photo=${first.id}`));
    assert.deepEqual([listed.coverPhotoId, listed.photoCount], [first.id, 1]);
    assert.deepEqual(await idsAt(ann, `/photos?album=${album.id}`), [first.id]);
    expect(200, await ann.post(`${second.statusUrl}/restore`));
    assert.equal(expect(200, await ann.get(path)).coverPhotoId, second.id);

    expect(204, await ann.delete(path));
    expect(404, await ann.get(`/photos?album=${album.id}`));
    assert.deepEqual(await statuses(ann, first), [200, 200, 200]);
  });

  test('bad input is named, and changes nothing', async () => {
    const [mine, his] = [await ann.add(uniqueJpeg()), await bob.add(uniqueJpeg())];
    const albums = app.count('albums');
    for (const [status, detail, body] of [
      [400, /needs a "title"/, { title: '  ' }],
      [400, /200 bytes/, { title: 'é'.repeat(101) }],
      [400, /array of up to 1000/, { title: 'a', photoIds: [1] }],
      [400, /array of up to 1000/, { title: 'a', photoIds: Array(1001).fill(mine.id) }],
      [404, /no photo/, { title: 'a', photoIds: [mine.id, his.id] }],
    ]) {
      expectProblem(status, detail, await ann.post('/albums', body));
    }
    assert.equal(app.count('albums'), albums);
    const album = await albumOf(ann, 'a');
    const cover = await ann.request('PATCH', `/albums/${album.id}`, { coverPhotoId: mine.id });
    expectProblem(409, /photo of this album/, cover);
    expectProblem(404, /no account/, await invite(album, 'nobody', 'view'));
    expectProblem(409, /owner/, await invite(album, 'ann', 'view'));
    expectProblem(400, /view, add\./, await invite(album, 'bob', 'owner'));
  });

  test('a viewer sees the accepted photos, and changes nothing', async () => {
    const [shown, other] = [await ann.add(uniqueJpeg()), await ann.add(uniqueJpeg())];
    const rejected = await ann.add(eicar());
    const album = await albumOf(ann, 'To view', [shown, rejected]);
    expect(200, await ann.request('PATCH', shown.statusUrl, { favourite: true }));
    expect(404, await bob.get(`/photos?album=${album.id}`));
    assert.deepEqual(await statuses(bob, shown), [404, 404, 404]);

    expect(200, await invite(album, 'bob', 'view'));
    assert.deepEqual(await statuses(bob, shown), [200, 200, 200]);
    assert.deepEqual(await statuses(bob, other), [404, 404, 404]);
    assert.deepEqual(await statuses(await app.withToken('bob', 'upload'), shown), [404, 403, 403]);
    expect(404, await bob.get(rejected.statusUrl));
    const [seen, ...rest] = expect(200, await bob.get(`/photos?album=${album.id}`));
    assert.deepEqual([seen.id, seen.owner, rest], [shown.id, 'ann', []]);
    for (const field of ['sha256', 'hold', 'pending']) assert.ok(!(field in seen));
    assert.equal(seen.favourite, false);
    assert.deepEqual(await idsAt(bob, `/photos?album=${album.id}&favourite=true`), []);
    assert.equal(expect(200, await bob.get(`/months?album=${album.id}`))[0].count, 1);

    for (const path of ['/history', '/versions', '/original?version=1']) {
      expect(404, await bob.get(shown.statusUrl + path));
    }
    expect(404, await bob.request('PATCH', shown.statusUrl, { caption: 'mine' }));
    expect(404, await bob.delete(shown.statusUrl));
    expect(404, await bob.post('/shares', { photoId: shown.id }));
    expect(404, await add(bob, await albumOf(bob, 'Taken'), shown));
    expect(403, await bob.post('/shares', { albumId: album.id }));
    expect(403, await add(bob, album, await bob.add(uniqueJpeg())));
    expect(403, await remove(bob, album, shown));
    expect(403, await bob.request('PATCH', `/albums/${album.id}`, { title: 'Mine' }));
    expect(403, await bob.request('PUT', `/albums/${album.id}/members/bob`, { role: 'add' }));
    expect(403, await bob.delete(`/albums/${album.id}`));

    expect(204, await ann.delete(shown.statusUrl));
    assert.deepEqual(await statuses(bob, shown), [404, 404, 404]);
  });

  test('what a member adds stays theirs, and leaves when they do', async () => {
    const [hers, his] = [await ann.add(uniqueJpeg()), await bob.add(uniqueJpeg())];
    const album = await albumOf(ann, 'To add to', [hers]);
    assert.deepEqual(expect(200, await ann.get('/members')), [{ name: 'bob' }]);
    const { members } = expect(200, await invite(album, 'BOB', 'add'));
    assert.deepEqual(members, [{ name: 'bob', role: 'add' }]);
    assert.equal(expect(200, await add(bob, album, his)).photoCount, 2);
    assert.deepEqual(await idsAt(ann, `/photos?album=${album.id}`), [his.id, hers.id]);
    assert.ok(!(await idsAt(ann, '/photos')).includes(his.id));
    expect(404, await ann.delete(his.statusUrl));
    assert.equal(expect(200, await remove(ann, album, his)).photoCount, 1);
    expect(200, await add(bob, album, his));

    expect(204, await bob.delete(`/albums/${album.id}/members/bob`));
    assert.deepEqual(await idsAt(ann, `/photos?album=${album.id}`), [hers.id]);
    assert.deepEqual(await statuses(ann, his), [404, 404, 404]);
    assert.deepEqual(await statuses(bob, hers), [404, 404, 404]);
  });
});

test('members are told when a link shows an album, and hasLink lasts as long as it', async (t) => {
  const { app, ann } = await startWithMember(t);
  const [bob, cyd, dan] = await Promise.all(['bob', 'cyd', 'dan'].map((it) => app.addUser(it)));
  const { id } = await albumOf(ann, 'Beach');
  for (const [name, role] of Object.entries({ bob: 'add', cyd: 'view' })) {
    expect(200, await ann.request('PUT', `/albums/${id}/members/${name}`, { role }));
  }
  const notices = async (client) =>
    expect(200, await client.get('/notifications')).filter(({ kind }) => kind !== 'album_shared');
  const hasLink = async () => expect(200, await bob.get(`/albums/${id}`)).hasLink;

  await share(ann, { albumId: id, allowUpload: true, allowView: false });
  assert.deepEqual([await notices(bob), await hasLink()], [[], false]);

  const first = await share(ann, { albumId: id });
  assert.equal(await hasLink(), true);
  assert.equal(expect(200, await bob.get('/albums'))[0].hasLink, true);
  expect(204, await bob.post('/notifications/read', {}));
  await shareBriefly(ann, { albumId: id, title: 'Other' });
  for (const member of [bob, cyd]) {
    const [{ kind, message, read }, ...older] = await notices(member);
    assert.deepEqual([kind, read, older], ['album_link_created', false, []]);
    assert.match(message, /^ann made a public link to the album “Beach”/);
  }
  for (const other of [ann, dan]) assert.deepEqual(await notices(other), []);

  expect(204, await ann.delete(`/shares/${first.id}`));
  await until('the second link has expired', async () => !(await hasLink()));
});

test('a new member is told once, and a drop box shows for as long as it takes files', async (t) => {
  const { app, ann } = await startWithMember(t);
  const bob = await app.addUser('bob');
  const { id } = await albumOf(ann, 'Beach');
  const member = `/albums/${id}/members/bob`;
  const notices = async () =>
    expect(200, await bob.get('/notifications')).map((it) => [it.kind, it.albumId, it.read]);

  expect(200, await ann.request('PUT', member, { role: 'view' }));
  assert.deepEqual(await notices(), [['album_shared', id, false]]);
  expect(204, await bob.post('/notifications/read', {}));
  expect(200, await ann.request('PUT', member, { role: 'add' }));
  assert.deepEqual(await notices(), [['album_shared', id, true]]);
  expect(204, await ann.delete(member));
  expect(200, await ann.request('PUT', member, { role: 'add' }));
  assert.deepEqual(await notices(), [['album_shared', id, false]]);

  const hasDropBox = async () => expect(200, await bob.get(`/albums/${id}`)).hasDropBox;
  await share(ann, { albumId: id });
  assert.equal(await hasDropBox(), false);
  const link = await share(ann, { albumId: id, allowUpload: true, allowView: false, maxFiles: 1 });
  assert.equal(await hasDropBox(), true);
  await (await guestOf(app, link, 'Gina')).add(uniqueJpeg());
  assert.equal(await hasDropBox(), false);
});

test("an album's description and order reach its members and visitors, but no drop box", async (t) => {
  const { app, ann } = await startWithMember(t);
  const bob = await app.addUser('bob');
  const photos = [];
  for (const takenAt of ['1987', '1999-12', '2024-04-04']) {
    const { id } = await ann.addReady(uniqueJpeg());
    photos.push(expect(200, await ann.request('PATCH', `/photos/${id}`, { takenAt })));
  }
  const oldestFirst = photos.map(({ id }) => id);
  const { id } = await albumOf(ann, 'Scans', photos);
  const change = (client, fields) => client.request('PATCH', `/albums/${id}`, fields);
  expect(200, await ann.request('PUT', `/albums/${id}/members/bob`, { role: 'add' }));
  const visitor = await visit(ann, { albumId: id });
  const dropBox = await visit(ann, { albumId: id, allowUpload: true, allowView: false });
  const details = async (client, path) => {
    const { description, order } = expect(200, await client.get(path));
    return [description, order];
  };

  expect(403, await change(bob, { order: 'oldest' }));
  expectProblem(400, /newest/, await change(ann, { order: 'asc' }));
  expectProblem(400, /4000 bytes/, await change(ann, { description: 'x'.repeat(4001) }));
  expect(200, await change(ann, { description: ' From the\nattic ', order: 'oldest' }));
  assert.deepEqual(await details(dropBox, '/info'), [null, 'newest']);
  assert.doesNotMatch(`${(await dropBox.get(dropBox.prefix)).bytes}`, /attic/);
  for (const [client, path, query] of [
    [ann, `/albums/${id}`, `album=${id}&`],
    [bob, `/albums/${id}`, `album=${id}&`],
    [visitor, '/info', ''],
  ]) {
    assert.deepEqual(await details(client, path), ['From the\nattic', 'oldest']);
    const { data, next } = (await client.get(`/photos?${query}limit=2`)).json;
    const rest = await idsAt(client, `/photos?${query}cursor=${next}`);
    assert.deepEqual([...data.map((it) => it.id), ...rest], oldestFirst);
    assert.equal(expect(200, await client.get(`/months?${query}to=2030`))[0].month, '1987-01');
    assert.deepEqual(await idsAt(client, `/photos?${query}order=desc`), [...oldestFirst].reverse());
  }

  expect(200, await change(ann, { description: null, order: null }));
  assert.deepEqual(await details(visitor, '/info'), [null, 'newest']);
  assert.deepEqual(await idsAt(visitor, '/photos'), [...oldestFirst].reverse());
});
