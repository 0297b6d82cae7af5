// What goes to the bucket, and what the store and other members can see of it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, startWithMember } from '../../../support/appliance.js';
import { assertFails, snapshotsIn } from '../../../support/backups.js';
import { expect } from '../../../support/client.js';
import { eicar, uniqueJpeg } from '../../../support/fixtures.js';
import {
  addPhoto,
  assertHas,
  KEEP_NEWEST,
  paddedJpeg,
  replicatedAt,
  restoreFrom,
  startReplicated,
  sync,
} from '../../../support/replicas.js';
import { ACCESS_KEY, faults, PASSPHRASE, SECRET_KEY } from '../../../support/s3.js';
import { until } from '../../../support/wait.js';

const MIB = 1 << 20;

export function testSending(server) {
  test('originals and snapshots go by themselves, and quarantine stays', async (t) => {
    const { app, ann, place } = await startReplicated(t, server, { reconcile_every: '20ms' });
    const photo = await addPhoto(ann);
    await until('it is replicated', () => replicatedAt(ann, photo));
    await ann.add(eicar(), 'eicar.jpg');
    await app.admin('pause', 'scan');
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    expect(200, await ann.request('PATCH', `/photos/${photo.id}`, { caption: 'At the dyke' }));

    const earlier = await place.snapshots();
    const later = async () => (await place.snapshots()).filter((it) => !earlier.includes(it));
    await until('a snapshot follows', async () => (await later()).length > 0);
    await sync(app);
    assert.equal((await place.keys('originals/')).length, 1);
    assert.equal(await replicatedAt(ann, { id }), null);

    const restored = await restoreFrom(t, place.settings());
    assert.deepEqual(restored.report.leftOut, [
      { photoId: id, problem: 'it had not reached the bucket' },
    ]);
    await assertHas(restored.ann, [photo]);
    assert.equal((await restored.ann.settled(photo.id)).caption, 'At the dyke');
  });

  test('the store sees nothing, and the documented script decrypts it all', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const sized = (size) => paddedJpeg(size).subarray(0, size);
    const photos = [];
    for (const size of [65_535, 65_536, 65_537, 17 * MIB])
      photos.push(await addPhoto(ann, sized(size), `granny-${size}.jpg`));
    await sync(app);

    const folder = path.join(app.folder, 'download');
    for (const [key, bytes] of Object.entries(await place.contents())) {
      const hidden = ['granny', 'SQLite', PASSPHRASE, SECRET_KEY];
      for (const photo of photos) hidden.push(photo.sha256, photo.bytes.subarray(0, 24));
      for (const text of hidden) assert.ok(!bytes.includes(text) && !key.includes(text), key);
      fs.mkdirSync(path.dirname(path.join(folder, key)), { recursive: true });
      fs.writeFileSync(path.join(folder, key), bytes);
    }
    const page = fs.readFileSync('docs/reference/replica-format.md', 'utf8');
    const [, script] = page.match(/```python\n(.*?)```/s);
    const output = path.join(app.folder, 'decrypted');
    execFileSync('/usr/bin/python3', ['-X', 'utf8', '-c', script, folder, output], {
      input: PASSPHRASE,
    });
    for (const [i, { bytes, filename }] of photos.entries())
      assert.ok(fs.readFileSync(path.join(output, `${i + 1}-${filename}`)).equals(bytes));
    const database = fs.readFileSync(path.join(output, 'sleetgarden.db'));
    for (const secret of [PASSPHRASE, SECRET_KEY, ACCESS_KEY])
      assert.ok(!database.includes(secret));
  });

  test('no secret is in the log, in `settings`, or in a local backup', async (t) => {
    const app = new Appliance(t, { log_level: 'debug' });
    const lines = Object.entries(server.place().settings()).map(([k, v]) => `${k} = ${v}`);
    fs.writeFileSync(app.configFile, `# S3-Passphrase=${PASSPHRASE}\n${lines.join('\n')}`);
    await app.start();
    await addPhoto(await app.addUser('ann'));
    await sync(app);
    const vault = path.join(app.folder, 'vault');
    await app.admin('backup', vault);
    const config = path.join(vault, 'snapshots', snapshotsIn(vault)[0], 'sleetgarden.conf');
    const texts = [app.server.stderr, app.server.stdout, fs.readFileSync(config, 'utf8')];
    assert.ok(texts[2].includes(lines[0]));
    for (const command of [['settings'], ['status'], ['replica', 'status']])
      texts.push((await app.cli(command)).stdout);
    for (const secret of [PASSPHRASE, SECRET_KEY, ACCESS_KEY])
      assert.ok(!texts.join().includes(secret));
  });

  test('a library that has photos gets a replica, in a new bucket, without a server', async (t) => {
    const { app, ann } = await startWithMember(t);
    const photo = await addPhoto(ann);
    await app.stop();
    const place = server.place('made-by-the-library');
    const { s3_passphrase: _, ...settings } = { ...place.settings(), s3_encrypt: false };
    Object.assign(app.settings, settings);
    assert.equal((await app.admin('replica', 'status')).waiting, 1);
    assert.equal((await sync(app)).sent, 1);
    const key = `originals/${photo.sha256.slice(0, 2)}/${photo.sha256}`;
    assert.ok((await place.read(key)).equals(photo.bytes));
    await assertHas((await restoreFrom(t, settings)).ann, [photo]);

    Object.assign(app.settings, { s3_encrypt: true, s3_passphrase: PASSPHRASE });
    await assertFails(app, ['replica', 'sync'], /the bucket is not encrypted/);
  });

  test("a wrong passphrase or key, or another library's bucket, changes nothing", async (t) => {
    const { app, ann, place, proxy } = await startReplicated(t, server, KEEP_NEWEST);
    await addPhoto(ann);
    await sync(app);
    await app.stop();
    proxy.seen = [];

    const good = { ...app.settings };
    for (const [change, message] of [
      [{ s3_passphrase: 'another' }, /not the passphrase of this bucket/],
      [{ s3_encrypt: false }, /the bucket is encrypted/],
      [{ s3_secret_key: 'another' }, /check s3_secret_key/],
      [{ s3_access_key: 'another' }, /does not know s3_access_key/],
    ]) {
      app.settings = { ...good, ...change };
      await assertFails(app, ['replica', 'sync'], message);
      const empty = new Appliance(t, app.settings);
      await assertFails(empty, ['restore', '--from-s3'], message);
      assert.ok(!fs.existsSync(empty.dataDir));
    }
    const other = await startWithMember(t, { ...place.settings(proxy), ...KEEP_NEWEST });
    const photo = await addPhoto(other.ann);
    await assertFails(other.app, ['replica', 'sync'], /holds another library/);
    await place.delete('sleetgarden.json');
    await assertFails(other.app, ['replica', 'sync'], /but no sleetgarden.json/);
    assert.equal(await replicatedAt(other.ann, photo), null);
    const writes = proxy.seen.filter(({ line }) => !/^(GET|HEAD)/.test(line));
    assert.deepEqual(writes, []);
  });

  test('`replicatedAt` does not tell that someone else had the same bytes', async (t) => {
    const { app, ann, proxy } = await startReplicated(t, server);
    const first = await addPhoto(ann);
    await sync(app);
    const firstAt = await replicatedAt(ann, first);
    proxy.always(/^PUT .*originals\//, faults.full);
    const bob = await app.addUser('bob');
    const second = await addPhoto(bob, first.bytes);
    assert.equal(await replicatedAt(bob, second), null);
    proxy.heal();
    await sync(app);
    assert.ok((await replicatedAt(bob, second)) > second.createdAt);
    assert.equal(await replicatedAt(ann, first), firstAt);
  });
}
