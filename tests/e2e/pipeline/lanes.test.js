// No owner and no kind of work holds up another, and workers come and go with the work.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import {
  Appliance,
  isTestBuild,
  needsFailpoints,
  startWithMember,
} from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { guestOf, share } from '../../support/links.js';
import { times } from '../../support/sources.js';
import { until } from '../../support/wait.js';
import { workersOf } from '../../support/workers.js';

const BACKLOG = isTestBuild ? 120 : 2000;
const SENDERS = 20;

const laneOf = async (app, name) =>
  (await app.admin('status')).lanes.find((lane) => lane.name === name);

test(`a photo overtakes another owner's ${BACKLOG}`, async (t) => {
  const { app, ann } = await startWithMember(t, { workers: 1, rate_limit: 0, log_level: 'warn' });
  const bob = await app.addUser('bob');
  await app.admin('pause', 'scan');
  await times(SENDERS, async () => {
    for (let i = 0; i < BACKLOG / SENDERS; i++) expect(202, await ann.upload(uniqueJpeg()));
  });
  await app.admin('pause', 'render');
  await app.admin('resume', 'scan');
  await until(
    'both lanes have a backlog',
    () => app.count("versions WHERE status = 'scanned'") > 9,
  );
  await app.admin('resume', 'render');

  const { id, status } = await bob.add(uniqueJpeg());
  assert.equal(status, 'ready');
  const own = (type) =>
    `(SELECT sequence FROM outbox WHERE type = '${type}' AND payload ->> 'photoId' = '${id}')`;
  const ahead = (queued, done) =>
    app.count(`outbox WHERE type = '${done}' AND sequence > ${own(queued)}
               AND sequence < ${own(done)}`);
  // The job that was running, one that may have been claimed in the same moment, and on a busy
  // machine those that end while the photo is in a spare slot.
  assert.ok(ahead('PhotoCommitted', 'PhotoScanned') <= 10);
  assert.ok(ahead('PhotoScanned', 'PhotoReady') <= 10);
  const readyBefore = app.count(
    `outbox WHERE type = 'PhotoReady' AND sequence < ${own('PhotoReady')}`,
  );
  assert.ok(readyBefore < BACKLOG);
});

for (const [stage, workers] of [
  ['scan', 1],
  ['render', 1],
  ['render', 2],
]) {
  const name = `a guest's stuck ${stage}s hold up no member (workers = ${workers})`;
  test(name, needsFailpoints, async (t) => {
    // The guest's renders also take all of render_memory.
    const render_memory = `${64 * workers}M`;
    const { app, ann } = await startWithMember(t, { workers, render_memory, render_timeout: '1h' });
    const bob = await app.addUser('bob');
    const sendStuck = async (count) => {
      const guest = await guestOf(app, await share(ann, { allowUpload: true }), 'Gus');
      await times(count, async () =>
        expect(202, await guest.upload(uniqueJpeg(`FAULT:${stage}:hang`))),
      );
    };
    const settle = (running, waiting) =>
      until(`${running} run and ${waiting} wait`, async () => {
        const lane = await laneOf(app, stage);
        return lane.running === running && lane.waiting === waiting;
      });

    await sendStuck(6);
    await settle(workers, 6 - workers);
    await ann.addReady(uniqueJpeg());
    await bob.addReady(uniqueJpeg());

    // More links win an account one spare slot, and leave the other.
    for (let i = 0; i < 3; i++) await sendStuck(1);
    await settle(workers + 1, 8 - workers);
    await bob.addReady(uniqueJpeg());
    await app.kill();
  });
}

test(
  'a sender of slow pictures waits until the others have had as much time',
  needsFailpoints,
  async (t) => {
    const settings = { workers: 1, render_timeout: '5s', retry_delays: '1h' };
    const { app, ann } = await startWithMember(t, settings);
    const bob = await app.addUser('bob');
    expect(202, await ann.upload(uniqueJpeg('FAULT:render:hang')));
    await until('it runs', async () => (await laneOf(app, 'render')).running === 1);
    await bob.addReady(uniqueJpeg()); // so that by turns, ann would be next
    await app.admin('pause', 'render');
    await until('it has timed out', () => app.count("inbox WHERE state = 'delayed'"));
    for (const owner of [ann, bob]) expect(202, await owner.upload(uniqueJpeg()));
    await until('all are scanned', () => app.count("versions WHERE status = 'scanned'") === 3);
    await app.admin('resume', 'render');
    await until('they are ready', () => app.count("versions WHERE status = 'ready'") === 3);
    const starts = app.sql(`SELECT name FROM attempts a JOIN inbox i ON i.key = inbox_key
    JOIN users u ON u.key = owner_key WHERE lane = 'render' ORDER BY a.key;`);
    assert.equal(starts.map(({ name }) => name).join(' '), 'ann bob bob ann');
  },
);

test('a large file waits in a lane of its own', async (t) => {
  const { app, ann } = await startWithMember(t, { workers: 1 });
  await app.admin('pause', 'scan-large');
  expect(202, await ann.request('PUT', '/photos/upload/large', Buffer.alloc(65 * 2 ** 20)));
  assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
  assert.equal((await laneOf(app, 'scan-large')).waiting, 1);
  await until('no worker is left', () => workersOf(app).length === 0);
});

test('a render starts while the one before it waits for the disk', needsFailpoints, async (t) => {
  const app = new Appliance(t, { workers: 1 });
  const gate = `${app.folder}/gate`;
  fs.writeFileSync(gate, '');
  await app.start({ env: { FAILPOINTS: 'render.stored=hold', FAILPOINT_GATE: gate } });
  const ann = await app.addUser('ann');
  const held = expect(202, await ann.upload(uniqueJpeg()));
  await until('the render is held', () => app.server.stderr.includes('failpoint fired'));
  assert.equal((await ann.add(uniqueJpeg())).status, 'ready');

  await times(3, () => ann.upload(uniqueJpeg('FAULT:render:hang')));
  await until('all are scanned', () => app.count("versions WHERE status = 'scanned'") === 4);
  await until('one more runs', async () => (await laneOf(app, 'render')).running === 2);
  fs.rmSync(gate);
  assert.equal((await ann.settled(held.id)).status, 'ready');
  const { running, waiting } = await laneOf(app, 'render');
  assert.deepEqual([running, waiting], [1, 2]);
  await app.kill();
});

test('workers grow to `workers`, and stuck renders delay no scan', needsFailpoints, async (t) => {
  const { app, ann } = await startWithMember(t, { workers: 2 });
  const send = async (trailer) => expect(202, await ann.upload(uniqueJpeg(trailer)));
  const settle = (scanned, workers) =>
    until(
      `${scanned} are scanned and ${workers} workers are left`,
      () =>
        app.count("versions WHERE status = 'scanned'") === scanned &&
        workersOf(app).length === workers,
    );
  await send('FAULT:render:hang');
  await settle(1, 1);
  await times(5, () => send('FAULT:render:hang'));
  await settle(6, 2);
  await send();
  await settle(7, 2);
  await times(4, () => send('FAULT:scan:hang'));
  await settle(7, 4);

  const [scan, render] = [await laneOf(app, 'scan'), await laneOf(app, 'render')];
  assert.deepEqual([scan.running, scan.waiting, render.running, render.waiting], [2, 2, 2, 5]);
  assert.equal(workersOf(app).length, 4);
  await app.kill();
});
