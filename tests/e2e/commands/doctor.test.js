// Each thing that `doctor` can find, made to happen.
// Runs on: release, disk.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, build, launch, needsRelease } from '../../support/appliance.js';
import { boundByPermissions } from '../../support/maintenance.js';
import { until } from '../../support/wait.js';

const DAY_S = 86_400;
const unshare = ['-Urm', '-m'].find((flags) => spawnSync('unshare', [flags, 'true']).status === 0);
const needsMounts = { skip: needsRelease.skip || (!unshare && 'nothing can be mounted here') };
const after = (script) => ['unshare', unshare, 'sh', '-ec', `${script}; exec "$@"`, 'sh'];

/** The findings, as lines of "STATE CHECK: FINDING CURE". Only the first test has ffmpeg. */
async function examine(
  app,
  { wrapper = [], command = app.command('doctor', '--json'), PATH } = {},
) {
  const path = `PATH=${PATH ?? app.folder}`;
  const run = await launch([...wrapper, 'env', '-i', path, ...command]).ended;
  assert.doesNotMatch(run.stderr, /Sanitizer|runtime error:|sleetgarden:/);
  const rows = JSON.parse(run.stdout).data;
  for (const row of rows) assert.equal(row.cure === null, row.state === 'ok', row.finding);
  assert.equal(run.status, rows.some((row) => row.state === 'fault') ? 1 : 0);
  return rows.map((row) => `${row.state} ${row.check}: ${row.finding} ${row.cure}`).join('\n');
}

async function withLibrary(t, settings) {
  const app = new Appliance(t, settings);
  await app.admin('user', 'add', 'ann');
  return app;
}

function plantDatabases(app, ageDays) {
  const built = Math.floor(Date.now() / 1000) - ageDays * DAY_S;
  const header = `ClamAV-VDB:01 Jan 2026 00-00 +0000:1:1:90:X:X:test:${built}`.padEnd(512);
  for (const name of ['main.cvd', 'daily.cld']) {
    fs.writeFileSync(path.join(app.signatureDir, name), header);
  }
}

test('a sound installation has no fault, with or without its server', async (t) => {
  const app = await withLibrary(t);
  const alone = await examine(app, { PATH: process.env.PATH });
  assert.doesNotMatch(alone, /^fault/m);
  assert.match(alone, /^ok library: .*no server is running/m);
  assert.match(alone, /^ok scanner: It starts, with baseline/m);
  assert.match(alone, /^ok decoders: .*JPEG, HEIC, AVIF, video/m);
  assert.match(alone, /^ok playback: ffmpeg can make/m);
  assert.match(alone, /^ok documents: Poppler is installed/m);
  assert.match(alone, /^ok ocr: Tesseract reads .* in eng/m);
  assert.match(alone, /^warning signatures: .*missing.*apt install clamav-freshclam/m);

  await app.start();
  const served = await examine(app);
  assert.doesNotMatch(served, /^fault/m);
  assert.match(served, /^ok library: .*its server is running/m);
  assert.match(served, /^warning decoders: The video sample.*apt install ffmpeg/m);
  assert.match(served, /^warning playback: There is no ffmpeg.*apt install ffmpeg/m);
  assert.match(served, /^warning documents: There is no Poppler.*apt install poppler-utils/m);
  assert.match(served, /^warning ocr: There is no Tesseract.*apt install tesseract-ocr/m);
  const checks = 'permissions,disk,file system,confinement,scanner,memory,proxy,backups,watch_dir';
  for (const check of checks.split(',')) assert.ok(served.includes(` ${check}: `), check);
  assert.match(
    (await app.cli(['doctor'])).stdout,
    /^warning +backups +.*\n +Cure: Set backup_dir/m,
  );
});

test('it creates no library, and tells a vanished one from none', async (t) => {
  const app = new Appliance(t);
  assert.match(await examine(app), /^warning library: There is no library/m);
  assert.ok(!fs.existsSync(app.dataDir));
  fs.mkdirSync(app.dataDir, { mode: 0o755 });
  const empty = await examine(app);
  assert.match(empty, /^ok disk/m);
  assert.doesNotMatch(empty, /^fault/m);
  assert.deepEqual(fs.readdirSync(app.dataDir), []);

  app.settings.marker_dir = app.folder;
  await app.admin('user', 'add', 'ann');
  fs.rmSync(app.dataDir, { recursive: true });
  assert.match(await examine(app), /^fault library: .*mount its disk/m);
});

test('permissions, room and backups; the cure for a mode works as it is printed', async (t) => {
  const app = await withLibrary(t, { redis_url: 'redis://:secret@127.0.0.1:1' });
  Object.assign(app.settings, { min_free: '1000T', backup_dir: `${app.folder}/missing` });
  fs.chmodSync(app.dataDir, 0o755);
  fs.chmodSync(app.configFile, 0o644);
  fs.chmodSync(path.join(app.dataDir, 'thumbs'), 0o500);
  const found = await examine(app);
  assert.match(found, /^fault permissions: .*thumbs, or cannot change it.*chown -R/m);
  assert.match(found, /^warning permissions: Every account can read .*sleetgarden.conf/m);
  assert.match(found, /^fault disk: .*min_free/m);
  assert.match(found, /^fault backups: backup_dir cannot be written/m);

  for (const [, cure] of found.matchAll(/permissions: .*`(.*)`/g)) spawnSync('sh', ['-c', cure]);
  fs.mkdirSync(app.settings.backup_dir);
  const later = await examine(app);
  assert.doesNotMatch(later, /^fault permissions|Every account/m);
  assert.match(later, /^warning backups: .*own disk/m);
});

test('a watch_dir that is missing, or has a folder that cannot be read', async (t) => {
  const app = await withLibrary(t);
  const top = path.join(app.folder, 'watched');
  app.settings.watch_dir = top;
  assert.match(await examine(app), /^fault watch_dir: .*watched cannot be read: No such/m);
  fs.mkdirSync(path.join(top, 'ann'), { recursive: true });
  fs.chmodSync(path.join(top, 'ann'), 0);
  const found = await examine(app, { wrapper: boundByPermissions });
  fs.chmodSync(path.join(top, 'ann'), 0o700);
  assert.match(found, /^fault watch_dir: .*watched\/ann cannot be read: Permission/m);
});

test('signatures that are required, fresh, stale or broken', async (t) => {
  const app = await withLibrary(t, { require_official_signatures: true });
  assert.match(await examine(app), /^fault signatures: .*required but missing/m);
  plantDatabases(app, 1);
  assert.match(await examine(app), /^ok signatures: .* 1 day old/m);
  plantDatabases(app, 7);
  const found = await examine(app);
  assert.match(found, /^warning signatures: .* 7 days old.*freshclam/m);
  assert.match(found, /^fault scanner: It does not start/m);

  fs.truncateSync(path.join(app.signatureDir, 'daily.cld'));
  await app.start();
  await until('it is down', async () => (await app.admin('status')).scanner.state === 'down');
  const served = await examine(app);
  assert.match(served, /^fault signatures: .*damaged/m);
  assert.match(served, /^fault scanner: The scanner is down/m);
});

test('proxy settings that do not fit together', needsRelease, async (t) => {
  const url = 'https://photos.example';
  const rows = [
    [/^fault proxy: .*trusts everyone/m, { listen: ':1', trusted_proxies: '0.0.0.0/0' }],
    [/^warning proxy: .*none is trusted/m, { public_url: url }],
    [/^warning proxy: .*no public_url/m, { trusted_proxies: '127.0.0.1' }],
    [/^warning proxy: .*plain HTTP/m, { listen: ':1' }],
    [/^ok proxy: A trusted proxy/m, { public_url: url, trusted_proxies: '127.0.0.1' }],
  ];
  for (const [finding, settings] of rows) {
    assert.match(await examine(new Appliance(t, settings)), finding);
  }
});

test('a kernel without seccomp or Landlock, and missing workers', needsRelease, async (t) => {
  const app = new Appliance(t);
  const without = (feature) => ({ wrapper: [path.join(build, 'programs/without'), feature] });
  assert.match(await examine(app, without('seccomp')), /^fault confinement: .*no seccomp/m);
  assert.match(await examine(app, without('landlock')), /^warning confinement: .*no Landlock/m);

  const [program, ...args] = app.command('doctor', '--json');
  const lonely = path.join(app.folder, 'sleetgarden');
  fs.copyFileSync(program, lonely);
  const found = await examine(app, { command: [lonely, ...args] });
  assert.match(found, /^fault scanner: .*sleetgarden-scan/m);
  assert.match(found, /^fault decoders: .*sleetgarden-render/m);
});

test('unfit file systems, and too little memory', needsMounts, async (t) => {
  const app = await withLibrary(t, { min_free: '40M' });
  const { dataDir, folder } = app;
  const under = (script) => examine(app, { wrapper: after(script) });
  const split = await under(`mount -t tmpfs tmpfs ${dataDir}/thumbs`);
  assert.match(split, /^fault file system: thumbs\/ is on another/m);
  const frozen = await under(`mount --bind -o ro ${dataDir} ${dataDir}`);
  assert.match(frozen, /^fault file system: .*read-only/m);
  const small = await under(`cp -a ${dataDir} ${folder}/copy; rm -f ${folder}/copy/ballast
    mount -t tmpfs -o size=64m,nr_inodes=99,mode=700 tmpfs ${dataDir}; cp -a ${folder}/copy/. ${dataDir}`);
  assert.match(small, /^warning file system: .*tmpfs.*lost at the next boot/m);
  assert.match(small, /^warning disk: .*inodes/m);
  assert.match(small, /^warning disk: .* is free, and uploads stop at 40 MiB/m);

  const withMemory = (kib) =>
    under(
      `echo 'MemTotal: ${kib} kB' >${folder}/meminfo; mount --bind ${folder}/meminfo /proc/meminfo`,
    );
  assert.match(await withMemory(2 << 20), /^warning memory: There is 2 GiB.*TestDatabases no/m);
  plantDatabases(app, 1);
  const hasSwap = !/^SwapTotal: +0 /m.test(fs.readFileSync('/proc/meminfo', 'utf8'));
  const tight = hasSwap ? /^(warning|fault) memory/m : /^fault memory: There is 1 GiB.*do not fit/m;
  assert.match(await withMemory(1 << 20), tight);
});
