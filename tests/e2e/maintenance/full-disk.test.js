// A really full disk: a small tmpfs, in a mount namespace that ends with this file's process.
// Runs on: release.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { assertSound, statusOf } from '../../support/maintenance.js';
import { reserve, TUS_BYTES } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const MOUNT = ['mount', '-t', 'tmpfs', '-o', 'size=32m', 'tmpfs'];

const isInNamespace = process.argv.includes('--in-namespace');
const canMount = (flags) => spawnSync('unshare', [flags, ...MOUNT, os.tmpdir()]).status === 0;
const flags = isInNamespace ? undefined : ['-Urm', '-m'].find(canMount);
if (flags) {
  const again = [process.execPath, ...process.execArgv, process.argv[1], '--in-namespace'];
  process.exit(spawnSync('unshare', [flags, ...again], { stdio: 'inherit' }).status ?? 1);
}
const needsTmpfs = { skip: !isInNamespace && 'no tmpfs can be mounted here' };

/** `fill` takes every free block, as some other program might; `free` gives them back. */
async function startOnSmallDisk(t, settings) {
  const disk = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-disk-'));
  execFileSync(MOUNT[0], [...MOUNT.slice(1), disk]);
  const app = new Appliance(null, settings);
  app.dataDir = path.join(disk, 'data');
  t.after(async () => {
    try {
      await app.close();
    } finally {
      execFileSync('umount', ['--lazy', disk]);
      fs.rmdirSync(disk);
    }
  });
  const filler = path.join(disk, 'filler');
  const fill = () =>
    assert.throws(() => fs.appendFileSync(filler, Buffer.alloc(32 << 20)), /ENOSPC/);
  await app.start();
  return {
    app,
    ann: await app.addUser('ann', { password: true }),
    fill,
    free: () => fs.rmSync(filler),
  };
}

for (const restarts of [false, true]) {
  test(
    `uploads get 507, and all else works${restarts ? ', after a start on the full disk' : ''}`,
    needsTmpfs,
    async (t) => {
      const { app, ann, fill, free } = await startOnSmallDisk(t);
      const photos = [await ann.add(uniqueJpeg()), await ann.add(uniqueJpeg(randomBytes(4 << 20)))];
      const bytes = uniqueJpeg();
      const { uploadUrl } = await reserve(ann, bytes);
      if (restarts) await app.stop();
      fill();
      if (restarts) await app.start();

      for (const send of [
        () => ann.upload(bytes),
        () => ann.request('PUT', '/photos/upload/a.jpg', bytes),
        () => ann.request('PUT', uploadUrl, bytes),
        () => ann.post('/tus/', bytes, { ...TUS_BYTES, 'upload-length': bytes.length }),
      ]) {
        expectProblem(507, /disk is nearly full/, await send());
      }
      assert.deepEqual(app.files('quarantine'), []);
      const session = await app.signIn('ann');
      for (const url of ['/', '/photos', photos[0].thumbs.m, photos[0].originalUrl])
        expect(200, await session.get(url));
      for (let i = 0; i < 100; i++) {
        expect(204, await ann.delete(`/photos/${photos[0].id}`));
        expect(200, await ann.post(`/photos/${photos[0].id}/restore`));
      }
      await assertSound(app);

      expect(204, await ann.delete(`/photos/${photos[1].id}?permanent=true`));
      assert.equal((await ann.add(bytes)).status, 'ready');
      free();
      await app.admin('reconcile');
      assert.ok(fs.existsSync(path.join(app.dataDir, 'ballast')));
      await assertSound(app);
    },
  );
}

test('an upload under which the disk fills gets 507 and leaves no file', needsTmpfs, async (t) => {
  const { app, ann, fill } = await startOnSmallDisk(t);
  const bytes = uniqueJpeg(randomBytes(6 << 20));
  const request = ann.start('POST', '/photos?filename=a.jpg', { 'content-length': bytes.length });
  const answer = answerOf(request);
  request.write(bytes.subarray(0, 1 << 20));
  await until('its file is begun', () => app.files('quarantine').length === 1);
  fill();
  request.end(bytes.subarray(1 << 20));
  expectProblem(507, /disk.* full/, await answer);
  await until('its file is gone', () => app.files('quarantine').length === 0);
  await assertSound(app);
});

test(
  'queued photos wait without being charged, and finish once there is room',
  needsTmpfs,
  async (t) => {
    const { app, ann, fill, free } = await startOnSmallDisk(t, {
      require_official_signatures: true,
      retry_delays: '1h',
    });
    const ids = [];
    while (ids.length < 3) ids.push(expect(202, await ann.upload(uniqueJpeg())).id);
    await app.stop();
    fill();
    app.settings.require_official_signatures = false;
    await app.start();
    await until(
      'several attempts were put off',
      () => app.count(`attempts WHERE outcome = 'interrupted'`) > 3,
    );
    assert.match((await app.cli(['explain', ids[0]])).stdout, /the disk is full/);
    for (const id of ids) assert.match(await statusOf(ann, id), /^scann/);
    free();
    for (const id of ids) assert.equal((await ann.settled(id)).status, 'ready');
    assert.equal(app.count(`attempts WHERE outcome = 'failed'`), 0);
    await assertSound(app);
  },
);
