// A jump of the wall clock expires and prunes nothing early.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, needsRelease } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { pipe, uniqueJpeg } from '../../support/fixtures.js';
import { DAY_MS, statusOf } from '../../support/maintenance.js';
import { reserve, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

/** An appliance whose wall clock `setClock` moves. The monotonic clock is left alone. */
async function startWithClock(t, settings) {
  const app = new Appliance(t, settings);
  const file = path.join(app.folder, 'clock');
  const setClock = (days) => {
    fs.writeFileSync(`${file}.new`, `${days < 0 ? '' : '+'}${days}d\n`);
    fs.renameSync(`${file}.new`, file);
  };
  const env = {
    LD_PRELOAD: `${pipe('faketime', ['-m', '-f', '+0', 'printenv', 'LD_PRELOAD'])}`.trim(),
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
  };
  setClock(0);
  await app.start({ env });
  return { app, ann: await app.addUser('ann', { password: true }), setClock, env };
}

const forgetBoot = (app) => app.sql(`UPDATE meta SET value = -1 WHERE name = 'steady_boot';`);

test(
  'deadlines hold through jumps while it runs, while it is stopped, and over a reboot',
  needsRelease,
  async (t) => {
    const { app, ann, setClock, env } = await startWithClock(t, { reconcile_every: '1h' });
    const session = await app.signIn('ann');
    const bytes = uniqueJpeg();
    const [reserved, transferred] = [await reserve(ann, bytes), await transfer(ann, uniqueJpeg())];
    const sendKeyed = () => ann.upload(bytes, 'a.jpg', { 'idempotency-key': 'k' });
    await ann.settled(expect(202, await sendKeyed()).id);

    const assertNothingLapsedAt = async (days) => {
      const { findings, pruned } = await app.admin('reconcile');
      assert.deepEqual([findings, pruned], [[], 0]);
      expect(200, await session.get('/photos'));
      assert.equal((await sendKeyed()).headers['idempotent-replayed'], 'true');
      assert.equal(await statusOf(ann, transferred.id), 'transferred');
      const [{ status, next }] = (await app.admin('explain', reserved.id)).versions;
      assert.equal(status, 'uploading');
      assert.equal(Math.round((Date.parse(next.at) - Date.now()) / DAY_MS), days + 1);
    };
    setClock(400);
    await assertNothingLapsedAt(400);

    await app.kill();
    setClock(800);
    await app.start({ env });
    await assertNothingLapsedAt(800);

    setClock(1200);
    await app.stop();
    forgetBoot(app);
    await app.start({ env });
    await assertNothingLapsedAt(1200);

    setClock(-400);
    await assertNothingLapsedAt(-400);
    expect(204, await ann.request('PUT', reserved.uploadUrl, bytes));
  },
);

test(
  'a jump back delays nothing, and the time that a machine was off counts',
  needsRelease,
  async (t) => {
    const { app, ann, setClock, env } = await startWithClock(t, {
      reconcile_every: '50ms',
      finalize_grace: '300ms',
    });
    const [reserved, transferred] = [
      await reserve(ann, uniqueJpeg()),
      await transfer(ann, uniqueJpeg()),
    ];
    setClock(-400);
    await until('it is committed', async () => (await statusOf(ann, transferred.id)) === 'ready');
    await app.stop();
    forgetBoot(app);
    setClock(-398);
    await app.start({ env });
    await until('it has expired', async () => (await statusOf(ann, reserved.id)) === 'expired');
  },
);

test('no clock and no stop shortens the time in the trash', needsRelease, async (t) => {
  const { app, ann, setClock, env } = await startWithClock(t, { reconcile_every: '1h' });
  const photo = await ann.add(uniqueJpeg());
  expect(204, await ann.delete(photo.statusUrl));

  for (const days of [400, 0, -400, 0]) {
    await app.stop();
    forgetBoot(app);
    setClock(days);
    await app.start({ env });
    await app.admin('reconcile');
    const { purgeAt } = expect(200, await ann.get(photo.statusUrl));
    assert.equal(Math.round((Date.parse(purgeAt) - Date.now()) / DAY_MS), days + 30);
  }
});
