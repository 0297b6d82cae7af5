// Runs on: release.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { isTestBuild, needsRelease, startWithMember } from '../../support/appliance.js';
import { Client, expect, expectProblem } from '../../support/client.js';
import { eicar, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { guestOf, share } from '../../support/links.js';
import { startNginx } from '../../support/proxies.js';
import { checkEvent, report, schemaNames } from '../../support/receivers.js';
import { finish, reserve, times, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const STREAM = { accept: 'text/event-stream' };
const STREAMS_PER_ACCOUNT = 64;
const BACKLOG = isTestBuild ? 1000 : 30_000; // the larger is more than the sockets' buffers hold
const isNoChange = (type) => !type.endsWith('Changed'); // changes.test.js has those
const titles = (events) => events.map(({ payload }) => payload.title);

async function connect(t, client, path = '/events', headers = {}) {
  const request = client.start('GET', path, { ...STREAM, ...headers });
  t.after(() => request.destroy());
  const [response] = await once(request.on('error', () => {}).end(), 'response');
  return response.on('error', () => {});
}

/** Collects the messages of a stream, as EventSource would. */
function read(response) {
  assert.equal(response.statusCode, 200);
  assert.equal(response.headers['content-type'], 'text/event-stream');
  const closed = new Promise((resolve) => response.on('close', resolve));
  const stream = { events: [], ids: [], unread: [], closed };
  let rest = '';
  response.setEncoding('utf8').on('data', (text) => {
    const blocks = (rest + text).split('\n\n');
    rest = blocks.pop();
    for (const block of blocks) {
      const fields = Object.fromEntries(block.split('\n').map((line) => line.split(/: (.*)/s)));
      if (fields.event) stream.unread.push(JSON.parse(fields.data).unread);
      else if (fields.data) stream.events.push(JSON.parse(fields.data));
      if (fields.id) stream.ids.push(fields.id);
    }
  });
  stream.has = (count) => until(`${count} events come`, () => stream.events.length >= count);
  return stream;
}

test('events', async (t) => {
  const { app, ann } = await startWithMember(t);
  const [bob, eve] = await Promise.all([app.addUser('bob'), app.addUser('eve')]);
  const listen = async (...args) => read(await connect(...args));

  await t.test('real ones of every type fit their schemas', async () => {
    const photo = await ann.add(uniqueJpeg());
    await finish(ann, await transfer(ann, uniqueJpeg(), { replaces: photo.id }));
    await ann.add(eicar());
    await ann.add(truncatedJpeg());
    expect(204, await ann.delete(`/photos/${photo.id}`));
    expect(200, await ann.post(`/photos/${photo.id}/restore`));
    await report(ann, 'A title');
    const guest = await guestOf(app, await share(ann, { allowUpload: true }), 'Gina');
    await guest.add(uniqueJpeg());
    await reserve(ann, uniqueJpeg());
    await app.stop();
    app.sql(`UPDATE versions SET active_steady = 1 WHERE status = 'uploading';`);
    await app.admin('reconcile');

    app.sql(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${BACKLOG})
      INSERT INTO outbox (event_id, type, owner_key, owner_id, correlation_id, causation_id,
                          payload, occurred_ms, occurred_steady, published_ms)
      SELECT 'old-' || i, type, key, id, correlation_id, causation_id,
             json_set(payload, '$.title', i), occurred_ms, occurred_steady, published_ms
      FROM n, outbox, users WHERE type = 'IssueCreated' AND name = 'eve' ORDER BY i;`);
    await app.start();

    const events = expect(200, await ann.get('/events')).map(checkEvent);
    const unseen = ['common', 'PhotoBlocked', 'WebhookTest'];
    assert.deepEqual(
      new Set([...events.map(({ eventType }) => eventType).filter(isNoChange), ...unseen]),
      new Set(schemaNames.filter(isNoChange)),
    );

    const isGuests = ({ payload }) => payload.guest === 'Gina';
    assert.deepEqual(
      events.filter(isGuests).map(({ eventType }) => eventType),
      ['PhotoCommitted', 'GuestUploaded', 'PhotoScanned', 'PhotoReady'],
    );

    const ready = events.find(({ eventType }) => eventType === 'PhotoReady');
    const damages = [
      { eventId: undefined },
      { occurredAt: 'today' },
      { eventType: 'PhotoFailed' },
      { payload: { ...ready.payload, sha256: 'x' } },
    ];
    for (const damage of damages) assert.throws(() => checkEvent({ ...ready, ...damage }), /must/);
  });

  await t.test("the list is the caller's own, in order, from any place", async () => {
    const all = expect(200, await ann.get('/events'));
    const paged = [];
    for (let cursor = '0'; cursor !== null; ) {
      const { json } = await ann.get(`/events?limit=4&cursor=${cursor}`);
      paged.push(...json.data);
      cursor = json.next;
    }
    assert.deepEqual(paged, all);
    assert.deepEqual(expect(200, await ann.get(`/events?after=${all[2].eventId}`)), all.slice(3));
    assert.deepEqual(expect(200, await bob.get('/events')), []);
    expect(404, await bob.get(`/events?after=${all[2].eventId}`));
    expectProblem(400, /after/, await ann.get('/events?after=-1'));
    expect(401, await app.stranger.get('/events', STREAM));
  });

  await t.test('?wait= holds until there is one', async () => {
    const { json } = await ann.get('/events?after=latest');
    const waiting = ann.get(`/events?after=${json.last}&wait=30`);
    await report(bob, 'not hers');
    await report(ann, 'hers');
    assert.deepEqual(titles(expect(200, await waiting)), ['hers']);
  });

  await t.test('a stream is per owner, and resumes without gap or repeat', async (t) => {
    const path = '/events?after=latest';
    const first = await listen(t, ann, path);
    await report(bob, 'not hers');
    const sent = ['one', 'data: "two" \\n é', 'three'];
    for (const title of sent) await report(ann, title);
    await first.has(3);
    assert.deepEqual(titles(first.events), sent);
    for (const [seen, id] of first.ids.slice(0, 3).entries()) {
      const next = await listen(t, ann, path, { 'last-event-id': id });
      await next.has(3 - seen);
      assert.deepEqual(next.events, first.events.slice(seen));
    }
  });

  await t.test('the bell rings in the stream, through nginx too', async (t) => {
    const { port } = await startNginx(t, app, '');
    const proxied = new Client({ url: `http://127.0.0.1:${port}` }, bob.headers);
    const stream = await listen(t, proxied, '/events?after=latest&notifications=true');
    await until('the bell is silent', () => stream.unread.at(-1) === 0);
    await bob.add(eicar());
    await until('the bell rings', () => stream.unread.at(-1) === 1);
    assert.equal(stream.events.at(-1).eventType, 'PhotoRejected');
  });

  await t.test('a client that does not read holds up nobody and misses nothing', async (t) => {
    const idle = await connect(t, eve);
    await report(ann, 'meanwhile');
    const stream = read(idle);
    await stream.has(BACKLOG);
    assert.ok(titles(stream.events).every((title, i) => title === i + 1));
  });

  await t.test('streams do not make the server grow', needsRelease, async (t) => {
    const status = () => fs.readFileSync(`/proc/${app.pid}/status`, 'utf8');
    const kibibytes = () => Number(status().match(/RssAnon:\s*(\d+)/)[1]);
    const before = kibibytes();
    await times(2, () => connect(t, eve));
    await times(2, async () => (await listen(t, eve)).has(BACKLOG));
    assert.ok(kibibytes() - before < 12_000, `${before} KiB, then ${kibibytes()}`);
  });

  await t.test('an account has a cap, and a client that vanishes frees its place', async (t) => {
    const cal = await app.addUser('cal');
    const head = await cal.request('HEAD', '/events', undefined, STREAM);
    assert.deepEqual([head.status, head.headers['content-type']], [200, STREAM.accept]);
    const open = await times(STREAMS_PER_ACCOUNT, () => connect(t, cal));
    assert.ok(open.every(({ statusCode }) => statusCode === 200));
    expectProblem(429, /streams/, await cal.get('/events', STREAM));
    await listen(t, bob);
    open[0].destroy();
    await until('there is room', async () => (await connect(t, cal)).statusCode === 200, 10_000);
  });

  await t.test('revoking its token ends a stream', async (t) => {
    const { id, token } = await app.admin('token', 'create', 'ann', '--scope', 'read');
    const stream = await listen(t, new Client(app, { authorization: `Bearer ${token}` }));
    await app.admin('token', 'revoke', id);
    await stream.closed;
  });

  await t.test('open streams do not keep the server from stopping', async (t) => {
    const stream = await listen(t, ann);
    await connect(t, eve);
    await app.stop();
    await stream.closed;
  });
});
