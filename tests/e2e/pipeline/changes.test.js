// Each change is an event for exactly those who may see it.
// Runs on: release.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, share, shareBriefly, Visitor } from '../../support/links.js';
import { checkEvent, Receiver, report, schemaNames } from '../../support/receivers.js';
import { times } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const patch = async (client, path, body) => expect(200, await client.request('PATCH', path, body));

test('changes', async (t) => {
  const app = await startAppliance(t);
  const ann = await app.addUser('ann', { password: true });
  const [bob, eve] = [await app.addUser('bob'), await app.addUser('eve')];
  const root = await app.addUser('root', { admin: true });
  const listeners = { ann, bob, eve, root };
  listeners.browser = await app.signIn('ann');
  listeners.rootReading = await app.withToken('root', 'read');
  const typesSeen = new Set();
  const settle = () => until('no change waits', () => app.count('change_notes') === 0);

  /** The changes that each listener hears of an action, as {name: [event]}. */
  async function eventsOf(action) {
    await settle();
    const starts = {};
    for (const [name, client] of Object.entries(listeners)) {
      starts[name] = (await client.get('/events?after=latest')).json.last;
    }
    await action();
    await settle();
    const heard = {};
    for (const [name, client] of Object.entries(listeners)) {
      const events = expect(200, await client.get(`/events?limit=1000&after=${starts[name]}`));
      heard[name] = events.map(checkEvent).filter((it) => it.eventType.endsWith('Changed'));
      for (const { eventType } of heard[name]) typesSeen.add(eventType);
    }
    return heard;
  }

  /** `expected` is {type: names of all who hear it}, without "Changed". */
  async function expectHeard(expected, action) {
    const heard = {};
    for (const [name, events] of Object.entries(await eventsOf(action))) {
      for (const type of new Set(events.map((it) => it.eventType.replace('Changed', '')))) {
        heard[type] = heard[type] ? `${heard[type]} ${name}` : name;
      }
    }
    assert.deepEqual(heard, expected);
  }

  const [ANN, BOTH, ALL] = ['ann browser', 'ann bob browser', Object.keys(listeners).join(' ')];
  const photo = await ann.add(uniqueJpeg());
  const album = await albumOf(ann, 'Trip', [photo]);
  const [photoPath, albumPath] = [`/photos/${photo.id}`, `/albums/${album.id}`];
  const invite = () => ann.request('PUT', `${albumPath}/members/bob`, { role: 'add' });

  await t.test('an album is for its members, to the end of their membership', async () => {
    await expectHeard({ Album: ANN }, () => patch(ann, albumPath, { title: 'Tour' }));
    await expectHeard({ Album: BOTH }, invite);
    const his = await bob.add(uniqueJpeg());
    await expectHeard({ Album: BOTH }, () =>
      bob.post(`${albumPath}/photos`, { photoIds: [his.id] }),
    );
    await expectHeard({ Album: BOTH }, () => bob.delete(`/photos/${his.id}`));
    await expectHeard({ Photo: 'bob' }, () => patch(bob, `/photos/${his.id}`, { caption: 'x' }));
    await expectHeard({ Album: BOTH }, () => bob.post(`/photos/${his.id}/restore`));
    await expectHeard({ Album: BOTH }, () => ann.delete(`${albumPath}/members/bob`));
    await expectHeard({ Album: ANN }, () => patch(ann, albumPath, { title: 'Trip' }));
    await invite();

    const other = await albumOf(ann, 'Other');
    await ann.request('PUT', `/albums/${other.id}/members/bob`, {});
    await expectHeard({ Album: BOTH }, () => ann.delete(`/albums/${other.id}`));
  });

  await t.test('an edit reaches the albums that show it, but a favourite does not', async () => {
    await expectHeard({ Photo: ANN, Album: BOTH }, () => patch(ann, photoPath, { caption: 'Hi' }));
    await expectHeard({ Photo: ANN }, () => patch(ann, photoPath, { favourite: true }));
    await expectHeard({}, () => patch(ann, photoPath, { favourite: true }));
    const undone = { title: 'Undone', photoIds: [photo.id, album.id] };
    await expectHeard({}, async () => expect(404, await ann.post('/albums', undone)));
  });

  await t.test('retries, issues, roles, tokens and pauses', async () => {
    const broken = await ann.add(truncatedJpeg());
    await expectHeard({ Photo: ANN, DeadLetters: 'root' }, async () => {
      await ann.post(`/photos/${broken.id}/retry`);
      await ann.settled(broken.id);
    });

    await ann.post(`${albumPath}/photos`, { photoIds: [broken.id] });
    await root.post('/admin/pause', { name: 'render' });
    await expectHeard({ Photo: ANN, Album: BOTH, DeadLetters: 'root' }, () =>
      ann.post(`/photos/${broken.id}/retry`),
    );
    await root.post('/admin/resume', { name: 'render' });
    await ann.settled(broken.id);

    let issue;
    await expectHeard({ Issue: 'root' }, async () => (issue = await report(bob, 'Blurred')));
    await expectHeard({ Issue: 'bob root', Audit: 'root' }, () =>
      patch(root, `/issues/${issue.id}`, { status: 'closed' }),
    );
    await expectHeard({ Account: 'eve root', Audit: 'root' }, () =>
      patch(root, '/admin/users/eve', { admin: true }),
    );
    await expectHeard({ Credentials: 'browser', Audit: 'root' }, () =>
      app.withToken('ann', 'read'),
    );
    for (const verb of ['pause', 'resume']) {
      const set = (name) => () => root.post(`/admin/${verb}`, { name });
      await expectHeard({ Pause: ALL, Audit: 'root' }, set('uploads'));
      await expectHeard({ Pause: 'root', Audit: 'root' }, set('webhook'));
    }
  });

  await t.test("a link's expiry is an event, with nobody's doing", async () => {
    const { last } = (await bob.get('/events?after=latest')).json;
    const heard = await eventsOf(async () => {
      await shareBriefly(ann, { albumId: album.id });
      const count = async () => expect(200, await bob.get(`/events?after=${last}`)).length;
      await until('he hears of its start and its end', async () => (await count()) === 2);
    });
    assert.equal(heard.ann.filter(({ eventType }) => eventType === 'LinkChanged').length, 2);
    assert.equal(expect(200, await bob.get(albumPath)).hasLink, false);
  });

  await t.test('a visitor hears that their link has changed, and nothing else', async (t) => {
    async function listen(visitor) {
      const request = visitor.start('GET', '/events', { accept: 'text/event-stream' });
      t.after(() => request.destroy());
      const [response] = await once(request.on('error', () => {}).end(), 'response');
      const stream = { text: '', ended: new Promise((resolve) => response.on('close', resolve)) };
      response.on('error', () => {}).on('data', (text) => (stream.text += text));
      return stream;
    }
    const messages = ({ text }) => text.split('\n\n').filter((it) => /^(?!retry|:)./.test(it));
    const links = [
      await share(ann, { albumId: album.id }),
      await share(ann, { photoId: photo.id }),
      await share(ann, { albumId: album.id, allowView: false, allowUpload: true }),
    ];
    await settle();
    const streams = await Promise.all(links.map((link) => listen(new Visitor(app, link))));
    async function expectCounts(counts, action) {
      await action();
      const isThere = (stream, i) => messages(stream).length >= counts[i];
      await until(`the visitors have ${counts}`, () => streams.every(isThere));
    }

    await patch(ann, photoPath, { favourite: false });
    await ann.request('PUT', `${albumPath}/members/eve`, {});
    await albumOf(ann, 'Elsewhere', [await ann.add(uniqueJpeg())]);
    await expectCounts([1, 1, 0], () => patch(ann, photoPath, { caption: 'Seen' }));
    await expectCounts([2, 1, 0], () =>
      ann.post(`${albumPath}/photos/remove`, { photoIds: [photo.id] }),
    );
    await expectCounts([2, 2, 0], () => patch(ann, photoPath, { caption: 'Alone' }));
    for (const link of links) await ann.delete(`/shares/${link.id}`);
    await Promise.all(streams.map(({ ended }) => ended));
    const message = 'data: {"eventType":"LinkChanged"}';
    assert.deepEqual(streams.map(messages), [[message, message], [message, message], []]);

    const guest = await guestOf(app, await share(ann, { allowUpload: true }), 'Gina');
    const sent = await guest.add(uniqueJpeg());
    await settle();
    const hers = await listen(guest);
    await ann.delete(`/photos/${sent.id}`);
    await until('she hears that her photo has gone', () => messages(hers).length === 1);
  });

  await t.test('a batch makes one event, and background work one a second', async () => {
    const photoIds = (await times(40, () => bob.add(uniqueJpeg()))).map(({ id }) => id).sort();
    const batch = await eventsOf(() =>
      bob.post('/photos/batch', { action: 'favourite', photoIds }),
    );
    assert.deepEqual(
      batch.bob.map(({ payload }) => payload),
      [{ photoIds }],
    );

    const { bob: events } = await eventsOf(async () => {
      await root.post('/admin/rerender');
      const rerendered = `history WHERE what = 'rerendered'`;
      const ready = app.count(`versions WHERE status = 'ready'`);
      await until('all are rendered again', () => app.count(rerendered) === ready);
    });
    const changed = events.filter(({ eventType }) => eventType === 'PhotoChanged');
    const named = changed.flatMap(({ payload }) => payload.photoIds);
    assert.ok(photoIds.every((id) => named.includes(id)));
    const moments = changed.map(({ occurredAt }) => Date.parse(occurredAt));
    assert.ok(moments.slice(1).every((moment, i) => moment - moments[i] >= 990));
  });

  await t.test('a webhook gets changes only if it names them', async (t) => {
    const [plain, asking] = [await Receiver.open(t), await Receiver.open(t)];
    const events = ['AlbumChanged', 'IssueCreated'];
    expect(201, await root.post('/admin/webhooks', { url: plain.url }));
    expect(201, await root.post('/admin/webhooks', { url: asking.url, events }));
    await patch(ann, albumPath, { title: 'Hooked' });
    await report(ann, 'Last');
    const types = async (receiver, count) =>
      (await receiver.accepts(count)).map(({ eventType }) => eventType);
    assert.deepEqual(await types(plain, 1), ['IssueCreated']);
    assert.deepEqual(await types(asking, 2), events);
  });

  await t.test('a removed account is news to everyone', async () => {
    await app.addUser('cal');
    await expectHeard({ Account: ALL, Audit: 'root' }, () => root.delete('/admin/users/cal'));
  });

  await t.test('a real one of every type has fitted its schema', () => {
    assert.deepEqual(typesSeen, new Set(schemaNames.filter((it) => it.endsWith('Changed'))));
  });
});
