// Idempotency-Key: however often a request is sent, it has one effect.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { after, before, describe, test } from 'node:test';
import { PASSWORD, startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import * as doors from '../../support/sources.js';

const keyed = (key = randomUUID()) => ({ 'idempotency-key': key });
const isReplay = (answer) => answer.headers['idempotent-replayed'] === 'true';

function postForm(client, bytes, filename, headers) {
  const boundary = randomUUID();
  const head = `--${boundary}\r\nContent-Disposition: form-data; name="f"; filename="${filename}"`;
  const pieces = [`${head}\r\n\r\n`, bytes, `\r\n--${boundary}--\r\n`];
  const type = { 'content-type': `multipart/form-data; boundary=${boundary}` };
  return client.post('/photos', Buffer.concat(pieces.map((piece) => Buffer.from(piece))), {
    ...type,
    ...headers,
  });
}

describe('Idempotency-Key', () => {
  let app;
  let ann;
  let boss;

  before(async () => {
    ({ app, ann } = await startWithMember(null));
    await app.addUser('boss', { admin: true, password: true });
    boss = await app.signIn('boss');
  });
  after(() => doors.checkAndClose(app));

  /** For each door: a request that sends `bytes`, or announces them. */
  const uploads = (client) => ({
    bare: (bytes, key) => client.upload(bytes, 'a.jpg', key),
    form: (bytes, key) => postForm(client, bytes, 'a.jpg', key),
    put: (bytes, key) => client.request('PUT', '/photos/upload/a.jpg', bytes, key),
    reserve: (bytes, key) => client.post('/uploads', { filename: 'a', size: bytes.length }, key),
    tus: (bytes, key) =>
      client.post('/tus/', bytes, { ...doors.TUS_BYTES, 'upload-length': bytes.length, ...key }),
  });

  test('at each door, a retry gets the first answer and another payload 422', async () => {
    for (const [door, send] of Object.entries(uploads(ann))) {
      const [key, bytes, versions] = [keyed(), uniqueJpeg(), app.count('versions')];
      const first = await send(bytes, key);
      const again = await send(bytes, key);
      expect(first.status, again);
      assert.deepEqual([isReplay(first), isReplay(again)], [false, true], door);
      assert.equal(again.headers.location, first.headers.location);
      if (door !== 'reserve') assert.deepEqual(again.json, first.json);

      const other = await send(uniqueJpeg(door === 'reserve' ? 'longer' : ''), key);
      expectProblem(422, /another request/, other);
      assert.equal(other.json.code, 'idempotency_key_reused');
      assert.equal(app.count('versions'), versions + 1, door);
    }
  });

  test('at each door, fifty at once make one thing', async () => {
    for (const [door, send] of Object.entries(uploads(ann))) {
      const [key, bytes, versions] = [keyed(), uniqueJpeg(), app.count('versions')];
      const answers = await doors.times(50, () => send(bytes, key));
      const served = answers.filter((answer) => answer.json?.code !== 'idempotency_key_in_use');
      for (const answer of served) assert.ok([201, 202].includes(answer.status), door);
      assert.equal(served.filter((answer) => !isReplay(answer)).length, 1, door);
      assert.equal(new Set(served.map((answer) => answer.headers.location)).size, 1, door);
      assert.equal(app.count('versions'), versions + 1, door);
    }
  });

  test('the routes of accounts and operators honour it too', async () => {
    for (const [status, path, body, rows] of [
      [201, '/tokens', { scope: 'read' }, 'tokens'],
      [201, '/admin/tokens', { username: 'ann' }, 'tokens'],
      [201, '/admin/users', { username: 'dan', password: PASSWORD }, 'users'],
      [202, '/admin/signals', { eventId: 'a', eventType: 'ObjectCreated', key: 'b' }, 'audit'],
      [202, '/admin/rerender', undefined, "audit WHERE action LIKE '%rerender%'"],
    ]) {
      const [key, count] = [keyed(), app.count(rows)];
      expect(status, await boss.post(path, body, key));
      const again = await boss.post(path, body, key);
      expect(status, again);
      assert.ok(isReplay(again), path);
      assert.equal(app.count(rows), count + 1, path);
      expect(422, await boss.post('/uploads', { filename: 'a', size: 1 }, key));
    }
  });

  test('quoted and bare are one key, and a malformed one is 400', async () => {
    const send = (key) => ann.post('/uploads', { filename: 'a', size: 1 }, keyed(key));
    for (const [bare, quoted] of [
      ['plain', '"plain"'],
      ['a "b" \\c', '"a \\"b\\" \\\\c"'],
      ['k'.repeat(255), `"${'k'.repeat(255)}"`],
    ]) {
      assert.equal(expect(201, await send(bare)).id, expect(201, await send(quoted)).id);
    }
    for (const key of ['', '""', 'k'.repeat(256), 'é', 'a\tb']) {
      expectProblem(400, /Idempotency-Key is 1 to 255/, await send(key));
    }
  });

  test('the payload is what was meant: not the spelling, but the name', async () => {
    let key = keyed();
    expect(201, await ann.post('/uploads', '{"filename":"a","size":1}', key));
    assert.ok(isReplay(await ann.post('/uploads', '{ "size": 1, "filename": "\\u0061" }', key)));

    const bytes = uniqueJpeg();
    key = keyed();
    expect(202, await postForm(ann, bytes, 'a.jpg', key));
    expect(422, await postForm(ann, bytes, 'b.jpg', key));
  });

  test("a key is its owner's, with whichever credential", async () => {
    const [key, bytes] = [keyed(), uniqueJpeg()];
    const { id } = expect(202, await ann.upload(bytes, 'a.jpg', key));
    assert.notEqual(expect(202, await boss.upload(bytes, 'a.jpg', key)).id, id);
    const phone = await app.withToken('ann', 'upload');
    assert.equal(expect(202, await phone.upload(bytes, 'a.jpg', key)).id, id);
    expect(401, await app.stranger.upload(bytes, 'a.jpg', key));
  });

  test('only a success is kept, and it is replayed even with a full quota', async () => {
    const bob = await app.addUser('bob');
    const setQuota = async (quotaBytes) =>
      expect(200, await boss.request('PATCH', '/admin/users/bob', { quotaBytes }));
    for (const [door, send] of Object.entries(uploads(bob))) {
      const [key, bytes] = [keyed(), uniqueJpeg()];
      await setQuota(1);
      expect(507, await send(bytes, key));
      await setQuota(null);
      const first = await send(bytes, key);
      assert.ok(first.status < 300 && !isReplay(first), door);
      await setQuota(1);
      expect(first.status, await send(bytes, key));
    }
  });

  test('a key is 409 while its request runs, and free the moment that dies', async () => {
    const bytes = uniqueJpeg();
    const begin = async (key) => {
      const headers = { ...key, expect: '100-continue' };
      const request = doors.sendPart(ann, 'POST', '/photos?filename=a.jpg', bytes, 100, headers);
      await once(request, 'continue');
      return request;
    };
    let key = keyed();
    const dying = await begin(key);
    expectProblem(409, /still running/, await ann.upload(bytes, 'a.jpg', key));
    dying.destroy();
    const retry = await ann.upload(bytes, 'a.jpg', key);
    assert.deepEqual([retry.status, isReplay(retry)], [202, false]);

    await idle(app);
    assert.equal(app.count("inbox WHERE state = 'dead'"), 0);
    key = keyed();
    const slow = await begin(key);
    expect(409, await ann.upload(bytes, 'a.jpg', key));
    expect(200, await answerOf(slow.end(bytes.subarray(100))));
    assert.ok(isReplay(await ann.upload(bytes, 'a.jpg', key)));
  });

  test('no token, password or signed URL is kept with an answer', async () => {
    const key = keyed();
    const { token } = expect(201, await boss.post('/tokens', {}, key));
    assert.equal(expect(201, await boss.post('/tokens', {}, key)).token, null);
    const reservation = await ann.post('/uploads', { filename: 'a', size: 1 }, keyed());
    const signature = new URL(reservation.data.uploadUrl).searchParams.get('signature');

    const stored = JSON.stringify(app.sql('SELECT * FROM idempotency_keys;'));
    for (const secret of [token, signature, PASSWORD]) assert.ok(!stored.includes(secret));
  });

  test('a key outlives a kill, but not its day', async () => {
    const [key, bytes] = [keyed(), uniqueJpeg()];
    const { id } = expect(202, await ann.upload(bytes, 'a.jpg', key));
    expect(202, await ann.upload(uniqueJpeg(), 'a.jpg', keyed('old')));
    await app.kill();
    app.sql(
      "UPDATE idempotency_keys SET expires_steady = expires_steady - 86460000 WHERE name = 'old';",
    );
    await app.start();
    assert.equal(expect(202, await ann.upload(bytes, 'a.jpg', key)).id, id);
    expect(202, await ann.upload(uniqueJpeg(), 'a.jpg', keyed('old')));
  });
});
