// Every failpoint kills the server, and fails by ENOSPC and by EIO. A clean run of each scenario
// tells which hits there are. With EVERY_HIT all are tried, and otherwise an even sample.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { scenarios } from '../../chaos/scenarios.js';
import { expectWhole, purge } from '../../chaos/sources.js';
import { failpointNames, Target } from '../../chaos/target.js';
import { needsFailpoints } from '../../support/appliance.js';
import { expect } from '../../support/client.js';

const SAMPLES = { kill: 2, ENOSPC: 1, EIO: 1 }; // of each failpoint
const HITS_MAX = 32; // of one failpoint in one scenario: a pass lists over 500 folders

/** If one of these fails, a file stays until the reconciler comes. */
const CLEARING = [
  'blob.discard',
  'blob.take_back',
  'blob.unlink',
  'blob.sync_removal',
  'blob.set_aside',
];

/** At most `count` items, evenly spaced. Each `turn` shifts the choice by the golden ratio. */
function sample(items, count, turn) {
  if (items.length <= count) return items;
  const phase = (turn * 0.618) % 1;
  const step = items.length / count;
  return Array.from({ length: count }, (_, i) => items[Math.floor((i + phase) * step)]);
}

/** One scenario, played again and again in one library, which is empty between plays. */
class Stage {
  sequence = 0;

  constructor(scenario) {
    this.scenario = scenario;
    this.app = new Target(null, scenario.settings);
  }

  async rehearse() {
    await this.app.open();
    this.ann = await this.app.addUser('ann');
    const { only } = this.scenario;
    const isReserved = (name) => scenarios.some((other) => other.only?.includes(name));
    const hits = await this.play();
    this.hits = hits.filter(({ name }) => (only ? only.includes(name) : !isReserved(name)));
  }

  async play({ name, action, hit } = {}) {
    const { app, scenario } = this;
    const prepared = await scenario.prepare?.(this);
    if (app.isRunning) await app.flush();
    const faults = [name && `${name}=${action}@${hit}`, scenario.beside].filter(Boolean);
    let photos;
    const hits = await app.watch(faults.join(), async () => {
      photos = await scenario.act(this, prepared);
      await app.flush();
    });
    await app.flush();
    const clearing = [...CLEARING, ...(scenario.clearing ?? [])];
    if (action !== 'kill' && clearing.includes(name)) await app.care('reconcile');
    await this.check(photos);
    return hits;
  }

  async check(photos) {
    const { app, ann } = this;
    for (const { id, bytes } of photos) await expectWhole(ann, id, bytes);
    const idsOf = (list) => list.map(({ id }) => id).sort();
    assert.deepEqual(idsOf(expect(200, await ann.get('/photos'))), idsOf(photos));
    assert.deepEqual(await app.care('fsck'), []);

    const events = app.events(this.sequence);
    this.sequence = events.at(-1).sequence;
    const readied = events.filter(({ eventType }) => eventType === 'PhotoReady');
    const uploads = new Set(readied.map(({ payload }) => payload.uploadId));
    assert.equal(uploads.size, this.scenario.readied ?? photos.length);
    assert.equal(readied.length, uploads.size, 'PhotoReady came twice');

    for (const { id } of photos) await purge(ann, id);
    await app.flush();
    assert.equal(app.count('versions'), 0);
    assert.deepEqual(app.storedFiles, []);
  }

  /** Timing decides how steps are batched, so a run may have fewer hits than the rehearsal. */
  async strike(fault) {
    const kills = this.app.kills;
    const hits = (await this.play(fault)).filter(({ name }) => name === fault.name);
    if (hits.some(({ action }) => action === fault.action)) {
      assert.equal(this.app.kills - kills, fault.action === 'kill' ? 1 : 0);
    } else {
      assert.ok(hits.length > 0 && hits.length < fault.hit, 'the failpoint did not fire');
      await this.strike({ ...fault, hit: hits.length });
    }
  }
}

function plan(stages) {
  let turn = 0;
  // The replica's failpoints need an S3 server, and have a crash test of their own.
  const names = failpointNames().filter((name) => !name.startsWith('replica.'));
  return names.flatMap((name) => {
    const places = stages.flatMap((stage) => {
      const hits = stage.hits.filter((hit) => hit.name === name);
      return sample(hits, HITS_MAX, 0).map(({ hit }) => ({ stage, name, hit }));
    });
    assert.ok(places.length > 0, `no scenario reaches ${name}`);
    return Object.entries(SAMPLES).flatMap(([action, count]) => {
      const chosen = process.env.EVERY_HIT ? places : sample(places, count, turn++);
      return chosen.map((place) => ({ ...place, action }));
    });
  });
}

describe('a fault at any step loses nothing', { ...needsFailpoints, concurrency: 4 }, () => {
  let stages = [];
  let faults;
  before(async () => {
    stages = scenarios.map((scenario) => new Stage(scenario));
    for (const stage of stages) await stage.rehearse();
    faults = plan(stages);
  });
  after(() => Promise.all(stages.map(({ app }) => app.close())));

  for (const scenario of scenarios) {
    test(scenario.name, async (t) => {
      const own = faults.filter(({ stage }) => stage.scenario === scenario);
      for (const { stage, ...fault } of own) {
        await stage.strike(fault).catch((cause) => {
          throw new Error(`${fault.name}=${fault.action}@${fault.hit}: ${cause.stack}`);
        });
      }
      const kills = own.filter(({ action }) => action === 'kill');
      t.diagnostic(`${own.length} faults fired, ${kills.length} of them kills`);
    });
  }
});
