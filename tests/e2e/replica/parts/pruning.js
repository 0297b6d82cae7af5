// What may be deleted from the bucket, and when.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Appliance } from '../../../support/appliance.js';
import { assertFails, purge } from '../../../support/backups.js';
import { assertSound } from '../../../support/maintenance.js';
import {
  addPhoto,
  assertHas,
  KEEP_NEWEST,
  restoreFrom,
  startReplicated,
  sync,
} from '../../../support/replicas.js';

export function testPruning(server) {
  test('a deletion waits for the last snapshot that needs it, and a hold stays', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const boss = await app.addUser('boss', { admin: true });
    const [gone, held, back] = [await addPhoto(ann), await addPhoto(ann), await addPhoto(ann)];
    const { snapshot } = await sync(app);
    await boss.request('PUT', `/admin/photos/${held.id}/hold`, { reason: 'A court order' });
    assert.equal((await ann.delete(`/photos/${held.id}?permanent=true`)).status, 409);
    await purge(ann, gone);
    await purge(ann, back);
    assert.equal((await sync(app)).originalsRemoved, 0);
    const older = await restoreFrom(t, place.settings(), '--snapshot', snapshot);
    await assertHas(older.ann, [gone, held, back]);
    await older.app.stop();

    const again = await addPhoto(ann, back.bytes);
    Object.assign(app.settings, KEEP_NEWEST);
    await app.restart();
    const report = await sync(app);
    assert.equal(report.originalsRemoved, 1);
    assert.deepEqual(await place.snapshots(), [report.snapshot]);
    assert.equal((await place.keys('snapshots/')).length, 3);
    assert.equal((await place.keys('originals/')).length, 2);
    await assertHas((await restoreFrom(t, place.settings())).ann, [held, again]);
  });

  for (const kind of ['old', 'restored']) {
    test(`a database that is ${kind} prunes nothing of what it found`, async (t) => {
      const { app, ann, place } = await startReplicated(t, server);
      const early = await addPhoto(ann);
      const { snapshot } = await sync(app);
      await app.stop();
      const old = new Appliance(t, { ...place.settings(), ...KEEP_NEWEST });
      if (kind === 'old') fs.cpSync(app.dataDir, old.dataDir, { recursive: true });
      await app.start();
      const late = await addPhoto(ann);
      const newest = (await sync(app)).snapshot;
      await app.stop();
      const found = await place.keys();

      if (kind === 'restored') await old.admin('restore', '--from-s3', '--snapshot', snapshot);
      await old.start();
      await purge(await old.withToken('ann', 'write'), early);
      await sync(old);
      const report = await sync(old);
      assert.deepEqual([report.foreignSnapshots, report.snapshotsRemoved], [1, 1]);
      const keys = await place.keys();
      assert.ok(found.every((key) => keys.includes(key)));
      const listed = await old.admin('restore', '--from-s3', '--list');
      assert.deepEqual(listed.at(-2), { snapshot: newest });
      const whole = await restoreFrom(t, place.settings(), '--snapshot', newest);
      await assertHas(whole.ann, [early, late]);
      await whole.app.stop();

      // Even without that snapshot, an original that this database never knew is not its to delete.
      await place.delete(`snapshots/${newest}/manifest`);
      assert.equal((await sync(old)).originalsRemoved, 1);
      assert.equal((await place.keys('originals/')).length, 1);
      await assertSound(old);
    });
  }

  test('a snapshot that cannot be read stops the deletion of originals', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const photo = await addPhoto(ann);
    await sync(app);
    await purge(ann, photo);
    for (const name of await place.snapshots()) await place.rot(`snapshots/${name}/originals`);
    await assertFails(app, ['replica', 'sync'], /is damaged; run `sleetgarden replica verify`/);
    assert.equal((await place.keys('originals/')).length, 1);
  });
}
