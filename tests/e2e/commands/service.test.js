// The units, and the server as systemd runs it.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import {
  Appliance,
  build,
  launch,
  needsFailpoints,
  needsRelease,
  program,
  startWithMember,
} from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { callsAllowedBy, UNITS, valuesOf } from '../../support/units.js';
import { until } from '../../support/wait.js';

const SERVICE = 'sleetgarden.service';
const asUnit = (calls) => [path.join(build, 'programs/as-unit'), calls.join(',')];

/** Returns what has been said at that socket so far. */
async function listenAt(t, name) {
  const listener = launch([path.join(build, 'programs/notified'), name]);
  t.after(() => listener.child.kill('SIGKILL'));
  await until('the socket is bound', () => listener.stdout.startsWith('bound\n'));
  const heard = () => listener.stdout.split('\n').slice(1, -1);
  return Object.assign(heard, { listener: listener.child });
}

const signsOfLife = (heard) => heard().filter((line) => line === 'WATCHDOG=1').length;
const statesOf = (heard) =>
  heard().filter((line) => !/^(WATCHDOG|EXTEND_TIMEOUT_USEC)=/.test(line));

test(
  'systemd accepts every unit, and scores each service 2.0 or better',
  needsRelease,
  async (t) => {
    const { folder } = new Appliance(t);
    const files = fs.readdirSync(UNITS).map((unit) => {
      const text = fs.readFileSync(path.join(UNITS, unit), 'utf8');
      fs.writeFileSync(path.join(folder, unit), text.replaceAll('/usr/bin/sleetgarden', program));
      return path.join(folder, unit);
    });
    const analyze = (...args) => launch(['systemd-analyze', ...args]).ended;

    const verified = await analyze('verify', '--man=no', '--recursive-errors=no', ...files);
    assert.deepEqual([verified.status, verified.stderr], [0, '']);
    for (const file of files.filter((name) => name.endsWith('.service'))) {
      const scored = await analyze('security', '--offline=true', '--threshold=20', file);
      assert.equal(scored.status, 0, scored.stdout + scored.stderr);
    }
  },
);

test(
  "under the unit's filters, the workers confine themselves and work",
  needsRelease,
  async (t) => {
    const wrapper = asUnit(callsAllowedBy(SERVICE));
    const { app, ann } = await startWithMember(t, {}, { wrapper });
    for (const sample of fs.readdirSync('data/samples')) {
      const photo = await ann.add(fs.readFileSync(`data/samples/${sample}`), sample);
      assert.equal(photo.status, 'ready', sample);
    }
    assert.equal((await ann.add(eicar())).reason, 'malware');

    const free = await new Appliance(t).start();
    const [confined, usual] = await Promise.all([app.admin('status'), free.admin('status')]);
    for (const worker of ['scanner', 'renderer']) {
      assert.equal(confined[worker].seccomp, true);
      assert.equal(confined[worker].landlock, usual[worker].landlock);
    }

    app.settings.backup_dir = path.join(app.folder, 'backups');
    const runTimers = async () => {
      for (const unit of ['sleetgarden-backup.service', 'sleetgarden-fsck.service']) {
        const words = valuesOf(unit, 'ExecStart')[0].split(' ').slice(3);
        const run = await launch([...asUnit(callsAllowedBy(unit)), ...app.command(...words)]).ended;
        assert.equal(run.status, 0, run.stderr);
      }
    };
    await runTimers();
    await app.stop();
    await runTimers();
    assert.equal(fs.readdirSync(`${app.settings.backup_dir}/snapshots`).length, 2);
  },
);

test('without the calls that the unit adds by name, they could not', needsRelease, async (t) => {
  const calls = callsAllowedBy(SERVICE).filter((call) => !/^(seccomp|landlock)/.test(call));
  const run = await launch([...asUnit(calls), ...new Appliance(t).command('serve')]).ended;
  assert.equal(run.status, 1);
  assert.match(run.stderr, /allow_unconfined/);
});

for (const kind of ['path', 'abstract name']) {
  test(`it reports that it is ready, alive and stopping, at a socket's ${kind}`, async (t) => {
    const app = new Appliance(t);
    const name = `${kind === 'path' ? '' : '@'}${app.folder}/notify`;
    const heard = await listenAt(t, name);
    await app.start({ env: { NOTIFY_SOCKET: name, WATCHDOG_USEC: '80000' } });

    await until('it is ready', () => heard().includes('READY=1'));
    expect(200, await app.stranger.get('/healthz'));
    await until('it keeps giving signs of life', () => signsOfLife(heard) >= 3);
    await app.stop();
    await until('it has said so', () => heard().includes('STOPPING=1'));
    assert.deepEqual(statesOf(heard), ['READY=1', 'STOPPING=1']);
  });
}

test('a state is not lost while the service manager is too busy to read', async (t) => {
  const app = new Appliance(t);
  const heard = await listenAt(t, `${app.folder}/notify`);
  await app.start({ env: { NOTIFY_SOCKET: `${app.folder}/notify`, WATCHDOG_USEC: '4000' } });
  await until('it is ready', () => heard().includes('READY=1'));
  heard.listener.kill('SIGSTOP');
  await until('the queue is full', () => app.server.stderr.includes('cannot notify'));

  const stopped = app.stop();
  await until('it is stopping', () => /\bstopping\b/.test(app.server.stderr));
  heard.listener.kill('SIGCONT');
  await stopped;
  await until('it has said so', () => heard().includes('STOPPING=1'));
});

test('a server that cannot listen is never ready', async (t) => {
  const first = await new Appliance(t).start();
  const app = new Appliance(t, { listen: `127.0.0.1:${first.port}` });
  const heard = await listenAt(t, `${app.folder}/notify`);
  const run = await app.cli(['serve'], { env: { NOTIFY_SOCKET: `${app.folder}/notify` } });
  assert.equal(run.status, 1);
  await until('it has stopped', () => statesOf(heard).length > 0);
  assert.deepEqual(statesOf(heard), ['STOPPING=1']);
});

test('a long migration extends the start timeout again and again', needsFailpoints, async (t) => {
  const app = new Appliance(t);
  const [name, gate] = [`${app.folder}/notify`, `${app.folder}/gate`];
  const heard = await listenAt(t, name);
  fs.writeFileSync(gate, '');
  const slow = { FAILPOINTS: 'db.migrate=hold', FAILPOINT_GATE: gate };
  const started = app.start({ env: { NOTIFY_SOCKET: name, ...slow } });
  await until('it has asked twice', () => heard().length >= 2);
  assert.deepEqual(new Set(heard()), new Set(['EXTEND_TIMEOUT_USEC=3600000000']));
  fs.rmSync(gate);
  await started;
  await until('it is ready', () => heard().includes('READY=1'));
});

test('the signs of life end while the writer hangs', needsFailpoints, async (t) => {
  const app = new Appliance(t);
  const ann = await app.addUser('ann');
  const [name, gate] = [`${app.folder}/notify`, `${app.folder}/gate`];
  const heard = await listenAt(t, name);
  fs.writeFileSync(gate, '');
  const hang = { FAILPOINTS: 'db.begin=hold', FAILPOINT_GATE: gate };
  await app.start({ env: { NOTIFY_SOCKET: name, WATCHDOG_USEC: '4000', ...hang } });
  await until('it is ready', () => heard().includes('READY=1'));

  await until('the writer hangs', () => app.server.stderr.includes('failpoint fired'));
  assert.equal(signsOfLife(heard), 0);
  fs.rmSync(gate);
  await until('they come again', () => signsOfLife(heard) > 0);
  assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
});

test('the backup is skipped until backup_dir is set', async (t) => {
  const app = new Appliance(t);
  const [condition] = valuesOf('sleetgarden-backup.service', 'ExecCondition');
  const rows = [
    ['', 1],
    ['#backup_dir = /mnt/b', 1],
    ['backup_dir = none', 1],
    ['backup_dir = /mnt/b', 0],
  ];
  for (const [text, status] of rows) {
    fs.writeFileSync(app.configFile, text);
    const run = await app.cli(condition.split(' ').slice(3));
    assert.deepEqual([run.status, run.stdout, run.stderr], [status, '', ''], text);
  }
  assert.equal((await app.cli(['settings', '--is-set', 'backup_dri'])).status, 2);
});

test('a config that cannot be read fails the backup unit, and does not skip it', async (t) => {
  const app = new Appliance(t);
  const [condition] = valuesOf('sleetgarden-backup.service', 'ExecCondition');
  for (const text of ['backup_dri = /mnt/b', 'backup_dir = /mnt/b\nworkers = many', null]) {
    if (text) fs.writeFileSync(app.configFile, text);
    else fs.rmSync(app.configFile);
    const run = await app.cli(condition.split(' ').slice(3));
    assert.equal(run.status, 255, 'systemd skips the unit for any status from 1 to 254');
    assert.match(run.stderr, /sleetgarden\.conf/);
  }
});

test('no library is started where one has vanished, until its marker is removed', async (t) => {
  const app = new Appliance(t);
  app.settings.marker_dir = path.join(app.folder, 'markers');
  fs.mkdirSync(app.settings.marker_dir);
  await app.addUser('ann');
  await app.admin('backup', `${app.folder}/backups`);
  const disk = path.join(app.folder, 'unmounted');
  const refusal = async (...args) => {
    const run = await app.cli(args, { timeout: 30_000 });
    assert.equal(run.status, 1);
    return run.stderr.match(/has vanished; mount its disk.* remove (\S+)\n$/)[1];
  };

  fs.renameSync(app.dataDir, disk);
  await refusal('serve');
  assert.ok(!fs.existsSync(app.dataDir));
  fs.mkdirSync(app.dataDir);
  await refusal('user', 'add', 'bob');
  const marker = await refusal('serve', '--data', `${app.folder}//data/`);
  assert.deepEqual(fs.readdirSync(app.dataDir), []);

  fs.renameSync(disk, app.dataDir);
  assert.equal((await app.start()).setupUrl, undefined);
  await app.stop();
  fs.rmSync(app.dataDir, { recursive: true });
  await app.admin('restore', `${app.folder}/backups`);
  assert.equal((await app.admin('user', 'list')).length, 1);

  fs.rmSync(app.dataDir, { recursive: true });
  fs.rmSync(marker);
  assert.ok((await app.start()).setupUrl);
  assert.equal(fs.readFileSync(marker, 'utf8'), `${app.dataDir}\n`);
});
