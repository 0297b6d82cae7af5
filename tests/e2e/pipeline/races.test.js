// One step is held at a failpoint while something else overtakes it.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { doors, expectWhole, purge } from '../../chaos/sources.js';
import { Target } from '../../chaos/target.js';
import { needsFailpoints } from '../../support/appliance.js';
import { answerOf, expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

const LEASE_MS = 1500;

/** These hold the writer or the loop, so that a request can only queue behind them. */
const HOLDS_ALL = /^(db\.|job\.|upload\.reply|blob\.unlink|blob\.sync_removal)/;

/** Timing decides how often these are hit, and they change nothing. */
const UNCOUNTED = ['db.read', 'db.begin', 'db.checkpoint'];

async function open(t, settings) {
  const app = await new Target(t, settings).open();
  return { app, ann: await app.addUser('ann') };
}

/** Starts `work`, runs `meanwhile` while it is held at that step, and returns its result. */
async function overtake(app, { name, hit = 1 }, work, meanwhile) {
  let working;
  fs.writeFileSync(app.gate, '');
  try {
    await app.watch(`${name}=hold@${hit}`, async () => {
      working = work();
      await until(`${name}@${hit} holds`, () => app.hits.some(({ action }) => action));
      await meanwhile();
    });
  } finally {
    fs.rmSync(app.gate);
  }
  return working;
}

/** Purges a photo while `work` is held: wholly if it can, and else as the very next write. */
async function purgeDuring(app, step, work, client, idOf) {
  let answer;
  const result = await overtake(app, step, work, async () => {
    const request = client.start('DELETE', `/photos/${await idOf()}?permanent=true`);
    answer = answerOf(request);
    await new Promise((resolve) => request.end(resolve));
    if (!HOLDS_ALL.test(step.name)) await answer.then(() => app.flush());
  });
  expect(204, await answer);
  return result;
}

/** The steps of a clean upload, from its commit on. */
async function stepsOf(app, client, bytes) {
  let id;
  await app.flush();
  const hits = await app.watch('', async () => {
    ({ id } = await client.add(bytes));
    await app.flush();
  });
  await purge(client, id);
  const steps = hits.filter(({ name }) => !UNCOUNTED.includes(name));
  return steps.slice(steps.findIndex(({ name }) => name === 'db.committed'));
}

async function expectEmpty(app) {
  await until('no file is left', () => app.storedFiles.length === 0);
  assert.deepEqual(await app.care('fsck'), []);
}

const attemptsEnded = (app, id, consumer) =>
  app.log.filter((line) => line.photoId === id && line.consumer === consumer).length;

describe('races', { ...needsFailpoints, concurrency: 3 }, () => {
  /** The second draft to be closed is the promotion's, which has its new name by then. */
  const lateSteps = [
    ['render', 'after its thumbnails are written', { name: 'render.stored' }],
    ['scan', 'before its promotion', { name: 'blob.link' }],
    ['scan', 'after its promotion', { name: 'blob.discard', hit: 2 }],
  ];
  for (const [consumer, when, step] of lateSteps) {
    test(`a ${consumer} that loses its lease ${when} changes nothing`, async (t) => {
      const { app, ann } = await open(t, { lease: `${LEASE_MS}ms` });
      const bytes = uniqueJpeg();
      let id;
      const upload = async () => ({ id } = await doors.put(ann, bytes));
      await overtake(app, step, upload, async () => {
        await until('the upload is answered', () => id);
        process.kill(app.pid, 'SIGSTOP');
        const lapsesAt = performance.now() + LEASE_MS + 200;
        await until('the lease has lapsed', () => performance.now() > lapsesAt);
        process.kill(app.pid, 'SIGCONT');
        await expectWhole(ann, id, bytes);
      });

      await until('the late attempt ends', () => attemptsEnded(app, id, consumer) >= 2);
      await app.flush();
      await expectWhole(ann, id, bytes);
      assert.ok(app.count("attempts WHERE error LIKE '%lease%'") > 0);
      for (const type of ['PhotoScanned', 'PhotoReady']) {
        assert.equal(app.count(`outbox WHERE type = '${type}'`), 1);
      }
      assert.equal(app.storedFiles.length, 4);
      assert.deepEqual(await app.care('fsck'), []);
    });
  }

  test('one owner purges the bytes that another is uploading, at each step', async (t) => {
    const { app, ann } = await open(t);
    const bob = await app.addUser('bob');
    const bytes = uniqueJpeg();
    let bobs = await bob.add(bytes);
    const steps = await stepsOf(app, ann, bytes);
    for (const step of steps) {
      await app.flush();
      const [upload, idOf] = [() => ann.add(bytes), () => bobs.id];
      const { id } = await purgeDuring(app, step, upload, bob, idOf);
      await app.flush();
      await expectWhole(ann, id, bytes);
      assert.deepEqual(await app.care('fsck'), [], JSON.stringify(step));
      await purge(ann, id);
      await expectEmpty(app);
      bobs = await bob.add(bytes);
    }
    t.diagnostic(`${steps.length} steps`);
  });

  test('a photo that is purged at any step of its jobs leaves no file behind', async (t) => {
    const { app, ann } = await open(t);
    const steps = await stepsOf(app, ann, uniqueJpeg());
    for (const step of steps) {
      await app.flush();
      const upload = () => doors.put(ann, uniqueJpeg());
      const idOf = () => app.sql('SELECT id FROM photos;')[0].id;
      const { id } = await purgeDuring(app, step, upload, ann, idOf);
      const jobsEnded = () => attemptsEnded(app, id, 'scan') + attemptsEnded(app, id, 'render');
      const jobsBegun = () => app.hits.filter(({ name }) => name === 'job.claim').length;
      await app.flush();
      await until('its jobs have ended', () => jobsEnded() === jobsBegun());
      await expectEmpty(app);
    }
    t.diagnostic(`${steps.length} steps`);
  });
});
