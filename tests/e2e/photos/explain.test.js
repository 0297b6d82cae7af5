// `explain` and /photos/{id}/history: what has happened to a photo, and who acts next.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { needsFailpoints, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { eicar, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { DAY_MS, originalOf } from '../../support/maintenance.js';
import { reserve, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

let app;
let ann;
before(async () => {
  ({ app, ann } = await startWithMember(null, { retry_delays: '1h', reconcile_every: '1h' }));
});
after(() => app.close());

const SCANNED = 'transferred, accepted, queued, attempt, scanned, queued';
const stepsOf = (story, version = 1) =>
  story.history
    .filter((line) => line.version === version)
    .map((line) => line.what)
    .join(', ');

/** The story, which the route and the command must tell alike, with the command's `text`. */
async function explain(id) {
  const story = await app.admin('explain', id);
  if (app.isRunning)
    assert.deepEqual(expect(200, await ann.get(`/photos/${id}/history`)).history, story.history);
  const { stdout: text } = await app.cli(['explain', id]);
  return { ...story, text, next: story.versions.at(-1).next };
}

function assertDueIn(ms, { next, history }) {
  const waitMs = Date.parse(next.at) - Date.parse(history.at(-1).at);
  assert.ok(waitMs > ms * 0.95 && waitMs < ms * 1.25, `${waitMs}`);
}

test('a ready photo: each step, the signatures, its name, and for nobody else', async () => {
  const { id } = await ann.add(uniqueJpeg(), 'private name.jpg');
  const story = await explain(id);
  assert.equal(stepsOf(story), `${SCANNED}, attempt, rendered`);
  assert.match(story.text, /scanned +clean, by .*signatures/);
  assert.match(story.text, /^Version 1 is ready\. Nothing more is due\.$/m);
  assert.match(story.text, /^File: private name\.jpg of ann$/m);

  const bob = await app.addUser('bob');
  expect(404, await bob.get(`/photos/${id}/history`));
  expect(403, await bob.get(`/admin/photos/${id}/history`));
  const unknown = await app.cli(['explain', '../status']);
  assert.deepEqual([unknown.status, unknown.stdout], [1, '']);
  assert.match(unknown.stderr, /no photo or upload with that id/);
  await ann.delete(`/photos/${id}`);
  assert.match((await explain(id)).text, /is ready, and in the trash/);
});

test('open uploads wait for the client, and then for the reconciler', async () => {
  const bytes = uniqueJpeg();
  const reserved = await explain((await reserve(ann, bytes)).id);
  assert.match(
    reserved.text,
    new RegExp(`Next: the client sends the ${bytes.length} bytes .* expires the upload at 2`),
  );
  assertDueIn(DAY_MS, reserved);

  const { id } = await transfer(ann, bytes);
  await ann.settled(id);
  const transferred = await explain(id);
  assert.match(stepsOf(transferred), /^reserved, transferred, signalled/);
  assert.match(
    transferred.text,
    /is transferred\. Next: the client finalizes, or the reconciler commits/,
  );
  assertDueIn(600_000, transferred);
});

test('uploads that have ended say how', async () => {
  const cancelled = await reserve(ann, uniqueJpeg());
  await ann.delete(`/uploads/${cancelled.id}`);
  const bytes = uniqueJpeg();
  const twin = await ann.add(bytes);
  const duplicate = await transfer(ann, bytes);
  const mismatch = await transfer(ann, uniqueJpeg(), { sha256: twin.sha256 });
  for (const { id } of [duplicate, mismatch]) await ann.post(`/uploads/${id}/finalize`, {});
  for (const [{ id }, line] of [
    [cancelled, /ann +cancelled/],
    [duplicate, new RegExp(`duplicate +of photo ${twin.id}`)],
    [mismatch, /rejected +checksum_mismatch: its SHA-256 is/],
    [await ann.add(eicar()), /scanned +\S*eicar\S*, by .*signatures.*\n.*rejected +malware/i],
  ]) {
    await ann.settled(id);
    const story = await explain(id);
    assert.match(story.text, line);
    assert.equal(story.next, null);
  }
});

test('a failure names its cause and its cure', async () => {
  const photo = await ann.add(truncatedJpeg());
  const [letter] = await app.admin('dlq', 'list');
  const story = await explain(photo.id);
  assert.equal(stepsOf(story), `${SCANNED}, attempt, failed, dead letter`);
  assert.match(
    story.text,
    new RegExp(`failed \\(truncated\\)\\. Next: the admin may .*dlq replay ${letter.id}`),
  );

  fs.rmSync(originalOf(app, photo));
  await app.admin('reconcile');
  assert.match(
    (await explain(photo.id)).text,
    /original lost.*\(payload_missing\)\. Next: the owner may upload the same file.*put originals\/\S+ back/s,
  );
});

test('a replaced photo tells of both versions, under either id', async () => {
  const { id } = await ann.add(uniqueJpeg());
  const { uploadId } = await transfer(ann, uniqueJpeg(), { replaces: id, commit: 'auto' });
  await ann.settled(id);
  const story = await explain(id);
  assert.match(
    story.text,
    /superseded +by version 2.*Version 1 is superseded.*Version 2 is ready/s,
  );
  assert.deepEqual((await app.admin('explain', uploadId)).history, story.history);
});

test(
  'a job that runs names its lease, and one that failed its retry',
  needsFailpoints,
  async () => {
    const crashing = expect(202, await ann.upload(uniqueJpeg('FAULT:render:crash')));
    const hanging = expect(202, await ann.upload(uniqueJpeg('FAULT:scan:hang')));
    const isNext = async (id, action) =>
      action.test((await ann.get(`/photos/${id}/history`)).data.versions[0].next.action);
    await until('the scan runs', () => isNext(hanging.id, /on attempt/));
    assert.match(
      (await explain(hanging.id)).text,
      /Next: the scan job is on attempt 1, whose lease ends at 2/,
    );
    await until('the render has failed', () => isNext(crashing.id, /tries again/));
    const story = await explain(crashing.id);
    assert.match(story.text, /attempt +.*failed.*\n.*queued +for a retry at 2/);
    assertDueIn(3_600_000, story);
    await app.kill();
    await app.start();
    assert.match((await explain(hanging.id)).text, /interrupted.*the server stopped/);
  },
);

test('with no server, the database alone tells of waiting, jobless and expired photos', async () => {
  await app.kill();
  app.settings.require_official_signatures = true;
  await app.start();
  const { id } = expect(202, await ann.upload(uniqueJpeg()));
  const abandoned = await reserve(ann, uniqueJpeg());
  await app.stop();
  assert.match((await explain(id)).text, /is scanning\. Next: the scan job starts when/);
  app.sql(
    `UPDATE inbox SET state = 'done' WHERE state = 'ready'; UPDATE versions SET active_steady = 0;`,
  );
  assert.equal((await explain(id)).next.actor, 'reconciler');
  await app.admin('reconcile');
  assert.match((await explain(abandoned.id)).text, /expired +no bytes came within upload_expiry/);
});
