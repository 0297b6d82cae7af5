// The appliance under stress, and a record of all that it has acknowledged.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { residentMib } from '../bench/processes.js';
import { Appliance } from '../support/appliance.js';
import { expect } from '../support/client.js';
import { DavClient } from '../support/dav.js';
import { sha256, uniqueJpeg } from '../support/fixtures.js';

const MEMORY_MAX_MB = 150;

export class Library {
  acknowledged = new Map();

  /** `ann` behaves. `rex` does not, and has enough photos to make long answers. */
  async open(photoCount, settings = {}) {
    this.app = new Appliance(null, { rate_limit: 0, log_level: 'warn', ...settings });
    await this.app.start();
    this.ann = await this.app.addUser('ann', { password: true });
    this.rex = await this.app.addUser('rex');
    this.root = await this.app.addUser('root', { admin: true });
    this.photo = await this.ann.add(uniqueJpeg());
    this.large = await this.rex.add(uniqueJpeg('x'.repeat(8e6)));

    const dav = new DavClient(this.rex);
    for (let i = 0; i < photoCount; i++) await dav.put(`${'é'.repeat(100)}${i}.jpg`, uniqueJpeg());
    for (const { id } of expect(200, await this.rex.get(`/photos?limit=${photoCount}`))) {
      await this.rex.settled(id);
      expect(200, await this.rex.request('PATCH', `/photos/${id}`, { caption: 'é'.repeat(1000) }));
    }
  }

  /** Takes note of an upload's answer. */
  record(owner, bytes, answer) {
    const { id } = expect(202, answer);
    this.acknowledged.set(id, { owner, hash: sha256(bytes) });
    return id;
  }

  /** What someone who behaves must always be able to do. Returns the longest that a read took. */
  async useAsAnn() {
    let longestMs = 0;
    for (const url of [this.photo.thumbs.s, '/photos', this.photo.originalUrl]) {
      const began = performance.now();
      expect(200, await this.ann.get(url));
      longestMs = Math.max(longestMs, performance.now() - began);
    }
    const bytes = uniqueJpeg();
    const id = this.record(this.ann, bytes, await this.ann.upload(bytes));
    assert.equal((await this.ann.settled(id)).status, 'ready');
    return longestMs;
  }

  get descriptors() {
    return fs.readdirSync(`/proc/${this.app.pid}/fd`).length;
  }

  /** Checks the server's peak since the last call, and returns it in MB. */
  checkMemory() {
    const peakMb = residentMib(this.app.pid).peak * 1.048576;
    fs.writeFileSync(`/proc/${this.app.pid}/clear_refs`, '5');
    assert.ok(peakMb < MEMORY_MAX_MB, `the server took ${peakMb.toFixed(0)} MB`);
    return peakMb;
  }

  async checkNothingIsLost() {
    await this.app.kill();
    await this.app.start();
    for (const [id, { owner, hash }] of this.acknowledged) {
      const photo = await owner.settled(id);
      assert.equal(photo.status, 'ready', `${id} is ${photo.status}: ${photo.reason}`);
      assert.equal(sha256((await owner.get(photo.originalUrl)).bytes), hash);
    }
    await this.app.admin('fsck');
    console.log(`After a kill, all ${this.acknowledged.size} acknowledged uploads are whole.`);
  }
}
