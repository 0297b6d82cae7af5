// How credentials begin and end, what every answer carries, and what the log must not.
// Runs on: release.
import assert from 'node:assert/strict';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { answerOf, Client, expect, expectProblem } from '../../support/client.js';
import { eicar, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { guestOf, share } from '../../support/links.js';
import { until } from '../../support/wait.js';

const NO_PHOTO = '01900000-0000-7000-8000-000000000000';

describe('guards', () => {
  const callers = {};
  let app;
  let ann;
  let photo;
  let setupSecret;

  before(async () => {
    app = await startAppliance(null, { log_level: 'debug' });
    setupSecret = app.setupUrl.split('#')[1];
    const firstAdmin = { token: setupSecret, username: 'boss', password: PASSWORD };
    expect(201, await app.stranger.post('/setup', firstAdmin));
    ann = await app.addUser('ann', { password: true });
    callers.write = ann;
    callers.admin = await app.withToken('boss', 'admin');
    callers.session = await app.signIn('ann');
    callers.adminSession = await app.signIn('boss');
    photo = await ann.add(uniqueJpeg(), 'private-name.jpg');
  });
  after(() => app.close());

  test('a bad token is 401, even beside a good cookie', async () => {
    const hash = app.sql('SELECT hash FROM tokens;')[0].hash;
    for (const token of ['', 'sg_0', hash, callers.session.headers.cookie.split('=')[1]]) {
      const answer = await callers.session.get('/photos', { authorization: `Bearer ${token}` });
      expectProblem(401, /token is unknown/, answer);
      assert.match(answer.headers['www-authenticate'], /^Bearer/);
    }
    expect(200, await app.stranger.get('/photos', { authorization: `bearer  ${ann.token}` }));
    expect(200, await callers.session.get('/photos', { authorization: 'Basic cHJveHk6eA==' }));
  });

  test("another's bytes are no duplicate", async () => {
    const bob = await app.addUser('bob');
    const sameBytes = (await ann.get(photo.originalUrl)).bytes;
    assert.equal(expect(202, await bob.upload(sameBytes)).duplicate, false);
  });

  test('a member manages only their own tokens, and none above their rank', async () => {
    const { session, adminSession } = callers;
    const forBoss = { scope: 'read', username: 'boss' };
    expectProblem(400, /no field "username"/, await session.post('/tokens', forBoss));
    expectProblem(400, /no parameter \?username/, await session.get('/tokens?username=boss'));
    const made = expect(201, await session.post('/tokens', { scope: 'read' }));
    assert.equal(made.username, 'ann');
    const listed = expect(200, await session.get('/tokens'));
    assert.ok(listed.every((token) => token.username === 'ann' && !token.token && !token.hash));
    for (const scope of ['admin', 'metrics']) {
      expectProblem(403, /Only an admin/, await session.post('/tokens', { scope }));
    }
    const [bosses] = expect(200, await adminSession.get('/tokens'));
    expect(404, await session.delete(`/tokens/${bosses.id}`));
    expect(204, await session.delete(`/tokens/${made.id}`));
    expect(401, await app.stranger.get('/photos', { authorization: `Bearer ${made.token}` }));
  });

  test('demoting and disabling take effect at once', async () => {
    const token = await app.addUser('cat', { admin: true, password: true });
    const session = await app.signIn('cat');
    const change = async (body) =>
      expect(200, await callers.admin.request('PATCH', '/admin/users/cat', body));
    const statuses = async (path) =>
      (await Promise.all([token.get(path), session.get(path)])).map((answer) => answer.status);

    assert.deepEqual(await statuses('/admin/status'), [200, 200]);
    await change({ admin: false });
    assert.deepEqual(await statuses('/admin/status'), [403, 403]);
    assert.deepEqual(await statuses('/photos'), [200, 200]);
    await change({ disabled: true });
    assert.deepEqual(await statuses('/photos'), [401, 401]);
    const login = await app.stranger.post('/session', { username: 'cat', password: PASSWORD });
    expectProblem(401, /disabled/, login);
    await change({ disabled: false });
    assert.deepEqual(await statuses('/photos'), [200, 401]);
  });

  test('an admin cannot lock themselves out', async () => {
    const boss = callers.admin;
    for (const change of [{ admin: false }, { disabled: true }]) {
      expectProblem(409, /yourself/, await boss.request('PATCH', '/admin/users/boss', change));
    }
    expectProblem(409, /yourself/, await boss.delete('/admin/users/boss'));
    expect(200, await boss.request('PATCH', '/admin/users/boss', { quotaBytes: null }));
  });

  test('a token that is revoked in mid-upload commits nothing', async () => {
    const { id, token } = await app.admin('token', 'create', 'ann');
    await until('quarantine is empty', () => app.files('quarantine').length === 0);
    const photos = app.count('photos');
    const request = new Client(app, { authorization: `Bearer ${token}` }).start('POST', '/photos');
    request.write(uniqueJpeg('x'.repeat(1 << 20)));
    await until('the upload is under way', () => app.files('quarantine').length === 1);

    await app.admin('token', 'revoke', id);
    expect(401, await answerOf(request.end('the rest')));
    assert.equal(app.count('photos'), photos);
    await until('its bytes are gone', () => app.files('quarantine').length === 0);
  });

  test('another site cannot use the cookie, nor sign anyone in or out', async () => {
    const { session } = callers;
    const foreign = [
      { origin: 'http://other.example' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
      { origin: `${app.url}.other.example` },
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site', origin: app.url },
    ];
    for (const headers of foreign) {
      for (const answer of [
        await session.upload(uniqueJpeg(), 'a.jpg', headers),
        await session.delete(`/photos/${photo.id}`, headers),
        await session.delete('/session', headers),
        await app.stranger.post('/session', { username: 'ann', password: PASSWORD }, headers),
      ]) {
        expectProblem(403, /another site/, answer);
        assert.equal(answer.headers['set-cookie'], undefined);
      }
      expect(200, await session.get('/', headers));
      expect(404, await ann.delete(`/photos/${NO_PHOTO}`, headers));
    }
    for (const headers of [{ origin: app.url }, { 'sec-fetch-site': 'same-origin' }, {}]) {
      expect(201, await session.post('/tokens', {}, headers));
    }
  });

  test("a JSON body's type matters with a cookie, but not with a token", async () => {
    const form = { 'content-type': 'application/x-www-form-urlencoded' };
    const body = '{"username": "dan"}';
    expect(415, await callers.adminSession.post('/admin/users', body, form));
    expect(201, await callers.admin.post('/admin/users', body, form));
  });

  test('every kind of answer has its guards, and every error is a problem', async () => {
    const etag = (await ann.get(photo.thumbs.s)).headers.etag;
    const answers = [
      [200, await app.stranger.get('/')],
      [200, await app.stranger.get('/assets/main.js', { 'accept-encoding': 'gzip' })],
      [200, await app.stranger.get('/assets/icon.svg')],
      [200, await app.stranger.request('HEAD', '/healthz')],
      [200, await ann.get(photo.originalUrl)],
      [202, await ann.upload(uniqueJpeg())],
      [204, await app.stranger.delete('/session')],
      [206, await ann.get(photo.originalUrl, { range: 'bytes=0-9' })],
      [304, await ann.get(photo.thumbs.s, { 'if-none-match': etag })],
      [400, await ann.get('/photos?limit=x')],
      [401, await app.stranger.get('/photos')],
      [403, await ann.get('/admin/status')],
      [404, await ann.get('/nothing')],
      [404, await ann.get('/assets/..%2fdata%2fmigrations%2f001_library.sql')],
      [405, await ann.request('OPTIONS', '/photos', undefined, { origin: 'http://other.example' })],
      [416, await ann.get(photo.originalUrl, { range: 'bytes=99999999-' })],
      [431, await ann.get('/', { filler: 'x'.repeat(70_000) })],
    ];
    for (const [status, { headers, json, ...answer }] of answers) {
      expect(status, answer);
      assert.match(headers['content-security-policy'], /^default-src 'none';.*frame-ancestors/);
      assert.doesNotMatch(headers['content-security-policy'], /script-src[^;]*unsafe/);
      assert.equal(headers['x-content-type-options'], 'nosniff');
      assert.equal(headers['access-control-allow-origin'], undefined);
      assert.ok(headers['x-correlation-id']);
      if (status < 400) continue;
      assert.equal(headers['content-type'], 'application/problem+json');
      assert.deepEqual([json.status, json.correlationId], [status, headers['x-correlation-id']]);
      assert.match(json.code, /^[a-z_]+$/);
      assert.ok(json.type && json.title && json.detail);
    }
    const toNonsense = await text(net.connect(app.port, '127.0.0.1').end('not HTTP\r\n\r\n'));
    assert.match(toNonsense, /^HTTP\/1.1 400 .*problem\+json.*nosniff.*default-src.*Correlation/s);
  });

  test('an uploaded page or drawing is a download that cannot run', async () => {
    const script = '<script>alert(1)</script>';
    for (const [name, body] of [
      ['a.html', `<!doctype html>${script}`],
      ['a.svg', `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`],
    ]) {
      const { id } = await ann.add(body, name);
      const { headers } = await ann.get(`/photos/${id}/original?download=false`);
      assert.equal(headers['content-type'], 'application/octet-stream');
      assert.match(headers['content-disposition'], /^attachment/);
      assert.match(headers['content-security-policy'], /; sandbox$/);
    }
  });

  test('a well-formed correlation id is kept, and any other replaced', async () => {
    const echo = async (id) =>
      (await ann.get('/healthz', { 'x-correlation-id': id })).headers['x-correlation-id'];
    for (const id of ['import:2024-07.a_1', 'x'.repeat(128)]) assert.equal(await echo(id), id);
    for (const id of ['', 'a b', '"}', 'x'.repeat(129)]) {
      assert.match(await echo(id), /^[0-9a-f-]{36}$/);
    }
  });

  test('the log is JSON with correlation ids, and has no secrets or file names', async () => {
    await ann.add(truncatedJpeg(), 'private-name.jpg');
    await ann.add(eicar(), 'private-name.com');
    await ann.get('/private-name.jpg');
    await app.stranger.post('/session', { username: PASSWORD, password: PASSWORD });
    const traced = { 'x-correlation-id': 'traced' };
    const answer = await ann.request('PUT', '/photos/upload/private-name', uniqueJpeg(), traced);
    await ann.settled(expect(202, answer).id);
    const link = await share(ann, { allowUpload: true, title: 'private-name' });
    const guest = await guestOf(app, link, 'private-name');
    await guest.add(uniqueJpeg(), 'private-name.jpg');
    expect(201, await ann.request('PUT', '/dav/private-name/private-name.jpg', uniqueJpeg()));
    expect(200, await ann.get('/photos?q=private-name'));
    await app.stop();

    const log = app.server.stderr;
    const entries = log
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.ok(entries.every(({ time, level, message }) => Date.parse(time) && level && message));
    assert.ok(entries.every((entry) => entry.message !== 'request' || entry.correlationId));
    const story = entries.filter((entry) => entry.correlationId === 'traced');
    assert.ok(story.some((entry) => entry.status === 202));
    assert.ok(story.some((entry) => entry.message !== 'request'));

    const credentials = [...Object.values(callers), guest].map((c) => c.token ?? c.headers.cookie);
    const secrets = [
      PASSWORD,
      setupSecret,
      'private-name',
      link.url.split('/').pop(),
      ...credentials,
    ];
    for (const secret of secrets) assert.ok(!log.includes(secret.slice(-32)), secret);
  });
});
