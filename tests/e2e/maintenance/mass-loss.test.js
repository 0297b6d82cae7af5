// When the files and the database disagree on a large scale, nothing is failed, moved or removed.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { launch, startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { DavClient } from '../../support/dav.js';
import { assertFaults, faultsOf, keepDatabase, removeDatabase } from '../../support/faults.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';
import {
  assertSound,
  briefly,
  DAY_MS,
  fsck,
  originalOf,
  pad,
  plant,
} from '../../support/maintenance.js';
import {
  finalize,
  put,
  reserve,
  TUS,
  transfer,
  tusCreate,
  tusHead,
  tusPatch,
} from '../../support/sources.js';
import { until } from '../../support/wait.js';

const AREAS = ['originals', 'quarantine', 'thumbs', 'lost+found'];
const filesOf = (app) => AREAS.flatMap((area) => app.files(area)).sort();
const addPhotos = (client, count) =>
  Promise.all(Array.from({ length: count }, () => client.add(uniqueJpeg())));
const readiness = (app, status) =>
  until(`/readyz is ${status}`, async () => (await app.stranger.get('/readyz')).status === status);
const becomesReady = (client, id) =>
  until(
    'the photo is ready',
    async () => (await client.get(`/photos/${id}`)).data.status === 'ready',
  );

async function start(t, settings) {
  const { app, ann } = await startWithMember(t, { reconcile_every: '1h', ...settings });
  return { app, ann, root: await app.addUser('root', { admin: true }) };
}

/** Moves files or folders out of the library. The result moves them back. */
function takeAway(app, paths) {
  const away = fs.mkdtempSync(path.join(app.folder, 'away-'));
  for (const [i, from] of paths.entries()) fs.renameSync(from, `${away}/${i}`);
  return () => {
    for (const [i, from] of paths.entries()) fs.renameSync(`${away}/${i}`, from);
  };
}

function assertNothingFailed(app) {
  const harmed = "versions WHERE status IN ('failed', 'rejected', 'expired')";
  assert.deepEqual([app.count(harmed), app.count('dead_letters')], [0, 0]);
}

describe('missing files', { concurrency: 2 }, () => {
  const absences = {
    'originals/ is gone': (app) => takeAway(app, [`${app.dataDir}/originals`]),
    'originals/ is an empty mount point': (app) => {
      const putBack = takeAway(app, [`${app.dataDir}/originals`]);
      fs.mkdirSync(`${app.dataDir}/originals`);
      return putBack; // which fails unless the folder has stayed empty
    },
    'most of the originals are gone': (app) => takeAway(app, app.files('originals').slice(1)),
  };
  for (const [name, makeAbsent] of Object.entries(absences)) {
    for (const isRunning of [false, true]) {
      test(`${name}, ${isRunning ? 'under a running server' : 'at the start'}`, async (t) => {
        const { app, ann, root } = await start(t);
        const [purged, ...photos] = await addPhotos(ann, name.startsWith('most') ? 7 : 2);
        await app.admin('pause', 'scan');
        photos.push(expect(202, await ann.upload(uniqueJpeg())));
        if (!isRunning) await app.stop();
        const putBack = makeAbsent(app);
        if (!isRunning) await app.start();
        if (!isRunning) assert.match(app.server.stdout + app.server.stderr, /--accept-loss/);

        assert.equal((await app.cli(['reconcile'])).status, 1);
        await app.admin('resume', 'scan');
        expectProblem(503, /originals\/ is missing/, await app.stranger.get('/readyz'));
        expectProblem(503, /library is paused/, await ann.upload(uniqueJpeg()));
        assert.match(await assertFaults(app, root, ['files_missing']), /--accept-loss/);
        for (const { id } of photos) await ann.get(`/photos/${id}/original`);
        assert.ok(briefly(await fsck(app, '--repair')).includes('library_paused the library'));
        assert.equal((await app.admin('drain')).parked, 1);
        await app.admin('resume', 'all');
        expect(204, await ann.delete(`/photos/${purged.id}?permanent=true`));
        assertNothingFailed(app);

        putBack();
        for (const { id } of photos) await becomesReady(ann, id);
        await readiness(app, 200);
        await until('the purge is carried out', () => !fs.existsSync(originalOf(app, purged)));
        assertNothingFailed(app);
        await assertSound(app);
        assert.deepEqual([await faultsOf(app), app.files('lost+found')], [[], []]);
      });
    }
  }

  test('a running server notices by itself, and writes nothing into a swapped folder', async (t) => {
    const { app, ann } = await start(t);
    await addPhotos(ann, 1);
    const bytes = uniqueJpeg();
    await app.admin('pause', 'scan');
    const { id } = expect(202, await ann.upload(bytes));
    const putBack = absences['originals/ is an empty mount point'](app);
    await app.admin('resume', 'scan');
    await readiness(app, 503);
    assert.deepEqual(fs.readdirSync(`${app.dataDir}/originals`), []);
    putBack();
    await becomesReady(ann, id);
    assert.deepEqual((await ann.get(`/photos/${id}/original`)).bytes, bytes);
  });

  test('a render that is the first to miss its file waits, uncharged', async (t) => {
    const { app, ann } = await start(t, { retry_delays: 'none' });
    await addPhotos(ann, 5);
    await app.admin('pause', 'render');
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    await until('it is scanned', () => app.count("versions WHERE status = 'scanned'"));
    const putBack = takeAway(app, app.files('originals'));
    await app.admin('resume', 'render');
    await readiness(app, 503);
    putBack();
    await becomesReady(ann, id);
    assertNothingFailed(app);
  });

  test('quarantine/ is gone: uploads of every kind wait, and then go on', async (t) => {
    const { app, ann, root } = await start(t);
    await app.admin('pause', 'scan');
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    const { uploadId } = await transfer(ann, uniqueJpeg());
    const resumable = await tusCreate(ann, 9);
    expect(204, await tusPatch(ann, resumable, 0, 'some'));
    await app.stop();
    await app.admin('resume', 'scan');
    const putBack = takeAway(app, [`${app.dataDir}/quarantine`]);
    assert.match(await assertFaults(app, root, ['files_missing']), /quarantine\/ is missing/);
    app.settings.finalize_grace = '1ms';
    await app.start();

    expect(503, await ann.post(`/uploads/${uploadId}/finalize`, {}));
    expect(503, await tusPatch(ann, resumable, 4, 'thing'));
    assert.ok(!fs.existsSync(`${app.dataDir}/quarantine`));
    putBack();
    for (const each of [id, uploadId]) await becomesReady(ann, each);
    assert.equal((await tusHead(ann, resumable)).headers['upload-offset'], '4');
    assertNothingFailed(app);
  });

  for (const area of ['originals', 'quarantine']) {
    test(`while ${area}/ is away, no upload is acknowledged, and each works later`, async (t) => {
      const { app, ann } = await start(t);
      await addPhotos(ann, 1);
      const [sent, reserved, resumed, streamed] = [1, 2, 3, 4].map(() => uniqueJpeg());
      const transferred = await transfer(ann, sent);
      const reservation = await reserve(ann, reserved);
      const resumable = await tusCreate(ann, resumed.length);
      const filesBefore = app.files('quarantine').length;
      const inFlight = new DavClient(ann).start('PUT', '/dav/slow.jpg', {
        'content-length': streamed.length,
      });
      inFlight.write(streamed.subarray(0, 100));
      await until('it has begun', () => app.files('quarantine').length > filesBefore);
      const rows = app.count('versions');
      const putBack = takeAway(app, [`${app.dataDir}/${area}`]);

      inFlight.end(streamed.subarray(100));
      expect(503, await answerOf(inFlight));
      const uploads = [
        [202, () => ann.upload(uniqueJpeg())],
        [201, () => new DavClient(ann).send('PUT', 'slow.jpg', streamed)],
        [201, () => ann.post('/uploads', { filename: 'a.jpg', size: 9 })],
        [201, () => ann.post('/tus/', undefined, { ...TUS, 'upload-length': 9 })],
        [204, () => put(ann, reservation, reserved)],
        [204, () => tusPatch(ann, resumable, 0, resumed)],
        [202, () => finalize(ann, transferred)],
      ];
      for (const [, send] of uploads) {
        const answer = await send();
        expectProblem(503, /library is paused/, answer);
        assert.ok(Number(answer.headers['retry-after']) > 0, `${send}`);
      }
      assert.equal(app.count('versions'), rows);
      assert.ok(!fs.existsSync(`${app.dataDir}/${area}`));

      putBack();
      await readiness(app, 200);
      await until('uploads work', async () => (await ann.upload(uniqueJpeg())).status === 202);
      for (const [status, send] of uploads) expect(status, await send());
      await becomesReady(ann, transferred.uploadId);
      assertNothingFailed(app);
    });
  }

  test('a folder in which nothing is expected is simply made again', async (t) => {
    const { app, ann } = await start(t);
    await addPhotos(ann, 1);
    await until('quarantine is empty', () => app.files('quarantine').length === 0);
    fs.rmdirSync(`${app.dataDir}/quarantine`);
    await until('uploads work', async () => (await ann.upload(uniqueJpeg())).status === 202);
  });

  test('a real loss can be accepted, and the photos still heal if the files turn up', async (t) => {
    const { app, ann, root } = await start(t);
    const photos = await addPhotos(ann, 6);
    await app.stop();
    const padding = pad(app, 250);
    const saved = photos.map((photo) => fs.readFileSync(originalOf(app, photo)));
    fs.rmSync(`${app.dataDir}/originals`, { recursive: true });
    await app.start();
    await readiness(app, 503);

    const { findings } = await app.admin('reconcile', '--accept-loss');
    assert.equal(findings.length, photos.length + padding.length);
    assert.equal(app.count("audit WHERE action = 'library.accept_loss'"), 1);
    assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
    app.settings.reconcile_every = '50ms';
    await app.restart();
    await readiness(app, 200);
    assert.match(await assertFaults(app, root, ['originals_lost']), /256 originals/);

    const keyOf = (photo) => path.relative(app.dataDir, originalOf(app, photo));
    plant(app, keyOf(photos[0]), Buffer.alloc(saved[0].length));
    for (let i = 1; i < photos.length; i++) plant(app, keyOf(photos[i]), saved[i]);
    for (const { id } of photos.slice(1)) await becomesReady(ann, id);
    assert.equal((await ann.settled(photos[0].id)).reason, 'payload_missing');
    plant(app, keyOf(photos[0]), saved[0]);
    await becomesReady(ann, photos[0].id);
  });
});

describe('the wrong database', { concurrency: 2 }, () => {
  test('none, or one of no bytes, is refused', async (t) => {
    const { app, ann } = await start(t);
    await addPhotos(ann, 1);
    await app.stop();
    const files = filesOf(app);
    removeDatabase(app);
    for (let i = 0; i < 2; i++) {
      const run = await launch(app.command('serve')).ended;
      assert.equal(run.status, 1);
      assert.match(run.stderr, /put sleetgarden.db back/);
      fs.writeFileSync(`${app.dataDir}/sleetgarden.db`, '');
    }
    assert.deepEqual(filesOf(app), files);
  });

  const makeEmpty = (app) => {
    removeDatabase(app);
    app.sql('PRAGMA user_version = 0; VACUUM;');
  };
  for (const [name, count, hasLastEvent, isEmpty] of [
    ['an empty one', 1, true, true],
    ['an empty one, in a folder without last-event', 1, false, true],
    ['one that is one photo behind', 1, true, false],
    ['one that is five photos behind, in a folder without last-event', 5, false, false],
  ]) {
    test(`${name} moves nothing, and the right one ends the pause`, async (t) => {
      const { app, ann, root } = await start(t);
      await addPhotos(ann, 1);
      const putOldBack = keepDatabase(app);
      await addPhotos(ann, count);
      await app.stop();
      const [files, putCurrentBack] = [filesOf(app), keepDatabase(app)];
      (isEmpty ? makeEmpty : putOldBack)(app);
      if (!hasLastEvent) fs.rmSync(`${app.dataDir}/last-event`);

      assert.match(await assertFaults(app, root, ['database_outdated']), /sleetgarden.db back/);
      await app.start();
      assert.equal(app.setupUrl, undefined);
      expectProblem(503, /database is empty, older/, await app.stranger.get('/readyz'));
      assert.equal((await app.cli(['reconcile'])).status, 1);
      await fsck(app, '--repair');
      await app.stop();
      assert.deepEqual(filesOf(app), files);

      putCurrentBack();
      await app.start();
      await readiness(app, 200);
      await assertSound(app);
    });
  }

  test('many unknown originals that appear beside a running server pause it too', async (t) => {
    const { app } = await start(t);
    const keyOf = (hash) => `originals/${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash}`;
    const files = [1, 2, 3, 4, 5].map((n) => plant(app, keyOf(sha256(`${n}`)), `${n}`));
    assert.equal((await app.cli(['reconcile'])).status, 1);
    assert.deepEqual(await faultsOf(app), ['database_outdated']);
    assert.deepEqual(filesOf(app), files.sort());
  });

  test('an old one deletes nothing that it had meant to, even once it is accepted', async (t) => {
    const { app, ann } = await start(t);
    const [again, newer] = [uniqueJpeg(), uniqueJpeg()];
    const [trashed] = await addPhotos(ann, 1);
    expect(204, await ann.delete(`/photos/${trashed.id}`));
    const putOldBack = keepDatabase(app);
    expect(200, await ann.post(`/photos/${trashed.id}/restore`));
    const later = [await ann.add(again), await ann.add(newer)];
    await app.stop();
    const files = filesOf(app);
    putOldBack();
    const key = path.relative(app.dataDir, originalOf(app, later[0]));
    app.sql(`INSERT INTO tombstones (storage_key) VALUES ('${key}');
      UPDATE photos SET deleted_steady = deleted_steady - ${400 * DAY_MS};`);

    await app.start();
    expect(503, await ann.upload(uniqueJpeg()));
    await app.restart();
    assert.deepEqual(filesOf(app), files);

    await app.admin('reconcile', '--accept-loss');
    await readiness(app, 200);
    await app.admin('reconcile');
    await app.restart();
    await app.admin('reconcile');
    fs.renameSync(`${app.dataDir}/lost+found`, `${app.folder}/found`);
    await app.admin('import', `${app.folder}/found`, '--user', 'ann', '--all');
    for (const photo of later)
      assert.equal(app.count(`versions WHERE sha256 = '${photo.sha256}'`), 1);
    assert.deepEqual(await faultsOf(app), []);
  });
});
