// For tests that harm a library and watch it being mended.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from './client.js';
import { sha256 } from './fixtures.js';

export const DAY_MS = 86_400_000;

/** A wrapper under which file permissions bind root too. */
export const boundByPermissions =
  process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];

export const originalKey = (hash) => hash.replace(/^(..)(..)/, 'originals/$1/$2/$&');
export const originalOf = (app, photo) => path.join(app.dataDir, originalKey(photo.sha256));
export const versionOf = (id) => `(SELECT key FROM versions WHERE upload_id = '${id}')`;

export function thumbnailsOf(app, photo) {
  return app
    .sql(`SELECT storage_key FROM renditions WHERE version_key = ${versionOf(photo.id)};`)
    .map((row) => path.join(app.dataDir, row.storage_key));
}

export function plant(app, key, bytes = key) {
  const file = path.join(app.dataDir, key);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, bytes);
  return file;
}

/** Changes one byte, as a failing disk would: the size and the time stay. */
export function rot(file) {
  const [bytes, { atime, mtimeMs }] = [fs.readFileSync(file), fs.statSync(file)];
  bytes[bytes.length >> 1] ^= 1;
  fs.writeFileSync(file, bytes, { flag: 'r+' }); // in place, or the reconciler might see it cut short
  fs.utimesSync(file, atime, Math.floor(mtimeMs) / 1000);
}

export const statusOf = async (client, id) => expect(200, await client.get(`/photos/${id}`)).status;

/** Each finding as "KIND SUBJECT", with "mended" after it if it was. */
export const briefly = ({ findings }) =>
  findings.map((found) => `${found.kind} ${found.subject}${found.mended ? ' mended' : ''}`).sort();

export async function fsck(app, ...flags) {
  const run = await app.cli(['fsck', '--json', ...flags]);
  assert.ok(run.stdout, run.stderr);
  const report = JSON.parse(run.stdout).data;
  assert.equal(run.status, report.findings.every((found) => found.mended) ? 0 : 1);
  assert.equal(report.clean, report.findings.length === 0);
  return report;
}

export async function assertSound(app) {
  assert.deepEqual((await fsck(app)).findings, []);
}

/**
 * Every file, and every row but those that change by themselves: the clock, the search index, and
 * the events that refresh open pages, which follow their cause by a second.
 */
export function snapshot(app) {
  const selects = app.sql(`
    SELECT printf('SELECT json_array(%Q, %s) AS row FROM %s %s', t.name,
      group_concat(printf('quote("%w")', c.name)), t.name,
      iif(t.name = 'outbox', 'WHERE type NOT GLOB ''*Changed''', '')) AS sql
    FROM sqlite_schema t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.name NOT GLOB '*search*'
      AND t.name NOT IN ('meta', 'change_notes', 'event_audiences', 'sqlite_sequence') GROUP BY t.name;`);
  const files = ['quarantine', 'originals', 'thumbs', 'lost+found'].flatMap((area) =>
    app.files(area),
  );
  return {
    rows: app.sql(`${selects.map(({ sql }) => sql).join(' UNION ALL ')};`),
    files: files.map((file) => `${file} ${sha256(fs.readFileSync(file))}`),
  };
}

/** Gives the first account that many more photos, quickly: stored, but failed. Stop the server. */
export function pad(app, count) {
  const rows = Array.from({ length: count }, () => {
    const bytes = `${Math.random()}`.padEnd(30);
    const hash = sha256(bytes);
    plant(app, originalKey(hash), bytes);
    const id = hash.replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
    return { id, sha256: hash };
  });
  const values = rows.map((row) => `('${row.id}', '${row.sha256}', '${originalKey(row.sha256)}')`);
  app.sql(`BEGIN; CREATE TEMP TABLE pad (id, hash, path); INSERT INTO pad VALUES ${values};
    INSERT INTO photos (id, owner_key, status, sort_ms, created_ms, updated_ms)
      SELECT id, 1, 'failed', 0, 0, 0 FROM pad;
    INSERT INTO versions (upload_id, photo_key, owner_key, number, status, reason, door, filename,
        correlation_id, size_bytes, sha256, storage_key, created_ms, status_ms)
      SELECT id, key, 1, 1, 'failed', 'corrupt', 'test', 'a', id, 30, hash, path, 0, 0
      FROM pad CROSS JOIN photos USING (id);
    INSERT INTO scans (version_key, verdict, signatures, scanned_ms)
      SELECT key, 'clean', 'test', 0 FROM pad CROSS JOIN versions ON upload_id = id;
    INSERT INTO blobs (sha256, size_bytes) SELECT hash, 30 FROM pad; COMMIT;`);
  return rows;
}
