// A library from before the gallery: the first four migrations, with photos in every place.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { sha256, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, idsAt, visit } from '../../support/links.js';
import { finish, transfer, tusCreate, tusPatch } from '../../support/sources.js';

/** Copies the rows into the old tables, whose own triggers count them. */
function turnBack(app) {
  const file = path.join(app.dataDir, 'sleetgarden.db');
  app.sql(`VACUUM INTO '${file}.new';`);
  for (const suffix of ['', '-wal', '-shm']) fs.rmSync(file + suffix, { force: true });
  const migrations = fs.readdirSync('data/migrations').sort().slice(0, 4);
  const scripts = migrations.map((name) => fs.readFileSync(`data/migrations/${name}`));
  const notes = migrations.map((name, i) => `(${i + 1}, '${name}', '${sha256(scripts[i])}', 1)`);
  app.sql(`BEGIN; ${scripts.join('\n')} COMMIT;`);

  const copies = app.sql(`
    SELECT printf('INSERT OR REPLACE INTO %s (%s) SELECT %s FROM later.%s;', name, list, list, name) AS sql
    FROM (SELECT t.name, group_concat(c.name) AS list
          FROM sqlite_schema t, pragma_table_info(t.name) c
          WHERE t.type = 'table' AND t.name NOT GLOB '*_counts' AND t.name NOT GLOB 'sqlite_*'
          AND c.name != 'used_bytes' GROUP BY t.rowid ORDER BY t.rowid);`);
  app.sql(`ATTACH '${file}.new' AS later; BEGIN; ${copies.map(({ sql }) => sql).join('\n')}
    DELETE FROM meta WHERE name IN ('library_id', 'backup_expected_since_ms');
    CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY, name, checksum, applied_ms);
    INSERT INTO schema_migrations VALUES ${notes}; COMMIT;`);
  fs.rmSync(`${file}.new`);
}

test('it opens whole, and all that is new works on its photos', async (t) => {
  const { app, ann } = await startWithMember(t);
  const [bytes, unfinished] = [uniqueJpeg(), uniqueJpeg()];
  const heron = await ann.add(bytes, 'Héron.jpg');
  const first = await ann.add(uniqueJpeg(), 'first.jpg');
  await finish(ann, await transfer(ann, uniqueJpeg(), { replaces: first.id, filename: 'new.jpg' }));
  await ann.add(truncatedJpeg());
  const trashed = await ann.add(uniqueJpeg(), 'heron too.jpg');
  expect(204, await ann.delete(trashed.statusUrl));
  const resumable = await tusCreate(ann, unfinished.length);
  await idle(app);

  const paths = ['/photos', '/photos?trash=true', '/photos?q=heron', '/photos?q=new', '/months'];
  paths.push('/months?kind=photo', `${first.statusUrl}/versions`, '/account', '/notifications');
  const look = () => Promise.all(paths.map(async (path) => expect(200, await ann.get(path))));
  const before = await look();
  await app.stop();
  turnBack(app);
  assert.equal(app.count("sqlite_schema WHERE name = 'albums'"), 0);
  await app.start();
  assert.deepEqual(await look(), before);
  assert.deepEqual(await idsAt(ann, '/photos?q=heron'), [heron.id]);
  assert.deepEqual((await ann.get(heron.originalUrl)).bytes, bytes);
  expect(204, await tusPatch(ann, resumable, 0, unfinished));

  const visitor = await visit(ann, { albumId: (await albumOf(ann, 'Birds', [heron])).id });
  const typeThroughLink = async () =>
    (await visitor.get(`/photos/${heron.id}/original`)).headers['content-type'];
  assert.equal(await typeThroughLink(), 'image/webp', 'it has no veil yet');
  assert.equal(expect(200, await ann.delete('/trash')).count, 1);
  await idle(app);
  await app.admin('fsck');
});
