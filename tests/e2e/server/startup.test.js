// What the server prints when it starts, and when it refuses to start and leaves the data alone.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import {
  Appliance,
  build,
  launch,
  needsFailpoints,
  startAppliance,
  startWithMember,
} from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { pipe, uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

const without = (feature) => [path.join(build, 'programs/without'), feature];
const databaseOf = (app) => path.join(app.dataDir, 'sleetgarden.db');
const unwrapped = (text) => text.replace(/\s+/g, ' ');

async function refusal(app, cause, { wrapper = [], env = {} } = {}) {
  const run = await launch([...wrapper, ...app.command('serve')], { env, timeout: 30_000 }).ended;
  assert.deepEqual([run.status, run.stdout], [1, ''], run.stderr);
  assert.match(run.stderr, cause);
  assert.doesNotMatch(run.stderr, /Sanitizer|runtime error/);
}

/** Checks that both the start-up message and `status` say it. */
async function warnsOf(app, warning) {
  await until(`the message has ${warning}`, () => warning.test(unwrapped(app.server.stdout)));
  assert.match(unwrapped((await app.cli(['status'])).stdout), warning);
}

describe('a running server', () => {
  let app;
  before(async () => {
    app = await startAppliance(null);
  });
  after(() => app.close());

  test('has made a private folder, and said how to reach it', () => {
    const modeOf = (name) => fs.statSync(path.join(app.dataDir, name)).mode & 0o777;
    assert.deepEqual(
      ['.', 'sleetgarden.sock', 'sleetgarden.db'].map(modeOf),
      [0o700, 0o700, 0o600],
    );
    const hint = `phone: +start with SLEETGARDEN_LISTEN=0.0.0.0:${app.port}, then open http://`;
    assert.match(app.server.stdout, new RegExp(hint));
    assert.ok(app.server.stdout.includes(app.dataDir));
    assert.ok(app.setupUrl.startsWith(`${app.url}/setup#`));
  });

  test('warns that the baseline catches no real malware, and names the cure', async () => {
    await warnsOf(app, /Real malware will not be caught.*clamav-freshclam/);
  });

  test('keeps a second server off its folder and its port', async (t) => {
    await refusal(app, /another server is already running/);
    assert.equal((await app.admin('status')).serving, true);

    const other = Object.assign(new Appliance(t), { port: app.port });
    await refusal(other, new RegExp(`port ${app.port}: Address already in use`));
    expect(200, await app.stranger.get('/healthz'));
  });

  test('leaves nothing in the way when it is killed', async () => {
    await app.kill();
    assert.equal((await app.admin('status')).serving, false);
    await app.start();
    await until('it is ready', async () => (await app.stranger.get('/readyz')).status === 200);
  });
});

describe('a database that is refused keeps its bytes', () => {
  const sql = (statement) => (app) => app.sql(statement);
  const foreign = (statement) => (app) => {
    fs.rmSync(databaseOf(app));
    app.sql(statement);
  };
  const NEWER = "INSERT INTO schema_migrations VALUES (999, 'future', '', 0);";
  const cases = {
    'from a newer release': [/newer release/, sql(NEWER)],
    'from a newer release that crashed': [
      /newer release/,
      (app) => pipe('sqlite3', [databaseOf(app), '.dbconfig no_ckpt_on_close on', NEWER]),
    ],
    'with a changed migration': [/checksum of/, sql("UPDATE schema_migrations SET checksum = '';")],
    'of another program': [/not Sleetgarden's/, foreign('CREATE TABLE notes (text);')],
    'of another program with migrations': [
      /not Sleetgarden's/,
      foreign('CREATE TABLE schema_migrations (version);'),
    ],
    overwritten: [/not a database/, (app) => fs.writeFileSync(databaseOf(app), 'x'.repeat(9000))],
    'cut short': [/malformed/, (app) => fs.truncateSync(databaseOf(app), 5000)],
    emptied: [/originals\/ folder but no database/, (app) => fs.truncateSync(databaseOf(app))],
  };
  for (const [name, [cause, spoil]] of Object.entries(cases)) {
    test(name, async (t) => {
      const app = new Appliance(t);
      await app.admin('user', 'add', 'ann');
      spoil(app);
      const files = app.files('.').filter((file) => /\.db(-wal)?$/.test(file));
      const before = files.map((file) => fs.readFileSync(file));

      await refusal(app, cause);
      const command = await app.cli(['user', 'add', 'bob']);
      assert.equal(command.status, 1);
      assert.match(command.stderr, cause);
      assert.ok(files.every((file, i) => fs.readFileSync(file).equals(before[i])));
    });
  }
});

test('a folder that all users share is not taken over, but a fresh tmpfs is', async (t) => {
  const app = new Appliance(t);
  const theirs = path.join(app.dataDir, 'theirs');
  fs.mkdirSync(theirs, { recursive: true });
  fs.chmodSync(app.dataDir, 0o1777);
  await refusal(app, /shared by all users/);
  assert.equal(fs.statSync(app.dataDir).mode & 0o7777, 0o1777);
  assert.deepEqual(fs.readdirSync(app.dataDir), ['theirs']);

  fs.rmdirSync(theirs);
  await app.admin('user', 'add', 'ann');
  assert.equal(fs.statSync(app.dataDir).mode & 0o7777, 0o700);
});

test('a migration that is cut off leaves nothing, and runs again', needsFailpoints, async (t) => {
  const app = new Appliance(t);
  const killed = await app.cli(['serve'], { env: { FAILPOINTS: 'db.migrate=kill' } });
  assert.equal(killed.status, 'SIGKILL');
  assert.equal(app.count('sqlite_schema'), 0);
  await refusal(app, /failed and was undone/, { env: { FAILPOINTS: 'db.migrate=EIO' } });
  assert.equal(app.count('sqlite_schema'), 0);

  await app.start();
  const applied = (await app.admin('migrate')).map((migration) => migration.name);
  assert.deepEqual(applied, fs.readdirSync('data/migrations').sort());
});

test('`serve` waits for a command that has the library open', needsFailpoints, async (t) => {
  const app = new Appliance(t);
  const gate = path.join(app.folder, 'gate');
  fs.writeFileSync(gate, '');
  const env = { FAILPOINTS: 'db.migrate=hold', FAILPOINT_GATE: gate };
  const command = launch(app.command('user', 'add', 'ann'), { env });
  await until('the command is held', () => command.stderr.includes('failpoint fired'));

  const started = app.start();
  await until('serve waits', () => app.server.stderr.includes('waiting for a command'));
  fs.rmSync(gate);
  assert.equal((await command.ended).status, 0, command.stderr);
  await started;
  assert.equal(app.setupUrl, undefined);
});

test('without seccomp, it starts only with allow_unconfined', async (t) => {
  const wrapper = without('seccomp');
  await refusal(new Appliance(t), /^sleetgarden: .*allow_unconfined/m, { wrapper });
  const { app, ann } = await startWithMember(t, { allow_unconfined: true }, { wrapper });
  await warnsOf(app, /workers are not confined/);
  assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
});

test('without Landlock, it goes on and says so', async (t) => {
  const { app, ann } = await startWithMember(t, {}, { wrapper: without('landlock') });
  await warnsOf(app, /scanner is less confined/);
  assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
});
