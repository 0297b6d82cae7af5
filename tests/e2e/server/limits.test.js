// What one client may take: requests, bytes, open uploads, and the disk.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { startAppliance, startWithMember } from '../../support/appliance.js';
import { answerOf, Client, expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import {
  checkAndClose,
  countOf,
  idOf,
  reserve,
  TUS,
  times,
  tusCreate,
} from '../../support/sources.js';
import { until } from '../../support/wait.js';

const KIB = 1024;

/** Each sends or announces a file of that many bytes. */
const UPLOAD_ROUTES = [
  (client, size) => client.upload(randomBytes(size)),
  (client, size) => client.request('PUT', '/photos/upload/a.bin', randomBytes(size)),
  (client, size) => client.post('/uploads', { filename: 'a.bin', size }),
  (client, size) => client.post('/tus/', undefined, { ...TUS, 'upload-length': size }),
];

describe('the rate limit', () => {
  const BURST = 5;
  let app;
  let ann;
  before(async () => {
    const settings = { rate_limit: 1, rate_burst: BURST, trusted_proxies: '127.0.0.1' };
    app = await startAppliance(null, settings);
    ann = await app.addUser('ann', { password: true });
  });
  after(() => app.close());

  const from = (address, headers) => new Client(app, { 'x-forwarded-for': address, ...headers });

  /** Sends until it is refused. A whole burst must pass, and no more than the rate adds to it. */
  async function exhaust(send) {
    const began = performance.now();
    for (let passed = 0; ; passed++) {
      const answer = await send(passed);
      if (answer.status === 429) {
        assert.ok(passed >= BURST, `refused after ${passed}`);
        return answer;
      }
      assert.ok(passed < BURST + 1 + (performance.now() - began) / 1000, 'it is never refused');
    }
  }

  test('a token gets its burst, then 429 with Retry-After, then more', async () => {
    const refusal = await exhaust(() => ann.get('/photos'));
    expectProblem(429, /1 a second, after a burst of 5/, refusal);
    assert.equal(refusal.headers['retry-after'], '1');
    await until('it may go on', async () => (await ann.get('/photos')).status === 200);
  });

  test('each token and each session has an allowance of its own for each class', async () => {
    const token = await app.withToken('ann', 'write');
    for (const client of [token, await app.signIn('ann'), await app.signIn('ann')]) {
      await exhaust(() => client.get('/photos'));
      await exhaust(() => client.post('/notifications/read', {}));
      await exhaust(() => client.post('/uploads', { filename: 'a.jpg', size: 1 }));
    }
  });

  test('bad tokens are charged to their address, and spoil no good one', async () => {
    const guess = (i) => from('192.0.2.1', { authorization: `Bearer wrong-${i}` });
    await exhaust((i) => guess(i).get(i % 2 ? '/photos' : '/thumbs/none/s.webp'));
    await exhaust(() => from('192.0.2.2').get('/photos'));
    await exhaust((i) => from(`2001:db8::${i + 1}`).get('/photos'));
    const { headers } = await app.withToken('ann', 'read');
    expect(200, await from('192.0.2.1', headers).get('/photos'));
  });

  test('thumbnails, the page, probes and commands do not count', async () => {
    const { thumbs } = await (await app.withToken('ann', 'write')).add(uniqueJpeg());
    const reader = await app.withToken('ann', 'read');
    const [asset] = (await reader.get('/')).bytes.toString().match(/\/assets\/[^"]+/);
    for (const path of [thumbs.s, '/', asset, '/healthz', '/readyz']) {
      assert.equal(countOf(200, await times(3 * BURST, () => reader.get(path))), 3 * BURST, path);
    }
    await exhaust(() => reader.get('/photos'));
    await times(BURST + 3, () => app.admin('user', 'list'));
  });
});

describe('quotas and open uploads', () => {
  const OPEN_MAX = 6;
  let app;
  before(async () => {
    app = await startAppliance(null, { rate_limit: 0, rate_burst: 1, max_open_uploads: OPEN_MAX });
  });
  after(() => checkAndClose(app));

  async function memberWithQuota(name, bytes) {
    const member = await app.addUser(name);
    await app.admin('user', 'quota', name, String(bytes));
    return member;
  }

  test('rate_limit 0 is off', async () => {
    assert.equal(countOf(401, await times(30, () => app.stranger.get('/photos'))), 30);
  });

  test('a reservation counts on every upload route until it is cancelled', async () => {
    const ann = await memberWithQuota('ann', 10 * KIB);
    const { uploadId } = await reserve(ann, { length: 6 * KIB });
    const resumable = await tusCreate(ann, 4 * KIB);
    for (const ask of UPLOAD_ROUTES) expectProblem(507, /quota/, await ask(ann, 1));
    assert.ok((await ann.delete(`/uploads/${uploadId}`)).status < 300);
    expect(204, await ann.delete(resumable, TUS));
    for (const ask of UPLOAD_ROUTES) expectProblem(507, /quota/, await ask(ann, 10 * KIB + 1));
    expect(202, await ann.upload(randomBytes(10 * KIB)));
  });

  test('a photo counts in the trash, and not once it is purged', async () => {
    const size = uniqueJpeg().length;
    const bob = await memberWithQuota('bob', size);
    const { statusUrl } = await bob.add(uniqueJpeg());
    assert.ok((await bob.delete(statusUrl)).status < 300);
    expectProblem(507, /quota/, await bob.upload(uniqueJpeg()));
    expect(204, await bob.delete(`${statusUrl}?permanent=true`));
    expect(202, await bob.upload(uniqueJpeg()));
  });

  test('an owner at their quota can still send what they have, and so repair it', async () => {
    const bytes = uniqueJpeg();
    const gil = await memberWithQuota('gil', bytes.length);
    const { id } = await gil.add(bytes);
    const chunked = gil.start('PUT', '/photos/upload/a.jpg', { 'transfer-encoding': 'chunked' });
    assert.equal(expect(200, await answerOf(chunked.end(bytes))).id, id);
    assert.equal(expect(200, await gil.upload(bytes)).id, id);
    expectProblem(507, /quota/, await gil.upload(uniqueJpeg()));
  });

  test('uploads that race for the last free bytes never pass the quota', async () => {
    const cat = await memberWithQuota('cat', 3 * KIB);
    const answers = await times(24, (i) => UPLOAD_ROUTES[i % UPLOAD_ROUTES.length](cat, KIB));
    assert.equal(countOf(507, answers), 21);
    assert.equal(app.count(`users WHERE name = 'cat' AND used_bytes = ${3 * KIB}`), 1);
  });

  test('a body of unknown size is stopped at the quota, before its end', async () => {
    const dan = await memberWithQuota('dan', 8 * KIB);
    const form = { 'content-type': 'multipart/form-data; boundary=b' };
    const partHead = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n';
    for (const [method, path, headers, head] of [
      ['POST', '/photos', {}, ''],
      ['PUT', '/photos/upload/a', {}, ''],
      ['POST', '/photos', form, partHead],
      ['POST', '/photos', { ...form, 'content-length': 100 * KIB }, partHead],
    ]) {
      const request = dan.start(method, path, headers);
      request.write(Buffer.concat([Buffer.from(head), Buffer.alloc(9 * KIB, 'x')]));
      expectProblem(507, /quota of 8/, await answerOf(request));
      request.destroy();
    }
    expect(202, await dan.post('/photos', `${partHead}${'x'.repeat(8 * KIB)}\r\n--b--\r\n`, form));
  });

  test('max_open_uploads holds in a race, for each account alone', async () => {
    const [eve, fay] = [await app.addUser('eve'), await app.addUser('fay')];
    const answers = await times(3 * OPEN_MAX, (i) => UPLOAD_ROUTES[2 + (i % 2)](eve, KIB));
    assert.equal(countOf(201, answers), OPEN_MAX);
    for (const refusal of answers.filter(({ status }) => status !== 201)) {
      expectProblem(429, /max_open_uploads/, refusal);
      assert.ok(refusal.headers['retry-after'] > 0);
    }
    expect(202, await eve.upload(uniqueJpeg()));
    await tusCreate(fay, KIB);
    const { headers } = answers.find(({ status }) => status === 201);
    assert.ok((await eve.delete(`/uploads/${idOf(headers.location)}`)).status < 300);
    await tusCreate(eve, KIB);
  });
});

test('an upload that expires gives back its bytes and its place', async (t) => {
  const settings = { upload_expiry: '1s', reconcile_every: '1s', max_open_uploads: 1 };
  const { app, ann } = await startWithMember(t, settings);
  await app.admin('user', 'quota', 'ann', '1K');
  await tusCreate(ann, KIB);
  await until('it has expired', () => app.count("versions WHERE status = 'expired'"));
  await tusCreate(ann, KIB);
});

test('below min_free every upload route answers 507, and the server is not ready', async (t) => {
  const { app, ann } = await startWithMember(t, { min_free: '900000G' });
  for (const ask of UPLOAD_ROUTES) expectProblem(507, /min_free/, await ask(ann, KIB));
  const chunked = ann.start('POST', '/photos');
  chunked.write(uniqueJpeg());
  expectProblem(507, /min_free/, await answerOf(chunked.end()));
  await until('the disk is the only objection', async () =>
    /min_free/.test((await app.stranger.get('/readyz')).json.detail),
  );
  expect(200, await ann.get('/photos'));
  assert.deepEqual(app.files('quarantine'), []);
});
