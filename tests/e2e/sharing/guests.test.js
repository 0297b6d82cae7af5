// Links that take uploads from people with no account.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { eicar, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, idsAt, share, Visitor } from '../../support/links.js';
import {
  checkAndClose,
  idOf,
  sendPart,
  TUS,
  times,
  tusCreate,
  tusHead,
  tusMetadata,
  tusUpload,
} from '../../support/sources.js';
import { until } from '../../support/wait.js';

const dropBox = (owner, fields) => share(owner, { allowUpload: true, ...fields });

describe('guests', () => {
  let app;
  let ann;

  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => checkAndClose(app));

  test('a guest gives a name, and sees only their own uploads', async () => {
    const hers = await ann.add(uniqueJpeg());
    const album = await albumOf(ann, 'Wedding', [hers]);
    const link = await dropBox(ann, { albumId: album.id, allowView: false });
    const nameless = new Visitor(app, link);
    expectProblem(401, /name first/, await nameless.upload(uniqueJpeg()));
    expectProblem(400, /"name"/, await nameless.post('/guest', { name: ' ' }));
    expectProblem(400, /80 bytes/, await nameless.post('/guest', { name: 'x'.repeat(81) }));

    const [gus, hal] = [await guestOf(app, link, '<Gus>'), await guestOf(app, link, 'Hal')];
    const sent = await gus.add(uniqueJpeg());
    const endpoint = `${link.url}/tus/`;
    const resumed = await hal.settled(await tusUpload(hal, uniqueJpeg(), { endpoint }));
    assert.deepEqual([sent.status, resumed.status], ['ready', 'ready']);
    expect(200, await gus.get(sent.thumbs.s));
    for (const path of [
      '/photos',
      '/uploads',
      `/uploads?ids=${sent.id},${resumed.id},${hers.id}`,
    ]) {
      assert.deepEqual(await idsAt(gus, path), [sent.id], path);
    }
    assert.deepEqual(await idsAt(nameless, '/photos'), []);
    for (const { id } of [hers, resumed]) {
      for (const path of [`/photos/${id}`, `/thumbs/${id}/s.webp`])
        expect(404, await gus.get(path));
      expect(404, await tusHead(gus, `/tus/${id}`));
      expect(404, await gus.delete(`/tus/${id}`, TUS));
    }
    const metadata = { 'upload-length': 9, 'upload-metadata': tusMetadata({ replaces: hers.id }) };
    expect(403, await gus.post('/tus/', undefined, { ...TUS, ...metadata }));
    const elsewhere = Object.assign(new Visitor(app, await dropBox(ann)), { headers: gus.headers });
    expect(401, await elsewhere.get('/uploads'));

    assert.deepEqual(await idsAt(ann, `/photos?album=${album.id}`), [resumed.id, sent.id, hers.id]);
    assert.deepEqual(await idsAt(ann, '/photos?q=gus'), [sent.id]);
    expect(200, await ann.request('PATCH', `/photos/${sent.id}`, { caption: 'what a bore' }));
    assert.equal((await gus.settled(sent.id)).caption, null);
    expect(204, await ann.delete(`/shares/${link.id}`));
    expect(404, await gus.upload(uniqueJpeg()));
    assert.equal((await ann.settled(sent.id)).guest, '<Gus>');
  });

  test('where the link shares the album, they see that too', async () => {
    const hers = await ann.add(uniqueJpeg());
    const link = await dropBox(ann, { albumId: (await albumOf(ann, 'Party', [hers])).id });
    const [gus, hal] = [await guestOf(app, link, 'Gus'), await guestOf(app, link, 'Hal')];
    const [sent, broken] = [await gus.add(uniqueJpeg()), await gus.add(truncatedJpeg())];
    assert.deepEqual(await idsAt(hal, '/photos'), [broken.id, sent.id, hers.id]);
    assert.deepEqual(await idsAt(gus, '/uploads'), [broken.id, sent.id]);
    const blocked = await gus.add(eicar());
    expect(404, await hal.get(`/photos/${blocked.id}`));
  });

  test("a duplicate of the owner's looks like any upload, and revives nothing", async () => {
    const owner = await app.addUser('cat');
    const [kept, trashed, fresh] = [uniqueJpeg(), uniqueJpeg(), uniqueJpeg()];
    const original = await owner.add(kept, 'private.jpg');
    expect(204, await owner.delete((await owner.add(trashed, 'private.jpg')).statusUrl));
    const gus = await guestOf(app, await dropBox(owner), 'Gus');

    const stories = [];
    for (const bytes of [fresh, kept, trashed]) {
      const answer = await gus.upload(bytes, 'mine.jpg');
      const end = await gus.settled(answer.data.id);
      const { filesLeft } = expect(200, await gus.get('/info'));
      const story = JSON.stringify([answer.status, answer.data, end, filesLeft + stories.length]);
      stories.push(story.replace(/[0-9a-f-]{16,}|20\d\d-[^"]*/g, ''));
    }
    assert.deepEqual(stories, [stories[0], stories[0], stories[0]]);
    const [again, copy, own] = await idsAt(gus, '/uploads');
    assert.deepEqual(await idsAt(owner, '/photos'), [again, own, original.id]);
    assert.equal(expect(200, await owner.get('/months'))[0].count, 3);
    assert.equal((await idsAt(owner, '/photos?trash=true')).length, 1);
    assert.equal(expect(200, await gus.upload(kept)).id, copy, 'their own is a duplicate');
    assert.equal(expect(200, await owner.upload(kept)).id, original.id);

    expect(204, await owner.delete(`${original.statusUrl}?permanent=true`));
    const isStored = () => app.files('originals').some((file) => file.endsWith(original.sha256));
    await until('the copy has gone with it', () => !isStored());
  });

  test("the budget holds in a race, and tells nothing of the owner's quota", async () => {
    const size = uniqueJpeg().length;
    for (const budget of [{ maxFiles: 3 }, { maxBytes: 3 * size + 1 }]) {
      const link = await dropBox(ann, budget);
      const gus = await guestOf(app, link, 'Gus');
      const reserved = await tusCreate(gus, size);
      const answers = await times(6, () => gus.upload(uniqueJpeg()));
      assert.deepEqual(answers.map(({ status }) => status).sort(), [202, 202, 507, 507, 507, 507]);
      expect(204, await gus.delete(`/tus/${idOf(reserved)}`, TUS));
      expect(202, await gus.upload(uniqueJpeg()));
      expect(507, await gus.post('/tus/', undefined, { ...TUS, 'upload-length': size }));
      const { usedFiles, usedBytes } = expect(200, await ann.get(`/shares/${link.id}`));
      assert.deepEqual([usedFiles, usedBytes], [3, 3 * size]);
    }
    const owner = await app.addUser('dan');
    const bytes = uniqueJpeg();
    await owner.add(bytes);
    await app.admin('user', 'quota', 'dan', String(size));
    const gus = await guestOf(app, await dropBox(owner), 'Gus');
    for (const file of [bytes, uniqueJpeg()]) expectProblem(507, /^\D*$/, await gus.upload(file));
  });

  test('what costs no budget has an end too, and queues nothing', async () => {
    const broken = truncatedJpeg();
    const gus = await guestOf(app, await dropBox(ann, { maxFiles: 2 }), 'Gus');
    await gus.add(broken);
    const acts = [
      async () => assert.equal(expect(200, await gus.upload(broken)).status, 'failed'),
      async () => expect(204, await gus.delete(`/tus/${idOf(await tusCreate(gus, 9))}`, TUS)),
    ];
    for (let i = 0; i < 20; i++) await acts[i % 2]();
    expectProblem(507, /more files/, await gus.upload(broken));
    expect(507, await gus.post('/tus/', undefined, { ...TUS, 'upload-length': 9 }));
  });

  test('files that are never finished cannot together pass the budget', async () => {
    const bytes = Buffer.alloc(1 << 20, 1);
    const link = await dropBox(ann, { maxBytes: bytes.length });
    const send = async (name) =>
      sendPart(await guestOf(app, link, name), 'PUT', '/photos/upload/a', bytes, bytes.length - 1);
    const requests = [await send('Gus'), await send('Hal')];
    const answers = requests.map(answerOf);
    expectProblem(507, /no room/, await Promise.race(answers));
    expect(202, await ann.upload(uniqueJpeg()));
    for (const request of requests) request.destroy();
    await Promise.allSettled(answers);
  });

  test('when a link ends, its unfinished uploads leave the quota', async () => {
    const owner = await app.addUser('fay');
    const album = await albumOf(owner, 'Gone');
    const links = [await dropBox(owner), await dropBox(owner, { albumId: album.id })];
    for (const link of links) await tusCreate(await guestOf(app, link, 'Gus'), 1000);
    await tusCreate(owner, 9);
    expect(204, await owner.delete(`/shares/${links[0].id}`));
    expect(204, await owner.delete(`/albums/${album.id}`));
    await app.admin('reconcile');
    assert.equal(expect(200, await owner.get('/account')).usedBytes, 9);
  });

  test('uploads are scanned, and the owner gets one digest for the link', async () => {
    const owner = await app.addUser('eve');
    const link = await dropBox(owner, { title: 'Reunion' });
    const [gus, hal] = [await guestOf(app, link, 'Gus'), await guestOf(app, link, 'Hal')];
    assert.equal((await gus.add(eicar())).reason, 'malware');
    assert.equal((await gus.add(truncatedJpeg())).reason, 'truncated');
    const key = { 'idempotency-key': 'same for all' };
    for (const client of [owner, gus, hal])
      expect(202, await client.upload(uniqueJpeg(), 'a', key));
    assert.equal((await idsAt(gus, '/uploads')).length, 3);
    assert.equal((await idsAt(gus, '/photos')).length, 2);
    await idle(app);
    const notices = expect(200, await owner.get('/notifications'));
    assert.deepEqual(
      notices.map(({ kind, message }) => [kind, message]),
      [['guest_uploads', 'Hal and 1 other sent 4 files through “Reunion”.']],
    );
  });
});

test('80 guests behind one address each have limits of their own', async (t) => {
  const limits = { rate_limit: '1', rate_burst: '90', max_open_uploads: '1' };
  const { app, ann } = await startWithMember(t, limits);
  await app.admin('pause', 'scan');
  const link = await dropBox(ann);
  const guests = await times(80, (i) => guestOf(app, link, `Guest ${i}`));

  const flood = await times(150, () => guests[0].get('/uploads'));
  assert.ok(flood.some(({ status }) => status === 429));
  await times(79, async (i) => {
    const guest = guests[i + 1];
    for (let n = 0; n < 2; n++) expect(202, await guest.upload(uniqueJpeg()));
    await tusCreate(guest, 9);
    expect(429, await guest.post('/tus/', undefined, { ...TUS, 'upload-length': 9 }));
    assert.equal((await idsAt(guest, '/uploads')).length, 3);
  });
  await tusCreate(ann, 9);
});
