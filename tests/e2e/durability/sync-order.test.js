// A kill leaves the kernel's cache intact, and a power cut does not. So the order of the syncs is
// checked in a trace of the real system calls.
// Runs on: release, disk.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { doors } from '../../chaos/sources.js';
import {
  checkPromotion,
  checkRequest,
  parseTrace,
  tracer,
  withRepeats,
} from '../../chaos/trace.js';
import { Appliance, needsRelease } from '../../support/appliance.js';
import { Client } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';

/** For each request of a door: the syncs of file, folder and log, of file and log, or of the log. */
const SYNCS = { post: [3], put: [3], finalize: [1, 3, 1], auto: [1, 3], tus: [3, 2, 2] };

/** Notes each request that changes something, and sends it only when no job is under way. */
class NotingClient extends Client {
  noted = [];

  async request(method, path, body, headers) {
    if (method === 'GET') return super.request(method, path, body, headers);
    await idle(this.appliance);
    assert.equal(this.appliance.count("inbox WHERE state = 'dead'"), 0);
    await super.request('DELETE', '/photos/none'); // waits for the writer
    const correlationId = randomUUID();
    this.noted.push({ correlationId, size: Buffer.isBuffer(body) ? body.length : 0 });
    return super.request(method, path, body, { 'x-correlation-id': correlationId, ...headers });
  }
}

/** Returns the checks that a trace of this upload must pass, the promotion's last. */
async function upload(client, door) {
  const bytes = uniqueJpeg('.'.repeat(500_000)); // enough for several writes
  const { id } = await door(client, bytes);
  assert.equal((await client.settled(id)).status, 'ready');

  const key = `quarantine/${id}`;
  const hash = sha256(bytes);
  const to = `originals/${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash}`;
  const requests = client.noted.splice(0).map(({ correlationId, size }) => {
    const fileSize = Math.min(size, bytes.length); // a form is longer than its file
    return (trace) => checkRequest(trace, { correlationId, key, size: fileSize });
  });
  return [...requests, (trace) => checkPromotion(trace, { from: key, to })];
}

describe('what is acknowledged has been synced', needsRelease, () => {
  const checks = {};
  let app;
  let trace;
  before(async () => {
    app = new Appliance(null, { reconcile_every: '1h', lease: '1h' });
    const file = `${app.folder}/trace`;
    await app.start({ wrapper: tracer(file) });
    const ann = new NotingClient(app, (await app.addUser('ann')).headers);
    for (const [name, door] of Object.entries(doors)) checks[name] = await upload(ann, door);
    await app.stop();
    trace = parseTrace(fs.readFileSync(file, 'latin1'));
  });
  after(() => app?.close());

  for (const name of Object.keys(doors)) {
    test(`by ${name}, before each 2xx and before the name in quarantine goes`, () => {
      const counts = checks[name].map((check) => check(trace).length);
      assert.deepEqual(counts, [...SYNCS[name], 4]);
    });
  }

  test('the same trace fails if any one of those syncs is left out, or ends late', (t) => {
    const pairs = Object.values(checks).flatMap((list) =>
      list.flatMap((check) => check(trace).map((sync) => ({ check, sync }))),
    );
    for (const { check, sync } of pairs) {
      const syncs = withRepeats(trace, sync);
      const late = (call) => ({ ...call, ended: Number.POSITIVE_INFINITY });
      assert.throws(() => check(trace.filter((call) => !syncs.includes(call))), /sync/);
      assert.throws(() => check(trace.map((c) => (syncs.includes(c) ? late(c) : c))), /sync/);
    }
    t.diagnostic(`${pairs.length} syncs`);
  });
});
