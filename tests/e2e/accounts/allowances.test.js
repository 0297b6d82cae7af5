// What costs no quota has a limit too, and whoever reaches it stops nobody else.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import http from 'node:http';
import { after, before, describe, test } from 'node:test';
import { PASSWORD, startAppliance, startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { guestOf, share } from '../../support/links.js';
import { checkAndClose, sendPart, TUS, times, tusMetadata } from '../../support/sources.js';

const MIB = 2 ** 20;

describe('an account with a quota of 1 MiB', () => {
  let app;
  let bob;
  before(async () => {
    app = await startAppliance(null, { rate_limit: 0, log_level: 'warn' });
    bob = await app.addUser('bob');
  });
  after(() => checkAndClose(app));

  async function smallAccount(name) {
    const member = await app.addUser(name, { password: true });
    await app.admin('user', 'quota', name, '1M');
    return member;
  }

  /** Repeats `act` until it is refused, which must be when the database has grown by 16 MiB. */
  async function fillDatabase(act) {
    const size = () => app.sql('PRAGMA page_count;')[0].page_count * 4096;
    const before = size();
    let refusal;
    await times(8, async () => {
      for (let i = 0; !refusal; i++) {
        assert.ok(i < 1000, 'it is never refused');
        const answer = await act();
        if (answer.status >= 300) refusal = answer;
      }
    });
    const grown = (size() - before) / MIB;
    assert.ok(grown > 14 && grown < 20, `it grew by ${grown} MiB`);
    assert.ok(refusal.headers['retry-after'] > 0);
    return refusal;
  }

  test('cannot fill the database with closed issues, and can still delete', async () => {
    const ann = await smallAccount('ann');
    const session = await app.signIn('ann');
    const { id } = expect(202, await ann.upload(randomBytes(9)));
    const issue = { title: 'a', description: 'a'.repeat(20_000) };
    const refusal = await fillDatabase(async () => {
      const answer = await ann.post('/issues', issue, { 'idempotency-key': randomUUID() });
      if (answer.status !== 201) return answer;
      return ann.request('PATCH', `/issues/${answer.data.id}`, { status: 'closed' });
    });
    expectProblem(429, /16.* MiB in 30 days/, refusal);

    const issues = app.count('issues');
    expect(
      429,
      await session.post(
        '/issues',
        { ...issue, description: 'b'.repeat(20_000) },
        { 'idempotency-key': 'k' },
      ),
    );
    assert.equal(app.count('issues'), issues);
    for (let i = 0, status; status !== 429; i++) {
      assert.ok(i < 500, "an app's login flow makes tokens without end");
      const { poll, login } = (await app.stranger.post('/index.php/login/v2')).json;
      const flow = new URL(login).searchParams.get('flow');
      expect(204, await session.post('/devices/approvals', { flow, name: 'a'.repeat(100) }));
      ({ status } = await app.stranger.post(`/index.php/login/v2/poll?token=${poll.token}`));
    }
    expect(204, await ann.delete(`/photos/${id}?permanent=true`));
    const change = { currentPassword: PASSWORD, newPassword: `${PASSWORD}!` };
    expect(204, await session.post('/account/password', change));
    expect(201, await bob.post('/issues', issue));
    await app.admin('user', 'quota', 'ann', '1G');
    expect(201, await ann.post('/issues', issue));
  });

  test("has guests who cannot fill it with cancelled uploads, nor use up the owner's allowance", async () => {
    const cat = await smallAccount('cat');
    const gus = await guestOf(app, await share(cat, { allowUpload: true }), 'Gus');
    const headers = {
      ...TUS,
      'upload-length': 1,
      'upload-metadata': tusMetadata({ note: 'a'.repeat(3000) }),
    };
    const refusal = await fillDatabase(async () => {
      const answer = await gus.post('/tus/', undefined, headers);
      return answer.status === 201 ? gus.delete(answer.headers.location, TUS) : answer;
    });
    expectProblem(429, /^\D*$/, refusal);
    expect(201, await cat.post('/tus/', undefined, headers));
  });

  test('cannot fill the disk with uploads that never end', async () => {
    const dan = await smallAccount('dan');
    const bytes = Buffer.alloc(MIB, 1);
    const requests = Array.from({ length: 66 }, () =>
      sendPart(dan, 'PUT', '/photos/upload/a', bytes, MIB - 1),
    );
    const answers = requests.map(answerOf);
    expectProblem(507, /fewer at a time/, await Promise.race(answers));
    expect(202, await bob.upload(bytes));
    for (const request of requests) request.destroy();
    await Promise.allSettled(answers);
  });

  test('cannot fill it by joining the same chunks many times at once', async () => {
    const eve = await smallAccount('eve');
    const folder = '/remote.php/dav/uploads/eve/a';
    expect(201, await eve.request('MKCOL', folder));
    expect(201, await eve.request('PUT', `${folder}/1`, randomBytes(MIB - 10_000)));
    const headers = {
      ...eve.headers,
      destination: '/remote.php/dav/files/eve/a',
      'transfer-encoding': 'chunked', // without its end, each request stays in flight
    };
    const requests = Array.from({ length: 66 }, () =>
      http.request(`${app.url}${folder}/.file`, { method: 'MOVE', headers, agent: false }),
    );
    for (const request of requests) request.flushHeaders();
    const answers = requests.map(answerOf);
    expectProblem(507, /fewer at a time/, await Promise.race(answers));
    for (const request of requests) request.destroy();
    await Promise.allSettled(answers);
  });
});

test("a member's queue of passwords keeps nobody from signing in", async (t) => {
  const { app, ann } = await startWithMember(t);
  await app.addUser('bob', { password: true });
  let made = 0;
  const links = Array.from({ length: 40 }, async () => {
    await share(ann, { allowUpload: true, password: PASSWORD });
    made++;
  });
  await Promise.race(links);
  await app.signIn('bob');
  assert.ok(made < 30, `${made} links came first`);
  await Promise.all(links);
});

test('an account has at most 1000 sessions, and the oldest goes first', async (t) => {
  const app = await startAppliance(t);
  await app.addUser('ann', { password: true });
  const oldest = await app.signIn('ann');
  await app.stop();
  app.sql(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 999)
    INSERT INTO sessions (hash, user_key, created_ms, expires_steady)
    SELECT i, user_key, created_ms + 1, expires_steady + 1 FROM n, sessions;`);
  await app.start();
  const newer = await app.signIn('ann');
  expect(200, await oldest.get('/account'));
  await app.signIn('ann');
  expect(401, await oldest.get('/account'));
  expect(200, await newer.get('/account'));
  assert.equal(app.count('sessions'), 1000);
});
