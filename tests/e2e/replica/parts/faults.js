// A store that fails, fills up or hangs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launch } from '../../../support/appliance.js';
import { assertFails } from '../../../support/backups.js';
import { expect } from '../../../support/client.js';
import { checked } from '../../../support/openapi.js';
import { Receiver } from '../../../support/receivers.js';
import {
  addPhoto,
  assertHas,
  paddedJpeg,
  replicatedAt,
  restoreFrom,
  startReplicated,
  sync,
} from '../../../support/replicas.js';
import { faults } from '../../../support/s3.js';
import { scrape } from '../../../support/scrape.js';
import { until } from '../../../support/wait.js';

const MIB = 1 << 20;

export function testFaults(server) {
  test('errors, stalls, lost answers and flipped bits only delay an upload', async (t) => {
    const { app, ann, place, proxy } = await startReplicated(t, server, { client_timeout: '6s' });
    const { error, slowDown, stall, lostAnswer, flipRequest, errorAfterOk, hangUp } = faults;
    const photos = [];
    for (const [size, pattern, ...list] of [
      [0, /^PUT .*originals\//, error, slowDown, flipRequest, lostAnswer],
      [0, /^PUT .*originals\//, stall, faults.keepOtherBytes, faults.opaqueEtag],
      [17 * MIB, /partNumber=2/, slowDown, flipRequest, hangUp],
      [17 * MIB, /^POST .*uploadId/, errorAfterOk, lostAnswer],
    ]) {
      const left = proxy.inject(pattern, ...list);
      photos.push(await addPhoto(ann, paddedJpeg(size)));
      await until('it is replicated', () => replicatedAt(ann, photos.at(-1)), 60_000);
      assert.deepEqual(left, []);
    }
    await sync(app);
    assert.deepEqual((await app.admin('replica', 'verify')).findings, []);
    assert.deepEqual(await place.unfinishedUploads(), []);

    const { cutAnswer, flipAnswer } = faults;
    const trouble = [cutAnswer, flipAnswer, error];
    const tries = new Map();
    proxy.choose = (line) => {
      tries.set(line, (tries.get(line) ?? 0) + 1);
      return trouble[tries.get(line) - 1];
    };
    const restored = await restoreFrom(t, place.settings(proxy));
    await assertHas(restored.ann, photos);
    assert.ok(proxy.seen.some(({ headers }) => headers.range));
  });

  test('a full bucket shows everywhere, and nothing is called backed up', async (t) => {
    const receiver = await Receiver.open(t);
    const settings = { reconcile_every: '10ms', alert_url: receiver.url };
    const { app, ann, proxy } = await startReplicated(t, server, settings);
    const boss = checked(await app.addUser('boss', { admin: true }));
    expect(200, await boss.post('/admin/replica/sync'));
    proxy.always(/^PUT/, faults.full);
    const photo = await addPhoto(ann);
    await assertFails(app, ['replica', 'sync'], /the store is full/);
    assert.equal(await replicatedAt(ann, photo), null);

    const warnings = async () => (await app.admin('status')).warnings.map(({ code }) => code);
    await until('it is behind', async () => (await warnings()).includes('replica_behind'));
    assert.ok((await warnings()).includes('replica_failed'));
    const status = expect(200, await boss.get('/admin/replica'));
    assert.deepEqual([status.waiting, status.waitingBytes], [1, photo.size]);
    assert.ok(status.lagSeconds >= 3);
    assert.match((await app.cli(['status'])).stdout, /Off-site +failing; 1 waiting/);
    const metrics = await scrape(boss);
    assert.equal(metrics.sum('replica_waiting_originals'), 1);
    assert.ok(metrics.sum('replica_lag_seconds') >= 3);
    const hasAlert = () => receiver.accepted.some(({ name }) => name.startsWith('replica_'));
    await until('an alert comes', hasAlert);

    proxy.heal();
    await until('it catches up by itself', () => replicatedAt(ann, photo));
    await until('the warnings end', async () => !(await warnings()).join().includes('replica'));
    expect(200, await boss.post('/admin/replica/verify'));
  });

  test('a store that hangs holds up neither uploads nor the stop', async (t) => {
    const { app, ann, proxy } = await startReplicated(t, server, { client_timeout: '10m' });
    await sync(app);
    proxy.always(/./, faults.stall);
    for (let i = 0; i < 6; i++) await addPhoto(ann);
    proxy.seen = [];
    const waiting = launch(app.command('replica', 'sync'));
    await until('the sync hangs', () => proxy.seen.some(({ line }) => line.endsWith('.json')));
    await app.stop();
    assert.match((await waiting.ended).stderr, /the store cannot be reached|is stopping/);
  });
}
