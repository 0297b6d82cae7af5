// Links that are changed under the same address, and links to a loose selection.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, idsAt, share, Visitor } from '../../support/links.js';
import { checkAndClose, tusCreate, tusPatch } from '../../support/sources.js';

describe('links', () => {
  let app;
  let ann;
  before(async () => {
    app = await startAppliance();
    ann = await app.addUser('ann');
  });
  after(() => checkAndClose(app));

  const tryChange = ({ id }, terms) => ann.request('PATCH', `/shares/${id}`, terms);
  const change = async (link, terms) => expect(200, await tryChange(link, terms));

  test('a change keeps the address and every other term, and counts from the next request', async () => {
    const album = await albumOf(ann, 'Birds', [await ann.addReady(uniqueJpeg())]);
    const link = await share(ann, { albumId: album.id, expiresAt: '2999-01-01', maxFiles: 5 });
    const visitor = new Visitor(app, link);
    const [{ thumbs, originalUrl }] = expect(200, await visitor.get('/photos'));
    for (const url of [thumbs.s, thumbs.s, originalUrl]) expect(200, await visitor.get(url));

    assert.deepEqual(await change(link, { allowDownload: false }), {
      ...link,
      allowDownload: false,
    });
    expect(403, await visitor.get(originalUrl));
    await change(link, { password: 'sesame' });
    expect(401, await visitor.get(thumbs.s));
    expect(204, await visitor.post('/unlock', { password: 'sesame' }));
    await change(link, { title: 'Herons' });
    expect(200, await visitor.get(thumbs.s));
    await change(link, { password: 'another' });
    expect(401, await visitor.get(thumbs.s));

    const plain = await change(link, { password: null, title: null, expiresAt: null });
    assert.deepEqual([plain.hasPassword, plain.expiresAt], [false, null]);
    await change(link, { maxFiles: 6 });
    expect(200, await ann.request('PATCH', `/albums/${album.id}`, { title: 'Waders' }));
    assert.equal(expect(200, await visitor.get('/info')).title, 'Waders');

    expectProblem(400, /no field "albumId"/, await tryChange(link, { albumId: album.id }));
    expectProblem(400, /in the past/, await tryChange(link, { expiresAt: '2001-01-01' }));
    expectProblem(400, /must show/, await tryChange(link, { allowView: false }));
  });

  test('an expired link can be opened again, and members hear when it shows their photos', async () => {
    const bob = await app.addUser('bob');
    const album = await albumOf(ann, 'Party');
    expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'add' }));
    const terms = { allowUpload: true, allowView: false, expiresAt: '2999-01-01' };
    const link = await share(ann, { albumId: album.id, ...terms });
    await app.stop();
    app.sql(`UPDATE shares SET expires_steady = 1 WHERE id = '${link.id}';`);
    await app.start();
    const isTold = async () =>
      expect(200, await bob.get('/notifications')).some(
        ({ kind }) => kind === 'album_link_created',
      );

    assert.equal((await change(link, { title: 'Ours' })).expired, true);
    await change(link, { expiresAt: '2998-01-01' });
    expect(200, await new Visitor(app, link).get('/info'));
    assert.equal(await isTold(), false);
    await change(link, { allowView: true });
    assert.equal(await isTold(), true);
  });

  test('closing a link to uploads stops its guests, and keeps what they sent', async () => {
    const album = await albumOf(ann, 'Wedding');
    const link = await share(ann, { albumId: album.id, allowUpload: true });
    const guest = await guestOf(app, link, 'Gil');
    const sent = await guest.addReady(uniqueJpeg());
    const bytes = uniqueJpeg();
    const unfinished = await tusCreate(guest, bytes.length);
    await change(link, { allowUpload: false });
    expect(403, await guest.upload(uniqueJpeg()));
    expect(403, await tusPatch(guest, unfinished, 0, bytes));
    assert.deepEqual(await idsAt(guest, '/photos'), [sent.id]);

    await change(link, { allowUpload: true, maxFiles: 1 });
    assert.equal(expect(200, await guest.get('/info')).filesLeft, 0);
  });

  test('a selection shows those photos alone, and no album is made for it', async () => {
    const [one, two, other] = await Promise.all([1, 2, 3].map(() => ann.addReady(uniqueJpeg())));
    const albums = await idsAt(ann, '/albums');
    const link = await share(ann, { photoIds: [one.id, two.id, one.id] });
    const visitor = new Visitor(app, link);
    assert.deepEqual(new Set(await idsAt(visitor, '/photos')), new Set([one.id, two.id]));
    assert.equal(expect(201, await visitor.post('/zips', {})).count, 2);
    assert.match(`${(await visitor.get('/')).bytes}`, /og:image/);
    expect(404, await visitor.get(`/photos/${other.id}`));
    assert.deepEqual(await idsAt(ann, `/shares?photoId=${two.id}`), [link.id]);
    assert.deepEqual(await idsAt(ann, '/albums'), albums);

    expect(204, await ann.delete(one.statusUrl));
    assert.deepEqual(await idsAt(visitor, '/photos'), [two.id]);
    assert.equal(expect(200, await ann.get(`/shares/${link.id}`)).photoCount, 1);

    const links = await idsAt(ann, '/shares');
    for (const [status, terms] of [
      [400, { photoIds: [] }],
      [400, { photoIds: [two.id], photoId: two.id }],
      [400, { photoIds: [two.id], allowUpload: true }],
      [404, { photoIds: [two.id, link.id] }],
      [409, { photoIds: [two.id, one.id] }],
    ]) {
      expect(status, await ann.post('/shares', terms));
    }
    assert.deepEqual(await idsAt(ann, '/shares'), links);
  });
});
