// The replica in a real S3 store. The parts share one, since its start takes seconds.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { Appliance, startWithMember } from '../../support/appliance.js';
import { assertFails } from '../../support/backups.js';
import { addPhoto, replicatedAt } from '../../support/replicas.js';
import { needsS3, S3Server, SECRET_KEY } from '../../support/s3.js';
import { testFaults } from './parts/faults.js';
import { testPruning } from './parts/pruning.js';
import { testRepairing } from './parts/repairing.js';
import { testRestoring } from './parts/restoring.js';
import { testSending } from './parts/sending.js';

test('the settings of a replica are checked at the start', async (t) => {
  const good = { s3_url: 'http://127.0.0.1:1/b', s3_access_key: 'a', s3_secret_key: SECRET_KEY };
  for (const [change, message] of [
    [{}, /needs s3_passphrase/],
    [{ s3_secret_key: '' }, /needs s3_access_key and s3_secret_key/],
    [{ s3_url: 'http://127.0.0.1:1/' }, /s3_url must look like/],
    [{ s3_url: 'http://me:hunter2@127.0.0.1:1/b' }, /s3_url must look like/],
    [{ s3_url: 's3://bucket/folder' }, /s3_url must look like/],
    [{ s3_region: 'a:b' }, /s3_region must be/],
  ]) {
    const run = await assertFails(new Appliance(t, { ...good, ...change }), ['serve'], message);
    assert.doesNotMatch(run.stderr, /hunter2|cret\+key/);
  }
  const { app, ann } = await startWithMember(t);
  assert.equal(await replicatedAt(ann, await addPhoto(ann)), null);
  assert.equal((await app.admin('replica', 'status')).enabled, false);
  await assertFails(app, ['replica', 'sync'], /Set s3_url/);
  await assertFails(app, ['restore', '--from-s3'], /needs the setting s3_url/);
});

describe('with a store', { ...needsS3, concurrency: 4 }, () => {
  const server = new S3Server();
  before(() => server.start());
  after(() => server.close());

  testSending(server);
  testFaults(server);
  testRepairing(server);
  testRestoring(server);
  testPruning(server);
});
