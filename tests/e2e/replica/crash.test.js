// A kill or an error at any step of the replica leaves every photo in the library or in the bucket.
// Each round adds a photo, purges one, syncs and downloads, with one failpoint armed. With EVERY_HIT all hits
// are tried, and otherwise the last hit of each failpoint.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { doors, expectWhole, purge } from '../../chaos/sources.js';
import { failpointNames, Target } from '../../chaos/target.js';
import { Appliance, needsFailpoints } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { originalOf } from '../../support/maintenance.js';
import { KEEP_NEWEST } from '../../support/replicas.js';
import { needsS3, S3Server } from '../../support/s3.js';

const TRIED_APART = ['replica.header', 'replica.restore', 'replica.place', 'replica.returned'];
const server = new S3Server();

class Library {
  photos = [];

  constructor(t, settings = {}) {
    this.place = server.place();
    this.app = new Target(t, { ...this.place.settings(), ...KEEP_NEWEST, ...settings });
    this.t = t;
  }

  async open() {
    await this.app.open();
    this.ann = await this.app.addUser('ann');
    return this;
  }

  async add() {
    const bytes = uniqueJpeg();
    const { id } = await doors.put(this.ann, bytes);
    this.photos.push({ ...(await this.ann.settled(id)), bytes });
  }

  /** The client repeats it until it works, and revives the server for that. */
  async sync() {
    expect(200, await this.app.operator.post('/admin/replica/sync'));
  }

  async round() {
    await this.add();
    await purge(this.ann, this.photos.shift().id);
    await this.sync();
    for (const { id, bytes } of this.photos) await expectWhole(this.ann, id, bytes);
  }

  /** The bucket has one snapshot and its originals, all of them whole, and nothing else. */
  async check() {
    const { checked, findings } = expect(
      200,
      await this.app.operator.post('/admin/replica/verify'),
    );
    assert.deepEqual([checked, findings], [this.photos.length, []]);
    assert.equal((await this.place.keys()).length, 1 + 3 + this.photos.length);
    assert.deepEqual(await this.app.care('fsck'), []);
  }

  /** Restores onto an empty machine, after a first try that `failpoints` ends. */
  async checkRestore(failpoints) {
    const empty = new Appliance(this.t, this.place.settings());
    if (failpoints) {
      const run = await empty.cli(['restore', '--from-s3'], { env: { FAILPOINTS: failpoints } });
      assert.notEqual(run.status, 0, failpoints);
    }
    await empty.admin('restore', '--from-s3');
    for (const photo of this.photos)
      assert.ok(fs.readFileSync(originalOf(empty, photo)).equals(photo.bytes));
  }
}

const options = { skip: needsFailpoints.skip || needsS3.skip, concurrency: 2 };

describe('a fault at any step of the replica loses nothing', options, () => {
  before(() => server.start());
  after(() => server.close());

  for (const action of ['kill', 'EIO']) {
    test(`${action} while it sends, takes a snapshot, prunes, evicts or fetches`, async (t) => {
      const library = await new Library(t, { local_originals: 0 }).open();
      const { app } = library;
      await library.add();
      await library.add();
      await library.round();
      await library.round();
      const rehearsal = await app.watch('', () => library.round());

      const names = failpointNames().filter((name) => name.startsWith('replica.'));
      for (const name of names.filter((it) => !TRIED_APART.includes(it))) {
        const places = rehearsal.filter((hit) => hit.name === name);
        assert.ok(places.length > 0, `no round reaches ${name}`);
        for (const { hit } of process.env.EVERY_HIT ? places : places.slice(-1)) {
          const hits = await app.watch(`${name}=${action}@${hit}`, () => library.round());
          assert.ok(
            hits.some((it) => it.name === name && it.action === action),
            `${name}@${hit} did not fire`,
          );
          await library.check();
        }
      }
      await library.checkRestore();
    });
  }

  test('a kill at the first contact, while originals come back, and during a restore', async (t) => {
    const library = new Library(t);
    await library.app.cli(['user', 'add', 'first']);
    const env = { FAILPOINTS: 'replica.header=kill' };
    assert.equal((await library.app.cli(['replica', 'sync'], { env })).status, 'SIGKILL');
    await library.open();
    await library.add();
    await library.add();
    await library.sync();
    await library.check();
    const { app } = library;
    await app.stop();
    await app.admin('--set', 'local_originals=0', 'replica', 'sync');
    const whileReturning = { env: { FAILPOINTS: 'replica.returned=kill' } };
    assert.equal((await app.cli(['replica', 'sync'], whileReturning)).status, 'SIGKILL');
    await library.sync();
    await library.check();
    assert.equal(app.files('originals').length, 2);

    for (const failpoints of ['restore=kill@3', 'restore=ENOSPC@2', 'place=kill@2', 'place=EIO@2'])
      await library.checkRestore(`replica.${failpoints}`);
  });
});
