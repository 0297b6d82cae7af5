// Pausing, resuming and draining, and replaying dead letters in batches.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { isTestBuild, startWithMember } from '../../support/appliance.js';
import { answerOf, expect, expectProblem } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { statusOf } from '../../support/maintenance.js';
import * as doors from '../../support/sources.js';
import { until } from '../../support/wait.js';

describe('the flow of work', () => {
  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => doors.checkAndClose(app));

  const pausedLanes = async () =>
    (await app.admin('status')).lanes.filter((lane) => lane.paused).map((lane) => lane.name);

  test('while uploads are paused every door answers 503, also after a restart', async () => {
    const bytes = uniqueJpeg();
    const reserved = await doors.reserve(ann, bytes);
    const resumable = await doors.tusCreate(ann, bytes.length);
    const transferred = await doors.transfer(ann, uniqueJpeg());
    const knock = () =>
      Promise.all([
        ann.upload(uniqueJpeg()),
        ann.request('PUT', '/photos/upload/a.jpg', uniqueJpeg()),
        ann.post('/uploads', { filename: 'a.jpg', size: 1 }),
        ann.post('/tus/', undefined, { ...doors.TUS, 'upload-length': 1 }),
        doors.put(ann, reserved, bytes),
        doors.tusPatch(ann, resumable, 0, bytes),
      ]);

    await app.admin('pause', 'uploads', '--reason', 'new disk');
    await app.restart();
    for (const answer of await knock()) {
      expectProblem(503, /paused/, answer);
      assert.ok(answer.headers['retry-after'] > 0);
    }
    assert.equal((await doors.finish(ann, transferred)).status, 'ready');
    expect(503, await app.stranger.get('/readyz'));
    assert.match((await app.cli(['status'])).stdout, /^Uploads +paused$/m);

    await app.admin('resume', 'uploads');
    assert.deepEqual(
      (await knock()).map((answer) => answer.status),
      [202, 202, 201, 201, 204, 204],
    );
    assert.deepEqual(
      (await app.admin('audit', '--limit', '2')).map((row) => [
        row.action,
        row.subject,
        row.reason,
      ]),
      [
        ['flow.resume', 'uploads', null],
        ['flow.pause', 'uploads', 'new disk'],
      ],
    );
  });

  test('commands work with no server, and the next one obeys them', async () => {
    await app.admin('pause', 'scan');
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    await app.stop();
    await app.admin('pause', 'render');
    await app.admin('resume', 'scan');
    const { drained, parked } = await app.admin('drain');
    assert.ok(drained && parked > 0);

    await app.start();
    expect(503, await ann.upload(uniqueJpeg()));
    assert.match((await app.cli(['drain'])).stdout, /Nothing is running.* parked/);
    assert.equal(await statusOf(ann, id), 'scanned');
    await app.admin('resume', 'all');
    assert.equal((await ann.settled(id)).status, 'ready');
  });

  test('drain waits for an upload under way, and for the work that it makes', async () => {
    const bytes = uniqueJpeg();
    const request = ann.start('POST', '/photos', { expect: '100-continue' });
    await new Promise((resolve) => request.on('continue', resolve).flushHeaders());
    const root = await app.addUser('root', { admin: true });
    const draining = app.admin('drain');
    await until('uploads are paused', () => app.count('pauses'));
    assert.equal(expect(200, await root.get('/admin/drain')).drained, false);

    const { id } = expect(202, await answerOf(request.end(bytes)));
    assert.deepEqual(await draining, { drained: true, busy: 0, parked: 0 });
    assert.equal(await statusOf(ann, id), 'ready');
    await app.admin('resume', 'uploads');
  });

  test('scan stands for both its lanes; a wrong name, or a member, changes nothing', async () => {
    await app.admin('pause', 'scan');
    for (const [words, complaint] of [
      [['resume', 'scan-large'], /paused as part of scan/],
      [['resume', 'sca'], /Name uploads, /],
      [['pause', 'all'], /Name uploads, /],
      [['pause', 'webhook:none'], /Name uploads, /],
    ]) {
      const run = await app.cli(words);
      assert.notEqual(run.status, 0);
      assert.match(run.stderr, complaint);
    }
    expect(403, await ann.post('/admin/resume', { name: 'all' }));
    assert.deepEqual(await pausedLanes(), ['scan', 'scan-large']);
    await app.admin('resume', 'scan');
    assert.deepEqual(await pausedLanes(), []);
  });

  test('replay takes the oldest up to --limit, and --dry-run changes nothing', async () => {
    const count = isTestBuild ? 5 : 105; // more than one batch
    await doors.times(count, () => ann.add(truncatedJpeg()));
    await app.admin('pause', 'render');
    const open = async () => (await app.admin('dlq', 'list')).map((letter) => letter.id);
    const ids = await open();

    const rehearsal = await app.admin('dlq', 'replay', '--all', '--dry-run');
    assert.deepEqual(rehearsal, { count, dryRun: true, ids });
    const few = await app.admin('dlq', 'replay', '--class', 'PERMANENT', '--limit', '2');
    assert.deepEqual([few.ids, await open()], [ids.slice(0, 2), ids.slice(2)]);
    assert.equal((await app.admin('dlq', 'replay', '--all')).count, count - 2);
    assert.deepEqual(await open(), []);
    assert.equal(app.count("audit WHERE action = 'dlq.replay'"), count);
  });
});
