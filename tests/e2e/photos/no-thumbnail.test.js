// Files that end without a thumbnail: who is told, who sees them, and where they count.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { DavClient, uniqueXmp } from '../../support/dav.js';
import { eicar, truncatedJpeg, uniqueJpeg, uniqueWav } from '../../support/fixtures.js';
import { albumOf, guestOf, idsAt, share, visit } from '../../support/links.js';
import { until } from '../../support/wait.js';

const startingWith = (head) => Buffer.concat([Buffer.from(head, 'latin1'), randomBytes(64)]);
const total = (months) => months.reduce((sum, { count }) => sum + count, 0);

test('only a file that should have had a picture is a failure', async (t) => {
  const { app, ann } = await startWithMember(t);
  async function faults() {
    await app.admin('drain');
    await app.admin('resume', 'all');
    const status = await app.admin('status');
    return {
      failed: status.photos.failed,
      letters: app.count('dead_letters'),
      notices: expect(200, await ann.get('/notifications')).length,
    };
  }

  for (const [name, bytes] of Object.entries({
    'memo.wav': uniqueWav(),
    'memo.mp4': uniqueWav(),
    'voice.opus': startingWith(`OggS${'\0'.repeat(24)}OpusHead`),
    'call.amr': startingWith('#!AMR\n'),
    'song.flac': startingWith('fLaC'),
    'notes.txt': `Buy film. ${randomUUID()}`,
    'old.gz': gzipSync(randomUUID()),
  })) {
    const { status, reason, retryable } = await ann.add(bytes, name);
    assert.deepEqual([status, reason, retryable], ['failed', 'unsupported_format', false], name);
  }
  const dav = new DavClient(ann);
  await dav.put('a.jpg', uniqueJpeg());
  await dav.put('a.xmp', uniqueXmp());
  assert.deepEqual(await faults(), { failed: 0, letters: 0, notices: 0 });

  assert.equal((await ann.add(truncatedJpeg())).retryable, false);
  await ann.add('<html>Not found</html>', 'saved.jpg');
  assert.deepEqual(await faults(), { failed: 2, letters: 2, notices: 2 });
});

test('a file without a thumbnail is shared and counted like any photo', async (t) => {
  const { app, ann } = await startWithMember(t);
  const bob = await app.addUser('bob');
  const sound = uniqueWav();
  const files = [await ann.add(sound, 'memo.wav'), await ann.add(truncatedJpeg())];
  const picture = await ann.addReady(uniqueJpeg());
  const album = await albumOf(ann, 'Trip', [...files, picture]);
  const ids = [...files, picture].map(({ id }) => id).sort();
  expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'view' }));
  const hiding = await visit(ann, { albumId: album.id, allowLocation: false });
  const showing = await visit(ann, { albumId: album.id, allowLocation: true });
  const original = `/photos/${files[0].id}/original`;

  await t.test('every list and count agrees', async () => {
    const query = `?album=${album.id}`;
    for (const [client, suffix] of [
      [ann, ''],
      [ann, query],
      [bob, query],
      [hiding, ''],
    ]) {
      assert.deepEqual((await idsAt(client, `/photos${suffix}`)).sort(), ids);
      assert.equal(total(expect(200, await client.get(`/months${suffix}`))), 3);
    }
    assert.equal(expect(200, await bob.get(`/albums/${album.id}`)).photoCount, 3);
    assert.equal(expect(200, await ann.get('/account')).photoCount, 3);
  });

  await t.test('it is never the cover', async () => {
    assert.equal(expect(200, await ann.get(`/albums/${album.id}`)).coverPhotoId, picture.id);
    expect(409, await ann.request('PATCH', `/albums/${album.id}`, { coverPhotoId: files[0].id }));
  });

  await t.test('it is downloaded, or the link says why not', async () => {
    for (const client of [bob, showing])
      assert.deepEqual((await client.get(original)).bytes, sound);
    const { downloadable, message } = expect(200, await hiding.get(`/photos/${files[0].id}`));
    assert.equal(downloadable, false);
    assert.match(message, /hides places/);
    expectProblem(403, /hides places/, await hiding.get(original));
  });

  await t.test("guests' equal files are one tile, and malware is none", async () => {
    const link = await share(ann, { albumId: album.id, allowUpload: true });
    const bytes = uniqueWav();
    for (const name of ['Gus', 'Ida']) {
      const guest = await guestOf(app, link, name);
      for (const file of [bytes, eicar()]) await guest.add(file, 'toast.wav');
    }
    await until('one is added', async () => (await idsAt(hiding, '/photos')).length === 4);
    assert.equal(expect(200, await ann.get(`/albums/${album.id}`)).photoCount, 4);
  });
});

test('the old dead letter of a file that is now known to have no picture is closed', async (t) => {
  const { app, ann } = await startWithMember(t);
  await ann.add(gzipSync(randomUUID()), 'old.jpg');
  await until('its owner is told', () => app.count('notifications') === 1);
  await app.stop();
  app.sql(`UPDATE versions SET filename = 'old.gz';
           DELETE FROM cursor_tasks WHERE name = 'unrendered';`);
  await app.start();
  await until('it is closed', async () => (await app.admin('dlq', 'list')).length === 0);
  assert.equal(app.count('notifications'), 0);
});
