// Answers stay small however much a member stores, and a worker gets only the bytes that were scanned.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { multiply, spreadThumbnails } from '../../bench/large-library.js';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

const numbers = (last) =>
  `WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ${last})`;

test('versions, history and pages of long texts are bounded', async (t) => {
  const { app, ann } = await startWithMember(t);
  const photo = await ann.add(uniqueJpeg());
  const swelling = '\x7f'.repeat(20_000);
  expectProblem(
    400,
    /20000 bytes/,
    await ann.post('/issues', { title: 'a', description: swelling }),
  );
  expect(201, await ann.post('/issues', { title: 'a', description: 'a'.repeat(20_000) }));
  await app.stop();
  app.sql(`
    ${numbers(999)} INSERT INTO versions (upload_id, photo_key, owner_key, number, status, door,
      filename, correlation_id, size_bytes, created_ms, status_ms)
      SELECT 'u' || i, 1, 1, i, 'cancelled', 'tus', 'a', 'c', 1, 1, 1 FROM n;
    ${numbers(9000)} INSERT INTO history (version_key, at_ms, what, detail, actor, correlation_id)
      SELECT 1, 1, 'trashed', i, 'ann', 'c' FROM n;
    ${numbers(300)} INSERT INTO issues (id, owner_key, title, description, status, created_ms,
      updated_ms) SELECT 'i' || i, 1, title, description, status, 1, 1 FROM n, issues;`);
  await app.start();

  const { history } = expect(200, await ann.get(`/photos/${photo.id}/history`));
  assert.equal(history.length, 2000);
  assert.equal(history.at(-1).detail, '9000');

  const replacement = { filename: 'b.jpg', size: 1, replaces: photo.id };
  expect(201, await ann.post('/uploads', replacement));
  expectProblem(409, /1000 versions/, await ann.post('/uploads', replacement));

  let seen = 0;
  for (let cursor = ''; cursor !== null; ) {
    const page = await ann.get(`/issues?limit=1000&cursor=${cursor}`);
    assert.ok(page.bytes.length < 2.2 * 2 ** 20);
    seen += expect(200, page).length;
    cursor = page.json.next;
  }
  assert.equal(seen, 300);
});

test('the memory that large answers took is given back', async (t) => {
  const { app, ann } = await startWithMember(t);
  await ann.add(uniqueJpeg());
  await app.stop();
  spreadThumbnails(app);
  multiply(app, 1000);
  await app.start();

  const pages = await Promise.all([1, 2, 3, 4].map(() => ann.get('/photos?limit=1000')));
  for (const page of pages) assert.equal(expect(200, page).length, 1000);
  const heapKib = () =>
    fs.readFileSync(`/proc/${app.pid}/status`, 'utf8').match(/RssAnon:(.*)kB/)[1];
  await until('the heap is under 14 MiB', () => Number(heapKib()) < 14 * 1024);
});

test('a file that changes on disk is neither scanned nor decoded as what it was', async (t) => {
  const { app, ann } = await startWithMember(t);
  const swap = (key) => fs.writeFileSync(path.join(app.dataDir, key), uniqueJpeg());
  const padded = (bytes) => Buffer.concat([bytes], uniqueJpeg().length);
  const keyOf = async ({ id }) => (await app.admin('explain', id)).versions[0].storageKey;
  const assertMissing = async ({ id }) => {
    const { status, reason, thumbs } = await ann.settled(id);
    assert.deepEqual([status, reason, thumbs], ['failed', 'payload_missing', null]);
    expect(404, await ann.get(`/photos/${id}/original`));
  };

  for (const lane of ['scan', 'render']) {
    await app.admin('pause', lane);
    const photo = expect(202, await ann.upload(uniqueJpeg()));
    await app.admin('drain');
    swap(await keyOf(photo));
    await app.admin('resume', 'all');
    await assertMissing(photo);
  }

  const failed = await ann.add(padded(Buffer.from('no picture')));
  swap(await keyOf(failed));
  await app.cli(['fsck', '--repair']);
  expect(202, await ann.post(`/photos/${failed.id}/retry`));
  await assertMissing(failed);
});
