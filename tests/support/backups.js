// Backup folders, and small disks to put them on.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect } from './client.js';
import { sha256 } from './fixtures.js';

export const snapshotsIn = (vault) => fs.readdirSync(path.join(vault, 'snapshots')).sort();
export const fileIn = (vault, { sha256: hash }) =>
  path.join(vault, 'files', hash.slice(0, 2), hash);
export const purge = async (client, { id }) =>
  expect(204, await client.delete(`/photos/${id}?permanent=true`));

export async function assertFails(app, args, message, status = 1) {
  const run = await app.cli(args);
  assert.equal(run.status, status, run.stdout + run.stderr);
  assert.match(run.stderr, message);
  return run;
}

/** Runs the test file again in a mount namespace that ends with it. Returns the tests' options. */
export function enterMountNamespace() {
  if (process.argv.includes('--in-namespace')) return {};
  const canMount = (flags) =>
    spawnSync('unshare', [flags, 'mount', '-t', 'tmpfs', 'tmpfs', os.tmpdir()]).status === 0;
  const flags = ['-Urm', '-m'].find(canMount);
  if (!flags) return { skip: 'no tmpfs can be mounted here' };
  const again = [process.execPath, ...process.execArgv, process.argv[1], '--in-namespace'];
  process.exit(spawnSync('unshare', [flags, ...again], { stdio: 'inherit' }).status ?? 1);
}

function mountUntilAfter(t, ...args) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-disk-'));
  execFileSync('mount', [...args, folder]);
  t.after(() => {
    execFileSync('umount', ['--lazy', folder]);
    fs.rmdirSync(folder);
  });
  return folder;
}

/** A new tmpfs, and a second view of one. Both go after the test. */
export const mountDisk = (t, options = 'size=32m') =>
  mountUntilAfter(t, '-t', 'tmpfs', '-o', options, 'tmpfs');
export const mountAgain = (t, disk) => mountUntilAfter(t, '--bind', disk);

/** Rewrites the newest snapshot as the last release would have made it: schema 10, no place. */
export function turnSnapshotBack(vault) {
  const folder = path.join(vault, 'snapshots', snapshotsIn(vault).at(-1));
  const file = path.join(folder, 'sleetgarden.db');
  turnDatabaseBack(file);
  const manifestFile = path.join(folder, 'manifest.json');
  const { place: _, mountPoint: __, ...manifest } = JSON.parse(fs.readFileSync(manifestFile));
  manifest.databaseSha256 = sha256(fs.readFileSync(file));
  fs.writeFileSync(manifestFile, JSON.stringify(manifest));
}

/** Copies a database's rows into the tables of the first ten migrations. */
export function turnDatabaseBack(file, schema = 10) {
  const sql = (input) => `${execFileSync('sqlite3', ['-bail', file], { input })}`;
  sql(`VACUUM INTO '${file}.new';`);
  for (const suffix of ['', '-wal', '-shm']) fs.rmSync(file + suffix, { force: true });
  const names = fs.readdirSync('data/migrations').sort().slice(0, schema);
  const scripts = names.map((name) => fs.readFileSync(`data/migrations/${name}`));
  const notes = names.map((name, i) => `(${i + 1}, '${name}', '${sha256(scripts[i])}', 1)`);
  sql(`PRAGMA journal_mode = WAL; BEGIN; ${scripts.join('\n')} COMMIT;`);
  const copies = sql(`ATTACH '${file}.new' AS later;
    SELECT printf('INSERT OR REPLACE INTO %s (%s) SELECT %s FROM later.%s %s;', name, list, list, name,
                  iif(name = 'renditions', 'WHERE variant IN (''s'', ''m'', ''l'')', ''))
    FROM (SELECT t.name, group_concat(c.name) AS list
          FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c
          WHERE t.type = 'table' AND t.name NOT GLOB '*_counts' AND t.name NOT GLOB 'sqlite_*'
          AND t.name NOT GLOB '*search*' AND t.name != 'rescans'
          AND (t.name, c.name) != ('users', 'used_bytes')
          AND c.name IN (SELECT name FROM pragma_table_info(t.name, 'later'))
          GROUP BY t.rowid ORDER BY t.rowid);`);
  const timeOf = (table, name) => `UPDATE ${table} SET (${name}_wall_s, ${name}_offset_minutes) = (
    SELECT unixepoch(wall), iif(${name}_time GLOB '*T*[Z+-]*',
                                (unixepoch(wall) - unixepoch(${name}_time)) / 60, NULL)
    FROM (SELECT *, substr(${name}_time, 1, 19) AS wall FROM later.${table}) now
    WHERE now.key = ${table}.key);`;
  const laterFacts = schema < 9 ? "'library_id', 'backup_expected_since_ms'" : '';
  sql(`ATTACH '${file}.new' AS later; BEGIN; ${copies}
    ${timeOf('versions', 'taken')} ${schema < 5 ? '' : timeOf('photos', 'edited')}
    DELETE FROM meta WHERE name GLOB 'backup_place*' OR name IN (${laterFacts});
    CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY, name, checksum, applied_ms);
    INSERT INTO schema_migrations VALUES ${notes}; COMMIT;`);
  fs.rmSync(`${file}.new`);
}
