// `rerender`: new thumbnails for every photo, behind fresh uploads, while the old ones serve.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { needsRelease, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { pipe, uniqueJpeg } from '../../support/fixtures.js';
import { assertSound, briefly, fsck, pad, thumbnailsOf } from '../../support/maintenance.js';
import { until } from '../../support/wait.js';

const isRenewed = (app, revision) => app.count(`versions WHERE revision < ${revision}`) === 0;

test('it renews keys and URLs behind a fresh upload, across a restart and past one feed', async (t) => {
  const { app, ann } = await startWithMember(t, { workers: 1, reconcile_every: '100ms' });
  const photos = [];
  while (photos.length < 3) photos.push(await ann.add(uniqueJpeg()));
  await app.stop();
  pad(app, 520);
  await app.start();
  photos.push(await ann.add(uniqueJpeg()));
  const oldFiles = app.files('thumbs');

  // With no server, one upload waits for its thumbnails behind the jobs of the rerender.
  await app.stop();
  const started = await app.admin('rerender');
  assert.equal(started.photos, 4);
  const [{ stage, revision, percent, queued }] = (await app.admin('status')).backfills;
  assert.deepEqual([stage, revision, percent, queued], ['render', started.revision, 95, 3]);
  assert.match((await app.cli(['status'])).stdout, /Backfill +render: 95% .* 3 jobs queued/);
  const fresh = photos[2].id;
  app.sql(`DELETE FROM inbox WHERE version_key = 3 AND state = 'ready';
    UPDATE versions SET status = 'scanned' WHERE upload_id = '${fresh}';
    UPDATE photos SET status = 'scanned' WHERE id = '${fresh}';`);
  await app.admin('reconcile');
  await app.start();
  await until('all are renewed', () => isRenewed(app, started.revision));
  const renders = app.sql(`SELECT what FROM history WHERE what LIKE '%rendered' ORDER BY key;`);
  assert.deepEqual(
    renders.slice(4).map((row) => row.what),
    ['rendered', 'rerendered', 'rerendered', 'rerendered'],
  );

  for (const old of photos.filter(({ id }) => id !== fresh)) {
    const photo = await ann.settled(old.id);
    assert.notEqual(photo.thumbs.m, old.thumbs.m);
    assert.match((await ann.get(photo.thumbs.m)).headers['cache-control'], /immutable/);
    assert.doesNotMatch((await ann.get(old.thumbs.m)).headers['cache-control'], /immutable/);
  }
  assert.equal(app.count(`outbox WHERE type = 'PhotoReady' AND version_key != 3`), 3);
  await until('the old files are gone', () => !oldFiles.some((file) => fs.existsSync(file)));
  assert.equal(app.files('thumbs').length, oldFiles.length);
  assert.equal(app.count(`audit WHERE action = 'library.rerender'`), 1);
  await assertSound(app);
});

test('one that fails leaves the photo ready with its old thumbnails, and can be made good', async (t) => {
  const { app, ann } = await startWithMember(t, { reconcile_every: '1h' });
  const old = await ann.add(uniqueJpeg());
  app.settings.max_side = 100;
  await app.restart();
  await app.admin('rerender');
  const photo = await ann.settled(old.id);
  assert.deepEqual([photo.status, photo.thumbs], ['ready', old.thumbs]);
  expect(200, await ann.get(photo.thumbs.s));
  const [letter] = await app.admin('dlq', 'list');
  assert.match(
    (await app.cli(['explain', old.id])).stdout,
    new RegExp(`is ready\\. Next: the admin .*${letter.id}`),
  );
  await assertSound(app);

  delete app.settings.max_side;
  await app.restart();
  fs.rmSync(thumbnailsOf(app, photo)[0]);
  assert.match(
    (await fsck(app, '--repair')).findings[0].outcome,
    new RegExp(`dlq replay ${letter.id}`),
  );
  await app.admin('dlq', 'discard', letter.id, '--reason', 'by mistake');
  assert.deepEqual(briefly(await fsck(app, '--repair')), [`thumbnail_missing ${old.id} mended`]);
  assert.notEqual((await ann.settled(old.id)).thumbs.s, old.thumbs.s);
  await assertSound(app);
});

test(
  'through more photos than one feed, asked twice, the thumbnails never stop serving',
  needsRelease,
  async (t) => {
    const { app, ann } = await startWithMember(t, { rate_limit: 0 });
    const tiny = pipe('convert', ['-size', '8x8', 'xc:red', 'jpg:-']);
    const add = (i) => ann.add(Buffer.concat([tiny, Buffer.from(`${i}`)]));
    const photos = [];
    while (photos.length < 520) {
      photos.push(
        ...(await Promise.all(Array.from({ length: 20 }, (_, i) => add(photos.length + i)))),
      );
    }
    app.settings.reconcile_every = '100ms';
    await app.restart();
    const last = photos.at(-1);
    const root = await app.addUser('root', { admin: true });
    expect(202, await root.post('/admin/rerender'));
    const { revision } = expect(202, await root.post('/admin/rerender'));
    const lastIsRenewed = async () => {
      expect(200, await ann.get(last.thumbs.s));
      return (await ann.get(last.statusUrl)).data.thumbs.s !== last.thumbs.s;
    };
    await until('the last photo is renewed', lastIsRenewed, 120_000);
    await until('all are renewed', () => isRenewed(app, revision));
    assert.equal(app.count(`outbox WHERE type = 'PhotoReady'`), 520);
    await until('the old files are gone', () => app.files('thumbs').length === 3 * 520);
    await assertSound(app);
  },
);
