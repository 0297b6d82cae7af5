// Which snapshots a backup keeps, and what a restore does about links and tokens.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, needsRelease, startWithMember } from '../../support/appliance.js';
import { assertFails, fileIn, purge, snapshotsIn } from '../../support/backups.js';
import { Client, expect } from '../../support/client.js';
import { pipe, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, share, Visitor } from '../../support/links.js';
import { originalOf, rot } from '../../support/maintenance.js';

const ONLY_THE_LAST = ['--set', 'backup_keep=0s,0,0,0'];
const vaultOf = (app) => path.join(app.folder, 'vault');

test('snapshots thin out with age, and not by a wrong clock', needsRelease, async (t) => {
  const app = new Appliance(t, { backup_keep: '2d,4,0,2' });
  await app.admin('user', 'add', 'ann');
  const LD_PRELOAD = `${pipe('faketime', ['-m', '-f', '+0', 'printenv', 'LD_PRELOAD'])}`.trim();
  const backUpAt = async (...times) => {
    for (const time of times) {
      const env = { LD_PRELOAD, FAKETIME: `@${time}:00:00`, FAKETIME_DONT_FAKE_MONOTONIC: '1' };
      const run = await app.cli(['backup', vaultOf(app)], { env: { ...env, TZ: 'UTC' } });
      assert.equal(run.status, 0, run.stderr);
    }
    return snapshotsIn(vaultOf(app)).map((name) => name.slice(7, 20).replace('T', ' '));
  };

  const days = ['05-30', '05-31', '06-01', '06-02', '06-03', '06-04', '06-05'];
  const kept = await backUpAt(...days.flatMap((day) => [`2030-${day} 03`, `2030-${day} 15`]));
  const recent = ['06-04 03', '06-04 15', '06-05 03', '06-05 15'];
  const expected = ['05-30 03', '06-01 03', '06-02 03', '06-03 03', ...recent];
  assert.deepEqual(
    kept.filter((time) => time !== '2030-06-03 15'), // two days old, to within a second
    expected.map((time) => `2030-${time}`),
  );

  const wrong = ['2031-07-10 03', '2031-07-10 04', '2029-05-01 03', '2029-05-01 04'];
  assert.deepEqual(await backUpAt(...wrong), [...kept, ...wrong]);
});

test('nothing is pruned by a run that finds a loss, or beside a damaged snapshot', async (t) => {
  const { app, ann } = await startWithMember(t);
  const vault = vaultOf(app);
  const purged = await ann.add(uniqueJpeg());
  const { snapshot: good } = await app.admin('backup', vault);
  await purge(ann, purged);
  const lost = await ann.add(uniqueJpeg());
  fs.rmSync(originalOf(app, lost));
  for (let run = 0; run < 2; run++) {
    await assertFails(app, ['backup', vault, ...ONLY_THE_LAST], /lacks 1.*No older snapshot/);
  }
  assert.equal(snapshotsIn(vault).length, 3);

  await purge(ann, lost);
  rot(path.join(vault, 'snapshots', good, 'sleetgarden.db'));
  const oneForTheYear = ['--set', 'backup_keep=0s,0,0,12'];
  await assertFails(app, ['backup', vault, ...oneForTheYear], /could not be pruned.*is damaged/);
  assert.equal(snapshotsIn(vault).length, 4);
  assert.ok(fs.existsSync(fileIn(vault, purged)));
});

test('a library restored from an old snapshot never prunes the newer ones', async (t) => {
  const { app, ann } = await startWithMember(t);
  const vault = vaultOf(app);
  await app.admin('backup', vault);
  const { snapshot: old } = await app.admin('backup', vault);
  const newer = [];
  const late = await ann.add(uniqueJpeg());
  for (let run = 0; run < 2; run++) newer.push((await app.admin('backup', vault)).snapshot);

  let from = old;
  for (let restores = 0; restores < 2; restores++) {
    const restored = new Appliance(t);
    await restored.admin('restore', vault, '--snapshot', from);
    for (let run = 0; run < 3; run++) {
      const result = await restored.admin('backup', vault, ...ONLY_THE_LAST);
      from = result.snapshot;
      assert.deepEqual(result.snapshotsAhead, newer);
      assert.deepEqual(snapshotsIn(vault), [...newer, from]);
    }
  }
  assert.ok(fs.existsSync(fileIn(vault, late)));
});

test('a restore leaves out what is known to be revoked, and names the rest', async (t) => {
  const { app, ann } = await startWithMember(t);
  const vault = vaultOf(app);
  const bob = await app.addUser('bob', { password: true });
  const session = await app.signIn('bob');
  const album = await albumOf(ann, 'Wedding', [await ann.add(uniqueJpeg())]);
  const early = await share(ann, { albumId: album.id });
  const late = await share(ann, { albumId: album.id });
  const [{ id: bobsToken }] = await app.admin('token', 'list', 'bob');
  const [{ id: annsToken }] = await app.admin('token', 'list', 'ann');
  const { snapshot } = await app.admin('backup', vault);
  expect(204, await ann.delete(`/shares/${early.id}`));
  await app.admin('token', 'revoke', bobsToken);
  await app.admin('backup', vault);
  expect(204, await ann.delete(`/shares/${late.id}`));

  const restoreWith = async (...flags) => {
    const restored = new Appliance(t);
    const result = await restored.admin('restore', vault, '--snapshot', snapshot, ...flags);
    await restored.start();
    const works = async (client, route) => (await client.get(route)).status === 200;
    const links = [early, late].map((link) => works(new Visitor(restored, link), '/photos'));
    const others = [bob, ann, session].map((c) =>
      works(new Client(restored, c.headers), '/photos'),
    );
    const ids = (grants) => grants.map(({ id }) => id);
    return {
      revoked: ids(result.revokedAccess),
      live: ids(result.liveAccess),
      works: await Promise.all([...links, ...others]),
    };
  };
  assert.deepEqual(await restoreWith(), {
    revoked: [early.id, bobsToken],
    live: [late.id, annsToken],
    works: [false, true, false, true, false],
  });
  const { live, works } = await restoreWith('--revoke-access');
  assert.deepEqual([live, works.includes(true)], [[], false]);

  const { stdout } = await app.cli(['restore', vault, '--dry-run']);
  assert.match(
    stdout,
    new RegExp(`valid again, even if they were revoked[^]*${late.id} +ann +Wed`),
  );
});

test('a restore does not bring back a partnership that is known to have ended', async (t) => {
  const { app, ann } = await startWithMember(t);
  const vault = vaultOf(app);
  const photo = await ann.addReady(uniqueJpeg());
  const partners = [await app.addUser('former'), await app.addUser('current')];
  for (const { name } of partners)
    expect(204, await ann.request('PUT', `/account/partners/${name}`));
  const { snapshot } = await app.admin('backup', vault);
  expect(204, await ann.delete('/account/partners/former'));
  await app.admin('backup', vault);

  const restored = new Appliance(t);
  await restored.admin('restore', vault, '--snapshot', snapshot);
  await restored.start();
  const [former, current] = partners.map(({ headers }) => new Client(restored, headers));
  expect(404, await former.get(`/photos/${photo.id}`));
  expect(200, await current.get(`/photos/${photo.id}`));

  const closed = new Appliance(t);
  await closed.admin('restore', vault, '--revoke-access');
  assert.equal(closed.count('partners'), 0);
});
