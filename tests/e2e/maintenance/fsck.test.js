// fsck: each of its checks can fail, it changes nothing unless asked, and it mends what it can.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, beforeEach, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { eicar, sha256, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import {
  assertSound,
  briefly,
  fsck,
  originalKey,
  originalOf,
  pad,
  plant,
  rot,
  snapshot,
  thumbnailsOf,
  versionOf,
} from '../../support/maintenance.js';
import { reserve, transfer } from '../../support/sources.js';

const kindsOf = (report) => [...new Set(report.findings.map((found) => found.kind))].sort();

describe('fsck of a library with a photo in each status, and no server', () => {
  let app;
  let ann;
  let photo;
  let other;
  let pristine;
  before(async () => {
    ({ app, ann } = await startWithMember(null));
    [photo, other] = [await ann.add(uniqueJpeg()), await ann.add(uniqueJpeg())];
    const replacement = await transfer(ann, uniqueJpeg(), { replaces: other.id });
    expect(202, await ann.post(`/uploads/${replacement.uploadId}/finalize`, {}));
    await ann.settled(other.id);
    await ann.add(eicar());
    await ann.delete(`/photos/${(await ann.add(truncatedJpeg())).id}`);
    await transfer(ann, uniqueJpeg());
    await reserve(ann, uniqueJpeg());
    await ann.delete(`/uploads/${(await reserve(ann, uniqueJpeg())).id}`);
    await app.stop();
    pristine = path.join(app.folder, 'pristine');
    fs.rmSync(path.join(app.dataDir, 'ballast'));
    fs.cpSync(app.dataDir, pristine, { recursive: true });
  });
  beforeEach(async () => {
    if (app.isRunning) await app.stop();
    fs.rmSync(app.dataDir, { recursive: true });
    fs.cpSync(pristine, app.dataDir, { recursive: true });
    fs.chmodSync(app.dataDir, 0o700);
  });
  after(() => app.close());

  test('finds a sound library sound, and says what it checked', async () => {
    const run = await app.cli(['fsck']);
    assert.deepEqual(
      [run.status, run.stdout],
      [0, 'Checked 8 versions and 11 files: all is in order.\n'],
    );
    assert.equal((await app.cli(['fsck', '--mend'])).status, 2);
  });

  test('finds every fault of the rows that can be mended, and mends them only when asked', async () => {
    const harms = {
      photo_status_differs: `UPDATE photos SET status = 'failed' WHERE id = '${photo.id}'`,
      original_not_listed: `DELETE FROM blobs WHERE sha256 = '${photo.sha256}'`,
      listed_original_unused: `INSERT INTO blobs (sha256, size_bytes) VALUES ('${sha256('none')}', 4)`,
      event_not_published: `UPDATE outbox SET published_ms = NULL WHERE type = 'PhotoReady'`,
      dead_letter_for_live_job: `UPDATE inbox SET state = 'done' WHERE state = 'dead'`,
      status_count_differs: `UPDATE status_counts SET versions = 9 WHERE status = 'ready'`,
      month_count_differs: `INSERT INTO month_counts VALUES (1, '1999-01', 'ready', 1)`,
      search_index_differs: `DELETE FROM search_postings WHERE term = 'jpg'`,
      used_bytes_differ: 'UPDATE users SET used_bytes = 1',
      path_usage_differs: 'INSERT INTO path_usage VALUES (1, 9)',
      renditions_obsolete: `INSERT INTO renditions VALUES (${versionOf(photo.id)}, 99, 's', 0, 'thumbs/aa/aa/a', '', 1)`,
    };
    app.sql(`${Object.values(harms).join(';\n')};`);
    const harmed = snapshot(app);
    assert.deepEqual(kindsOf(await fsck(app)), Object.keys(harms).sort());
    assert.deepEqual(snapshot(app), harmed);

    const repair = await fsck(app, '--repair');
    assert.deepEqual(kindsOf(repair), Object.keys(harms).sort());
    assert.ok(repair.findings.every((found) => found.mended));
    assert.equal(app.count(`audit WHERE action = 'fsck.repair'`), 10);
    await assertSound(app);
  });

  for (const [kind, harm] of Object.entries({
    database_damaged: () => `PRAGMA writable_schema = ON; UPDATE sqlite_schema
      SET sql = 'CREATE INDEX history_by_version ON history (at_ms)' WHERE name = 'history_by_version'`,
    dangling_reference: () => 'UPDATE history SET version_key = 999 WHERE key = 1',
    photo_without_version: () => `UPDATE photos SET current_number = 7 WHERE status = 'failed'`,
    stale_version_is_live: () => `UPDATE versions SET status = 'ready' WHERE status = 'superseded'`,
    bytes_in_wrong_place: () =>
      `UPDATE versions SET status = 'rejected' WHERE status = 'superseded'`,
    original_without_clean_scan: () =>
      `DELETE FROM scans WHERE version_key = ${versionOf(photo.id)}`,
  })) {
    test(`finds ${kind}, which a repair leaves to a person, with every original`, async () => {
      const originals = app.files('originals');
      app.sql(`${harm()};`);
      const { findings } = await fsck(app, '--repair');
      const found = findings.find((finding) => finding.kind === kind);
      assert.deepEqual([found?.mended, found?.outcome], [false, 'restore a backup']);
      assert.deepEqual(app.files('originals'), originals);
    });
  }

  test('finds every fault of the files, and keeps whatever might be an original', async () => {
    const [{ id: cut, sha256: cutHash }] = app.sql(
      `SELECT upload_id AS id, sha256 FROM versions WHERE status = 'failed';`,
    );
    const orphan = originalKey(sha256('orphan'));
    const draft = `quarantine/${photo.id}.part`;
    plant(app, orphan, 'orphan');
    plant(app, draft);
    rot(originalOf(app, other));
    fs.rmSync(originalOf(app, { sha256: cutHash }));
    rot(thumbnailsOf(app, photo)[0]);
    const harmed = snapshot(app);
    const losses = [`original_damaged ${other.id}`, `original_missing ${cut}`];
    const mendable = [
      `thumbnail_damaged ${photo.id}`,
      `unfinished_file ${draft}`,
      `unknown_file ${orphan}`,
    ];
    assert.deepEqual(briefly(await fsck(app)), [...losses, ...mendable]);
    const text = await app.cli(['fsck']);
    assert.equal(text.status, 1);
    assert.match(text.stdout, /5 found, 0 mended\.\n\nFOUND +IN +MENDED +OUTCOME\n/);
    assert.deepEqual(snapshot(app), harmed);

    const mended = mendable.map((line) => `${line} mended`);
    assert.deepEqual(briefly(await fsck(app, '--repair')), [...losses, ...mended]);
    assert.deepEqual(
      app.files('lost+found').map((file) => fs.readFileSync(file, 'utf8')),
      ['orphan'],
    );
    assert.ok(fs.existsSync(originalOf(app, other)));

    const repaired = snapshot(app);
    assert.deepEqual(briefly(await fsck(app, '--repair')), losses);
    assert.deepEqual(snapshot(app), repaired);
    await app.start();
    await ann.settled(photo.id);
    assert.deepEqual(briefly(await fsck(app)), losses);
  });

  test('rot in a current original fails the photo, and the same bytes repair it', async () => {
    const bytes = fs.readFileSync(originalOf(app, photo));
    rot(originalOf(app, photo));
    await app.start();
    assert.deepEqual(briefly(await fsck(app, '--repair')), [`original_damaged ${photo.id}`]);
    assert.equal((await ann.settled(photo.id)).reason, 'payload_missing');
    expect(200, await ann.upload(bytes));
    assert.equal((await ann.settled(photo.id)).status, 'ready');
    await assertSound(app);
  });

  test('sees each row and file of a library of many slices once, and counts what it cannot list', async () => {
    const padding = pad(app, 2300);
    const [first, last] = [padding[0], padding.at(-1)];
    for (const harmed of [first, last]) rot(originalOf(app, harmed));
    for (const key of ['thumbs/00/a', 'thumbs/ff/a']) plant(app, key);
    const report = await fsck(app);
    assert.deepEqual([report.versions, report.files], [2308, 2313]);
    assert.deepEqual(briefly(report), [
      ...[first, last].map(({ id }) => `original_damaged ${id}`).sort(),
      'unknown_file thumbs/00/a',
      'unknown_file thumbs/ff/a',
    ]);

    for (let i = 0; i < 250; i++) plant(app, `quarantine/${i}`);
    assert.ok(briefly(await fsck(app)).includes('unknown_file and up to 51 more'));
  });

  test('is for admins, and refuses a cursor that it did not give', async () => {
    await app.start();
    const root = await app.addUser('root', { admin: true });
    for (const route of ['fsck', 'reconcile', 'rerender'])
      expect(403, await ann.post(`/admin/${route}`));
    for (const cursor of ['x', '1_256', '-2_0', '1_2_3']) {
      expectProblem(400, /cursor/, await root.post(`/admin/fsck?cursor=${cursor}`));
    }
    expectProblem(400, /repair/, await root.post('/admin/fsck?repair=perhaps'));
  });
});
