// Jobs: retries, leases, dead letters, fairness, and the events that tell of them.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { Appliance, needsFailpoints, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

const letterOf = async (app, id) =>
  (await app.admin('dlq', 'list')).find((letter) => letter.photoId === id);

const eventsOf = (app, id) =>
  app
    .sql(`SELECT envelope FROM envelopes WHERE envelope ->> '$.payload.photoId' = '${id}';`)
    .map((row) => JSON.parse(row.envelope));

/** An appliance whose scanner is down, so that jobs pile up until `resume`. */
async function startPaused(t) {
  const { app, ann } = await startWithMember(t, { require_official_signatures: true, workers: 1 });
  const resume = () => {
    app.settings.require_official_signatures = false;
    return app.restart();
  };
  return { app, ann, resume };
}

describe('failures', () => {
  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember(null, { retry_delays: '50ms,100ms' }));
  });
  after(() => app.close());

  test('a good photo tells its story in events, under the correlation id of its upload', async () => {
    const answer = await ann.upload(uniqueJpeg(), 'a.jpg', { 'x-correlation-id': 'trip-42' });
    assert.equal(answer.headers['x-correlation-id'], 'trip-42');
    const events = eventsOf(app, (await ann.settled(answer.data.id)).id);
    assert.deepEqual(
      events.map((e) => [e.eventType, e.payload.nextStatus, e.correlationId, e.causationId]),
      [
        ['PhotoCommitted', 'scanning', 'trip-42', 'trip-42'],
        ['ScanRequested', 'scanning', 'trip-42', events[0].eventId],
        ['PhotoScanned', 'scanned', 'trip-42', events[0].eventId],
        ['RenderRequested', 'scanned', 'trip-42', events[2].eventId],
        ['PhotoReady', 'ready', 'trip-42', events[2].eventId],
      ],
    );
    const isAttempt = (line) => line.correlationId === 'trip-42' && line.consumer;
    await until('both attempts are logged', () => app.log.filter(isAttempt).length === 2);
    expectProblem(409, /only a failed one/, await ann.post(`${answer.data.statusUrl}/retry`));
  });

  test('a permanent failure makes a whole dead letter at once, and keeps the original', async () => {
    const bytes = truncatedJpeg();
    const accepted = expect(202, await ann.upload(bytes, 'a.jpg', { 'x-correlation-id': 'cut-1' }));
    const photo = await ann.settled(accepted.id);
    assert.deepEqual([photo.status, photo.reason], ['failed', 'truncated']);
    assert.deepEqual((await ann.get(photo.originalUrl)).bytes, bytes);

    const letter = await letterOf(app, photo.id);
    const { id, error, firstFailedAt, lastFailedAt, runbook, ...rest } = letter;
    const events = eventsOf(app, photo.id);
    assert.deepEqual(rest, {
      state: 'open',
      consumer: 'render',
      consumerLabel: 'render',
      about: { kind: 'photo', id: photo.id, name: 'a.jpg', owner: 'ann', sender: null },
      event: events.find((event) => event.eventType === 'RenderRequested'),
      failureClass: 'PERMANENT',
      reason: 'truncated',
      attempts: 1,
      correlationId: 'cut-1',
      photoId: photo.id,
      storageKey: photo.sha256.replace(/^(..)(..)/, 'originals/$1/$2/$&'),
      currentStatus: 'failed',
    });
    assert.ok(photo.message.includes(error) && runbook && firstFailedAt === lastFailedAt);
    assert.deepEqual(
      events.slice(-2).map((event) => `${event.eventType} ${event.correlationId}`),
      ['PhotoFailed cut-1', 'DeadLetterAdded cut-1'],
    );
    assert.deepEqual(await app.admin('dlq', 'show', id), letter);
    assert.match((await app.cli(['dlq', 'show', id])).stdout, /^failureClass +PERMANENT$/m);
    assert.match((await app.cli(['dlq', 'list'])).stdout, new RegExp(`${id} +render +PERMANENT`));
  });

  for (const worker of ['scan', 'render']) {
    for (const [fault, failureClass, attempts] of [
      ['crash', 'TRANSIENT', 3],
      ['garbage', 'TRANSIENT', 3],
      ['violate', 'SECURITY_SUSPICIOUS', 1],
    ]) {
      test(`${worker}, ${fault}: ${failureClass} after ${attempts}`, needsFailpoints, async () => {
        const photo = await ann.add(uniqueJpeg(`FAULT:${worker}:${fault}`));
        assert.deepEqual([photo.status, photo.reason], ['failed', 'worker_crashed']);
        assert.equal(photo.downloadable, worker === 'render');
        const letter = await letterOf(app, photo.id);
        assert.deepEqual(
          [letter.consumer, letter.failureClass, letter.attempts],
          [worker, failureClass, attempts],
        );
        assert.ok(fs.existsSync(`${app.dataDir}/${letter.storageKey}`));
        const spanMs = Date.parse(letter.lastFailedAt) - Date.parse(letter.firstFailedAt);
        assert.ok(attempts === 1 ? spanMs === 0 : spanMs >= 150);
        assert.equal(app.count(`audit WHERE subject = '${photo.id}'`), attempts === 1 ? 1 : 0);
      });
    }
  }

  test('a discarded letter is closed and audited, and its photo can still be tried', async () => {
    const photo = await ann.add(truncatedJpeg());
    const { id } = await letterOf(app, photo.id);
    await app.admin('dlq', 'discard', id, '--reason', 'known bad');
    assert.equal(await letterOf(app, photo.id), undefined);
    const [{ action, subject, reason }] = await app.admin('audit');
    assert.deepEqual([action, subject, reason], ['dlq.discard', id, 'known bad']);
    const replay = await app.cli(['dlq', 'replay', id]);
    assert.deepEqual([replay.status, /closed: discarded/.test(replay.stderr)], [1, true]);

    expect(202, await ann.post(`${photo.statusUrl}/retry`));
    await ann.settled(photo.id);
    assert.equal((await letterOf(app, photo.id)).attempts, 1);
    expect(204, await ann.delete(`${photo.statusUrl}?permanent=true`));
    assert.equal(await letterOf(app, photo.id), undefined);
  });
});

describe('the queue of an appliance of its own', { concurrency: 3 }, () => {
  test('Try again, and a replay with no server running, succeed once the cause is gone', async (t) => {
    const { app, ann } = await startWithMember(t, { max_side: 100 });
    const photos = [];
    for (let i = 0; i < 3; i++) photos.push(await ann.add(uniqueJpeg()));
    await app.stop();
    const letters = await app.admin('dlq', 'list');
    const replay = (...args) => app.admin('dlq', 'replay', ...args);
    assert.equal((await replay('--all', '--dry-run')).count, 3);
    assert.equal((await replay('--class', 'TRANSIENT')).count, 0);
    assert.deepEqual((await replay('--class', 'PERMANENT', '--limit', '1')).ids, [letters[0].id]);
    await app.admin('dlq', 'discard', letters[1].id, '--reason', 'unwanted');
    const actions = (await app.admin('audit')).slice(0, 2).map((row) => row.action);
    assert.deepEqual(actions, ['dlq.discard', 'dlq.replay']);

    app.settings.max_side = 1000;
    await app.start();
    assert.equal(expect(202, await ann.post(`${photos[2].statusUrl}/retry`)).status, 'scanned');
    const settled = await Promise.all(photos.map(({ id }) => ann.settled(id)));
    assert.deepEqual(
      settled.map(({ status, reason }) => reason ?? status),
      ['ready', 'too_large', 'ready'],
    );
    assert.deepEqual(await app.admin('dlq', 'list'), []);
  });

  test('by default, retries come after 30 s and then 2 min', needsFailpoints, async (t) => {
    const { app, ann } = await startWithMember(t);
    expect(202, await ann.upload(uniqueJpeg('FAULT:scan:crash')));
    for (const [attempts, delayMs] of [30_000, 120_000].map((ms, i) => [i + 1, ms])) {
      await until('it waits', () =>
        app.count(`inbox WHERE state = 'delayed' AND attempts = ${attempts}`),
      );
      await app.stop();
      const [{ waitMs }] = app.sql(`
        SELECT due_steady - (SELECT max(ended_ms) FROM attempts)
               - coalesce((SELECT value FROM meta WHERE name = 'steady_offset_ms'), 0) AS waitMs
        FROM inbox;
        UPDATE inbox SET due_steady = 0;`);
      assert.ok(waitMs > delayMs - 1000 && waitMs < 1.2 * delayMs + 1000, `${waitMs} ms`);
      await app.start();
    }
    await until('the third fails it', () => app.count("photos WHERE status = 'failed'"));
  });

  test('a hung job keeps its lease until its own timeout', needsFailpoints, async (t) => {
    const timeouts = { lease: '9s', scan_timeout: '12s', render_timeout: '12s' };
    const { app, ann } = await startWithMember(t, { ...timeouts, retry_delays: '1h', workers: 2 });
    for (const worker of ['render', 'scan']) await ann.upload(uniqueJpeg(`FAULT:${worker}:hang`));
    assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
    await until('both time out', () => app.count("inbox WHERE state = 'delayed'") === 2);
    assert.deepEqual(
      app.sql("SELECT failure_class, error FROM attempts WHERE outcome = 'failed' ORDER BY error;"),
      ['renderer', 'scanner'].map((name) => ({
        failure_class: 'TRANSIENT',
        error: `the ${name} took more than 12 s`,
      })),
    );
  });

  test(
    'a kill costs a job nothing, but ten in a row make it POISON',
    needsFailpoints,
    async (t) => {
      const { app, ann } = await startWithMember(t);
      const { id } = expect(202, await ann.upload(uniqueJpeg('FAULT:scan:hang')));
      for (let kills = 0; kills < 10; kills++) {
        const job = `inbox WHERE state = 'running' AND attempts = 1 AND interruptions = ${kills}`;
        await until('it runs again', () => app.count(job));
        await app.kill();
        await app.start();
      }
      assert.equal((await ann.settled(id)).status, 'failed');
      assert.equal((await letterOf(app, id)).failureClass, 'POISON');
    },
  );

  test('an attempt that lost its lease changes nothing', needsFailpoints, async (t) => {
    const app = new Appliance(t, { lease: '9s', retry_delays: '10ms,10ms', workers: 2 });
    const gate = `${app.folder}/gate`;
    fs.writeFileSync(gate, '');
    await app.start({ env: { FAILPOINTS: 'render.stored=hold', FAILPOINT_GATE: gate } });
    const ann = await app.addUser('ann');
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    await until('the render is held', () => app.server.stderr.includes('failpoint fired'));
    process.kill(app.pid, 'SIGSTOP');
    const lapsesAt = performance.now() + 9500;
    await until('the lease has lapsed', () => performance.now() > lapsesAt);
    process.kill(app.pid, 'SIGCONT');

    const photo = await ann.settled(id);
    fs.rmSync(gate);
    await until(
      'both ended',
      () => app.log.filter((line) => line.consumer === 'render').length > 1,
    );
    assert.equal(app.count("attempts WHERE error LIKE '%lease%'"), 1);
    assert.equal(app.count("outbox WHERE type = 'PhotoReady'"), 1);
    for (const url of Object.values(photo.thumbs)) expect(200, await ann.get(url));
  });

  test('one bad file and a kill in the middle of a batch cost the others nothing', async (t) => {
    const { app, ann, resume } = await startPaused(t);
    const files = Array.from({ length: 21 }, (_, i) => (i === 7 ? truncatedJpeg() : uniqueJpeg()));
    const answers = await Promise.all(files.map((bytes) => ann.upload(bytes)));
    await resume();
    await until('some are scanned', () => app.count('scans') >= 3);
    await app.kill();
    await app.start();
    for (const [i, answer] of answers.entries()) {
      const { status, reason } = await ann.settled(answer.data.id);
      assert.equal(reason ?? status, i === 7 ? 'truncated' : 'ready');
    }
    assert.deepEqual([app.count('scans'), app.count("outbox WHERE type = 'PhotoReady'")], [21, 20]);
    assert.equal(app.count('inbox WHERE attempts != 1'), 0);
    const counts = ['quarantine', 'originals', 'thumbs', 'lost+found'].map(
      (f) => app.files(f).length,
    );
    assert.deepEqual(counts, [0, 21, 60, 0]);
  });

  test('owners take turns', async (t) => {
    const { app, ann, resume } = await startPaused(t);
    const bob = await app.addUser('bob');
    for (const owner of [ann, ann, ann, ann, bob, bob]) await owner.upload(uniqueJpeg());
    await resume();
    await until('all are scanned', () => app.count('scans') === 6);
    // A scan that happens to be slow costs its owner a turn, so only the first two are certain.
    const turns = app.sql(`SELECT name FROM attempts a JOIN inbox i ON i.key = inbox_key
                           JOIN users u ON u.key = owner_key WHERE lane = 'scan' ORDER BY a.key;`);
    assert.deepEqual([turns[0].name, turns[1].name], ['ann', 'bob']);
  });

  test('missing bytes and a garbled event are dead letters at once, and curable', async (t) => {
    const { app, ann, resume } = await startPaused(t);
    const bytes = uniqueJpeg();
    const [lost, garbled] = [(await ann.upload(bytes)).data, (await ann.upload(uniqueJpeg())).data];
    await app.stop();
    fs.rmSync(`${app.dataDir}/quarantine/${lost.id}`);
    app.sql(`UPDATE outbox SET payload = '{' WHERE payload ->> 'photoId' = '${garbled.id}';`);
    await resume();
    assert.equal((await ann.settled(lost.id)).reason, 'payload_missing');
    assert.equal((await ann.settled(garbled.id)).status, 'failed');
    const classes = (await app.admin('dlq', 'list')).map((letter) => letter.failureClass);
    assert.deepEqual(classes, ['OPERATOR_REQUIRED', 'POISON']);

    assert.equal(expect(200, await ann.upload(bytes)).repaired, true);
    expect(202, await ann.post(`${garbled.statusUrl}/retry`));
    for (const { id } of [lost, garbled]) assert.equal((await ann.settled(id)).status, 'ready');
    assert.deepEqual(await app.admin('dlq', 'list'), []);
  });
});
