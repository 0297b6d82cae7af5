// Several owners work at random while the server is killed; then a model judges what is left.
// KILLS is how many, and SEED fixes the choices, though not the timing.
// Runs on: sanitizers, disk.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { Owner } from '../../chaos/owner.js';
import { Random } from '../../chaos/random.js';
import { Target } from '../../chaos/target.js';
import { needsFailpoints } from '../../support/appliance.js';
import { until } from '../../support/wait.js';

const KILLS = Number(process.env.KILLS || 10);
const SEED = process.env.SEED || randomUUID().slice(0, 8);
const KILLS_PER_LIBRARY = 25;
const OWNERS = ['ann', 'bob', 'cy'];

/** Lets the owners work a little, and then kills at once or at a step that was seen meanwhile. */
async function killOnce(app, owners, random) {
  // The tenth interruption in a row would rightly make a job POISON.
  await until('jobs get on', () => !app.count("inbox WHERE interruptions > 7 AND state != 'done'"));
  const operations = () => owners.reduce((sum, owner) => sum + owner.operations, 0);
  const goal = operations() + 1 + random.below(8);
  const { server, kills } = app;
  const hits = await app.watch('', () => until('the owners go on', () => operations() >= goal));

  const name = random.pick([...new Set(hits.map((hit) => hit.name))].sort());
  if (name && random.below(3) > 0) {
    app.arm(`${name}=kill@${1 + random.below(3)}`);
    const enough = goal + 30; // a rare step may not come again
    await until('it fires', () => server.status !== undefined || operations() >= enough);
    app.arm('');
  } else {
    await pause(random.below(20));
  }
  server.child.kill('SIGKILL');
  await server.ended;
  await until('it is back', () => app.revive().then(() => app.kills > kills));
  return server.stderr.includes('failpoint fired');
}

async function storm(app, owners, random, kills) {
  let isOver = false;
  let atFailpoints = 0;
  const work = async (owner) => {
    while (!isOver) await owner.act();
  };
  const strike = async () => {
    while (!isOver && app.kills < kills) atFailpoints += await killOnce(app, owners, random);
  };
  const ends = [...owners.map(work), strike()].map((task) =>
    task.finally(() => {
      isOver = true;
    }),
  );
  await Promise.allSettled(ends);
  await Promise.all(ends);
  return atFailpoints;
}

async function audit(app, owners) {
  await app.care('reconcile');
  for (const owner of owners) await owner.audit();
  const unclaimed = owners.reduce((events, { model }) => model.auditEvents(events), app.events());
  // These only tell open pages to refresh, and are about no single upload.
  const isRefresh = ({ eventType }) => eventType.endsWith('Changed');
  assert.deepEqual(
    unclaimed.filter((event) => !isRefresh(event)),
    [],
  );
  assert.deepEqual(await app.care('fsck'), []);
}

async function ravageLibrary(seed, kills, totals) {
  const app = new Target(null, { finalize_grace: 0, reconcile_every: '500ms' });
  try {
    await app.open();
    const files = [];
    const owners = [];
    for (const name of OWNERS) {
      owners.push(new Owner(await app.addUser(name), new Random(`${seed} ${name}`), files));
    }
    const atFailpoints = await storm(app, owners, new Random(seed), kills);
    await audit(app, owners);

    totals.kills += app.kills;
    totals.atFailpoints += atFailpoints;
    for (const { model, operations } of owners) {
      const uploads = [...model.photos.values()].flatMap((photo) => photo.uploads);
      totals.operations += operations;
      totals.committedUploads += uploads.filter(({ fate }) => !fate).length;
    }
  } finally {
    await app.close();
  }
}

test(`nothing is lost in ${KILLS} kills, with SEED=${SEED}`, needsFailpoints, async (t) => {
  const totals = { kills: 0, atFailpoints: 0, operations: 0, committedUploads: 0 };
  let planned = 0;
  const work = async () => {
    while (planned < KILLS) {
      const seed = `${SEED} ${planned}`;
      const kills = Math.min(KILLS - planned, KILLS_PER_LIBRARY);
      planned += kills;
      await ravageLibrary(seed, kills, totals).catch((error) => {
        planned = KILLS;
        throw error;
      });
    }
  };
  await Promise.all([work(), work()]);
  assert.equal(totals.kills, KILLS);
  t.diagnostic(JSON.stringify(totals));
});
