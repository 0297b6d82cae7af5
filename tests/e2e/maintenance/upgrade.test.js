// The snapshot before a migration, and the way back that the manual gives.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, launch, needsFailpoints } from '../../support/appliance.js';
import { pipe, sha256 } from '../../support/fixtures.js';

const MIGRATIONS = fs.readdirSync('data/migrations').sort();
const SNAPSHOT = 'before-005.db';

const dump = (app, name) => pipe('sqlite3', [path.join(app.dataDir, name), '.dump']).toString();
const snapshotsOf = (app) => fs.readdirSync(app.dataDir).filter((name) => /^before/.test(name));

/** As the release with four migrations would leave it if it were killed: its log not yet merged. */
function oldLibrary(t) {
  const app = new Appliance(t);
  fs.mkdirSync(app.dataDir);
  const steps = MIGRATIONS.slice(0, 4).map((name, i) => {
    const script = fs.readFileSync(`data/migrations/${name}`);
    return `${script}\nINSERT INTO schema_migrations VALUES (${i + 1}, '${name}', '${sha256(script)}', 1);`;
  });
  app.sql(`.output /dev/null
.dbconfig no_ckpt_on_close on
    PRAGMA journal_mode = WAL;
    CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY, name, checksum, applied_ms);
    ${steps.join('\n')}
    CREATE TABLE keepsake (text); INSERT INTO keepsake VALUES ('from before');`);
  assert.ok(fs.statSync(path.join(app.dataDir, 'sleetgarden.db-wal')).size > 0);
  return app;
}

test('an upgrade first copies the database, and the manual leads back to it', async (t) => {
  const app = oldLibrary(t);
  const before = dump(oldLibrary(t), 'sleetgarden.db');
  await app.start();
  await app.addUser('ann');
  await app.kill();
  assert.equal(app.count('schema_migrations'), MIGRATIONS.length);
  assert.deepEqual(snapshotsOf(app), [SNAPSHOT]);
  assert.equal(fs.statSync(path.join(app.dataDir, SNAPSHOT)).mode & 0o777, 0o600);

  await app.start();
  await app.kill();
  const manual = fs.readFileSync('docs/admin/upgrading.md', 'utf8');
  const steps = manual.match(
    /^ {4}cd \/var\/lib\/sleetgarden\n((?: {4}(?:mkdir|mv|cp) .*\n)+)/m,
  )[1];
  const run = await launch(['sh', '-ec', steps], { cwd: app.dataDir }).ended;
  assert.equal(run.status, 0, run.stderr);
  assert.equal(dump(app, 'sleetgarden.db'), before);
});

test('a new or a current library gets no snapshot', async (t) => {
  const app = new Appliance(t);
  await app.addUser('ann');
  await app.admin('migrate');
  assert.deepEqual(snapshotsOf(app), []);
});

test('a database from a later release names the snapshot to go back to', async (t) => {
  const app = new Appliance(t);
  await app.addUser('ann');
  app.sql("INSERT INTO schema_migrations VALUES (999, 'future', '', 0);");
  const name = `before-${String(MIGRATIONS.length + 1).padStart(3, '0')}.db`;
  assert.ok((await app.cli(['migrate'])).stderr.includes(name));
});

test('without a snapshot, nothing is migrated', async (t) => {
  const app = oldLibrary(t);
  const run = await launch(['prlimit', '--fsize=50000', ...app.command('migrate')]).ended;
  assert.equal(run.status, 1);
  assert.match(run.stderr, /was not upgraded, since its snapshot before-005.db could not be made/);
  assert.equal(app.count('schema_migrations'), 4);
  assert.deepEqual(snapshotsOf(app), []);
});

test('the snapshot is whole before the first migration commits', needsFailpoints, async (t) => {
  const app = oldLibrary(t);
  fs.writeFileSync(path.join(app.dataDir, `${SNAPSHOT}.new`), 'left by a power cut');
  const run = await app.cli(['migrate'], { env: { FAILPOINTS: 'db.migrate=kill' } });
  assert.equal(run.status, 'SIGKILL');
  assert.deepEqual(snapshotsOf(app), [SNAPSHOT]);
  assert.equal(dump(app, SNAPSHOT), dump(app, 'sleetgarden.db'));
});
