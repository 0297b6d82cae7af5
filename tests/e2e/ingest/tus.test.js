// tus 1.0, by hand and with tus-js-client.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { eicar, sha256, uniqueJpeg } from '../../support/fixtures.js';
import {
  checkAndClose,
  expectStoredOnce,
  idOf,
  put,
  reserve,
  sendPart,
  TUS,
  TUS_BYTES,
  times,
  tusCreate,
  tusHead,
  tusMetadata,
  tusOffset,
  tusPatch,
  tusUpload,
} from '../../support/sources.js';
import { until } from '../../support/wait.js';

const PART = 256 << 10;
const PATIENT = Array(600).fill(50);
const largeJpeg = () => uniqueJpeg(Buffer.alloc(4 * PART, 'no two parts are alike'));

function checksum(algorithm, bytes) {
  return {
    'upload-checksum': `${algorithm} ${createHash(algorithm).update(bytes).digest('base64')}`,
  };
}

/** A relay to the appliance that drops each connection once it has carried `most` bytes. */
async function startFlakyLink(t, app, most) {
  const link = net.createServer((client) => {
    const server = net.connect(app.port, '127.0.0.1');
    let left = most;
    client.on('data', (bytes) => {
      server.write(bytes.subarray(0, left));
      left -= bytes.length;
      if (left <= 0) client.destroy();
    });
    client.on('error', () => {}).on('close', () => server.end());
    server.on('error', () => client.destroy()).pipe(client);
    t.after(() => client.destroy());
  });
  await once(link.listen(0, '127.0.0.1'), 'listening');
  t.after(() => link.close());
  return `http://127.0.0.1:${link.address().port}`;
}

describe('tus', () => {
  let app;
  let ann;

  before(async () => {
    ({ app, ann } = await startWithMember(null, { max_upload: '8M' }));
  });
  after(() => checkAndClose(app));

  const fileOf = (url) => path.join(app.dataDir, 'quarantine', idOf(url));
  const fileGoes = (url) => until('its file is gone', () => !fs.existsSync(fileOf(url)));

  /** An upload with 100 bytes acknowledged, and a PATCH that falls silent after PART more. */
  async function stall(bytes, headers = {}) {
    const url = await tusCreate(ann, bytes.length);
    expect(204, await tusPatch(ann, url, 0, bytes.subarray(0, 100)));
    const all = { ...TUS_BYTES, 'upload-offset': 100, ...headers };
    const request = sendPart(ann, 'PATCH', url, bytes.subarray(100), PART, all);
    await until('bytes are written', () => fs.statSync(fileOf(url)).size > 100);
    return { url, request };
  }

  async function sendRest(url, bytes, offset) {
    expect(204, await tusPatch(ann, url, offset, bytes.subarray(offset)));
    return expectStoredOnce(ann, idOf(url), bytes);
  }

  test('OPTIONS needs no credential, and all else the version', async () => {
    const { headers, ...answer } = await app.stranger.request('OPTIONS', '/tus/');
    expect(204, answer);
    assert.equal(headers['tus-version'], '1.0.0');
    assert.equal(headers['tus-max-size'], String(8 << 20));
    assert.match(
      headers['tus-extension'],
      /^creation,creation-with-upload,checksum,expiration,term/,
    );
    assert.match(headers['tus-checksum-algorithm'], /\bsha1\b/);

    const url = await tusCreate(ann, 1);
    for (const [method, target] of [
      ['POST', '/tus'],
      ['HEAD', url],
      ['PATCH', url],
      ['DELETE', url],
    ]) {
      for (const version of [{}, { 'tus-resumable': '0.2.2' }]) {
        const refusal = await ann.request(method, target, undefined, version);
        expect(412, refusal);
        assert.equal(refusal.headers['tus-version'], '1.0.0');
      }
      const anonymous = await app.stranger.request(method, target, undefined, TUS);
      assert.deepEqual([anonymous.status, anonymous.headers['tus-resumable']], [401, '1.0.0']);
    }
  });

  test('create, ask and append; the last byte commits', async () => {
    const bytes = uniqueJpeg();
    const metadata = `${tusMetadata({ filename: '鷺.jpg', modifiedAt: '1000', x: '\0' })},flag`;
    const created = await ann.post('/tus/', bytes.subarray(0, 10), {
      ...TUS_BYTES,
      'upload-length': bytes.length,
      'upload-metadata': metadata,
    });
    expect(201, created);
    assert.equal(created.headers['upload-offset'], '10');
    const url = created.headers.location;

    const { headers } = await tusHead(ann, url);
    assert.deepEqual(
      ['upload-offset', 'upload-length', 'upload-metadata', 'cache-control'].map((n) => headers[n]),
      ['10', String(bytes.length), metadata, 'no-store'],
    );
    expect(204, await tusPatch(ann, url, 10, ''));
    const appended = await tusPatch(ann, url, 10, bytes.subarray(10, -1));
    assert.equal(appended.headers['upload-offset'], String(bytes.length - 1));
    for (const answer of [created, appended]) {
      assert.equal(answer.headers['tus-resumable'], '1.0.0');
      assert.ok(Date.parse(answer.headers['upload-expires']) > Date.now() + 23 * 3600_000);
    }
    assert.equal((await ann.settled(idOf(url))).status, 'uploading');

    const photo = await sendRest(url, bytes, bytes.length - 1);
    assert.deepEqual([photo.filename, Date.parse(photo.sortAt)], ['鷺.jpg', 1000]);
    assert.equal(await tusOffset(ann, url), bytes.length);
    expect(204, await tusPatch(ann, url, bytes.length, ''));
    expect(409, await tusPatch(ann, url, bytes.length, 'x'));
  });

  test('a bad creation is refused with its cause, and leaves nothing', async () => {
    const versions = app.count('versions');
    const sized = { 'upload-length': 5 };
    const chunked = { 'transfer-encoding': 'chunked' };
    for (const [status, detail, headers, body] of [
      [400, /Upload-Length/, { 'upload-defer-length': 1 }],
      ...['-1', '1.0', '', '9'.repeat(30)].map((n) => [400, /Length/, { 'upload-length': n }]),
      [413, /max_upload/, { 'upload-length': (8 << 20) + 1 }],
      [400, /base64/, { ...sized, 'upload-metadata': 'filename a.jpg' }],
      [400, /64 hex/, { ...sized, 'upload-metadata': tusMetadata({ sha256: 'a' }) }],
      [400, /concatenation/, { ...sized, 'upload-concat': 'partial' }],
      [415, /offset\+octet-stream/, sized, 'abc'],
      [415, /offset\+octet-stream/, { ...sized, ...chunked }, 'abc'],
      [413, /past the Upload-Length/, { ...sized, ...TUS_BYTES }, 'abcdef'],
      [460, /checksum/, { ...sized, ...TUS_BYTES, ...checksum('sha1', 'x') }, 'abc'],
    ]) {
      const request = ann.start('POST', '/tus/', { ...TUS, ...headers });
      expectProblem(status, detail, await answerOf(request.end(body)));
    }
    assert.equal(app.count('versions'), versions);
    expect(201, await ann.post('/tus/', undefined, { ...TUS, ...sized, ...chunked }));
  });

  test('a refused PATCH changes nothing, at the start or later', async () => {
    const bytes = largeJpeg();
    const url = await tusCreate(ann, bytes.length);
    let offset = 0;
    for (const algorithm of ['sha1', 'sha256', 'md5']) {
      const part = bytes.subarray(offset, offset + PART);
      for (const [status, headers] of [
        [415, { 'content-type': 'application/octet-stream' }],
        [409, { 'upload-offset': offset + 1 }],
        [400, { 'upload-offset': 'x' }],
        [400, checksum('sha512', part)],
        [400, { 'upload-checksum': 'sha1' }],
        [460, checksum(algorithm, 'other')],
      ]) {
        expect(status, await tusPatch(ann, url, offset, part, headers));
      }
      const tooLong = ann.start('PATCH', url, { ...TUS_BYTES, 'upload-offset': offset });
      tooLong.write(Buffer.alloc(bytes.length - offset));
      expect(413, await answerOf(tooLong.end('x')));

      assert.equal(await tusOffset(ann, url), offset);
      expect(204, await tusPatch(ann, url, offset, part, checksum(algorithm, part)));
      offset += PART;
    }
    await sendRest(url, bytes, offset);
  });

  test('a POST can stand in for the other methods, but a GET cannot', async () => {
    const url = await tusCreate(ann, 5);
    const as = (method) => ({ ...TUS_BYTES, 'upload-offset': 0, 'x-http-method-override': method });
    expect(204, await ann.post(url, 'abc', as('PATCH')));
    expect(405, await ann.get(url, as('DELETE')));
    assert.equal((await ann.post(url, undefined, as('HEAD'))).headers['upload-offset'], '3');
    expect(204, await ann.post(url, undefined, as('DELETE')));
  });

  test('termination ends an upload, a PATCH under way, and the bytes', async () => {
    const { url, request } = await stall(largeJpeg());
    const interrupted = answerOf(request);
    expect(204, await ann.delete(url, TUS));
    expect(409, await interrupted);
    expect(410, await tusHead(ann, url));
    expect(410, await tusPatch(ann, url, 100, 'x'));
    expect(410, await ann.delete(url, TUS));
    await fileGoes(url);
  });

  test('termination of a finished upload ends its address, and leaves the photo', async () => {
    const bytes = uniqueJpeg();
    const id = await tusUpload(ann, bytes);
    expect(204, await ann.delete(`/tus/${id}`, TUS));
    await expectStoredOnce(ann, id, bytes);
    expect(410, await tusHead(ann, `/tus/${id}`));
  });

  test('an upload is finished even if it is empty, a duplicate or malware', async () => {
    const twin = uniqueJpeg();
    await ann.add(twin);
    for (const [bytes, status] of [
      [Buffer.alloc(0), 'failed'],
      [twin, 'duplicate'],
      [eicar(), 'rejected'],
    ]) {
      const id = await tusUpload(ann, bytes, {
        chunkSize: 1000,
      });
      assert.equal((await ann.settled(id)).status, status);
      assert.equal(await tusOffset(ann, `/tus/${id}`), bytes.length);
      await fileGoes(id);
    }
  });

  test('a whole file that does not match its declared hash is rejected', async () => {
    const url = await tusCreate(ann, 2, { sha256: sha256('ab') });
    expect(204, await tusPatch(ann, url, 0, 'a'));
    expectProblem(422, /SHA-256/, await tusPatch(ann, url, 1, 'c'));
    assert.equal((await ann.settled(idOf(url))).reason, 'checksum_mismatch');
  });

  test('a reservation can be sent through tus, but not half and half', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(ann, bytes);
    expect(204, await tusPatch(ann, `/tus/${upload.id}`, 0, bytes.subarray(0, 9)));
    expectProblem(409, /through \/tus\//, await put(ann, upload, bytes));
    await sendRest(`/tus/${upload.id}`, bytes, 9);
  });

  test('a HEAD rescues the bytes of a PATCH that has fallen silent', async () => {
    const bytes = largeJpeg();
    const { url, request } = await stall(bytes);
    const ended = answerOf(request);
    await until('the bytes count', async () => (await tusOffset(ann, url)) === 100 + PART);
    expect(409, await ended);
    await sendRest(url, bytes, 100 + PART);
  });

  test('a PATCH with a checksum keeps nothing when it is cut off', async () => {
    const bytes = largeJpeg();
    const { url, request } = await stall(bytes, checksum('sha1', bytes.subarray(100)));
    request.destroy();
    await until('it is taken back', () => fs.statSync(fileOf(url)).size === 100);
    await sendRest(url, bytes, 100);
  });

  test('a newer PATCH takes over, and bytes of the two never mix', async () => {
    const bytes = largeJpeg();
    const { url, request } = await stall(Buffer.from(bytes).fill('?', 100));
    const older = answerOf(request);
    await sendRest(url, bytes, 100);
    expectProblem(409, /taken over/, await older);

    const bodies = await times(8, (i) => uniqueJpeg(String(i).repeat(PART)));
    const contested = await tusCreate(ann, bodies[0].length);
    expect(204, await tusPatch(ann, contested, 0, bodies[0].subarray(0, 2)));
    const answers = await times(8, (i) => tusPatch(ann, contested, 2, bodies[i].subarray(2)));
    assert.deepEqual(answers.map((a) => a.status).sort(), [204, ...Array(7).fill(409)]);
    await expectStoredOnce(
      ann,
      idOf(contested),
      bodies[answers.findIndex((a) => a.status === 204)],
    );
  });

  test('tus-js-client starts anew if the bytes so far are lost', async () => {
    for (const lose of [fs.rmSync, fs.truncateSync]) {
      const bytes = uniqueJpeg();
      const url = await tusCreate(ann, bytes.length);
      expect(204, await tusPatch(ann, url, 0, bytes.subarray(0, 100)));
      lose(fileOf(url));
      expectProblem(410, /lost/, await tusPatch(ann, url, 100, 'x'));
      await expectStoredOnce(ann, await tusUpload(ann, bytes, { uploadUrl: app.url + url }), bytes);
      expect(204, await ann.delete(url, TUS));
    }
  });

  test('tus-js-client gets through a link that keeps dropping', async (t) => {
    const bytes = largeJpeg();
    const endpoint = `${await startFlakyLink(t, app, PART)}/tus/`;
    let patches = 0;
    const onBeforeRequest = (request) => {
      patches += request.getMethod() === 'PATCH';
    };
    const id = await tusUpload(ann, bytes, { endpoint, retryDelays: PATIENT, onBeforeRequest });
    assert.ok(patches >= 5);
    await expectStoredOnce(ann, id, bytes);
  });

  test('tus-js-client resumes across a stop and a kill, and sends no part twice', async () => {
    const bytes = largeJpeg();
    const outages = new Map([
      [PART, () => app.stop()],
      [3 * PART, () => app.kill()],
    ]);
    const acknowledged = [];
    let restarted;
    const id = await tusUpload(ann, bytes, {
      chunkSize: PART,
      uploadDataDuringCreation: true,
      retryDelays: PATIENT,
      onChunkComplete: (_, offset) => acknowledged.push(offset),
      async onBeforeRequest(request) {
        const offset = Number(request.getHeader('Upload-Offset'));
        const end = outages.get(offset);
        if (!outages.delete(offset)) return;
        await restarted;
        await end();
        restarted = app.start();
      },
    });
    await restarted;
    assert.equal(outages.size, 0);
    assert.deepEqual(acknowledged, [PART, 2 * PART, 3 * PART, 4 * PART, bytes.length]);
    await expectStoredOnce(ann, id, bytes);
  });

  test('bytes that a kill left unacknowledged are not counted', async () => {
    const bytes = largeJpeg();
    const { url } = await stall(Buffer.from(bytes).fill('?', 100));
    await app.kill();
    await app.start();
    assert.equal(await tusOffset(ann, url), 100);
    await sendRest(url, bytes, 100);
  });

  test('past upload_expiry an upload is gone, finished or not', async () => {
    const finished = `/tus/${await tusUpload(ann, uniqueJpeg())}`;
    const abandoned = await tusCreate(ann, 5);
    expect(204, await tusPatch(ann, abandoned, 0, 'ab'));
    app.settings.upload_expiry = '1s';
    await app.restart();
    for (const url of [finished, abandoned]) {
      await until('it is gone', async () => (await tusHead(ann, url)).status === 410);
      expectProblem(410, /expired/, await tusPatch(ann, url, 2, 'c'));
    }
    await app.admin('reconcile');
    assert.equal((await ann.settled(idOf(abandoned))).status, 'expired');
    assert.equal((await ann.settled(idOf(finished))).status, 'ready');
    await fileGoes(abandoned);
  });
});
