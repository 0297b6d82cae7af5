// Replacing a photo's original. Stale work never becomes current.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { needsFailpoints, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import {
  baseJpeg,
  eicar,
  pipe,
  sha256,
  truncatedJpeg,
  uniqueJpeg,
} from '../../support/fixtures.js';
import {
  checkAndClose,
  eventsOf,
  finalize,
  finish,
  put,
  reserve,
  times,
  transfer,
  tusUpload,
} from '../../support/sources.js';
import { until } from '../../support/wait.js';

describe('versions', () => {
  let app;
  let ann;

  before(async () => {
    ({ app, ann } = await startWithMember(null, { workers: 2 }));
  });
  after(() => checkAndClose(app));

  const offer = (photo, bytes, fields) => transfer(ann, bytes, { replaces: photo.id, ...fields });
  const replace = async (photo, bytes, fields) => finish(ann, await offer(photo, bytes, fields));
  const versionsOf = async ({ id }) => expect(200, await ann.get(`/photos/${id}/versions`));
  const statusesOf = async (photo) => (await versionsOf(photo)).map((v) => v.status).reverse();
  const shown = ({ pending, updatedAt, ...rest }) => rest;

  test('a replacement is pending until it is ready, and the old original stays', async () => {
    const files = [uniqueJpeg(), pipe('convert', ['-', '-rotate', '90', 'png:-'], baseJpeg())];
    const first = await ann.add(files[0], 'first.jpg');
    const oldThumbnail = (await ann.get(first.thumbs.s)).bytes;

    const upload = await reserve(ann, files[1], { replaces: first.id, filename: 'second.png' });
    assert.notEqual(upload.uploadId, first.id);
    assert.deepEqual(
      [upload.id, upload.status, upload.uploadStatus],
      [first.id, 'ready', 'uploading'],
    );
    expect(204, await put(ann, upload, files[1]));
    const waiting = await ann.settled(first.id);
    assert.deepEqual(shown(waiting), shown(first));
    assert.deepEqual(
      [waiting.pending.uploadId, waiting.pending.status],
      [upload.uploadId, 'transferred'],
    );
    expect(404, await ann.get(`${first.originalUrl}?version=2`));

    const second = await finish(ann, upload);
    assert.deepEqual(
      [second.id, second.version, second.pending, second.filename, second.width],
      [first.id, 2, null, 'second.png', 400],
    );
    for (const size of ['s', 'm', 'l']) assert.notEqual(second.thumbs[size], first.thumbs[size]);
    const atOldUrl = await ann.get(first.thumbs.s);
    assert.ok(!oldThumbnail.equals(atOldUrl.bytes));
    assert.doesNotMatch(atOldUrl.headers['cache-control'], /immutable/);

    files.push(uniqueJpeg());
    await tusUpload(ann, files[2], { metadata: { replaces: first.id }, chunkSize: 1000 });
    assert.equal((await ann.settled(first.id)).version, 3);
    assert.deepEqual(await statusesOf(first), ['superseded', 'superseded', 'ready']);
    for (const { version, current, originalUrl } of await versionsOf(first)) {
      assert.equal(current, version === 3);
      assert.ok(files[version - 1].equals((await ann.get(originalUrl)).bytes));
    }
    for (const n of [0, 4]) expect(404, await ann.get(`${first.originalUrl}?version=${n}`));
    assert.equal(expect(200, await ann.get('/photos')).length, 1);
  });

  test("only one's own photo, committed and out of the trash, can be replaced", async () => {
    const bob = await app.addUser('bob');
    const trashed = await ann.add(uniqueJpeg());
    expect(204, await ann.delete(trashed.statusUrl));
    for (const [status, detail, { id }] of [
      [404, /photo/, await bob.add(uniqueJpeg())],
      [409, /trash/, trashed],
      [409, /is uploading/, await reserve(ann, uniqueJpeg())],
      [409, /is rejected/, await ann.add(eicar())],
    ]) {
      const answer = await ann.post('/uploads', { filename: 'a', size: 1, replaces: id });
      expectProblem(status, detail, answer);
      await assert.rejects(tusUpload(ann, uniqueJpeg(), { metadata: { replaces: id } }), detail);
    }
  });

  test('one that is cancelled, rejected or fails leaves the photo as it was', async () => {
    const photo = await ann.add(uniqueJpeg());
    expect(204, await ann.delete(`/uploads/${(await offer(photo, uniqueJpeg())).uploadId}`));
    assert.equal((await ann.settled(photo.id)).pending, null);
    for (const [status, reason, bytes, fields] of [
      ['rejected', 'malware', eicar()],
      ['rejected', 'checksum_mismatch', uniqueJpeg(), { sha256: sha256('') }],
      ['failed', 'truncated', truncatedJpeg()],
    ]) {
      await finalize(ann, await offer(photo, bytes, fields));
      const now = await ann.settled(photo.id);
      assert.deepEqual(shown(now), shown(photo));
      assert.deepEqual([now.pending.status, now.pending.reason], [status, reason]);
      expect(200, await ann.get(photo.thumbs.l));
    }
    assert.equal((await replace(photo, uniqueJpeg())).version, 6);
    const statuses = ['superseded', 'cancelled', 'rejected', 'rejected', 'superseded', 'ready'];
    assert.deepEqual(await statusesOf(photo), statuses);
    assert.equal(app.count("dead_letters WHERE state = 'open'"), 0);
  });

  test('"Try again" reaches a failed replacement, whatever the state of the photo', async () => {
    for (const bytes of [uniqueJpeg(), truncatedJpeg()]) {
      const photo = await ann.add(bytes);
      const { pending } = await replace(photo, uniqueJpeg(), { contentType: 'text/plain' });
      assert.equal(pending.status, 'failed');
      expect(202, await ann.post(`/photos/${photo.id}/retry`));
      await ann.settled(photo.id);
      assert.deepEqual(await statusesOf(photo), ['superseded', 'ready']);
    }
  });

  test('a replacement is never a duplicate, nor an old version a twin', async () => {
    const [own, others] = [uniqueJpeg(), uniqueJpeg()];
    const [photo, other] = [await ann.add(own), await ann.add(others)];
    for (const [version, bytes] of [
      [2, own],
      [3, others],
    ]) {
      const now = await replace(photo, bytes);
      assert.deepEqual([now.version, now.status, now.sha256], [version, 'ready', sha256(bytes)]);
      expect(200, await ann.get(now.thumbs.m));
    }
    await tusUpload(ann, others, {
      metadata: { replaces: photo.id },
      uploadDataDuringCreation: true,
    });
    assert.equal((await ann.settled(photo.id)).version, 4);
    assert.notEqual((await ann.add(own)).id, photo.id);

    expect(204, await ann.delete(`${photo.statusUrl}?permanent=true`));
    await app.admin('fsck');
    for (const url of [other.originalUrl, other.thumbs.s]) expect(200, await ann.get(url));
  });

  test('the latest reserved wins, in whatever order they finish', async () => {
    const photo = await ann.add(uniqueJpeg());
    const lateBytes = uniqueJpeg();
    const late = await offer(photo, lateBytes);
    const current = await replace(photo, uniqueJpeg());
    assert.deepEqual(shown(await finish(ann, late)), shown(current));
    assert.deepEqual(await statusesOf(photo), ['superseded', 'superseded', 'ready']);
    assert.deepEqual(eventsOf(app, late.uploadId).slice(-2), ['PhotoScanned', 'PhotoSuperseded']);
    assert.ok(lateBytes.equals((await ann.get(`${photo.originalUrl}?version=2`)).bytes));

    const rivals = await times(5, () => offer(photo, uniqueJpeg()));
    await times(5, (i) => finish(ann, rivals[i]));
    assert.deepEqual(await statusesOf(photo), [...Array(7).fill('superseded'), 'ready']);
  });

  test('every version counts towards the quota, and a purge frees them all', async () => {
    const usedBytes = () => app.sql("SELECT used_bytes AS n FROM users WHERE name = 'ann';")[0].n;
    await until('nothing waits to be removed', () => app.count('tombstones') === 0);
    const allFiles = () => ['quarantine', 'originals', 'thumbs'].flatMap((f) => app.files(f));
    const [used, files, bytes] = [usedBytes(), allFiles(), uniqueJpeg()];
    const photo = await ann.add(bytes);
    await replace(photo, uniqueJpeg());
    await offer(photo, uniqueJpeg());
    assert.equal(usedBytes(), used + 3 * bytes.length);

    expect(204, await ann.delete(`${photo.statusUrl}?permanent=true`));
    assert.equal(usedBytes(), used);
    await until('its files are gone', () => allFiles().every((file) => files.includes(file)));
  });

  test(
    'a render that ends after its version was replaced is not used',
    needsFailpoints,
    async () => {
      const gate = path.join(app.folder, 'gate');
      fs.writeFileSync(gate, '');
      await app.restart({ env: { FAILPOINTS: 'render.stored=hold', FAILPOINT_GATE: gate } });
      const photo = expect(202, await ann.upload(uniqueJpeg()));
      let current;
      try {
        await until('its thumbnails are written', () =>
          app.server.stderr.includes('failpoint fired'),
        );
        current = await replace(photo, uniqueJpeg());
      } finally {
        fs.rmSync(gate);
      }
      await app.restart();

      assert.deepEqual(await ann.settled(photo.id), current);
      assert.deepEqual(await statusesOf(photo), ['superseded', 'ready']);
      assert.ok(!eventsOf(app, photo.id).includes('PhotoReady'));
      const { history } = expect(200, await ann.get(`/photos/${photo.id}/history`));
      assert.ok(history.some((line) => line.what === 'attempt' && /superseded/.test(line.detail)));
      const areRenditions = () => app.files('thumbs').length === app.count('renditions');
      await until('its thumbnails are removed', areRenditions);
    },
  );

  test('a replacement does not wait for a job that hangs', needsFailpoints, async () => {
    const photo = expect(202, await ann.upload(uniqueJpeg('FAULT:render:hang')));
    const running = "inbox WHERE consumer = 'render' AND state = 'running'";
    await until('it is being rendered', () => app.count(running) === 1);
    assert.equal((await replace(photo, uniqueJpeg())).version, 2);
    assert.deepEqual(await statusesOf(photo), ['superseded', 'ready']);
  });
});
