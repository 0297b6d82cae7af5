// Zips, against Info-ZIP's unzip.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';
import { needsRelease, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf } from '../../support/links.js';
import { originalKey, plant } from '../../support/maintenance.js';
import { memoryFolder } from '../../support/memory.js';
import { until } from '../../support/wait.js';

const MIB = 2 ** 20;

// There, reading the holes of a sparse file fills no page cache.
if (memoryFolder) process.env.TMPDIR = memoryFolder;

const idsOf = (photos) => ({ photoIds: photos.map((photo) => photo.id) });

/** Leaves holes in place of zeros. HTTP/1.0 has no chunks to undo, and one buffer does for all. */
async function saveSparsely(client, target, file) {
  const [block, zeros] = [Buffer.alloc(MIB), Buffer.alloc(MIB)];
  const fd = fs.openSync(file, 'w');
  let position;
  const callback = (size) => {
    const start = position === undefined ? block.indexOf('\r\n\r\n') + 4 : 0;
    position ??= 0;
    if (block.compare(zeros, 0, size, 0, size))
      fs.writeSync(fd, block, start, size - start, position);
    position += size - start;
  };
  const socket = net.connect({
    host: '127.0.0.1',
    port: client.appliance.port,
    onread: { buffer: block, callback },
  });
  socket.write(
    `GET ${target} HTTP/1.0\r\nHost: x\r\nAuthorization: ${client.headers.authorization}\r\n\r\n`,
  );
  await once(socket, 'end');
  fs.ftruncateSync(fd, position);
  fs.closeSync(fd);
}

describe('zips', () => {
  let app;
  let ann;
  let bob;

  before(async () => {
    ({ app, ann } = await startWithMember());
    bob = await app.addUser('bob');
  });
  after(() => app.close());

  /** The files by name, as unzip writes them. Each has its `time`. */
  function unzip(bytes) {
    const folder = path.join(app.folder, randomUUID());
    fs.writeFileSync(`${folder}.zip`, bytes);
    const env = { ...process.env, LC_ALL: 'C.UTF-8' };
    execFileSync('unzip', ['-q', `${folder}.zip`, '-d', folder], { env });
    const read = (file) => Object.assign(fs.readFileSync(file), { time: fs.statSync(file).mtime });
    return new Map(fs.readdirSync(folder).map((name) => [name, read(path.join(folder, name))]));
  }

  const select = async (client, body, prefix = '') =>
    expect(201, await client.post(`${prefix}/zips`, body));
  const download = async (client, zip) => unzip((await client.get(zip.url)).bytes);
  const namesIn = (files) => [...files.keys()].sort();
  const storedFile = (photo) => app.files('originals').find((file) => file.endsWith(photo.sha256));

  async function linkTo(photos, options = {}) {
    const albumId = (await albumOf(ann, 'Herons', photos)).id;
    const { id, url } = expect(201, await ann.post('/shares', { albumId, ...options }));
    return { id, albumId, prefix: new URL(url).pathname };
  }

  async function whileStopped(change) {
    await app.stop();
    change();
    await app.start();
  }

  /** A photo of any size that takes no room: the stored file gets a hole at its end. */
  async function addHuge(size) {
    const start = uniqueJpeg();
    const photo = await ann.add(start, 'huge.jpg');
    const [hash, zeros] = [createHash('sha256').update(start), Buffer.alloc(MIB)];
    for (let left = size - start.length; left > 0; left -= MIB)
      hash.update(zeros.subarray(0, left));
    const sha256 = hash.digest('hex');
    await whileStopped(() => {
      fs.truncateSync(plant(app, originalKey(sha256), start), size);
      app.sql(`UPDATE versions SET size_bytes = ${size}, sha256 = '${sha256}',
          storage_key = '${originalKey(sha256)}' WHERE sha256 = '${photo.sha256}';
        INSERT INTO blobs (sha256, size_bytes) VALUES ('${sha256}', ${size});`);
    });
    return { ...photo, sha256 };
  }

  /** A response whose body is not being read. */
  async function begin(client, zip) {
    const request = client.start('GET', zip.url).end();
    const [response] = await once(
      request.on('error', () => {}),
      'response',
    );
    return response.on('error', () => {});
  }

  test('hold the originals, with their times, and can be added to', async () => {
    const dated = withTags(
      uniqueJpeg(),
      '-DateTimeOriginal=2023:12:30 23:04:20',
      '-OffsetTimeOriginal=+02:00',
    );
    const [long, text] = [uniqueJpeg('x'.repeat(MIB)), Buffer.from('no picture')];
    const photos = [
      await ann.add(dated, 'a.jpg'),
      await ann.add(long, 'b.jpg'),
      await ann.add(text, 'c.txt'),
    ];
    const zip = await select(ann, idsOf([photos[1], photos[0], photos[1]]));
    assert.deepEqual([zip.count, zip.size], [2, dated.length + long.length]);
    const more = expect(200, await ann.post(`${zip.url}/photos`, idsOf(photos)));
    assert.deepEqual(more, { ...zip, count: 3, size: zip.size + text.length });

    const files = await download(ann, zip);
    assert.deepEqual(namesIn(files), ['a.jpg', 'b.jpg', 'c.txt']);
    assert.ok(dated.equals(files.get('a.jpg')) && long.equals(files.get('b.jpg')));
    assert.equal(files.get('a.jpg').time.toISOString(), '2023-12-30T21:04:20.000Z');

    const auth = `Authorization: ${ann.headers.authorization}`;
    const old = execFileSync('curl', ['-sf', '--http1.0', '-H', auth, app.url + zip.url], {
      maxBuffer: 2 * MIB,
    });
    assert.equal(unzip(old).size, 3);
    assert.equal((await ann.request('HEAD', zip.url)).headers['content-type'], 'application/zip');
  });

  test('have names that are safe and differ on any disk', async () => {
    const names = [
      ['Génie, 微信 100%.jpg', 'Génie, 微信 100%.jpg'],
      ['GE\u0301NIE, 微信 100%.JPG', 'GE\u0301NIE, 微信 100% (2).JPG'],
      ['x (2).jpg', 'x (2).jpg'],
      ['x.jpg', 'x.jpg'],
      ['x.jpg', 'x (3).jpg'],
      ['a:b*<c>?.jpg', 'a_b__c__.jpg'],
      ['.profile', '_profile'],
      ['end.', 'end_'],
      ['NUL.tar.jpg', '_NUL.tar.jpg'],
      [`${'語'.repeat(300)}.jpg`, `${'語'.repeat(66)}.jpg`],
    ];
    const photos = [];
    for (const [name] of names) photos.push(await ann.add(uniqueJpeg(), name));
    photos.push(await ann.add(uniqueJpeg()));
    await whileStopped(() =>
      app.sql(
        `UPDATE versions SET filename = '../..\\up.jpg' WHERE upload_id = '${photos.at(-1).id}';`,
      ),
    );
    const album = await albumOf(ann, 'Été "24"/2', photos);
    const answer = await ann.get((await select(ann, { albumId: album.id })).url);
    assert.deepEqual(
      namesIn(unzip(answer.bytes)),
      [...names.map((pair) => pair[1]), '_._.._up.jpg'].sort(),
    );
    assert.ok(answer.bytes.readUInt16LE(6) & 0x800, 'the first name is marked as UTF-8');
    assert.match(
      answer.headers['content-disposition'],
      /^attachment.*%C3%89t%C3%A9%20_24__2\.zip$/,
    );
  });

  test('give the latest companions to the owner alone, under the stem of their photo', async () => {
    const photos = [await ann.add(uniqueJpeg(), 'IMG.jpg'), await ann.add(uniqueJpeg(), 'IMG.jpg')];
    const outdated = await ann.add(Buffer.from('<x:xmpmeta></x:xmpmeta>'), 'IMG.xmp');
    const sidecar = await ann.add(Buffer.from('<x:xmpmeta/>'), 'IMG.xmp');
    await whileStopped(() =>
      app.sql(`UPDATE photos SET role = 'companion', parent_key =
        (SELECT key FROM photos WHERE id = '${photos[1].id}')
        WHERE id IN ('${outdated.id}', '${sidecar.id}');`),
    );
    const zip = await select(ann, idsOf(photos));
    assert.equal(zip.size, photos[0].size + photos[1].size + sidecar.size);
    expect(200, await ann.post(`${zip.url}/photos`, idsOf([sidecar])));
    const files = await download(ann, zip);
    assert.deepEqual(namesIn(files), ['IMG (2).jpg', 'IMG (2).xmp', 'IMG.jpg']);
    assert.equal(files.get('IMG (2).xmp').toString(), '<x:xmpmeta/>');

    const { prefix, albumId } = await linkTo(photos, { allowLocation: true });
    expect(200, await ann.request('PUT', `/albums/${albumId}/members/bob`, { role: 'view' }));
    assert.equal((await download(bob, await select(bob, { albumId }))).size, 2);
    assert.equal((await download(app.stranger, await select(app.stranger, {}, prefix))).size, 2);
  });

  test('through a link, hold what it shows, without places', async () => {
    const located = withTags(uniqueJpeg(), '-XMP:City=Atlantis');
    const shown = [
      await ann.add(located, 'a.jpg'),
      await ann.add(located.subarray(0, -2), 'b.jpg'),
    ];
    const hidden = await ann.add(uniqueJpeg());
    const { prefix } = await linkTo(shown);
    for (const body of [{}, idsOf([...shown, hidden])]) {
      const zip = await select(app.stranger, body, prefix);
      assert.equal(zip.count, 2);
      const { bytes } = await app.stranger.get(zip.url);
      assert.ok(!bytes.includes('Atlantis'));
      const files = unzip(bytes);
      assert.deepEqual(namesIn(files), ['a.jpg', 'b.webp']);
      const alone = await app.stranger.get(`${prefix}/photos/${shown[0].id}/original`);
      assert.ok(alone.bytes.equals(files.get('a.jpg')));
    }
    const closed = await linkTo(shown, { allowDownload: false });
    expectProblem(403, /downloads/, await app.stranger.post(`${closed.prefix}/zips`, {}));
  });

  test('belong to whoever made them, and refuse what makes no sense', async () => {
    const photo = await ann.add(uniqueJpeg());
    const zip = await select(ann, idsOf([photo]));
    const { prefix, albumId } = await linkTo([photo]);
    expect(404, await bob.get(zip.url));
    expect(404, await bob.post(`${zip.url}/photos`, idsOf([photo])));
    expect(404, await app.stranger.get(prefix + zip.url));
    expectProblem(404, /no photo/, await bob.post('/zips', idsOf([photo])));
    expect(404, await bob.post('/zips', { albumId }));
    for (const photoIds of [undefined, 'a', [1], Array(5001).fill(photo.id)]) {
      expectProblem(400, /photoIds/, await ann.post('/zips', { photoIds }));
    }
    assert.equal((await select(ann, { photoIds: Array(5000).fill(photo.id) })).count, 1);
  });

  test('are forgotten after an hour, or after a hundred more', async () => {
    const body = idsOf([await bob.add(uniqueJpeg())]);
    const oldest = await select(bob, body);
    const [next] = await Promise.all(Array.from({ length: 100 }, () => select(bob, body)));
    expect(404, await bob.get(oldest.url));
    expect(200, await bob.get(next.url));
    await whileStopped(() => app.sql('UPDATE zips SET expires_steady = expires_steady - 3600000;'));
    expectProblem(404, /kept for an hour/, await bob.get(next.url));
    await select(bob, body);
    assert.equal(app.count('zips'), 1);
  });

  test('say what they leave out', async () => {
    const photos = [];
    for (const name of ['kept.jpg', 'purged.jpg', 'blocked.jpg'])
      photos.push(await ann.add(uniqueJpeg(), name));
    const zip = await select(ann, idsOf(photos));
    expect(204, await ann.delete(`/photos/${photos[1].id}?permanent=true`));
    await whileStopped(() =>
      app.sql(`UPDATE versions SET status = 'blocked' WHERE upload_id = '${photos[2].id}';`),
    );
    const files = await download(ann, zip);
    assert.deepEqual(namesIn(files), ['Left out.txt', 'kept.jpg']);
    assert.match(files.get('Left out.txt').toString(), /^blocked\.jpg: .*clean scan.*\n.*: 2\n$/);
  });

  test('wait for a slow client, and follow what changes meanwhile', async () => {
    const photos = [
      await addHuge(32 * MIB),
      await ann.add(uniqueJpeg()),
      await ann.add(uniqueJpeg()),
    ];
    const link = await linkTo(photos, { allowLocation: true });
    const zip = await select(app.stranger, {}, link.prefix);

    const unshared = await begin(app.stranger, zip);
    expect(200, await ann.post(`/albums/${link.albumId}/photos/remove`, idsOf([photos[2]])));
    assert.deepEqual(namesIn(unzip(await buffer(unshared))), [
      'Left out.txt',
      'huge.jpg',
      'photo.jpg',
    ]);

    const damaged = await begin(app.stranger, zip);
    fs.rmSync(storedFile(photos[1]));
    await assert.rejects(buffer(damaged), { code: 'ECONNRESET' });

    const huge = await select(app.stranger, idsOf([photos[0]]), link.prefix);
    const revoked = await begin(app.stranger, huge);
    expect(204, await ann.delete(`/shares/${link.id}`));
    await assert.rejects(buffer(revoked), { code: 'ECONNRESET' });

    (await begin(ann, await select(ann, idsOf([photos[0]])))).destroy();
    await until('the file is closed', () => app.countOpen(storedFile(photos[0])) === 0);
  });

  test('go past 4 GiB, in little memory', needsRelease, async () => {
    const size = 2 ** 32 + MIB;
    const last = uniqueJpeg();
    const zip = await select(ann, idsOf([await addHuge(size), await ann.add(last, 'last.jpg')]));
    const peakKib = () =>
      Number(fs.readFileSync(`/proc/${app.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1]);
    const peakBefore = peakKib();

    const file = path.join(app.folder, 'huge.zip');
    await saveSparsely(ann, zip.url, file);
    assert.ok(peakKib() - peakBefore < 16 * 1024);
    assert.match(execFileSync('unzip', ['-l', file]).toString(), new RegExp(`${size} .* huge.jpg`));
    assert.ok(last.equals(execFileSync('unzip', ['-p', file, 'last.jpg'])));
  });
});
