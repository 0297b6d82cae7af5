// The reconciler: what it moves on, mends, sets aside and forgets, and what it leaves alone.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { launch, needsFailpoints, startWithMember } from '../../support/appliance.js';
import { answerOf, expect } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import {
  assertSound,
  boundByPermissions,
  briefly,
  DAY_MS,
  fsck,
  originalOf,
  pad,
  plant,
  rot,
  snapshot,
  statusOf,
  thumbnailsOf,
  versionOf,
} from '../../support/maintenance.js';
import {
  reserve,
  TUS_BYTES,
  transfer,
  tusCreate,
  tusHead,
  tusPatch,
} from '../../support/sources.js';
import { until } from '../../support/wait.js';

const reconcile = async (app) => briefly(await app.admin('reconcile'));
const reaches = (client, id, status) =>
  until(`the photo is ${status}`, async () => (await statusOf(client, id)) === status);
const lettersOf = async (app, id) =>
  (await app.admin('dlq', 'list')).filter((letter) => letter.photoId === id);

describe('when asked', () => {
  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember(null, { reconcile_every: '1h' }));
  });
  after(() => app.close());

  test('it marks a missing original once; the same bytes, or the file and a replay, repair it', async () => {
    const files = [uniqueJpeg(), uniqueJpeg(), truncatedJpeg()];
    const photos = await Promise.all(files.map((bytes) => ann.add(bytes)));
    for (const photo of photos) fs.rmSync(originalOf(app, photo));
    const losses = photos.map(({ id }) => `original_missing ${id}`).sort();
    assert.deepEqual(await reconcile(app), losses);
    const marked = snapshot(app);
    assert.deepEqual(await reconcile(app), losses);
    assert.deepEqual(snapshot(app), marked);
    for (const { id } of photos) {
      const { status, reason } = await ann.settled(id);
      assert.deepEqual([status, reason], ['failed', 'payload_missing']);
      assert.deepEqual(
        (await lettersOf(app, id)).map((l) => l.failureClass),
        ['OPERATOR_REQUIRED'],
      );
    }

    assert.equal(expect(200, await ann.upload(files[0])).id, photos[0].id);
    fs.writeFileSync(originalOf(app, photos[1]), files[1]);
    await app.admin('dlq', 'replay', (await lettersOf(app, photos[1].id))[0].id);
    expect(200, await ann.upload(files[2]));
    for (const [i, { id, status, reason, originalUrl }] of photos.entries()) {
      const photo = await ann.settled(id);
      assert.deepEqual([photo.status, photo.reason], [status, reason]);
      assert.deepEqual((await ann.get(originalUrl)).bytes, files[i]);
    }
    assert.equal((await app.admin('dlq', 'list')).length, 1);
    await assertSound(app);
  });

  test('it rebuilds thumbnails that are gone, cut, rotten or links, and then finds nothing', async () => {
    const harms = [
      ['missing', (file) => fs.rmSync(file)],
      ['damaged', (file) => fs.truncateSync(file, 10)],
      ['damaged', rot],
      ['damaged', (file) => fs.rmSync(file) ?? fs.symlinkSync('nowhere', file)],
    ];
    const photos = await Promise.all(harms.map(() => ann.add(uniqueJpeg())));
    const good = (await ann.get(photos[0].thumbs.l)).bytes;
    for (const [i, photo] of photos.entries()) harms[i][1](thumbnailsOf(app, photo)[0]);
    assert.deepEqual(
      await reconcile(app),
      photos.map(({ id }, i) => `thumbnail_${harms[i][0]} ${id} mended`).sort(),
    );
    for (const photo of photos) {
      assert.equal((await ann.settled(photo.id)).status, 'ready');
      assert.deepEqual((await ann.get(photo.thumbs.l)).bytes, good);
      assert.equal(
        app.count(`outbox WHERE type = 'PhotoReady' AND version_key = ${versionOf(photo.id)}`),
        1,
      );
    }
    const mended = snapshot(app);
    assert.deepEqual(await reconcile(app), []);
    assert.deepEqual(snapshot(app), mended);
  });

  test('it sets aside unknown files of any name, kind, depth and number, and audits each', async () => {
    const outside = path.join(app.folder, 'outside');
    fs.mkdirSync(outside);
    fs.writeFileSync(path.join(outside, 'not ours'), '');
    const shard = ['00', '01', '02', '03'].find(
      (name) => !fs.existsSync(`${app.dataDir}/originals/${name}`),
    );
    const keys = [
      'quarantine/same',
      'originals/same',
      'thumbs/same',
      'thumbs/ab/same',
      'thumbs/ab/cd/same',
      `quarantine/Génie, 微信 100% "*'\n\x1b[31m.jpg`,
      `thumbs/${'é'.repeat(127)}`,
      'originals/.hidden',
      'originals/a/b/c/d/e/f',
      ...Array.from({ length: 450 }, (_, i) => `thumbs/ee/${i}`),
    ];
    for (const key of keys) plant(app, key);
    fs.writeFileSync(Buffer.from(`${app.dataDir}/quarantine/\xff\xfe`, 'latin1'), '');
    fs.symlinkSync(outside, `${app.dataDir}/originals/${shard}`);
    fs.symlinkSync('loop', `${app.dataDir}/thumbs/loop`);
    const pastPathMax = `${'d'.repeat(200)}/`.repeat(25);
    const script = `mkfifo pipe && mkdir -p ${pastPathMax}`;
    assert.equal(
      (await launch(['sh', '-c', script], { cwd: `${app.dataDir}/quarantine` }).ended).status,
      0,
    );

    const found = await reconcile(app);
    const lost = path.join(app.dataDir, 'lost+found');
    try {
      assert.equal(found.length, keys.length + 5);
      assert.ok(found.every((line) => /^unknown_file .* mended$/.test(line)));
      await until('all are moved', () => fs.readdirSync(lost).length === found.length);
      const files = fs.readdirSync(lost, { withFileTypes: true }).filter((entry) => entry.isFile());
      const contents = files.map(({ name }) => fs.readFileSync(path.join(lost, name), 'utf8'));
      assert.deepEqual(contents.sort(), ['', ...keys].sort());
      assert.equal(app.count(`audit WHERE action = 'file.set_aside'`), found.length);
      assert.deepEqual(fs.readdirSync(outside), ['not ours']);
      assert.deepEqual(await reconcile(app), []);
    } finally {
      await launch(['rm', '-r', lost]).ended;
    }
  });
});

test('with no server it commits, expires, requeues and prunes, and the start does the rest', async (t) => {
  const { app, ann } = await startWithMember(t, { reconcile_every: '1h' });
  await app.addUser('bob', { password: true });
  await app.signIn('bob');
  const [photo, jobless] = [await ann.add(uniqueJpeg()), await ann.add(uniqueJpeg())];
  const failed = await ann.add(truncatedJpeg());
  const unfinalized = await transfer(ann, uniqueJpeg());
  const request = { filename: 'a.jpg', size: 9 };
  const abandoned = expect(201, await ann.post('/uploads', request, { 'idempotency-key': 'k' }));
  assert.deepEqual(await reconcile(app), []);
  await app.stop();

  const story = await app.admin('explain', photo.id);
  const obsolete = plant(app, 'thumbs/aa/aa/obsolete.webp');
  app.sql(`UPDATE versions SET status = 'scanned' WHERE upload_id = '${jobless.id}';
    UPDATE photos SET status = 'scanned' WHERE id = '${jobless.id}';
    INSERT INTO renditions VALUES (${versionOf(photo.id)}, 99, 's', 0, 'thumbs/aa/aa/obsolete.webp', '', 1);
    INSERT INTO empty_graves SELECT 'thumbs/a', expires_steady FROM idempotency_keys;
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1200)
      INSERT INTO sessions (hash, user_key, created_ms, expires_steady) SELECT i, 1, 0, 0 FROM n;
    INSERT OR REPLACE INTO meta VALUES ('steady_offset_ms', ${400 * DAY_MS});`);
  const [{ last }] = app.sql('SELECT max(sequence) AS last FROM outbox;');
  assert.deepEqual(await reconcile(app), [
    `job_missing ${jobless.id} mended`,
    `renditions_obsolete ${photo.id} mended`,
    `upload_abandoned ${abandoned.id} mended`,
    `upload_not_finalized ${unfinalized.id} mended`,
  ]);
  assert.ok(!fs.existsSync(obsolete));
  assert.deepEqual(
    ['sessions', 'idempotency_keys', 'empty_graves'].map((table) => app.count(table)),
    [0, 0, 0],
  );
  const kept = `outbox WHERE sequence <= ${last} AND type != 'ObjectCreated'`;
  assert.deepEqual(app.sql(`SELECT type FROM ${kept};`), [{ type: 'RenderRequested' }]);
  assert.equal(app.count(`inbox WHERE version_key = ${versionOf(photo.id)}`), 0);
  assert.deepEqual(await app.admin('explain', photo.id), story);
  assert.equal((await lettersOf(app, failed.id)).length, 1);
  const reconciled = snapshot(app);
  assert.deepEqual(await reconcile(app), []);
  assert.deepEqual(snapshot(app), reconciled);

  await app.start();
  for (const { id } of [jobless, unfinalized])
    assert.equal((await ann.settled(id)).status, 'ready');
  assert.equal(await statusOf(ann, abandoned.id), 'expired');
  await assertSound(app);
});

test('at its start it goes through a library of many slices without waiting for its timer', async (t) => {
  const { app, ann } = await startWithMember(t, { reconcile_every: '1h' });
  await app.stop();
  const last = pad(app, 2100).at(-1);
  fs.rmSync(originalOf(app, last));
  const stray = plant(app, 'thumbs/ff/ff/stray');
  await app.start();
  await until(
    'the loss is marked',
    async () => (await ann.settled(last.id)).reason === 'payload_missing',
  );
  await until('the stray is moved', () => !fs.existsSync(stray));
  assert.equal(app.files('lost+found').length, 1);
});

test('a folder that cannot be read, and files that cannot be removed, hold up nothing else', async (t) => {
  const { app, ann } = await startWithMember(
    t,
    { reconcile_every: '1h' },
    { wrapper: boundByPermissions },
  );
  const photo = await ann.add(uniqueJpeg());
  const stuck = Array.from({ length: 220 }, (_, i) => plant(app, `quarantine/stuck/${i}`));
  const free = Array.from({ length: 220 }, (_, i) => plant(app, `thumbs/ff/${i}`));
  const folders = [path.dirname(stuck[0]), path.dirname(plant(app, 'thumbs/closed/a'))];
  fs.chmodSync(folders[0], 0o500);
  fs.chmodSync(folders[1], 0);
  try {
    const found = await reconcile(app);
    assert.ok(found.includes('folder_unreadable thumbs/closed: Permission denied'), found.join());
    expect(204, await ann.delete(`/photos/${photo.id}?permanent=true`));
    await until('the others have gone', async () => {
      await reconcile(app);
      return ![...free, originalOf(app, photo)].some((file) => fs.existsSync(file));
    });
    assert.ok(
      briefly(await fsck(app)).some((line) =>
        line.startsWith('file_not_removed quarantine/stuck/'),
      ),
    );
    await app.stop();
  } finally {
    for (const folder of folders) fs.chmodSync(folder, 0o700);
  }
  await reconcile(app);
  assert.equal(app.files('lost+found').length, 441);
  await assertSound(app);
});

test(
  'thumbnails written for a photo that was just deleted are removed, not set aside',
  needsFailpoints,
  async (t) => {
    const { app, ann } = await startWithMember(t);
    const gate = path.join(app.folder, 'gate');
    fs.writeFileSync(gate, '');
    await app.restart({
      env: { FAILPOINTS: 'blob.create=hold@3,render.stored=kill', FAILPOINT_GATE: gate },
    });
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    await until('one thumbnail is written', () => app.files('thumbs').length === 1);
    expect(204, await ann.delete(`/photos/${id}?permanent=true`));
    fs.rmSync(gate);
    await app.server.ended;
    assert.ok(app.files('thumbs').length >= 2);
    await assertSound(app);
    assert.deepEqual(await reconcile(app), []);
    assert.deepEqual([...app.files('thumbs'), ...app.files('lost+found')], []);
  },
);

describe('on a fast timer', () => {
  let app;
  let ann;
  before(async () => {
    const settings = {
      reconcile_every: '10ms',
      upload_expiry: '1s',
      finalize_grace: '200ms',
      rate_limit: 0,
    };
    ({ app, ann } = await startWithMember(null, settings));
  });
  after(() => app.close());

  test('slow uploads finish whole through every door, while idle ones end', async () => {
    const doors = [
      async () => ['POST', '/photos?filename=a.jpg'],
      async () => ['PUT', '/photos/upload/a.jpg'],
      async (bytes) => ['PUT', (await reserve(ann, bytes)).uploadUrl],
      async (bytes) => ['POST', '/tus/', { ...TUS_BYTES, 'upload-length': bytes.length }],
      async (bytes) => [
        'PATCH',
        await tusCreate(ann, bytes.length),
        { ...TUS_BYTES, 'upload-offset': 0 },
      ],
    ];
    /** On a busy machine, an upload can expire before its first byte. */
    async function begin(door) {
      const bytes = uniqueJpeg();
      const [method, url, headers] = await door(bytes);
      const more = { 'content-length': bytes.length, expect: '100-continue' };
      const request = ann.start(method, url, { ...headers, ...more });
      const answer = answerOf(request);
      const admitted = new Promise((resolve) => request.on('continue', resolve).flushHeaders());
      const refusal = await Promise.race([admitted, answer]);
      if (refusal) {
        assert.match(refusal.json.detail, /expired/);
        request.destroy();
        return false;
      }
      request.write(bytes.subarray(0, 500));
      return { bytes, request, answer };
    }
    const slow = [];
    for (const door of doors) slow.push(await until('it begins in time', () => begin(door)));
    const idle = await until('a part arrives in time', async () => {
      const url = await tusCreate(ann, 9);
      const answer = await tusPatch(ann, url, 0, 'some');
      if (answer.status === 410) return false;
      expect(204, answer);
      return url;
    });
    await reaches(ann, path.basename(idle), 'expired');
    expect(410, await tusHead(ann, idle));
    assert.deepEqual(await reconcile(app), []);

    for (const { bytes, request, answer } of slow) {
      request.end(bytes.subarray(500));
      assert.ok((await answer).status < 300);
    }
    const ready = await until('all are ready', async () => {
      const photos = expect(200, await ann.get('/photos?status=ready'));
      return photos.length === slow.length && photos;
    });
    const stored = await Promise.all(
      ready.map(async (photo) => (await ann.get(photo.originalUrl)).bytes),
    );
    assert.deepEqual(
      stored.sort(Buffer.compare),
      slow.map(({ bytes }) => bytes).sort(Buffer.compare),
    );
    await until('quarantine is empty', () => app.files('quarantine').length === 0);
  });

  test('a burst of uploads, deletions and rerenders beside fsck gives no false finding', async () => {
    const root = await app.addUser('root', { admin: true });
    const shared = uniqueJpeg();
    const churn = async (client, offset) => {
      for (let i = offset; i < offset + 15; i++) {
        const { id } = (await client.upload(i % 3 || offset > 1 ? uniqueJpeg() : shared)).data;
        if (i % 4 === 1) await client.settled(id);
        if (i % 4 === 2)
          await until('it is scanned', async () => (await statusOf(client, id)) !== 'scanning');
        if (i % 5) expect(204, await client.delete(`/photos/${id}?permanent=true`));
        if (i === 14) expect(202, await root.post('/admin/rerender'));
      }
    };
    let isBusy = true;
    const findings = [];
    const check = async (route) => {
      while (isBusy) findings.push(...expect(200, await root.post(`/admin/${route}`)).findings);
    };
    const burst = Promise.all([churn(ann, 0), churn(root, 1), churn(ann, 2)]).finally(() => {
      isBusy = false;
    });
    await Promise.all([burst, ...['fsck', 'fsck?repair=true', 'reconcile'].map(check)]);
    assert.deepEqual(findings, []);
    const logged = app.log.filter((line) => line.kind && !line.kind.startsWith('upload_'));
    assert.deepEqual([...logged, ...app.files('lost+found')], []);
    await assertSound(app);
  });

  test('it notices overwritten thumbnails, strays and a lost part of an upload by itself', async () => {
    const photo = await ann.add(uniqueJpeg());
    const [file] = thumbnailsOf(app, photo);
    const good = fs.readFileSync(file);
    fs.writeFileSync(file, Buffer.alloc(good.length));
    fs.utimesSync(file, new Date(), new Date(Date.now() + 1000));
    const stray = plant(app, 'quarantine/stray');
    await until(
      'both are mended',
      () => fs.readFileSync(file).equals(good) && !fs.existsSync(stray),
    );

    app.settings.upload_expiry = '1h';
    await app.restart();
    const url = (await ann.post('/tus/', 'some', { ...TUS_BYTES, 'upload-length': 9 })).headers
      .location;
    fs.rmSync(path.join(app.dataDir, 'quarantine', path.basename(url)));
    await until(
      'the offset is 0',
      async () => (await tusHead(ann, url)).headers['upload-offset'] === '0',
    );
  });
});
