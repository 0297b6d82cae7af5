// A restore from a bucket that stalls or answers wrongly.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, launch } from '../../../support/appliance.js';
import { assertFails } from '../../../support/backups.js';
import {
  addPhoto,
  assertHas,
  restoreFrom,
  startReplicated,
  sync,
} from '../../../support/replicas.js';
import { FaultyProxy, faults } from '../../../support/s3.js';
import { until } from '../../../support/wait.js';

export function testRestoring(server) {
  test('a restore shows its progress, resumes, and refuses damage', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const photos = [];
    for (let i = 0; i < 6; i++) photos.push(await addPhoto(ann));
    await sync(app);
    const keys = await place.keys('originals/');
    const proxy = await new FaultyProxy(t, server).start();
    const empty = new Appliance(t, place.settings(proxy));
    const downloads = () => proxy.seen.filter(({ line }) => /^GET .*\/originals\//.test(line));

    proxy.always(new RegExp(keys[0]), faults.stall);
    const first = launch(empty.command('restore', '--from-s3'));
    const stored = () => empty.files('sleetgarden-downloading/files').map((it) => fs.statSync(it));
    await until(
      'all others are there',
      () => downloads().length === 6 && stored().filter(({ size }) => size > 0).length === 5,
    );
    first.child.kill('SIGKILL');
    await first.ended;

    proxy.heal();
    proxy.seen = [];
    const good = await place.read(keys[0]);
    await place.rot(keys[0]);
    const refused = await assertFails(empty, ['restore', '--from-s3'], /--skip-damaged/);
    assert.match(refused.stdout, /missing or damaged in the bucket/);
    await place.write(keys[0], good);
    const command = empty.command('restore', '--from-s3').map((word) => `'${word}'`);
    const onTerminal = await launch(['script', '-qec', command.join(' '), '/dev/null']).ended;
    assert.equal(onTerminal.status, 0, onTerminal.stdout);
    assert.match(onTerminal.stdout, /download \[#* *\] +\d+%/);
    assert.ok(downloads().every(({ line }) => line.endsWith(keys[0])));
    assert.ok(!fs.existsSync(path.join(empty.dataDir, 'sleetgarden-downloading')));

    await empty.start();
    await assertHas(await empty.withToken('ann', 'read'), photos);
    await assertFails(empty, ['restore', '--from-s3'], /is not empty/);
  });

  test('a listing that is damaged on the way hides no snapshot', async (t) => {
    const { app, place, proxy } = await startReplicated(t, server);
    await sync(app);
    const { snapshot } = await sync(app);
    await app.stop();
    proxy.inject(/list-type/, async ({ forward, send }) => {
      const answer = await forward();
      send({ ...answer, bytes: `${answer.bytes}`.replace(`${snapshot}/man`, `${snapshot}/oan`) });
    });
    assert.equal((await restoreFrom(t, place.settings(proxy))).report.snapshot, snapshot);
  });
}
