// Reserve, PUT to the signed URL, finalize.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { launch, startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { eicar, sha256, uniqueJpeg } from '../../support/fixtures.js';
import {
  checkAndClose,
  expectStoredOnce,
  finalize,
  finish,
  put,
  reserve,
  sendPart,
  times,
  transfer,
} from '../../support/sources.js';
import { until } from '../../support/wait.js';

describe('reservations', () => {
  let app;
  let ann;

  before(async () => {
    ({ app, ann } = await startWithMember(null, { max_upload: '8M', log_level: 'debug' }));
  });
  after(() => checkAndClose(app));

  const fileOf = (upload) => path.join(app.dataDir, upload.storageKey);
  const statusOf = async ({ uploadId }) =>
    expect(200, await ann.get(`/uploads/${uploadId}`)).status;
  const fileGoes = (upload) => until('its file is gone', () => !fs.existsSync(fileOf(upload)));

  async function beginPut(upload, bytes) {
    const earlier = app.files('quarantine');
    const request = sendPart(app.stranger, 'PUT', upload.uploadUrl, bytes, 100);
    const isNew = (file) => !earlier.includes(file);
    await until('it is under way', () => app.files('quarantine').some(isNew));
    return request;
  }

  test('each step shows in the status, and only finalize accepts', async () => {
    const bytes = uniqueJpeg();
    const fields = { filename: 'Ärger.jpg', sha256: sha256(bytes).toUpperCase(), modifiedAt: 1e12 };
    const upload = await reserve(ann, bytes, fields);
    assert.deepEqual([upload.status, upload.uploadId], ['uploading', upload.id]);
    assert.ok(upload.uploadUrl.startsWith(`${app.url}/uploads/${upload.id}/`));
    assert.ok(Date.parse(upload.uploadUrlExpiresAt) > Date.now());
    expectProblem(409, /have not arrived/, await finalize(ann, upload));

    expect(204, await put(ann, upload, bytes));
    assert.equal((await ann.settled(upload.id)).status, 'transferred');
    expect(404, await ann.get(`/photos/${upload.id}/original`));

    const answer = await finalize(ann, upload, { sha256: sha256(bytes) });
    assert.equal(expect(202, answer).status, 'scanning');
    assert.equal(answer.headers.location, upload.statusUrl);
    const photo = await expectStoredOnce(ann, upload.id, bytes);
    assert.deepEqual([photo.filename, Date.parse(photo.sortAt)], ['Ärger.jpg', 1e12]);
    assert.equal(expect(202, await finalize(ann, upload)).status, 'ready');
    expectProblem(409, /Delete the photo/, await ann.delete(`/uploads/${upload.id}`));
  });

  test('the examples of docs/reference/uploads.md work as written', async () => {
    const blocks = fs
      .readFileSync('docs/reference/uploads.md', 'utf8')
      .matchAll(/^```sh\n(.*?)^```/gms);
    const script = [...blocks].map((block) => block[1]).join('');
    for (const name of ['heron', 'egret', 'crane', 'stork']) {
      fs.writeFileSync(path.join(app.folder, `${name}.jpg`), uniqueJpeg('x'.repeat(2000)));
    }
    const dan = await app.addUser('dan');
    const env = {
      PATH: process.env.PATH,
      URL: app.url,
      AUTH: `Authorization: Bearer ${dan.token}`,
    };
    const run = await launch(['sh', '-ec', script], { cwd: app.folder, env }).ended;
    assert.equal(run.status, 0, run.stderr);
    assert.doesNotMatch(run.stdout, /"code":|HTTP\S+ [45]/);

    const read = (name) => fs.readFileSync(path.join(app.folder, name));
    assert.ok(read('first.jpg').equals(read('heron.jpg')));
    const photos = expect(200, await dan.get('/photos?status=scanning,scanned,ready'));
    assert.deepEqual(
      Object.fromEntries(photos.map((photo) => [photo.filename, photo.sha256])),
      Object.fromEntries(['egret.jpg', 'crane.jpg', 'stork.jpg'].map((n) => [n, sha256(read(n))])),
    );
  });

  test('a bad reservation is refused with its cause, and leaves nothing', async () => {
    const versions = app.count('versions');
    for (const [status, detail, fields] of [
      [400, /needs "filename"/, { filename: '' }],
      [400, /at most 1024/, { filename: 'x'.repeat(1025) }],
      [400, /needs "size"/, { size: null }],
      [400, /empty/, { size: 0 }],
      ...[-1, 1.5, '1', 1e300].map((size) => [400, /whole number/, { size }]),
      [413, /max_upload/, { size: (8 << 20) + 1 }],
      ...['jpeg', 'image/', 'a/b c'].map((contentType) => [400, /media type/, { contentType }]),
      [400, /64 hexadecimal/, { sha256: 'abc' }],
      [400, /finalize, auto/, { commit: 'later' }],
      [400, /modifiedAt/, { modifiedAt: 2 ** 52 }],
      [404, /photo/, { replaces: 'nothing' }],
    ]) {
      const answer = await ann.post('/uploads', { filename: 'a', size: 1, ...fields });
      expectProblem(status, detail, answer);
    }
    assert.equal(app.count('versions'), versions);
  });

  test('reservations count towards the quota until they are cancelled', async () => {
    const bob = await app.addUser('bob');
    await app.admin('user', 'quota', 'bob', '3K');
    const answers = await times(8, () => bob.post('/uploads', { filename: 'a', size: 1024 }));
    assert.deepEqual(answers.map((a) => a.status).sort(), [201, 201, 201, 507, 507, 507, 507, 507]);
    const [first, second] = answers.filter((a) => a.status === 201).map((a) => a.data);
    expect(204, await put(bob, first, Buffer.alloc(1024)));
    expect(202, await finalize(bob, first));

    expect(204, await bob.delete(`/uploads/${second.uploadId}`));
    await reserve(bob, Buffer.alloc(1024));
  });

  test('a retry gives the photo as it is now, with a URL only while uploading', async () => {
    const bytes = uniqueJpeg();
    const body = { filename: 'a.jpg', size: bytes.length };
    const send = async () =>
      expect(201, await ann.post('/uploads', body, { 'idempotency-key': 'k' }));
    const { id } = await send();
    expect(204, await put(ann, await send(), bytes));
    let now = await send();
    assert.deepEqual([now.id, now.status, now.uploadUrl], [id, 'transferred', null]);
    await finish(ann, now);
    now = await send();
    assert.deepEqual([now.status, now.uploadUrlExpiresAt], ['ready', null]);

    expect(204, await ann.delete(`/photos/${id}?permanent=true`));
    now = await send();
    assert.deepEqual([now.id, now.uploadUrl], [id, null]);
  });

  test('a URL that is changed in any way is 403, with or without a token', async () => {
    const bytes = uniqueJpeg();
    const [upload, other] = await times(2, () => reserve(ann, bytes));
    const url = upload.uploadUrl;
    for (const uploadUrl of [
      url.split('?')[0],
      url.slice(0, -1),
      `${url}0`,
      url.replace(/.$/, (digit) => (digit === '0' ? '1' : '0')),
      url.replace(/signature=.*/, 'signature='),
      url.replace('expires=', 'expires=1'),
      url.replace(/expires=\d+/, 'expires=never'),
      url.replace(upload.id, other.id),
      url.replace(upload.id, 'nothing'),
    ]) {
      expectProblem(403, /not valid/, await put(ann, { uploadUrl }, bytes));
      expect(403, await ann.request('PUT', uploadUrl, bytes));
    }
    expect(405, await app.stranger.get(url));
    assert.equal(await statusOf(upload), 'uploading');
  });

  test('a body of another size stores nothing, chunked or not', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(ann, bytes);
    const putChunked = (body) => {
      const request = app.stranger.start('PUT', upload.uploadUrl);
      request.write(body);
      return answerOf(request.end());
    };
    for (const send of [(body) => put(ann, upload, body), putChunked]) {
      expectProblem(400, /fewer bytes/, await send(bytes.subarray(1)));
      expectProblem(413, /more bytes/, await send(uniqueJpeg('x')));
      expect(400, await send(Buffer.alloc(0)));
      assert.ok(!fs.existsSync(fileOf(upload)));
    }
    expect(204, await putChunked(bytes));
    assert.equal((await finish(ann, upload)).sha256, sha256(bytes));
  });

  test('a second PUT is 204 for the same bytes and 409 for others, at any stage', async () => {
    const bytes = uniqueJpeg();
    const upload = await transfer(ann, bytes);
    for (let stage = 0; stage < 2; stage++) {
      expect(204, await put(ann, upload, bytes));
      for (const other of [uniqueJpeg(), uniqueJpeg('x'), bytes.subarray(1)]) {
        expectProblem(409, /these are others/, await put(ann, upload, other));
      }
      await finish(ann, upload);
    }
    await expectStoredOnce(ann, upload.id, bytes);
  });

  test('a newer PUT takes over from one that has stalled', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(ann, bytes);
    const older = answerOf(await beginPut(upload, uniqueJpeg()));
    expect(204, await put(ann, upload, bytes));
    expectProblem(409, /taken over/, await older);
    await finish(ann, upload);
    await expectStoredOnce(ann, upload.id, bytes);
  });

  test('of many PUTs at once, the one that is acknowledged is stored', async () => {
    const bodies = await times(8, () => uniqueJpeg());
    const upload = await reserve(ann, bodies[0]);
    const answers = await times(8, (i) => put(ann, upload, bodies[i]));
    assert.deepEqual(answers.map((a) => a.status).sort(), [204, ...Array(7).fill(409)]);
    await finish(ann, upload);
    await expectStoredOnce(ann, upload.id, bodies[answers.findIndex((a) => a.status === 204)]);
  });

  test('cancelling ends the URL, a PUT under way, and the bytes', async () => {
    const bytes = uniqueJpeg();
    const [waiting, transferred] = [await reserve(ann, bytes), await transfer(ann, bytes)];
    const interrupted = answerOf(await beginPut(waiting, bytes));
    for (const upload of [waiting, transferred]) {
      for (let i = 0; i < 2; i++) expect(204, await ann.delete(`/uploads/${upload.id}`));
      expectProblem(403, /cancelled/, await put(ann, upload, bytes));
      expectProblem(409, /cancelled/, await finalize(ann, upload));
      await fileGoes(upload);
    }
    expect(409, await interrupted);
  });

  test('a PUT that outlasts its photo or its account stores nothing', async () => {
    const cat = await app.addUser('cat');
    const bytes = uniqueJpeg();
    for (const [status, meanwhile] of [
      [404, (upload) => cat.delete(`/photos/${upload.id}?permanent=true`)],
      [403, () => app.admin('user', 'disable', 'cat')],
    ]) {
      const upload = await reserve(cat, bytes);
      const request = await beginPut(upload, bytes);
      await meanwhile(upload);
      expect(status, await answerOf(request.end(bytes.subarray(100))));
      await fileGoes(upload);
    }
  });

  test('twenty finalizes at once commit once', async () => {
    const bytes = uniqueJpeg();
    const upload = await transfer(ann, bytes);
    for (const answer of await times(20, () => finalize(ann, upload))) expect(202, answer);
    await expectStoredOnce(ann, upload.id, bytes);
  });

  test('bytes that are not the ones promised, or stored, are rejected for good', async () => {
    const wrong = { sha256: sha256('other') };
    for (const [detail, declared, claimed, tamper] of [
      [/SHA-256 is/, wrong, {}],
      [/SHA-256 is/, {}, wrong],
      [/damaged/, {}, {}, (file) => fs.writeFileSync(file, uniqueJpeg())],
      [/damaged/, {}, {}, (file) => fs.truncateSync(file, 10)],
      [/missing/, {}, {}, (file) => fs.rmSync(file)],
    ]) {
      const upload = await transfer(ann, uniqueJpeg(), declared);
      await ann.settled(upload.id);
      tamper?.(fileOf(upload));
      expectProblem(422, detail, await finalize(ann, upload, claimed));
      expectProblem(422, detail, await finalize(ann, upload));
      const photo = await ann.settled(upload.id);
      assert.deepEqual([photo.status, photo.reason], ['rejected', 'checksum_mismatch']);
      await fileGoes(upload);
    }
  });

  test('a malformed checksum, or a wrong one after the commit, does no harm', async () => {
    const upload = await transfer(ann, uniqueJpeg());
    expect(400, await finalize(ann, upload, { sha256: 'abc' }));
    await finish(ann, upload);
    expectProblem(422, /committed before/, await finalize(ann, upload, { sha256: sha256('') }));
    assert.equal(await statusOf(upload), 'ready');
  });

  test('a duplicate names its twin, and brings it out of the trash', async () => {
    const bytes = uniqueJpeg();
    const twin = await ann.add(bytes);
    expect(204, await ann.delete(twin.statusUrl));
    const upload = await transfer(ann, bytes);
    for (let i = 0; i < 2; i++) {
      const photo = expect(202, await finalize(ann, upload));
      assert.deepEqual([photo.status, photo.duplicateOf], ['duplicate', twin.id]);
    }
    assert.equal((await ann.settled(twin.id)).deletedAt, null);
    assert.ok(expect(200, await ann.get('/photos')).every((photo) => photo.id !== upload.id));
    await fileGoes(upload);
  });

  test("a duplicate's bytes repair a twin that has lost its own", async () => {
    const bytes = uniqueJpeg();
    const twin = await ann.add(bytes);
    fs.rmSync(app.files('originals').find((file) => file.endsWith(twin.sha256)));
    assert.equal((await finish(ann, await transfer(ann, bytes))).duplicateOf, twin.id);
    assert.equal((await ann.settled(twin.id)).status, 'ready');
    assert.ok(bytes.equals((await ann.get(twin.originalUrl)).bytes));
  });

  test('the declared type is checked against the content', async () => {
    const send = async (bytes, contentType) =>
      finish(ann, await transfer(ann, bytes, { contentType }));
    const corrections = async ({ id }) =>
      JSON.stringify(expect(200, await ann.get(`/photos/${id}/history`))).match(
        /declared as [^"]*/g,
      );

    for (const type of ['Image/JPEG; q=1', 'application/octet-stream']) {
      assert.equal(await corrections(await send(uniqueJpeg(), type)), null);
    }
    const corrected = await send(uniqueJpeg(), 'image/png');
    assert.deepEqual([corrected.status, corrected.contentType], ['ready', 'image/jpeg']);
    assert.deepEqual(await corrections(corrected), ['declared as image/png, but it is image/jpeg']);

    for (const [bytes, type, afterRetry] of [
      [uniqueJpeg(), 'application/pdf', 'ready'],
      [Buffer.from('<!doctype html><p>no picture'), 'image/jpeg', 'failed'],
    ]) {
      const photo = await send(bytes, type);
      assert.deepEqual([photo.status, photo.reason], ['failed', 'unsupported_format']);
      expect(202, await ann.post(`/photos/${photo.id}/retry`));
      assert.equal((await ann.settled(photo.id)).status, afterRetry);
    }
    assert.equal((await send(eicar(), 'image/jpeg')).reason, 'malware');
  });

  test('no signature is in the log', () => {
    assert.match(app.server.stderr, /uploads\/:id\/bytes/);
    assert.doesNotMatch(app.server.stderr, /signature=|expires=/);
  });

  test('a URL outlives a restart, but not upload_url_ttl', async () => {
    const bytes = uniqueJpeg();
    const lasting = await reserve(ann, bytes);
    app.settings.upload_url_ttl = '1s';
    await app.restart();
    expect(204, await put(ann, lasting, bytes));

    const body = { filename: 'a.jpg', size: bytes.length };
    const send = async () =>
      expect(201, await ann.post('/uploads', body, { 'idempotency-key': 't' }));
    const brief = await send();
    await until('it lapses', async () => (await put(ann, brief, 'short')).status === 403);
    expectProblem(403, /has expired/, await put(ann, brief, bytes));
    const fresh = await send();
    assert.equal(fresh.id, brief.id);
    assert.ok(fresh.uploadUrlExpiresAt > brief.uploadUrlExpiresAt);
  });
});
