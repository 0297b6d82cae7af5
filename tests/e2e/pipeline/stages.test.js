// What a stage gets from its row alone, shown on src/jobs/stages/example.c, which does not gate `ready`.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { needsFailpoints, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { assertSound, pad } from '../../support/maintenance.js';
import { until } from '../../support/wait.js';

const running = (program) => ({ env: { EXAMPLE_STAGE: program } });
const sizeOf = (bytes) => bytes.length;
const resultsOf = (app) =>
  app.sql(
    `SELECT revision, result FROM stage_results WHERE stage = 'example' ORDER BY version_key;`,
  );
const outputsOf = (app) => app.files('thumbs').filter((file) => file.endsWith('.txt'));
const laneOf = async (app) =>
  (await app.admin('status')).lanes.find(({ name }) => name === 'example');
const explain = async (app, { id }) => (await app.cli(['explain', id])).stdout;

describe('a stage', needsFailpoints, () => {
  test('runs after a photo is ready or has failed, and its file goes with the photo', async (t) => {
    const { app, ann } = await startWithMember(t, {}, running('wc'));
    const files = [uniqueJpeg(), truncatedJpeg()];
    const photo = await ann.add(files[0]);
    assert.equal((await ann.add(files[1])).status, 'failed');
    await idle(app);

    assert.deepEqual(
      resultsOf(app).map(({ result }) => Number.parseInt(result, 10)),
      files.map(sizeOf),
    );
    const kept = outputsOf(app).map((file) => Number(fs.readFileSync(file, 'utf8')));
    assert.deepEqual(kept.sort(), files.map(sizeOf).sort());
    assert.match(
      await explain(app, photo),
      /for the example stage[\s\S]*example attempt 1 succeeded/,
    );
    await assertSound(app);

    await app.admin('rerender');
    await idle(app);
    assert.equal(app.count(`inbox WHERE consumer = 'example'`), 2, 'a rerender does not repeat it');
    assert.equal(outputsOf(app).length, 2);

    expect(204, await ann.request('DELETE', `/photos/${photo.id}?permanent=true`));
    await until('its file is gone', () => outputsOf(app).length === 1);
  });

  test('can be paused without holding up `ready` or ?wait=', async (t) => {
    const { app, ann } = await startWithMember(t, {}, running('wc'));
    await app.admin('pause', 'example');
    const photo = await ann.add(uniqueJpeg());
    assert.equal(photo.status, 'ready');
    assert.deepEqual([(await laneOf(app)).paused, (await laneOf(app)).waiting], [true, 1]);
    assert.match(
      await explain(app, photo),
      /is ready\. Next: the example job is paused, .*resume example/,
    );

    await app.admin('rerender');
    assert.notEqual((await ann.settled(photo.id)).thumbs.s, photo.thumbs.s);
    assert.equal((await laneOf(app)).waiting, 1, 'the render has left its job alone');

    await app.admin('resume', 'example');
    await until('it has run', () => resultsOf(app).length === 1);
  });

  test('that fails makes a dead letter, leaves the photo ready, and can be replayed', async (t) => {
    const { app, ann } = await startWithMember(t, {}, running('false'));
    const photo = await ann.add(uniqueJpeg());
    await idle(app);
    const [letter] = await app.admin('dlq', 'list');
    assert.deepEqual(
      [letter.consumer, letter.event.eventType, letter.currentStatus],
      ['example', 'ExampleRequested', 'ready'],
    );
    assert.match(await explain(app, photo), RegExp(`Next: the admin .*${letter.id}`));
    const events = expect(200, await ann.get('/events')).map(({ eventType }) => eventType);
    assert.deepEqual(
      events.filter((type) => /Requested|Failed/.test(type)),
      [],
    );

    const root = await app.addUser('root', { admin: true });
    const metrics = (await root.get('/metrics')).bytes.toString();
    assert.match(
      metrics,
      /events_dead_lettered_total\{consumer="example",type="ExampleRequested".* 1/,
    );
    assert.match(metrics, /queue_depth\{lane="example"\} 0/);

    await app.restart(running('wc'));
    await app.admin('dlq', 'replay', letter.id);
    await until('it has run', () => resultsOf(app).length === 1);
    assert.equal((await ann.settled(photo.id)).status, 'ready');
  });

  test('is retried when its program runs out of time', async (t) => {
    const { app, ann } = await startWithMember(t, { retry_delays: '1ms,1ms' });
    await ann.add(uniqueJpeg());
    app.settings.render_timeout = '1ms';
    await app.restart(running('ffmpeg'));
    await until('it has given up', () => app.count('dead_letters') === 1);
    const [letter] = await app.admin('dlq', 'list');
    assert.deepEqual([letter.failureClass, letter.attempts], ['TRANSIENT', 3]);
  });

  test('reaches the whole library once its program is installed, and when its revision rises', async (t) => {
    const { app, ann } = await startWithMember(t, { reconcile_every: '100ms' });
    await ann.add(uniqueJpeg());
    await ann.add(truncatedJpeg());
    await app.stop();
    pad(app, 520); // more than one step of the backfill, and none that the stage needs
    app.sql(`UPDATE versions SET kind = 'video' WHERE door = 'test';`);
    const env = { EXAMPLE_STAGE: 'counter', PATH: app.folder };
    await app.start({ env });
    await ann.add(uniqueJpeg());
    assert.equal(await laneOf(app), undefined);
    assert.equal(app.count(`inbox WHERE consumer = 'example'`), 0);

    fs.symlinkSync('/usr/bin/wc', path.join(app.folder, 'counter'));
    const revisions = () => resultsOf(app).map(({ revision }) => revision);
    await until('all have a result', () => `${revisions()}` === '1,1,1');
    const before = outputsOf(app);

    await app.stop();
    app.sql(`INSERT INTO meta VALUES ('example_reruns', 1);`);
    await app.start({ env });
    await until('all have a new result', () => `${revisions()}` === '2,2,2');
    await until('the old files are gone', () => !before.some((file) => fs.existsSync(file)));
    assert.equal(outputsOf(app).length, 3);
    assert.deepEqual((await app.admin('status')).backfills, []);
  });
});
