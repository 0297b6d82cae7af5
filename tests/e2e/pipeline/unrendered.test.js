// Files without thumbnails are rendered again by themselves when the server can read more.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { pipe, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { assertSound, statusOf } from '../../support/maintenance.js';
import { uniqueMovie } from '../../support/pairs.js';
import { dng, TAKEN } from '../../support/raws.js';
import { until } from '../../support/wait.js';

const notices = (app) => app.sql('SELECT event_id, photo_id FROM notifications ORDER BY key;');
const alarms = (app) => app.count(`outbox WHERE type IN ('PhotoFailed', 'DeadLetterAdded')`);

test('after an upgrade, what can be rendered is, and the rest is not reported again', async (t) => {
  const { app, ann } = await startWithMember(t, { max_side: 650 });
  const shown = await ann.addReady(uniqueJpeg());
  const raw = await ann.add(dng({ size: [700, 400] }), 'a.dng');
  const broken = await ann.add(truncatedJpeg(), 'b.jpg');
  await idle(app);
  const before = { notices: notices(app), alarms: alarms(app) };
  assert.equal(before.notices.length, 2);

  // The library as a release without RAW would have left it.
  await app.stop();
  app.sql(`UPDATE versions SET reason = 'unsupported_format' WHERE status = 'failed';
           DELETE FROM cursor_tasks WHERE name = 'unrendered';`);
  delete app.settings.max_side;
  await app.start();
  await until('the RAW is ready', async () => (await statusOf(ann, raw.id)) === 'ready');
  await idle(app);

  const now = async ({ id }) => expect(200, await ann.get(`/photos/${id}`));
  const { width, takenAt, reason } = await now(raw);
  assert.deepEqual([width, takenAt, reason], [700, TAKEN, null]);
  assert.deepEqual((await now(shown)).thumbs, shown.thumbs);
  assert.equal((await now(broken)).reason, 'truncated');
  const letters = await app.admin('dlq', 'list');
  assert.deepEqual(
    letters.map((letter) => letter.photoId),
    [broken.id],
  );
  assert.deepEqual(
    { notices: notices(app), alarms: alarms(app) },
    { ...before, notices: before.notices.slice(1) },
  );
  await assertSound(app);
});

test('a video gets its poster once ffmpeg is installed, with no restart', async (t) => {
  const { app, ann } = await startWithMember(t, { reconcile_every: '1s' });
  const programs = fs.mkdtempSync(path.join(app.folder, 'bin'));
  await app.restart({ env: { PATH: programs } });
  const video = await ann.add(uniqueMovie(), 'a.mov');
  assert.deepEqual([video.status, video.reason], ['failed', 'unsupported_format']);

  for (const name of ['ffprobe', 'ffmpeg'])
    fs.symlinkSync(`${pipe('which', [name])}`.trim(), path.join(programs, name));
  await until('the video is ready', async () => (await statusOf(ann, video.id)) === 'ready');
  assert.deepEqual([await app.admin('dlq', 'list'), notices(app)], [[], []]);
});
