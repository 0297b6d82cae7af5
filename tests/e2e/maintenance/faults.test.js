// A fault shows in every place that an operator looks, outlives a restart, and ends with its cause.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { assertFaults, faultsOf, zeroTable } from '../../support/faults.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { DAY_MS, fsck, originalOf, plant, rot } from '../../support/maintenance.js';
import { Receiver } from '../../support/receivers.js';
import { scrape } from '../../support/scrape.js';
import { finish, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

async function start(t, settings = {}) {
  const pager = await Receiver.open(t);
  const all = { alert_url: pager.url, reconcile_every: '100ms', ...settings };
  const { app, ann } = await startWithMember(t, all);
  const root = await app.addUser('root', { admin: true });
  const alerted = (name, status) =>
    until(`the alert ${name} is ${status}`, async () =>
      (await pager.accepts(0)).some((alert) => alert.name === name && alert.status === status),
    );

  /** With the server, without it, and after its next start. */
  async function assertLasting(names) {
    const said = await assertFaults(app, root, names);
    await app.stop();
    assert.equal(await assertFaults(app, root, names), said);
    await app.start();
    assert.deepEqual(await faultsOf(app), names);
    return said;
  }
  return { app, ann, root, alerted, assertLasting };
}

const becomesReady = (app) =>
  until('the server is ready', async () => (await app.stranger.get('/readyz')).status === 200);

describe('a fault', { concurrency: 2 }, () => {
  test('a failed backup, beside the time of the last good one', async (t) => {
    const { app, root, alerted, assertLasting } = await start(t);
    const vault = path.join(app.folder, 'backup');
    assert.deepEqual((await app.admin('status')).backup, { scheduled: false, lastGoodAt: null });
    await app.admin('backup', vault);
    const { lastGoodAt } = (await app.admin('status')).backup;
    assert.equal((await app.cli(['backup', path.join(app.folder, 'no', 'disk')])).status, 1);

    await alerted('backup_failed', 'firing');
    assert.match(
      await assertLasting(['backup_failed']),
      /^backups: The last backup failed: .*disk/,
    );
    await becomesReady(app);
    for (const command of ['status', 'doctor'])
      assert.ok((await app.cli([command])).stdout.includes(lastGoodAt.slice(0, 10)), command);
    const seconds = (await scrape(root)).sum('backup_last_success_timestamp_seconds');
    assert.equal(Math.round(seconds * 1000), Date.parse(lastGoodAt));

    await app.admin('backup', vault);
    await assertFaults(app, root, []);
    await alerted('backup_failed', 'resolved');
  });

  test('a backup that is overdue or was never made, where backup_dir is set', async (t) => {
    const { app, root } = await start(t);
    await app.stop();
    const shift = (name, days) =>
      app.sql(`UPDATE meta SET value = value + ${days * DAY_MS} WHERE name = '${name}';`);
    shift('backup_expected_since_ms', -3);
    assert.deepEqual(await faultsOf(app), []);
    app.settings.backup_dir = fs.mkdtempSync(path.join(app.folder, 'backup'));
    assert.match(await assertFaults(app, root, ['backup_failed']), /none has been made/);
    for (const days of [-3, 400]) {
      await app.admin('backup');
      assert.deepEqual(await faultsOf(app), []);
      shift('backup_succeeded_ms', days);
      assert.match(await assertFaults(app, root, ['backup_failed']), /overdue: the last was on/);
    }
  });

  test('damage that fsck found', async (t) => {
    const { app, ann, root, alerted, assertLasting } = await start(t);
    const bytes = uniqueJpeg();
    const photo = await ann.add(bytes);
    rot(originalOf(app, photo));
    await fsck(app);
    await alerted('fsck_failed', 'firing');
    assert.match(await assertLasting(['fsck_failed']), /^files: The last fsck failed: .*1 fault/);
    await becomesReady(app);

    fs.writeFileSync(originalOf(app, photo), bytes);
    await fsck(app);
    await assertFaults(app, root, []);
    await alerted('fsck_failed', 'resolved');
  });

  test('damage that a download found, for all who share the file, until it is back', async (t) => {
    const { app, ann, root, alerted, assertLasting } = await start(t);
    const bytes = uniqueJpeg();
    const [mine, old] = [await ann.add(bytes), await root.add(bytes)];
    await finish(root, await transfer(root, uniqueJpeg(), { replaces: old.id }));
    await until('it is replaced', () => app.count("versions WHERE status = 'superseded'"));
    rot(originalOf(app, mine));
    await ann.get(mine.originalUrl).catch(() => {});
    await alerted('originals_lost', 'firing');
    assert.match(await assertLasting(['originals_lost']), /^files: 2 originals are missing or dam/);
    assert.equal((await ann.settled(mine.id)).reason, 'payload_missing');

    fs.writeFileSync(originalOf(app, mine), bytes);
    await alerted('originals_lost', 'resolved');
    assert.equal((await ann.settled(mine.id)).status, 'ready');
    assert.deepEqual(await app.admin('dlq', 'list'), []);
    assert.equal(app.count("versions WHERE status = 'superseded' AND reason IS NULL"), 1);
    await assertFaults(app, root, []);
  });

  for (const table of ['photos', 'versions', 'status_counts', 'alerts', 'webhooks', 'history']) {
    test(`a zeroed page of ${table}, which stops all removal of files`, async (t) => {
      const { app, ann, root, alerted } = await start(t);
      await ann.add(uniqueJpeg());
      await app.stop();
      const stray = plant(app, 'thumbs/aa/aa/stray');
      const writeBack = zeroTable(app, table);
      await app.start();
      await alerted('database_damaged', 'firing');
      expectProblem(503, /database is damaged/, await app.stranger.get('/readyz'));
      assert.match(await assertFaults(app, root, ['database_damaged']), /restore a backup/);
      assert.equal((await app.cli(['reconcile'])).status, 1);
      await app.stop();
      assert.ok(fs.existsSync(stray));

      writeBack();
      await app.start();
      await becomesReady(app);
      assert.deepEqual(await faultsOf(app), []);
      await until('the stray is moved', () => !fs.existsSync(stray));
    });
  }

  for (const finder of ['doctor', 'status', 'fsck']) {
    test(`a zeroed page that ${finder} is the first to see, with no server`, async (t) => {
      const { app, ann } = await startWithMember(t);
      await ann.add(uniqueJpeg());
      await app.stop();
      const writeBack = zeroTable(app, 'history');
      const run = await app.cli([finder], { env: { PATH: app.folder } });
      assert.equal(run.status, finder === 'status' ? 0 : 1);
      assert.match(run.stdout + run.stderr, /database.is.damaged|database_damaged/);
      assert.ok(fs.existsSync(path.join(app.dataDir, 'database.damaged')));
      writeBack();
      assert.equal((await fsck(app)).clean, true);
      assert.deepEqual(await faultsOf(app), []);
    });
  }

  test('a page that is zeroed under a running server, once a request meets it', async (t) => {
    const { app, ann } = await startWithMember(t, { reconcile_every: '1h' });
    const photo = await ann.add(uniqueJpeg());
    await app.restart();
    await becomesReady(app);
    zeroTable(app, 'history');
    expect(500, await ann.get(`/photos/${photo.id}/history`));
    expectProblem(503, /database is damaged/, await app.stranger.get('/readyz'));
  });
});
