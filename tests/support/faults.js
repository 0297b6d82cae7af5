// For tests that give a library a fault, and ask every place that should tell of it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { scrape } from './scrape.js';

const databaseOf = (app) => path.join(app.dataDir, 'sleetgarden.db');

export function removeDatabase(app) {
  for (const suffix of ['', '-wal', '-shm']) fs.rmSync(databaseOf(app) + suffix, { force: true });
}

/** Copies the database as it is now. The result puts that copy back, while no server runs. */
export function keepDatabase(app) {
  const copy = path.join(fs.mkdtempSync(path.join(app.folder, 'kept-')), 'copy.db');
  app.sql(`.backup '${copy}'\n`);
  return () => {
    removeDatabase(app);
    fs.copyFileSync(copy, databaseOf(app));
  };
}

/** Zeroes the first page of a table or an index. The result writes the page back. */
export function zeroTable(app, name) {
  const [{ page, size }] = app.sql(
    `SELECT rootpage AS page, page_size AS size FROM sqlite_schema, pragma_page_size
     WHERE name = '${name}';`,
  );
  const start = (page - 1) * size;
  const good = fs.readFileSync(databaseOf(app)).subarray(start, start + size);
  const write = (bytes) => {
    const fd = fs.openSync(databaseOf(app), 'r+');
    fs.writeSync(fd, bytes, 0, size, start);
    fs.closeSync(fd);
  };
  write(Buffer.alloc(size));
  return () => write(good);
}

export async function faultsOf(app) {
  const { warnings } = await app.admin('status');
  return warnings.filter(({ fault }) => fault).map(({ code }) => code);
}

/**
 * Asserts that `status` and `doctor` tell of exactly these faults, and so do the metrics if the
 * server runs. `admin` is a client that may read them. Returns what `doctor` says of the faults.
 */
export async function assertFaults(app, admin, names) {
  const run = await app.cli(['doctor', '--json'], { env: { PATH: app.folder } });
  const rows = JSON.parse(run.stdout).data.filter(({ state }) => state === 'fault');
  const said = rows.map((row) => `${row.check}: ${row.finding} ${row.cure}`).join('\n');
  assert.deepEqual([run.status, rows.length], [names.length ? 1 : 0, names.length], said);

  assert.deepEqual(await faultsOf(app), names);
  const { stdout } = await app.cli(['status']);
  assert.match(stdout, new RegExp(`^Faults +${names.join(', ') || 'none'}$`, 'm'));
  if (app.isRunning) {
    const { text } = await scrape(admin);
    assert.deepEqual(text.match(/(?<=^sleetgarden_fault\{name=")\w+(?="\} 1$)/gm) ?? [], names);
  }
  return said;
}
