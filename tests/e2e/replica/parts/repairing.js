// Objects that are damaged or lost, in the bucket or at home.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails } from '../../../support/backups.js';
import { expect } from '../../../support/client.js';
import { originalOf, rot } from '../../../support/maintenance.js';
import {
  addPhoto,
  assertHas,
  replicatedAt,
  restoreFrom,
  startReplicated,
  sync,
} from '../../../support/replicas.js';

const briefly = ({ findings }) => findings.map((it) => `${it.kind} ${it.repaired}`).sort();

export function testRepairing(server) {
  test('verify repairs objects, snapshots and the header', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const photos = [];
    for (let i = 0; i < 5; i++) photos.push(await addPhoto(ann));
    const { snapshot } = await sync(app);
    const keys = await place.keys('originals/');
    await place.delete(keys[0]);
    await place.rot(keys[1]);
    await place.write(keys[2], (await place.read(keys[2])).subarray(0, -17));
    await place.write(keys[3], await place.read(keys[4]));
    await place.rot(`snapshots/${snapshot}/database`);
    const header = await place.read('sleetgarden.json');
    await place.write('sleetgarden.json', 'garbage');

    assert.deepEqual(briefly(await app.admin('replica', 'verify')), [
      ...Array(3).fill('original_damaged true'),
      'original_missing true',
      'snapshot_damaged true',
    ]);
    assert.ok((await place.read('sleetgarden.json')).equals(header));
    const again = await app.admin('replica', 'verify');
    assert.deepEqual([again.checked, again.findings], [5, []]);
    await assertHas((await restoreFrom(t, place.settings())).ann, photos);
  });

  test('a damaged local file is never sent, and is reported', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const photo = await addPhoto(ann);
    await sync(app);
    const [key] = await place.keys('originals/');
    await place.delete(key);
    rot(originalOf(app, photo));
    const run = await app.cli(['replica', 'verify', '--json']);
    assert.equal(run.status, 1);
    assert.deepEqual(briefly(JSON.parse(run.stdout).data), ['original_missing false']);
    await assertFails(app, ['replica', 'sync'], /1 original is not in the bucket/);
    assert.deepEqual(await place.keys('originals/'), []);
    assert.equal(await replicatedAt(ann, photo), null);

    expect(200, await ann.upload(photo.bytes));
    await ann.settled(photo.id);
    await sync(app);
    assert.deepEqual(await place.keys('originals/'), [key]);
  });

  test('what a bucket has lost is sent again, also from a long listing', async (t) => {
    const { app, ann, place, proxy } = await startReplicated(t, server);
    const photos = [await addPhoto(ann), await addPhoto(ann), await addPhoto(ann)];
    await sync(app);
    const inPagesOfOne = async ({ request, send }) =>
      send(await server.request('GET', `${request.url}&max-keys=1`));
    // The first page is shortened. The next ones are signed with their token, as they came.
    proxy.always(/\?list-type=2/, inPagesOfOne);
    await place.delete((await place.keys('originals/'))[1]);
    proxy.seen = [];
    assert.equal((await sync(app)).sent, 1);
    const count = (pattern) => proxy.seen.filter(({ line }) => pattern.test(line)).length;
    assert.equal(count(/continuation-token=.*originals%2F$/), 1);
    assert.equal(count(/^HEAD .*originals\//), 1);

    for (const key of await place.keys()) await place.delete(key);
    assert.equal((await sync(app)).sent, 3);
    await assertHas((await restoreFrom(t, place.settings())).ann, photos);
  });
}
