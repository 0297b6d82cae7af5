// backup and restore: what comes back, what a snapshot survives, and who hears of a failure.
// Runs on: release, disk.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance, launch, startWithMember } from '../../support/appliance.js';
import { assertFails, fileIn, purge, snapshotsIn } from '../../support/backups.js';
import { Client, expect, expectProblem } from '../../support/client.js';
import { eicar, sha256, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { assertSound, DAY_MS, originalOf, plant, rot } from '../../support/maintenance.js';
import { Receiver } from '../../support/receivers.js';
import { transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

/** A backup that has fetched the database, and stands still before the first file. */
async function stalledBackup(t, app, vault) {
  const stall = ['-e', 'trace=fadvise64', '-e', 'inject=fadvise64:signal=STOP:when=2'];
  const log = path.join(app.folder, 'strace.log');
  fs.rmSync(log, { force: true });
  const run = launch(['strace', '-D', '-o', log, ...stall, ...app.command('backup', vault)], {
    env: { PATH: process.env.PATH, ASAN_OPTIONS: 'detect_leaks=0' },
  });
  t.after(() => run.child.kill('SIGKILL'));
  await until('the backup stands still', () => {
    assert.equal(run.status, undefined, run.stderr);
    return fs.existsSync(log) && fs.readFileSync(log, 'utf8').includes('stopped by SIGSTOP');
  });
  return run;
}

describe('backups of one library', () => {
  let app;
  let ann;
  let pager;
  let photo;
  let vaults = 0;
  const newVault = () => path.join(app.folder, `vault ${++vaults} %41?`);
  before(async () => {
    pager = new Receiver();
    await pager.up();
    ({ app, ann } = await startWithMember(null, {
      alert_url: pager.url,
      reconcile_every: '200ms',
    }));
    fs.writeFileSync(app.configFile, 'max_frames = 77\n');
    photo = await ann.add(uniqueJpeg());
  });
  after(async () => {
    await app.close();
    pager.down();
  });

  const alertIs = (name, status) =>
    until(`${name} is ${status}`, () => {
      const last = pager.accepted.findLast((alert) => alert.name === name);
      return last?.status === status && last;
    });

  test('hold what was there at their start, whatever is deleted or scanned meanwhile', async (t) => {
    const doomed = await ann.add(uniqueJpeg());
    await app.admin('pause', 'scan');
    const waiting = expect(202, await ann.upload(uniqueJpeg()));
    const vault = newVault();
    const backup = await stalledBackup(t, app, vault);

    await app.admin('resume', 'scan');
    assert.equal((await ann.settled(waiting.id)).status, 'ready');
    await purge(ann, doomed);
    const late = await ann.add(uniqueJpeg());
    await app.restart();
    assert.ok(fs.existsSync(originalOf(app, doomed)), 'the pin outlasts the server');

    backup.child.kill('SIGCONT');
    assert.equal((await backup.ended).status, 0, backup.stderr);
    assert.ok(!fs.existsSync(originalOf(app, doomed)), 'it goes once the backup has ended');
    assert.deepEqual(app.files('quarantine'), []);
    const isSaved = (each) => fs.existsSync(fileIn(vault, each));
    assert.deepEqual([photo, doomed, waiting, late].map(isSaved), [true, true, true, false]);
    assert.deepEqual((await app.admin('restore', vault, '--dry-run')).leftOut, []);
  });

  test('copy only what is new, and drop a file with the last snapshot that needs it', async () => {
    const vault = newVault();
    const doomed = await ann.add(uniqueJpeg());
    const first = await app.admin('backup', vault);
    assert.equal(first.copied, first.files);
    await purge(ann, doomed);
    await ann.add(uniqueJpeg());
    const foreign = plant({ dataDir: vault }, 'files/00/notes.txt');
    for (let number = 2; number <= 9; number++) {
      assert.equal((await app.admin('backup', vault)).copied, number === 2 ? 1 : 0);
    }
    assert.equal(snapshotsIn(vault).length, 9, 'no number of runs removes a recent snapshot');
    await app.admin('restore', vault, '--dry-run', '--snapshot', first.snapshot);

    const last = await app.admin('backup', vault, '--set', 'backup_keep=0s,0,0,0');
    assert.deepEqual(snapshotsIn(vault), [last.snapshot]);
    assert.deepEqual([last.snapshotsKept, last.snapshotsRemoved], [1, 9]);
    assert.ok(!fs.existsSync(fileIn(vault, doomed)));
    assert.ok(fs.existsSync(foreign));
    await app.admin('restore', vault, '--dry-run');
  });

  test('that is killed harms no snapshot, raises an alert, and pins nothing', async (t) => {
    const vault = newVault();
    await app.admin('backup', vault);
    const doomed = await ann.add(uniqueJpeg());
    const backup = await stalledBackup(t, app, vault);
    await purge(ann, doomed);
    const second = launch(app.command('backup', vault));
    await until('the second waits', () => second.stderr.includes('Waiting for another'));
    second.child.kill('SIGKILL');
    backup.child.kill('SIGKILL');

    assert.match((await alertIs('backup_failed', 'firing')).message, /it was cut off/);
    await until('the file goes', () => !fs.existsSync(originalOf(app, doomed)));
    assert.equal(snapshotsIn(vault).length, 1);
    await app.admin('restore', vault, '--dry-run');

    await Promise.all([app.admin('backup', vault), app.admin('backup', vault)]);
    assert.equal(snapshotsIn(vault).length, 3);
    assert.ok(!fs.existsSync(path.join(vault, 'sleetgarden-unfinished')));
    await alertIs('backup_failed', 'resolved');
  });

  test('mend their own damage, and never take on the library’s', async () => {
    const vault = newVault();
    await app.admin('backup', vault);
    rot(fileIn(vault, photo));
    assert.equal((await app.admin('backup', vault)).replaced, 1);

    rot(originalOf(app, photo));
    await app.admin('backup', vault);
    assert.equal(sha256(fs.readFileSync(fileIn(vault, photo))), photo.sha256);
    const fresh = newVault();
    const run = await assertFails(app, ['backup', fresh], /saved, but lacks 1 of the library's/);
    assert.match(run.stdout, new RegExp(photo.id));
    assert.match((await alertIs('backup_failed', 'firing')).message, /lacks 1/);
    const [leftOut] = (await app.admin('restore', fresh, '--dry-run')).leftOut;
    assert.match(leftOut.problem, /lost it before the backup/);

    assert.equal((await app.cli(['fsck'])).status, 1);
    assert.match((await alertIs('fsck_failed', 'firing')).message, /it found 1 fault\./);
    fs.copyFileSync(fileIn(vault, photo), originalOf(app, photo));
    await assertSound(app);
    await alertIs('fsck_failed', 'resolved');
  });

  test('are overdue after two days, once backup_dir is set', async () => {
    await assertFails(app, ['backup'], /name a folder, or set backup_dir/, 2);
    app.settings.backup_dir = newVault();
    await app.admin('backup');
    await alertIs('backup_failed', 'resolved');
    await app.stop();
    app.sql(`UPDATE meta SET value = value - ${2 * DAY_MS} WHERE name = 'backup_succeeded_ms';`);
    await app.start();
    assert.match((await alertIs('backup_failed', 'firing')).message, /overdue/);
    await app.admin('backup');
    await alertIs('backup_failed', 'resolved');
  });

  test('on a full disk fail, and fit again once an old snapshot is deleted', async (t) => {
    const small = new Appliance(t);
    await small.admin('user', 'add', 'ann');
    const script = `mount -t tmpfs -o size=12m none "$DISK" && cd "$DISK" || exit
      head -c 6M /dev/urandom >"$IN/1.mp4" && head -c 6M /dev/urandom >"$IN/2.mp4" &&
        "$@" import "$IN/1.mp4" --user ann && "$@" backup . &&
        sqlite3 "$DB" 'PRAGMA foreign_keys = ON; DELETE FROM photos' && "$@" backup . &&
        "$@" import "$IN/2.mp4" --user ann && ! "$@" backup . &&
        rm -r snapshots/000001-* && "$@" backup . && "$@" restore . --dry-run`;
    const env = {
      PATH: process.env.PATH,
      IN: small.folder,
      DISK: small.signatureDir,
      DB: path.join(small.dataDir, 'sleetgarden.db'),
    };
    const run = await launch(['unshare', '-rm', 'bash', '-c', script, '-', ...small.command()], {
      env,
    }).ended;
    if (/^(unshare|mount):/.test(run.stderr)) return t.skip('no tmpfs can be mounted here');
    assert.equal(run.status, 0, run.stderr);
    assert.match(run.stderr, /must stay free \(min_free\)/);
    assert.match(run.stdout, /Checked snapshot 000003.*: 1 sound files/);
  });

  test('refuse a folder of another library’s, one in this, and one with no disk', async (t) => {
    const vault = newVault();
    await app.admin('backup', vault);
    const other = new Appliance(t);
    await other.admin('user', 'add', 'bob');
    await assertFails(other, ['backup', vault], /holds backups of another library/);
    assert.equal(snapshotsIn(vault).length, 1);
    await assertFails(other, ['backup', `${other.dataDir}/originals/b`], /inside the data folder/);
    await assertFails(other, ['backup', `${other.folder}/usb/b`], /mount its disk/);
    await assertSound(other);
  });

  test('leave alone what else is in their folder', async () => {
    const vault = newVault();
    const others = ['unfinished/novel.txt', 'files/ab/notes.txt', 'snapshots/holiday/a.jpg'];
    for (const file of others.map((name) => path.join(vault, name))) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, 'mine');
    }
    await app.admin('backup', vault);
    for (const name of others) assert.ok(fs.existsSync(path.join(vault, name)), name);
  });

  test('are for the command line, and for no admin’s token', async () => {
    const boss = await app.addUser('boss', { admin: true });
    const key = path.relative(app.dataDir, originalOf(app, photo));
    for (const route of ['database', `files/${key}?size=${photo.size}`]) {
      expectProblem(403, /the command line/, await boss.get(`/admin/backup/${route}`));
    }
  });
});

describe('a backup whose source is gone', () => {
  let source;
  let vault;
  let token;
  let listed;
  let ready;
  let waiting;
  let reserved;
  before(async () => {
    let ann;
    ({ app: source, ann } = await startWithMember(null));
    fs.writeFileSync(source.configFile, 'max_frames = 77\n');
    vault = path.join(source.folder, 'vault');
    token = ann.token;
    ready = await ann.add(uniqueJpeg());
    await ann.add(eicar());
    await ann.add(truncatedJpeg());
    await ann.delete(`/photos/${(await ann.add(uniqueJpeg())).id}`);
    reserved = await transfer(ann, uniqueJpeg());
    await source.admin('backup', vault);
    await source.admin('pause', 'scan');
    waiting = expect(202, await ann.upload(uniqueJpeg()));
    listed = expect(200, await ann.get('/photos'));
    await source.stop();
    await source.admin('backup', vault);
    fs.rmSync(source.dataDir, { recursive: true });
  });
  after(() => source.close());

  function copyOfVault(app) {
    const copy = path.join(app.folder, 'vault');
    fs.cpSync(vault, copy, { recursive: true });
    return copy;
  }

  test('gives the same library, a clean fsck, and the thumbnails again', async (t) => {
    const app = new Appliance(t);
    const { configFile } = await app.admin('restore', vault);
    assert.equal(fs.readFileSync(configFile, 'utf8'), 'max_frames = 77\n');
    assert.equal(app.count("audit WHERE action = 'library.restore'"), 1);
    assert.equal(app.count("meta WHERE name = 'restored_ms'"), 1);
    await assertSound(app);
    await assertFails(app, ['restore', vault], /is not empty, and was left as it is/);

    await app.start();
    const ann = new Client(app, { authorization: `Bearer ${token}` });
    const { thumbs } = await ann.settled(ready.id);
    expect(200, await ann.get(thumbs.l));
    assert.equal(sha256((await ann.get(ready.originalUrl)).bytes), ready.sha256);
    const timeless = (photos) => photos.map((each) => ({ ...each, updatedAt: null }));
    assert.deepEqual(timeless(expect(200, await ann.get('/photos'))), timeless(listed));

    await app.admin('resume', 'scan');
    expect(202, await ann.post(`/uploads/${reserved.uploadId}/finalize`, {}));
    for (const { id } of [waiting, reserved]) assert.equal((await ann.settled(id)).status, 'ready');
    await assertSound(app);
  });

  test('that is damaged is named, and nothing is restored unless asked', async (t) => {
    const app = new Appliance(t);
    const copy = copyOfVault(app);
    rot(fileIn(copy, ready));
    fs.rmSync(fileIn(copy, waiting));
    const run = await assertFails(app, ['restore', copy], /damaged \(2 of its files\)/);
    assert.match(run.stdout, new RegExp(`${ready.id} .*${ready.sha256} is damaged`));
    assert.match(run.stdout, new RegExp(`${waiting.id} .*${waiting.sha256} is missing`));
    assert.ok(!fs.existsSync(app.dataDir));

    assert.equal((await app.admin('restore', copy, '--skip-damaged')).leftOut.length, 2);
    assert.equal(app.count("versions WHERE reason = 'payload_missing'"), 2);
  });

  test('with a damaged database or manifest points to the snapshot before', async (t) => {
    const app = new Appliance(t);
    const copy = copyOfVault(app);
    const [older, newer] = snapshotsIn(copy);
    const inNewer = (name) => path.join(copy, 'snapshots', newer, name);
    rot(inNewer('sleetgarden.db'));
    await assertFails(app, ['restore', copy], new RegExp(`db is damaged.*--snapshot ${older}`));
    fs.truncateSync(inNewer('manifest.json'), 20);
    await assertFails(app, ['restore', copy], /manifest.json is missing or damaged/);
    await assertFails(app, ['restore', copy, '--snapshot', '..'], /there is no snapshot/);
    await assertFails(app, ['restore', app.folder], /there is no backup in/);
    assert.ok(!fs.existsSync(app.dataDir));

    plant(app, 'sleetgarden-restoring/originals/left by a restore that was killed');
    await app.admin('restore', copy, '--snapshot', older);
    await assertSound(app);
  });

  const asRoot = { skip: process.getuid() !== 0 && 'needs root' };
  test(
    'under root is read and written as root, and the library as its owner',
    asRoot,
    async (t) => {
      const app = new Appliance(t);
      fs.chmodSync(app.folder, 0o755);
      fs.mkdirSync(app.dataDir);
      fs.chownSync(app.dataDir, 65534, 65534);
      const owners = (folder) =>
        new Set(execFileSync('find', [folder, '-printf', '%U:%G ']).toString().trim().split(' '));
      await app.admin('restore', vault);
      const second = path.join(app.folder, 'second');
      await app.admin('backup', second);
      assert.deepEqual(owners(app.dataDir), new Set(['65534:65534']));
      assert.deepEqual(owners(second), new Set(['0:0']));

      // The timer must be able to go on in a folder that is the owner's, or lies in one.
      const theirs = path.join(app.folder, 'theirs');
      fs.mkdirSync(theirs);
      fs.chownSync(theirs, 65534, 65534);
      fs.chmodSync(app.configFile, 0o600);
      for (const folder of [theirs, path.join(theirs, 'new')]) await app.admin('backup', folder);
      assert.deepEqual(owners(theirs), new Set(['65534:65534']));
      const [snapshot] = snapshotsIn(theirs);
      assert.ok(fs.existsSync(path.join(theirs, 'snapshots', snapshot, 'sleetgarden.conf')));
    },
  );
});
