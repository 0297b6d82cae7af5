// ObjectCreated is evidence: however it comes, it leads to one job at most.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';
import {
  checkAndClose,
  expectStoredOnce,
  finalize,
  finish,
  put,
  reserve,
  times,
  transfer,
} from '../../support/sources.js';

const AUTO = { commit: 'auto' };

describe('signals', () => {
  let app;
  let ann;
  let agent;

  before(async () => {
    ({ app, ann } = await startWithMember(null));
    agent = await app.addUser('agent', { admin: true });
  });
  after(() => checkAndClose(app));

  async function signal(key, eventId = randomUUID()) {
    expect(202, await agent.post('/admin/signals', { eventId, eventType: 'ObjectCreated', key }));
  }

  async function statusAfterSignal(upload, eventId) {
    await signal(upload.storageKey, eventId);
    return (await ann.settled(upload.id)).status;
  }

  async function expectRefused(key, reason) {
    const countEvents = () => app.count(`outbox WHERE type != 'AuditChanged'`);
    const [jobs, events] = [app.count('inbox'), countEvents()];
    await signal(key);
    const [entry] = app.sql('SELECT * FROM audit ORDER BY key DESC LIMIT 1;');
    assert.deepEqual([entry.action, entry.actor], ['signal.refused', 'agent']);
    assert.match(entry.reason, reason);
    assert.deepEqual([app.count('inbox'), countEvents()], [jobs, events]);
  }

  test('with "commit": "auto" the PUT is enough, and late signals add nothing', async () => {
    const bytes = uniqueJpeg();
    const upload = await transfer(ann, bytes, AUTO);
    await expectStoredOnce(ann, upload.id, bytes);
    await signal(upload.storageKey);
    expect(202, await finalize(ann, upload));
    await expectStoredOnce(ann, upload.id, bytes);
  });

  test('without it, a signal commits nothing, and a repeated one queues nothing', async () => {
    const bytes = uniqueJpeg();
    const upload = await transfer(ann, bytes);
    assert.equal(await statusAfterSignal(upload, 'same'), 'transferred');
    const jobs = app.count('inbox');
    await times(5, () => signal(upload.storageKey, 'same'));
    expect(204, await put(ann, upload, bytes));
    assert.equal(app.count('inbox'), jobs);
    await finish(ann, upload);
    await expectStoredOnce(ann, upload.id, bytes);
  });

  test('a signal before the bytes does not use up the one that follows them', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(ann, bytes, AUTO);
    assert.equal(await statusAfterSignal(upload, `created-${upload.id}`), 'uploading');
    expect(204, await put(ann, upload, bytes));
    await expectStoredOnce(ann, upload.id, bytes);
  });

  test('signals that race the PUT and finalize lead to one job', async () => {
    await times(6, async () => {
      const bytes = uniqueJpeg();
      const upload = await reserve(ann, bytes, AUTO);
      const signals = () => times(3, () => signal(upload.storageKey));
      expect(204, (await Promise.all([put(ann, upload, bytes), signals()]))[0]);
      const [answers] = await Promise.all([times(3, () => finalize(ann, upload)), signals()]);
      for (const answer of answers) expect(202, answer);
      await expectStoredOnce(ann, upload.id, bytes);
    });
  });

  test('an automatic commit checks the hash and finds duplicates', async () => {
    const bytes = uniqueJpeg();
    const twin = await ann.add(bytes);
    const send = async (fields) => ann.settled((await transfer(ann, bytes, fields)).id);
    assert.equal((await send({ ...AUTO, sha256: sha256('') })).reason, 'checksum_mismatch');
    assert.equal((await send(AUTO)).duplicateOf, twin.id);
  });

  test('a file that an outside agent has placed counts once it is whole', async () => {
    for (const fields of [AUTO, {}]) {
      const bytes = uniqueJpeg();
      const upload = await reserve(ann, bytes, fields);
      const file = path.join(app.dataDir, upload.storageKey);
      fs.writeFileSync(file, bytes.subarray(1));
      assert.equal(await statusAfterSignal(upload), 'uploading');
      fs.writeFileSync(file, bytes);
      assert.equal(await statusAfterSignal(upload), fields.commit ? 'ready' : 'transferred');
      await finish(ann, upload);
      await expectStoredOnce(ann, upload.id, bytes);
    }
  });

  test('a link in place of the file is not followed', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(ann, bytes, AUTO);
    const target = path.join(app.folder, 'elsewhere.jpg');
    fs.writeFileSync(target, bytes);
    fs.symlinkSync(target, path.join(app.dataDir, upload.storageKey));
    await signal(upload.storageKey);
    await idle(app);
    assert.equal(expect(200, await ann.get(upload.statusUrl)).status, 'uploading');
    expect(204, await put(ann, upload, bytes));
    assert.equal(expect(202, await finalize(ann, upload)).sha256, sha256(bytes));
    await idle(app);
  });

  test('a misshapen or unknown key is audited and reaches no worker', async () => {
    const { id } = await reserve(ann, uniqueJpeg(), AUTO);
    for (const key of [
      id,
      'quarantine/',
      `/quarantine/${id}`,
      `quarantine/${id}/`,
      `quarantine/../quarantine/${id}`,
      `originals/${id}`,
      'é\n'.repeat(5000),
    ]) {
      await expectRefused(key, /not of the form/);
    }
    await expectRefused('quarantine/01900000-0000-7000-8000-000000000000', /no upload/);
  });

  test('a malformed signal is 400', async () => {
    const good = { eventId: 'a', eventType: 'ObjectCreated', key: 'b' };
    for (const [detail, fields] of [
      [/needs "eventId"/, { eventId: '' }],
      [/at most 200/, { eventId: 'x'.repeat(201) }],
      [/only "eventType"/, { eventType: 'PhotoReady' }],
      [/"key" must be a string/, { key: 1 }],
    ]) {
      expectProblem(400, detail, await agent.post('/admin/signals', { ...good, ...fields }));
    }
  });

  test('a cancelled or expired upload is not revived', async () => {
    const bytes = uniqueJpeg();
    const [cancelled, expired] = await times(2, () => reserve(ann, bytes, AUTO));
    expect(204, await ann.delete(`/uploads/${cancelled.id}`));
    await app.stop();
    app.sql(`UPDATE versions SET active_steady = 1 WHERE upload_id = '${expired.id}';`);
    await app.start();
    await app.admin('reconcile');

    await expectRefused(cancelled.storageKey, /is cancelled/);
    await expectRefused(expired.storageKey, /is expired/);
    expectProblem(403, /is expired/, await put(ann, expired, bytes));
    expectProblem(409, /is expired/, await finalize(ann, expired));
  });
});
