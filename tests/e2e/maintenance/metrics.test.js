// Each figure of /metrics moves when its cause happens; and the alert rules that rest on them.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { launch, needsFailpoints, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg, writeDatedSignatures } from '../../support/fixtures.js';
import { DAY_MS, originalOf } from '../../support/maintenance.js';
import { Receiver } from '../../support/receivers.js';
import { scrape } from '../../support/scrape.js';
import { finalize, reserve, times, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';
import { workersOf } from '../../support/workers.js';

const SOME = 'some';
const RULES = 'contrib/prometheus/alerts.yml';

async function promtool(args, input) {
  const run = await launch(['promtool', ...args], { input }).ended;
  assert.equal(run.status, 0, run.stdout + run.stderr);
}

describe('/metrics', () => {
  let app;
  let ann;
  let watcher;
  before(async () => {
    const settings = { retry_delays: '10ms,10ms', rate_limit: 0, workers: 2 };
    ({ app, ann } = await startWithMember(null, settings));
    await app.addUser('root', { admin: true });
    watcher = await app.withToken('root', 'metrics');
  });
  after(() => app.close());

  /** Runs `act`, and waits until each figure has changed by that much; SOME is any growth. */
  async function expectChange(changes, act) {
    const earlier = await scrape(watcher);
    const result = await act();
    const seen = {};
    await until('the figures have moved', async () => {
      const now = await scrape(watcher);
      for (const [selector, wanted] of Object.entries(changes)) {
        const change = now.sum(selector) - earlier.sum(selector);
        seen[selector] = wanted === SOME && change > 0 ? SOME : change;
      }
      return Object.keys(changes).every((selector) => seen[selector] === changes[selector]);
    }).catch(() => assert.deepEqual(seen, changes));
    return result;
  }

  test('it takes a token of scope metrics or admin, and is valid from the start', async () => {
    expect(401, await app.stranger.get('/metrics'));
    expect(403, await ann.get('/metrics'));
    expect(403, await (await app.withToken('root', 'write')).get('/metrics'));
    expect(403, await watcher.get('/admin/status'));
    await promtool(['check', 'metrics'], (await scrape(await app.withToken('root', 'admin'))).text);
  });

  test('a photo that goes well, is fetched, comes again, and is purged', async () => {
    const bytes = uniqueJpeg();
    const photo = await expectChange(
      {
        'events_received_total type=ScanRequested': 1,
        'jobs_total outcome=succeeded': 2,
        attempts_total: 2,
        'processing_seconds_count consumer=render': 1,
        'worker_cpu_seconds_total consumer=scan': SOME,
        'worker_cpu_seconds_total consumer=render': SOME,
        'photos status=ready': 1,
        'stored_bytes kind=originals': bytes.length,
        'stored_bytes kind=thumbnails': SOME,
        'http_requests_total method=POST route=/photos status=202': 1,
        'http_request_duration_seconds_count method=POST route=/photos': 1,
        'http_request_duration_seconds_count route=/photos/:id': 0,
      },
      () => ann.add(bytes),
    );
    await expectChange(
      {
        'served_bytes_total kind=originals': bytes.length,
        'served_bytes_total kind=thumbnails': SOME,
      },
      () => Promise.all([ann.get(photo.originalUrl), ann.get(photo.thumbs.s)]),
    );
    await expectChange({ uploads_duplicate_total: 1, stored_bytes: 0 }, () => ann.upload(bytes));
    await expectChange({ write_conflicts_total: 1 }, () => ann.post(`${photo.statusUrl}/retry`));
    await expectChange({ 'jobs_total consumer=render': 1 }, () => app.admin('rerender'));
    expect(204, await ann.delete(`${photo.statusUrl}?permanent=true`));
    assert.equal((await scrape(watcher)).sum('stored_bytes'), 0);
  });

  test('work that waits shows its depth and its age', async () => {
    const waiting = {
      'lane_paused lane=scan': 1,
      'queue_depth lane=scan': 1,
      'queue_oldest_age_seconds lane=scan': SOME,
      'status_oldest_age_seconds status=scanning': SOME,
      'status_oldest_age_seconds status=uploading': SOME,
      uploads_paused: 1,
    };
    await expectChange(waiting, async () => {
      await app.admin('pause', 'scan');
      await ann.upload(uniqueJpeg());
      await reserve(ann, uniqueJpeg());
      await app.admin('pause', 'uploads');
    });
    await expectChange({ 'queue_depth lane=scan': -1, 'photos status=ready': 1 }, () =>
      app.admin('resume', 'all'),
    );
  });

  test('a repeated signal is a duplicate event', async () => {
    const { uploadId } = await transfer(ann, uniqueJpeg());
    const root = await app.withToken('root', 'admin');
    const signal = { eventId: 'a', eventType: 'ObjectCreated', key: `quarantine/${uploadId}` };
    await expectChange({ 'events_duplicate_total type=ObjectCreated': 2 }, () =>
      times(3, async () => expect(202, await root.post('/admin/signals', signal))),
    );
  });

  test('a bad file is a dead letter', async () => {
    const changes = {
      'events_dead_lettered_total type=RenderRequested class=PERMANENT': 1,
      'dead_letter_depth class=PERMANENT': 1,
      dead_letter_oldest_age_seconds: SOME,
      events_retried_total: 0,
    };
    await expectChange(changes, () => ann.add(truncatedJpeg()));
  });

  test('three attempts are one job', needsFailpoints, async () => {
    const changes = {
      'attempts_total consumer=render outcome=failed': 3,
      'events_retried_total type=RenderRequested class=TRANSIENT': 2,
      'jobs_total consumer=render': 1,
    };
    await expectChange(changes, () => ann.add(uniqueJpeg('FAULT:render:crash')));
  });

  test(
    'an overtaken render is superseded, and its end is a conflict',
    needsFailpoints,
    async () => {
      const { id } = await expectChange({ 'queue_running lane=render': 1 }, async () =>
        expect(202, await ann.upload(uniqueJpeg('FAULT:render:hang'))),
      );
      await expectChange({ superseded_completions_total: 1 }, async () =>
        finalize(ann, await transfer(ann, uniqueJpeg(), { replaces: id })),
      );
      await expectChange({ 'write_conflicts_total kind=lease': 1 }, async () => {
        const [hanging] = await until('one worker is left', () => {
          const workers = workersOf(app);
          return workers.length === 1 && workers;
        });
        process.kill(hanging, 'SIGKILL');
      });
    },
  );

  test('the reconciler counts what it finds', async () => {
    const photo = await ann.add(uniqueJpeg());
    const changes = {
      'reconciler_mismatches_total kind=unknown_file': 1,
      orphans_total: 1,
      missing_payloads: 1,
    };
    await expectChange(changes, () => {
      fs.renameSync(originalOf(app, photo), path.join(app.dataDir, 'quarantine', 'stray'));
      return app.admin('reconcile');
    });
  });

  test('a receiver that is down is a backlog, until it is removed', async (t) => {
    const receiver = await Receiver.open(t);
    receiver.answer = () => 'hang up';
    const { id } = await app.admin('webhook', 'add', receiver.url, '--events', 'PhotoCommitted');
    await expectChange(
      { outbox_backlog: 1, outbox_oldest_age_seconds: SOME, lane_stopped: 1 },
      () => ann.add(uniqueJpeg()),
    );
    await app.admin('pause', `webhook:${id}`);
    await promtool(['check', 'metrics'], (await scrape(watcher)).text);
    await expectChange({ outbox_backlog: -1 }, () => app.admin('webhook', 'remove', id));
    assert.deepEqual((await app.admin('resume', 'uploads')).paused, []);
  });

  test('a stream of events is a request, but no latency', async () => {
    const changes = {
      'http_requests_total route=/events': 1,
      'http_request_duration_seconds_count route=/events': 0,
    };
    await expectChange(changes, async () => {
      const request = ann.start('GET', '/events', { accept: 'text/event-stream' }).end();
      const [response] = await once(request, 'response');
      response.destroy();
    });
  });

  test('no label comes from an owner, a photo or a request', async () => {
    await ann.request('PURGE', '/made-up');
    await ann.request('PUT', '/photos/upload/made-up.jpg', uniqueJpeg());
    const { text } = await scrape(watcher);
    const ids = app.sql('SELECT id FROM users UNION SELECT id FROM photos;').map((row) => row.id);
    for (const word of [...ids, '"ann"', 'made-up', 'PURGE']) assert.ok(!text.includes(word), word);
    const series = text.match(/^sleetgarden_.* /gm);
    assert.equal(new Set(series).size, series.length);
  });

  test('the alert rules name only metrics that are served', async () => {
    const { text } = await scrape(watcher);
    const served = text.match(/(?<=^# TYPE sleetgarden_)\w+/gm);
    for (const name of fs.readFileSync(RULES, 'utf8').match(/(?<=sleetgarden_)\w+/g)) {
      assert.ok(served.includes(name), name);
    }
  });

  test('signatures have the age of their database; counts of jobs outlive a restart', async () => {
    const earlier = await scrape(watcher);
    assert.deepEqual([earlier.sum('worker_up'), earlier.sum('signature_age_seconds')], [2, 0]);
    writeDatedSignatures(app, Date.now() - 10 * DAY_MS);
    app.settings.reconcile_every = '1s';
    await app.restart();
    const later = await until('the scanner is up', async () => {
      const now = await scrape(watcher);
      return now.sum('worker_up worker=scan') && now;
    });
    assert.equal(Math.round(later.sum('signature_age_seconds') / 86400), 10);
    assert.equal(
      later.sum('events_dead_lettered_total'),
      earlier.sum('events_dead_lettered_total'),
    );
  });

  test('the lag of the reconciler grows until its next pass', async () => {
    let last = 0;
    await until('the lag falls', async () => {
      const earlier = last;
      last = (await scrape(watcher)).sum('reconciler_lag_seconds');
      return last < earlier;
    });
  });
});

test('the alert rules are valid, and each is tested', async () => {
  const tests = RULES.replace('.yml', '.test.yml');
  await Promise.all([promtool(['check', 'rules', RULES]), promtool(['test', 'rules', tests])]);
  for (const name of fs.readFileSync(RULES, 'utf8').match(/(?<=alert: )\w+/g)) {
    assert.ok(fs.readFileSync(tests, 'utf8').includes(`alertname="${name}"`), name);
  }
});
