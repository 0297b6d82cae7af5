// New signatures, an idle scanner, rescans, and what becomes of a photo that they find infected.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, test } from 'node:test';
import { Appliance, build, needsFailpoints, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { pipe, sha256, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { checkEvent, Receiver } from '../../support/receivers.js';
import { until } from '../../support/wait.js';

const md5 = (bytes) => createHash('md5').update(bytes).digest('hex');
const write = (app, name, text) => fs.writeFileSync(path.join(app.signatureDir, name), text);
const remove = (app, name) => fs.rmSync(path.join(app.signatureDir, name));

/** Writes NAME.hdb, which finds NAME in each of the files. */
const condemn = (app, name, ...files) =>
  write(
    app,
    `${name}.hdb`,
    files.map((bytes) => `${md5(bytes)}:${bytes.length}:${name}\n`).join(''),
  );

const markerRule = (name) =>
  `Test.${name}:0:*:${Buffer.from(`marker of ${name}`).toString('hex')}\n`;

const show = async (client, id) => expect(200, await client.get(`/photos/${id}`));

const untilStatus = (app, what, holds) =>
  until(what, async () => {
    const status = await app.admin('status');
    return holds(status) && status;
  });
const untilScannerIs = (app, state) =>
  untilStatus(app, `the scanner is ${state}`, ({ scanner }) => scanner.state === state);

async function rescan(app) {
  const run = await app.cli(['rescan', '--wait', '--json']);
  const { state, files, infected, failed } = JSON.parse(run.stdout).data;
  assert.deepEqual([state, run.status], ['done', infected + failed ? 1 : 0]);
  return { files, infected, failed };
}

const release = (app, id) => app.admin('release', id, '--reason', 'a false alarm');

function encryptedZip(app) {
  const plain = path.join(app.folder, 'plain');
  fs.writeFileSync(plain, uniqueJpeg());
  return pipe('zip', ['-qj', '-P', 'secret', '-', plain]);
}

async function replace(client, id, bytes) {
  const reservation = { filename: 'new.jpg', size: bytes.length, replaces: id };
  const { uploadId, uploadUrl } = expect(201, await client.post('/uploads', reservation));
  expect(204, await client.request('PUT', uploadUrl, bytes));
  expect(202, await client.post(`/uploads/${uploadId}/finalize`, {}));
  await client.settled(id);
}

async function startWithPager(t, settings) {
  const pager = await Receiver.open(t);
  const { app, ann } = await startWithMember(t, {
    alert_url: pager.url,
    reconcile_every: '200ms',
    ...settings,
  });
  const paged = (name, status) =>
    until(`${name} is ${status}`, () =>
      pager.accepted.find((alert) => alert.name === name && alert.status === status),
    );
  return { app, ann, paged };
}

describe('signatures', { concurrency: true }, () => {
  test('the next upload meets a file that was added, and not one that was deleted', async (t) => {
    const { app, ann } = await startWithMember(t);
    const bytes = uniqueJpeg();
    condemn(app, 'Test.New', bytes);
    assert.match((await ann.add(bytes)).message, /Test\.New/);
    remove(app, 'Test.New.hdb');
    assert.equal((await ann.add(bytes)).status, 'ready');
    assert.equal(app.count("attempts WHERE outcome != 'succeeded'"), 0);
  });

  test('render_memory = auto falls as signatures arrive, and rises as they go', async (t) => {
    const { app, ann } = await startWithMember(t);
    const budgets = () => app.log.filter(({ message }) => message.startsWith('render_memory'));
    const rule = markerRule('some');
    write(app, 'some.ndb', rule);
    await ann.add(uniqueJpeg());
    remove(app, 'some.ndb');
    await ann.add(uniqueJpeg());
    await until('it has changed twice', () => budgets().length >= 2);
    // Loaded signatures count twice their size, and renders get half of what is left.
    assert.equal(budgets().at(-1).bytes - budgets().at(-2).bytes, rule.length);
  });

  test('a broken update leaves the old engine, pages, and holds a rescan', async (t) => {
    const { app, ann, paged } = await startWithPager(t, { scanner_idle: 'never' });
    write(app, 'old.ndb', markerRule('old'));
    const { id } = await ann.add(uniqueJpeg('marker of new'));
    write(app, 'new.ndb', markerRule('new').slice(0, 10));
    assert.equal((await ann.add(uniqueJpeg('marker of old'))).status, 'rejected');
    assert.match((await paged('signatures_broken', 'firing')).message, /new\.ndb/);
    expect(200, await app.stranger.get('/readyz'));
    const { warnings } = await app.admin('status');
    assert.match(warnings.find(({ code }) => code === 'signatures_broken').message, /old ones/);
    assert.match((await app.cli(['rescan'])).stdout, /waits, since the new signatures cannot/);

    write(app, 'new.ndb', markerRule('new'));
    assert.equal((await ann.add(uniqueJpeg('marker of new'))).status, 'rejected');
    await paged('signatures_broken', 'resolved');
    await paged('photos_blocked', 'firing');
    assert.equal((await show(ann, id)).status, 'blocked');
  });

  test('an idle scanner exits, stays ready, and starts before an upload has ended', async (t) => {
    const { app, ann, paged } = await startWithPager(t, { scanner_idle: '500ms' });
    const loads = () => app.log.filter((line) => line.worker === 'scanner').length;
    app.settings.log_level = 'debug';
    await app.restart();
    assert.ok((await untilScannerIs(app, 'idle')).ready);
    expect(200, await app.stranger.get('/readyz'));
    expect(401, await app.stranger.upload(uniqueJpeg()));
    assert.deepEqual([(await app.admin('status')).scanner.state, loads()], ['idle', 1]);

    const bytes = uniqueJpeg();
    const request = http.request(`${app.url}/photos/upload/slow.jpg`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${ann.token}`, 'content-length': bytes.length },
    });
    request.write(bytes.subarray(0, 10));
    await until('it has loaded again', () => loads() === 2);
    const [answer] = await once(request.end(bytes.subarray(10)), 'response');
    assert.equal(answer.resume().statusCode, 202);
    await until('the photo is ready', () => app.count("versions WHERE status = 'ready'"));

    await untilScannerIs(app, 'idle');
    write(app, 'broken.ndb', 'junk\n');
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    assert.match((await paged('scanner_down', 'firing')).message, /broken\.ndb/);
    expectProblem(503, /scanner is down/, await app.stranger.get('/readyz'));
    assert.equal((await show(ann, id)).status, 'scanning');
    remove(app, 'broken.ndb');
    assert.equal((await ann.settled(id)).status, 'ready');
  });

  test('a rescan blocks every copy, and a release is for one photo and one finding', async (t) => {
    const { app, ann } = await startWithMember(t);
    const bob = await app.addUser('bob');
    const [bad, old, cut, zip] = [uniqueJpeg(), uniqueJpeg(), truncatedJpeg(), encryptedZip(app)];
    const [hers, his, good] = [await ann.add(bad), await bob.add(bad), await ann.add(uniqueJpeg())];
    const [edited, failed, sealed] = [await ann.add(old), await ann.add(cut), await ann.add(zip)];
    await replace(ann, edited.id, uniqueJpeg());
    const statusesOf = async ({ id }) =>
      (await app.admin('explain', id)).versions.map(({ status }) => status).sort();
    const original = async (client, { id }, query = '') =>
      (await client.get(`/photos/${id}/original${query}`)).status;

    const link = expect(201, await bob.post('/shares', { photoId: his.id }));
    const [shared] = expect(200, await app.stranger.get(`${new URL(link.url).pathname}/photos`));
    const sharedUrls = [shared.thumbs.s, shared.originalUrl];
    for (const url of sharedUrls) expect(200, await app.stranger.get(url));

    condemn(app, 'Test.Later', bad, old, cut, zip);
    assert.deepEqual(await rescan(app), { files: 6, infected: 4, failed: 0 });

    await t.test('nothing of them is served, and their bytes are kept', async () => {
      for (const [client, photo] of [
        [ann, hers],
        [bob, his],
        [ann, failed],
        [ann, sealed],
      ]) {
        const now = await show(client, photo.id);
        assert.deepEqual([now.status, now.reason, now.thumbs], ['blocked', 'malware', null]);
        assert.equal(await original(client, photo), 404);
        expectProblem(409, /blocked/, await client.post(`${photo.statusUrl}/retry`));
      }
      expect(404, await ann.get(hers.thumbs.s));
      for (const url of sharedUrls) expect(404, await app.stranger.get(url));
      assert.deepEqual(await statusesOf(edited), ['blocked', 'ready']);
      assert.equal(await original(ann, edited, '?version=1'), 404);
      assert.deepEqual([await original(ann, edited), await original(ann, good)], [200, 200]);
      assert.equal(app.files('originals').length + app.files('quarantine').length, 6);
      assert.deepEqual(await app.admin('dlq', 'list'), []);
      assert.ok((await app.admin('fsck')).clean);
    });

    await t.test('each owner is told, and learns nothing of the other', async () => {
      const blockings = async (client) =>
        expect(200, await client.get('/events?after=0&limit=1000'))
          .filter(({ eventType }) => eventType === 'PhotoBlocked')
          .map(checkEvent);
      const [[event, ...more], others] = [await blockings(bob), await blockings(ann)];
      assert.deepEqual([event.payload.photoId, more, others.length], [his.id, [], 4]);
      for (const id of [event.correlationId, event.causationId])
        assert.ok(!JSON.stringify(others).includes(id));
      await until('he has a notification', async () =>
        expect(200, await bob.get('/notifications')).some(
          ({ photoId, message }) => photoId === his.id && /had passed the scan/.test(message),
        ),
      );
    });

    await t.test('only an admin releases, with a reason, what is held back', async () => {
      expect(403, await ann.post(`/admin/photos/${hers.id}/release`, { reason: 'mine' }));
      assert.equal((await app.cli(['release', hers.id])).status, 2);
      assert.match((await app.cli(['release', good.id, '--reason', 'x'])).stderr, /is ready/);
      for (const { id } of [hers, edited, failed]) await release(app, id);
      assert.equal((await ann.settled(hers.id)).status, 'ready');
      expect(200, await ann.get(hers.thumbs.s));
      assert.equal((await ann.settled(failed.id)).reason, 'truncated');
      assert.deepEqual(await statusesOf(edited), ['ready', 'superseded']);
      assert.equal(await original(ann, edited, '?version=1'), 200);
      assert.equal((await show(bob, his.id)).status, 'blocked');
      assert.equal(app.count("audit WHERE reason LIKE '%Test.Later: a false alarm'"), 3);

      condemn(app, 'Test.Later', bad, old, cut);
      await release(app, sealed.id);
      await ann.settled(sealed.id);
      assert.equal(await original(ann, sealed), 200);
    });

    await t.test('the same finding does not block again, but another does', async () => {
      assert.deepEqual(await rescan(app), { files: 6, infected: 0, failed: 0 });
      remove(app, 'Test.Later.hdb');
      condemn(app, 'Test.Other', bad);
      assert.equal(expect(200, await bob.upload(bad)).status, 'blocked');
      assert.equal((await (await app.addUser('cy')).add(bad)).status, 'rejected');
      assert.match((await show(ann, hers.id)).message, /Test\.Other/);
      assert.ok((await app.admin('fsck')).clean);
    });
  });

  test('an unscannable file is released by the runbook; a failed rescan fails nothing', async (t) => {
    const { app, ann } = await startWithMember(t);
    const [zip, bytes] = [encryptedZip(app), uniqueJpeg()];
    const [sealed, photo] = [await ann.add(zip), await ann.add(bytes)];
    const runbook = fs.readFileSync('docs/runbooks.md', 'utf8').split('## Blocked photo')[1];
    for (const line of runbook.split('\n## ')[0].match(/(?<=^ {4}sleetgarden ).*/gm)) {
      const run = await app.cli(line.replace('PHOTO_ID', sealed.id).match(/"[^"]*"|\S+/g));
      assert.equal(run.status, 0, run.stderr);
    }
    assert.equal((await ann.settled(sealed.id)).reason, 'unsupported_format');
    assert.equal((await ann.get(sealed.originalUrl)).status, 200);

    const stored = app.files('originals').find((file) => file.endsWith(sha256(bytes)));
    fs.chmodSync(stored, 0o600);
    fs.writeFileSync(stored, Buffer.alloc(bytes.length));
    assert.deepEqual(await rescan(app), { files: 2, infected: 0, failed: 1 });
    assert.equal((await show(ann, photo.id)).status, 'ready');
    assert.equal(
      app.count(`audit WHERE action LIKE '%rescan_failed' AND subject = '${photo.id}'`),
      1,
    );
  });

  test('a guess deletes no upload, and blocks no photo in a rescan', async (t) => {
    const { app, ann } = await startWithMember(t);
    const names = ['Heuristics.Test', 'BC.Heuristics.Test', 'PUA.Test'];
    const cases = names.map((name) => ({ name, stored: uniqueJpeg(), fresh: uniqueJpeg() }));
    for (const each of cases) each.photo = await ann.add(each.stored);
    for (const { name, stored, fresh } of cases) condemn(app, name, stored, fresh);
    assert.deepEqual(await rescan(app), { files: 3, infected: 0, failed: 3 });

    for (const { photo, fresh } of cases) {
      assert.equal((await show(ann, photo.id)).status, 'ready');
      const held = await ann.add(fresh);
      assert.deepEqual([held.status, held.reason], ['failed', 'unscannable']);
      await release(app, held.id);
      assert.equal((await ann.settled(held.id)).status, 'ready');
    }
  });

  test('a rescan waits for uploads, and goes on after a kill', needsFailpoints, async (t) => {
    const { app, ann } = await startWithMember(t, { workers: 2 });
    const files = [uniqueJpeg(), uniqueJpeg(), uniqueJpeg()];
    for (const bytes of files) await ann.add(bytes);
    const hanging = expect(202, await ann.upload(uniqueJpeg('FAULT:scan:hang')));
    await app.admin('rescan');
    await ann.add(truncatedJpeg());
    const admin = await app.addUser('root', { admin: true });
    assert.equal(expect(200, await admin.get('/admin/rescan?wait=1')).files, 0);

    expect(204, await ann.request('DELETE', `${hanging.statusUrl}?permanent=true`));
    await app.kill();
    const second = app.sql('SELECT sha256 FROM blobs ORDER BY 1;')[1].sha256;
    app.sql(`UPDATE cursor_tasks SET cursor = '${second}', done = 100 WHERE name = 'rescan';`);
    await app.start();
    const status = await untilStatus(app, 'it is done', ({ rescan }) => rescan.state === 'done');
    assert.equal(status.rescan.files, 102);
  });

  test('the official signatures start one pass, and their loss is a broken update', async (t) => {
    const app = new Appliance(t, { scanner_idle: 'never' });
    const programs = {
      sleetgarden: 'sleetgarden',
      'sleetgarden-render': 'sleetgarden-render',
      'sleetgarden-scan': 'programs/trusting-scan',
    };
    for (const [name, from] of Object.entries(programs))
      fs.copyFileSync(path.join(build, from), path.join(app.folder, name));
    const command = app.command.bind(app);
    app.command = (...args) => [path.join(app.folder, 'sleetgarden'), ...command(...args).slice(1)];
    await app.start();
    const ann = await app.addUser('ann');
    const { id } = await ann.add(uniqueJpeg('marker of daily'));
    assert.equal((await app.admin('status')).rescan, null);

    for (const name of ['main', 'daily']) write(app, `${name}.ndb`, markerRule(name));
    await ann.add(uniqueJpeg());
    const { rescan } = await untilStatus(app, 'it is done', (s) => s.rescan?.state === 'done');
    assert.deepEqual([rescan.automatic, rescan.infected], [true, 1]);
    assert.equal((await show(ann, id)).status, 'blocked');

    await app.restart();
    await untilScannerIs(app, 'ready');
    remove(app, 'main.ndb');
    assert.equal((await ann.add(uniqueJpeg('marker of main'))).status, 'rejected');
    assert.equal(app.count("audit WHERE action = 'library.rescan'"), 1);
  });
});
