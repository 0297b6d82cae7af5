// backup and export when a disk is missing, swapped, full or read-only.
// Runs on: release.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance } from '../../support/appliance.js';
import {
  assertFails,
  enterMountNamespace,
  mountAgain,
  mountDisk,
  snapshotsIn,
  turnDatabaseBack,
  turnSnapshotBack,
} from '../../support/backups.js';
import { expect } from '../../support/client.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';
import { listing, tree } from '../../support/imports.js';
import { assertSound } from '../../support/maintenance.js';

const needsTmpfs = enterMountNamespace();
const mount = (...args) => execFileSync('mount', args);
const failureOf = (app) => fs.readFileSync(path.join(app.dataDir, 'backup.failed'), 'utf8');

async function smallLibrary(t) {
  const app = new Appliance(t);
  await app.admin('user', 'add', 'ann');
  const usb = path.join(app.folder, 'usb');
  fs.mkdirSync(usb);
  return { app, usb, vault: path.join(usb, 'x') };
}

/** Has the disk mounted at `usb` for as long as `act` takes. */
async function pluggedIn(disk, usb, act) {
  mount('--bind', disk, usb);
  try {
    return await act();
  } finally {
    execFileSync('umount', [usb]);
  }
}

test('an unmounted disk is refused, however its folder is spelled', needsTmpfs, async (t) => {
  const { app, usb, vault } = await smallLibrary(t);
  const [first, second] = [mountDisk(t), mountDisk(t)];
  await pluggedIn(first, usb, () => app.admin('backup', vault));

  fs.symlinkSync(usb, `${usb}-link`);
  for (const spelling of [vault, `${usb}//./x/`, `${usb}-link/x`, `${usb}/../usb/x`]) {
    await assertFails(app, ['backup', spelling], /has vanished.*backup --init/);
  }
  assert.equal((await app.cli(['backup', 'x'], { cwd: usb })).status, 1);
  await assertFails(app, ['backup', `${usb}/new`], /disk at \S+usb is not mounted/);
  assert.deepEqual(fs.readdirSync(usb), []);
  assert.match(failureOf(app), /not mounted/);

  // Two disks may take turns, once each has been started with --init.
  await pluggedIn(second, usb, async () => {
    await assertFails(app, ['backup', vault], /has vanished/);
    await app.admin('backup', vault, '--init');
  });
  for (const disk of [first, second]) {
    await pluggedIn(disk, usb, () => app.admin('backup', vault));
    assert.equal(snapshotsIn(path.join(disk, 'x')).length, 2);
  }
  assert.throws(() => failureOf(app), /ENOENT/);

  // A backup that lies in the bare mount point does not pass for the disk.
  fs.cpSync(path.join(first, 'x'), vault, { recursive: true });
  await assertFails(app, ['backup', vault], /is not mounted/);
  await app.admin('backup', vault, '--init');
  await app.admin('backup', vault);
});

test('a restored library knows where its backup was', async (t) => {
  const { app, vault } = await smallLibrary(t);
  await app.admin('backup', vault);
  const moved = path.join(app.folder, 'moved');
  fs.renameSync(vault, moved);
  const restored = new Appliance(t);
  await restored.admin('restore', moved);
  fs.rmSync(moved, { recursive: true });
  for (const folder of [vault, moved]) await assertFails(restored, ['backup', folder], /vanished/);
});

test('an upgraded library does not take a missing backup for a first one', async (t) => {
  const { app, usb, vault } = await smallLibrary(t);
  await app.admin('backup', vault);
  turnSnapshotBack(vault);
  turnDatabaseBack(path.join(app.dataDir, 'sleetgarden.db'));
  const away = path.join(app.folder, 'away');
  fs.renameSync(vault, away);

  const refusal = /has been backed up before/;
  for (const folder of [vault, usb]) await assertFails(app, ['backup', folder], refusal);
  await assertFails(app, ['backup', '--set', `backup_dir=${app.folder}/nightly`], refusal);
  assert.deepEqual(fs.readdirSync(usb), []);

  fs.renameSync(away, vault);
  const { snapshotsKept, snapshotsAhead } = await app.admin('backup', vault);
  assert.deepEqual([snapshotsKept, snapshotsAhead], [2, []]);
  fs.rmSync(vault, { recursive: true });
  await assertFails(app, ['backup', vault], /has vanished/);
});

test('a backup leaves min_free, and copies nothing if it would not', needsTmpfs, async (t) => {
  const { app } = await smallLibrary(t);
  const files = { 'a.mp4': randomBytes(3 << 20), 'b.mp4': randomBytes(3 << 20) };
  await app.admin('import', tree(app, files), '--user', 'ann');
  const disk = mountDisk(t, 'size=16m');
  await assertFails(app, ['backup', disk, '--set', 'min_free=12M'], /12 MiB must stay free/);
  assert.deepEqual(listing(disk), {});
  assert.equal((await app.admin('backup', disk, '--set', 'min_free=8M')).copied, 2);
});

test('a library that cannot be opened has the failure noted in its folder', async (t) => {
  const { app, vault } = await smallLibrary(t);
  fs.writeFileSync(path.join(app.dataDir, 'sleetgarden.db'), randomBytes(8192));
  await assertFails(app, ['backup', vault], new RegExp(`${app.dataDir}: .*not a database`));
  assert.match(failureOf(app), /not a database/);
});

function fill(disk) {
  assert.throws(
    () => fs.writeFileSync(path.join(disk, 'filler'), Buffer.alloc(32 << 20)),
    /ENOSPC/,
  );
}

const removeFrom = (app, ...names) => {
  for (const name of names) fs.rmSync(path.join(app.dataDir, name), { force: true });
};
const makeReadOnly = (disk) => mount('-o', 'remount,bind,ro', disk);

/** Each leaves the library's disk unwritable in its own way. */
const MISHAPS = {
  'read-only after a crash': async (app, disk) => {
    await app.kill();
    makeReadOnly(disk);
  },
  'read-only, with no lock file and an older schema': async (app, disk) => {
    await app.stop();
    turnDatabaseBack(path.join(app.dataDir, 'sleetgarden.db'));
    removeFrom(app, 'sleetgarden.lock');
    makeReadOnly(disk);
  },
  'read-only to the command, under a running server': async (app, disk, t) => {
    const view = mountAgain(t, disk);
    makeReadOnly(view);
    app.dataDir = path.join(view, 'data');
  },
  'full after a crash': async (app, disk) => {
    await app.kill();
    removeFrom(app, 'ballast', 'sleetgarden.db-shm');
    fill(disk);
  },
  'out of inodes': async (app, disk) => {
    await app.stop();
    removeFrom(app, 'ballast', 'sleetgarden.lock');
    assert.throws(() => {
      for (let i = 0; i < 1000; i++) fs.writeFileSync(path.join(disk, `${i}`), '');
    }, /ENOSPC/);
  },
  'full under a running server': async (app, disk) => {
    removeFrom(app, 'ballast');
    fill(disk);
  },
};

for (const [mishap, befall] of Object.entries(MISHAPS)) {
  test(`backup and export rescue all from a disk that is ${mishap}`, needsTmpfs, async (t) => {
    const app = new Appliance(t);
    const disk = mountDisk(t, 'size=32m,nr_inodes=500');
    app.dataDir = path.join(disk, 'data');
    await app.start();
    const ann = await app.addUser('ann');
    const photos = [await ann.addReady(uniqueJpeg()), await ann.addReady(uniqueJpeg())];
    const caption = `only in the log ${sha256(randomBytes(8))}`;
    expect(200, await ann.request('PATCH', `/photos/${photos[1].id}`, { caption }));
    assert.ok(!fs.readFileSync(path.join(app.dataDir, 'sleetgarden.db')).includes(caption));
    await befall(app, disk, t);

    const originals = listing(path.join(app.dataDir, 'originals'));
    const [vault, out, TMPDIR] = ['vault', 'out', 'tmp'].map((name) => path.join(app.folder, name));
    fs.mkdirSync(TMPDIR);
    for (const args of [
      ['backup', vault],
      ['export', out, '--user', 'ann'],
    ]) {
      const run = await app.cli(args, { env: { TMPDIR } });
      assert.equal(run.status, 0, run.stderr);
    }
    assert.deepEqual(fs.readdirSync(TMPDIR), []);
    assert.deepEqual(listing(path.join(app.dataDir, 'originals')), originals);

    const exported = Object.keys(listing(out)).map((name) => fs.readFileSync(path.join(out, name)));
    for (const photo of photos) assert.ok(exported.map(sha256).includes(photo.sha256));
    assert.ok(exported.some((bytes) => bytes.includes(caption)));

    const restored = new Appliance(t);
    assert.equal((await restored.admin('restore', vault)).files, 2);
    assert.equal(restored.count(`photos WHERE caption = '${caption}'`), 1);
    await assertSound(restored);
  });
}
