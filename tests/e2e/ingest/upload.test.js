// The doors that take a whole file in one request: every form and every limit.
// Runs on: release, sanitizers, disk.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';
import { launch, needsRelease, startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

const KIB = 1024;
const MIB = 1024 * KIB;
const MAX_POST = 256 * KIB;
const MAX_UPLOAD = 512 * KIB;
const CHUNKED = { 'transfer-encoding': 'chunked' };

let app;
let ann;

const drafts = (appliance) => appliance.files('quarantine').filter((f) => f.endsWith('.part'));
const jpegOfSize = (size) => Buffer.concat([uniqueJpeg()], size);

function fileOf(bytes, name = 'heron.jpg') {
  const file = path.join(app.folder, name);
  fs.writeFileSync(file, bytes);
  return file;
}

/** Real curl, which must itself succeed: {status, json, data, sent}. */
async function curl(route, args, token = ann.token) {
  const report = ['-w', '%{http_code} %{size_upload}', '--noproxy', '*'];
  const auth = ['-H', `Authorization: Bearer ${token}`];
  const run = await launch(['curl', '-qsS', ...report, ...auth, ...args, app.url + route]).ended;
  assert.equal(run.status, 0, run.stderr);
  const [body, figures] = run.stdout.split('\n');
  const [status, sent] = figures.split(' ').map(Number);
  const json = JSON.parse(body);
  return { status, sent, json, data: json.data, bytes: Buffer.from(body) };
}

/** Posts [name, text] and [name, bytes, filename] entries as a browser would. */
async function postForm(...entries) {
  const body = new FormData();
  for (const [name, value, filename] of entries) {
    if (filename === undefined) body.append(name, value);
    else body.append(name, new Blob([value]), filename);
  }
  const response = await fetch(`${app.url}/photos`, { method: 'POST', body, headers: ann.headers });
  const bytes = Buffer.from(await response.arrayBuffer());
  const json = JSON.parse(bytes);
  const headers = Object.fromEntries(response.headers);
  return { status: response.status, headers, bytes, json, data: json.data };
}

function send(method, route, bytes, headers, client = ann) {
  return answerOf(client.start(method, route, headers).end(bytes));
}

function assertStored(answer, bytes, filename) {
  const photo = expect(202, answer);
  assert.deepEqual(
    [photo.sha256, photo.size, photo.filename],
    [sha256(bytes), bytes.length, filename],
  );
  return photo;
}

/** Runs `act`, which must leave neither a row nor a file. */
async function assertLeavesNothing(act) {
  await until('quarantine is empty', () => app.files('quarantine').length === 0);
  const photos = app.count('photos');
  await act();
  await until('quarantine is empty again', () => app.files('quarantine').length === 0);
  assert.equal(app.count('photos'), photos);
}

describe('uploads', () => {
  before(async () => {
    ({ app, ann } = await startWithMember(null, { max_post: '256K', max_upload: '512K' }));
  });
  after(() => app.close());

  const curlForms = {
    'a form': (file) => ['/photos', ['-F', `file=@${file}`]],
    'a form with fields around a file of any field name': (file) => [
      '/photos',
      ['-F', 'before=1', '-F', `whatever[]=@${file}`, '-F', 'after=2'],
    ],
    'a chunked form': (file) => [
      '/photos',
      ['-H', 'Transfer-Encoding: chunked', '-F', `f=@${file}`],
    ],
    'bare bytes': (file) => ['/photos?filename=heron.jpg', ['--data-binary', `@${file}`]],
    'a file with -T': (file) => ['/photos/upload/', ['-T', file]],
  };
  for (const [name, form] of Object.entries(curlForms)) {
    test(`curl sends ${name}`, async () => {
      const bytes = jpegOfSize(200 * KIB);
      const { id } = assertStored(await curl(...form(fileOf(bytes))), bytes, 'heron.jpg');
      assert.equal((await ann.settled(id)).status, 'ready');
    });
  }

  test('fetch sends FormData, and an empty file input beside the file is no second file', async () => {
    const bytes = uniqueJpeg();
    const answer = await postForm(
      ['a', '1'],
      ['none', '', ''],
      ['pic', bytes, 'a.jpg'],
      ['z', '2'],
    );
    const photo = assertStored(answer, bytes, 'a.jpg');
    assert.equal(answer.headers.location, `/photos/${photo.id}`);
    assert.deepEqual([photo.status, photo.duplicate, photo.thumbs], ['scanning', false, null]);
  });

  test('chunked bytes without a name are called "upload"', async () => {
    const bytes = uniqueJpeg();
    assertStored(await send('POST', '/photos', bytes, CHUNKED), bytes, 'upload');
  });

  test('100 Continue comes for an upload that may go ahead, and for no other', async () => {
    const bytes = uniqueJpeg();
    const asking = (length) => ({ expect: '100-continue', 'content-length': length });
    const welcome = ann.start('POST', '/photos', asking(bytes.length));
    assertStored(await answerOf(welcome.on('continue', () => welcome.end(bytes))), bytes, 'upload');

    for (const [client, length, status] of [
      [app.stranger, 10, 401],
      [ann, MAX_POST + 1, 413],
    ]) {
      const refused = client.start('POST', '/photos', asking(length));
      expect(status, await answerOf(refused.on('continue', () => assert.fail('was invited'))));
      refused.destroy();
    }
  });

  test('pipelined uploads are answered in order, around a refused one', async () => {
    const bodies = [uniqueJpeg(), Buffer.alloc(0), uniqueJpeg()];
    const socket = net.connect(app.port, '127.0.0.1');
    const requests = bodies.flatMap((body, i) => [
      Buffer.from(
        `POST /photos HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${ann.token}\r\n` +
          `Content-Length: ${body.length}\r\n${i === 2 ? 'Connection: close\r\n' : ''}\r\n`,
      ),
      body,
    ]);
    socket.write(Buffer.concat(requests));
    const seen = (await text(socket)).match(/(?<=HTTP\/1.1 )\d+|[0-9a-f]{64}/g);
    assert.deepEqual(seen, ['202', sha256(bodies[0]), '400', '202', sha256(bodies[2])]);
  });

  test('a request that holds no single file is refused with its cause', () =>
    assertLeavesNothing(async () => {
      const file = (name) => [name, uniqueJpeg(), `${name}.jpg`];
      const form = { 'content-type': 'multipart/form-data; boundary=b' };
      const cutShort = '--b\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\nabc';
      expectProblem(400, /several files/, await postForm(file('a'), file('b')));
      expectProblem(400, /no file/, await postForm(['file', 'heron.jpg']));
      expectProblem(400, /empty/, await postForm(['file', '', 'a.jpg']));
      expectProblem(400, /empty/, await ann.upload(Buffer.alloc(0)));
      expectProblem(400, /empty/, await send('PUT', '/photos/upload/a.jpg', '', CHUNKED));
      expectProblem(400, /./, await ann.post('/photos', cutShort, form));
      expectProblem(415, /Encoding/, await ann.upload('x', 'a', { 'content-encoding': 'gzip' }));
      expectProblem(400, /modifiedAt/, await ann.post('/photos?modifiedAt=noon', 'x'));
    }));

  const limits = [
    ['bare', MAX_POST, /max_post/, (bytes) => ann.upload(bytes)],
    ['chunked', MAX_POST, /max_post/, (bytes) => send('POST', '/photos', bytes, CHUNKED)],
    ['form', MAX_POST, /max_post/, (bytes) => postForm(['f', bytes, 'a.jpg'])],
    ['PUT', MAX_UPLOAD, /max_upload/, (bytes) => ann.request('PUT', '/photos/upload/a', bytes)],
    ['chunked PUT', MAX_UPLOAD, /max_upload/, (b) => send('PUT', '/photos/upload/a', b, CHUNKED)],
  ];
  for (const [name, limit, setting, upload] of limits) {
    test(`a ${name} upload may reach its limit but not pass it`, async () => {
      assert.equal(expect(202, await upload(jpegOfSize(limit))).size, limit);
      await assertLeavesNothing(async () => {
        expectProblem(413, setting, await upload(jpegOfSize(limit + 1)));
      });
    });
  }

  test('a refusal in mid-upload reaches curl as an answer', () =>
    assertLeavesNothing(async () => {
      const file = fileOf(Buffer.alloc(32 * MIB), 'huge');
      const eager = ['-H', 'Expect:', '-F', `f=@${file}`];
      expect(401, await curl('/photos', eager, 'wrong'));
      expect(413, await curl('/photos', eager));
      expect(413, await curl('/photos', ['-H', 'Transfer-Encoding: chunked', ...eager]));
      assert.equal((await curl('/photos/upload/', ['-T', file])).sent, 0);
    }));

  test('a client that vanishes leaves nothing behind', () =>
    assertLeavesNothing(async () => {
      for (const headers of [{ 'content-length': 500 * KIB }, CHUNKED]) {
        const request = ann.start('PUT', '/photos/upload/a', headers).on('error', () => {});
        request.write(Buffer.alloc(400 * KIB));
        await until('bytes are stored', () => drafts(app).some((f) => fs.statSync(f).size > 0));
        request.destroy();
        await until('they are gone', () => drafts(app).length === 0);
      }
    }));

  test('a quota may be filled but not passed, and deleting for good makes room', async () => {
    const bob = await app.addUser('bob');
    await app.admin('user', 'quota', 'bob', '20K');
    const { id } = expect(202, await bob.upload(jpegOfSize(20 * KIB)));
    await assertLeavesNothing(async () => {
      expectProblem(507, /quota of 20 KiB/, await bob.upload('x'));
      expectProblem(507, /quota/, await send('POST', '/photos', 'x', CHUNKED, bob));
    });
    expect(204, await bob.delete(`/photos/${id}?permanent=true`));
    expect(202, await bob.upload(uniqueJpeg()));
  });

  const names = [
    'Génie, 微信 100%.jpg',
    '../../sleetgarden.db',
    'a "quoted"; name=\\x.jpg',
    "<img src=x onerror=alert(1)>'.jpg",
    `${'é'.repeat(510)}.jpg`,
  ];
  test('a name is the same text through every door, in the API and in the download', async () => {
    for (const name of names) {
      const answers = [
        await ann.upload(uniqueJpeg(), name),
        await postForm(['f', uniqueJpeg(), name]),
        await ann.request('PUT', `/photos/upload/${encodeURIComponent(name)}`, uniqueJpeg()),
      ];
      for (const answer of answers) assert.equal(expect(202, answer).filename, name);
      const { headers } = await ann.get((await ann.settled(answers[0].data.id)).originalUrl);
      const encoded = headers['content-disposition'].split("filename*=UTF-8''")[1];
      assert.equal(decodeURIComponent(encoded), name);
    }
    for (const file of app.files('originals')) assert.match(path.basename(file), /^[0-9a-f]{64}$/);
    assert.doesNotMatch(app.server.stderr, /微信|heron/);
  });

  test('control characters and bad UTF-8 in a name are replaced; a long name is refused', async () => {
    const answer = await ann.post('/photos?filename=a%0D%0Ab%00c%FFd%E2%80%AEe', uniqueJpeg());
    assert.equal(expect(202, answer).filename, 'a\uFFFD\uFFFDb\uFFFDc\uFFFDd\uFFFDe');
    await assertLeavesNothing(async () => {
      expectProblem(400, /1024 bytes/, await ann.upload('x', 'n'.repeat(1025)));
      expectProblem(400, /1024 bytes/, await postForm(['f', 'x', 'n'.repeat(1025)]));
    });
  });
});

describe('uploads to an appliance of their own', { concurrency: true }, () => {
  test('file, row, event and job are there when the 202 arrives', async (t) => {
    const { app, ann } = await startWithMember(t, { require_official_signatures: true });
    const bytes = uniqueJpeg();
    const { id } = expect(202, await ann.upload(bytes));
    await app.kill();
    assert.deepEqual(fs.readFileSync(path.join(app.dataDir, 'quarantine', id)), bytes);
    assert.equal(app.count(`versions WHERE upload_id = '${id}' AND status = 'scanning'`), 1);
    assert.equal(app.count("outbox WHERE type = 'PhotoCommitted' AND published_ms NOT NULL"), 1);
    assert.equal(app.count("inbox WHERE consumer = 'scan' AND state = 'ready'"), 1);
  });

  test('a client that trickles is told so, and leaves nothing behind', async (t) => {
    const { app, ann } = await startWithMember(t, { client_timeout: '4s' });
    const request = ann.start('POST', '/photos', { 'content-length': MIB });
    const drip = setInterval(() => request.write('x'), 50).unref();
    expect(408, await answerOf(request.on('response', () => clearInterval(drip))));
    request.destroy();
    assert.deepEqual([app.files('quarantine'), app.count('photos')], [[], 0]);
  });

  test('below min_free, uploads get 507 while browsing and deleting work', async (t) => {
    const { app, ann } = await startWithMember(t);
    const photo = await ann.add(uniqueJpeg());
    app.settings.min_free = '1000000G';
    await app.restart();
    expectProblem(507, /min_free/, await ann.upload(uniqueJpeg()));
    expectProblem(507, /min_free/, await send('POST', '/photos', 'x', CHUNKED, ann));
    expect(503, await ann.get('/readyz'));
    assert.deepEqual(app.files('quarantine'), []);
    expect(200, await ann.get(photo.thumbs.s));
    expect(204, await ann.delete(`${photo.statusUrl}?permanent=true`));
  });

  test('memory does not grow with the size of an upload', needsRelease, async (t) => {
    const { app, ann } = await startWithMember(t, { require_official_signatures: true });
    const peakBytes = () =>
      KIB * fs.readFileSync(`/proc/${app.pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)[1];
    const put = (size) =>
      ann.request('PUT', '/photos/upload/a', Buffer.alloc(size, randomBytes(9)));
    expect(202, await put(4 * MIB));
    const peakWithSmall = peakBytes();
    expect(202, await put(200 * MIB));
    t.diagnostic(`peak: ${peakWithSmall} bytes after 4 MiB, ${peakBytes()} after 200 MiB`);
    assert.ok(peakBytes() < Math.min(peakWithSmall + 2 * MIB, 25e6));
    assert.equal(app.count("inbox WHERE lane = 'scan-large'"), 1);
  });
});
