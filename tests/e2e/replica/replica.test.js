// The replica in a real S3 store: what goes there, what the store can see, and what comes back.
// Runs on: release.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance, launch, startWithMember } from '../../support/appliance.js';
import { assertFails, purge, snapshotsIn } from '../../support/backups.js';
import { expect } from '../../support/client.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { assertSound, originalOf, rot } from '../../support/maintenance.js';
import { checked } from '../../support/openapi.js';
import { Receiver } from '../../support/receivers.js';
import {
  addPhoto,
  assertHas,
  KEEP_NEWEST,
  paddedJpeg,
  replicatedAt,
  restoreFrom,
  startReplicated,
} from '../../support/replicas.js';
import {
  ACCESS_KEY,
  FaultyProxy,
  faults,
  needsS3,
  PASSPHRASE,
  S3Server,
  SECRET_KEY,
} from '../../support/s3.js';
import { scrape } from '../../support/scrape.js';
import { until } from '../../support/wait.js';

const MIB = 1 << 20;
const server = new S3Server();
const sync = (app) => app.admin('replica', 'sync');
const briefly = ({ findings }) => findings.map((it) => `${it.kind} ${it.repaired}`).sort();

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
  before(() => server.start());
  after(() => server.close());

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

  test('errors, stalls, lost answers and flipped bits only delay an upload', async (t) => {
    const { app, ann, place, proxy } = await startReplicated(t, server, { client_timeout: '2s' });
    const { error, slowDown, stall, lostAnswer, flipRequest, errorAfterOk, hangUp } = faults;
    const photos = [];
    for (const [size, pattern, ...list] of [
      [0, /^PUT .*originals\//, error, slowDown, flipRequest, lostAnswer],
      [0, /^PUT .*originals\//, stall, faults.keepOtherBytes, faults.opaqueEtag],
      [17 * MIB, /partNumber=2/, slowDown, flipRequest, hangUp],
      [17 * MIB, /^POST .*uploadId/, errorAfterOk, lostAnswer],
    ]) {
      const left = proxy.inject(pattern, ...list);
      photos.push(await addPhoto(ann, paddedJpeg(size)));
      await until('it is replicated', () => replicatedAt(ann, photos.at(-1)), 60_000);
      assert.deepEqual(left, []);
    }
    await sync(app);
    assert.deepEqual((await app.admin('replica', 'verify')).findings, []);
    assert.deepEqual(await place.unfinishedUploads(), []);

    const { cutAnswer, flipAnswer } = faults;
    const trouble = [cutAnswer, flipAnswer, error];
    const tries = new Map();
    proxy.choose = (line) => {
      tries.set(line, (tries.get(line) ?? 0) + 1);
      return trouble[tries.get(line) - 1];
    };
    const restored = await restoreFrom(t, place.settings(proxy));
    await assertHas(restored.ann, photos);
    assert.ok(proxy.seen.some(({ headers }) => headers.range));
  });

  test('a full bucket shows everywhere, and nothing is called backed up', async (t) => {
    const receiver = await Receiver.open(t);
    const settings = { reconcile_every: '10ms', alert_url: receiver.url };
    const { app, ann, proxy } = await startReplicated(t, server, settings);
    const boss = checked(await app.addUser('boss', { admin: true }));
    expect(200, await boss.post('/admin/replica/sync'));
    proxy.always(/^PUT/, faults.full);
    const photo = await addPhoto(ann);
    await assertFails(app, ['replica', 'sync'], /the store is full/);
    assert.equal(await replicatedAt(ann, photo), null);

    const warnings = async () => (await app.admin('status')).warnings.map(({ code }) => code);
    await until('it is behind', async () => (await warnings()).includes('replica_behind'));
    assert.ok((await warnings()).includes('replica_failed'));
    const status = expect(200, await boss.get('/admin/replica'));
    assert.deepEqual([status.waiting, status.waitingBytes], [1, photo.size]);
    assert.ok(status.lagSeconds >= 3);
    assert.match((await app.cli(['status'])).stdout, /Off-site +failing; 1 waiting/);
    const metrics = await scrape(boss);
    assert.equal(metrics.sum('replica_waiting_originals'), 1);
    assert.ok(metrics.sum('replica_lag_seconds') >= 3);
    const hasAlert = () => receiver.accepted.some(({ name }) => name.startsWith('replica_'));
    await until('an alert comes', hasAlert);

    proxy.heal();
    await until('it catches up by itself', () => replicatedAt(ann, photo));
    await until('the warnings end', async () => !(await warnings()).join().includes('replica'));
    expect(200, await boss.post('/admin/replica/verify'));
  });

  test('a store that hangs holds up neither uploads nor the stop', async (t) => {
    const { app, ann, proxy } = await startReplicated(t, server, { client_timeout: '10m' });
    await sync(app);
    proxy.always(/./, faults.stall);
    for (let i = 0; i < 6; i++) await addPhoto(ann);
    proxy.seen = [];
    const waiting = launch(app.command('replica', 'sync'));
    await until('the sync hangs', () => proxy.seen.some(({ line }) => line.endsWith('.json')));
    await app.stop();
    assert.match((await waiting.ended).stderr, /the store cannot be reached|is stopping/);
  });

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

  test('a restore shows its progress, resumes, and refuses damage', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const photos = [];
    for (let i = 0; i < 6; i++) photos.push(await addPhoto(ann));
    await sync(app);
    const keys = await place.keys('originals/');
    const proxy = await new FaultyProxy(t, server).start();
    const empty = new Appliance(t, place.settings(proxy));
    const downloads = () => proxy.seen.filter(({ line }) => /^GET .*\/originals\//.test(line));

    proxy.always(new RegExp(keys[0]), faults.stall);
    const first = launch(empty.command('restore', '--from-s3'));
    const stored = () => empty.files('sleetgarden-downloading/files').map((it) => fs.statSync(it));
    await until(
      'all others are there',
      () => downloads().length === 6 && stored().filter(({ size }) => size > 0).length === 5,
    );
    first.child.kill('SIGKILL');
    await first.ended;

    proxy.heal();
    proxy.seen = [];
    const good = await place.read(keys[0]);
    await place.rot(keys[0]);
    const refused = await assertFails(empty, ['restore', '--from-s3'], /--skip-damaged/);
    assert.match(refused.stdout, /missing or damaged in the bucket/);
    await place.write(keys[0], good);
    const command = empty.command('restore', '--from-s3').map((word) => `'${word}'`);
    const onTerminal = await launch(['script', '-qec', command.join(' '), '/dev/null']).ended;
    assert.equal(onTerminal.status, 0, onTerminal.stdout);
    assert.match(onTerminal.stdout, /download \[#* *\] +\d+%/);
    assert.ok(downloads().every(({ line }) => line.endsWith(keys[0])));
    assert.ok(!fs.existsSync(path.join(empty.dataDir, 'sleetgarden-downloading')));

    await empty.start();
    await assertHas(await empty.withToken('ann', 'read'), photos);
    await assertFails(empty, ['restore', '--from-s3'], /is not empty/);
  });

  test('a listing that is damaged on the way hides no snapshot', async (t) => {
    const { app, place, proxy } = await startReplicated(t, server);
    await sync(app);
    const { snapshot } = await sync(app);
    await app.stop();
    proxy.inject(/list-type/, async ({ forward, send }) => {
      const answer = await forward();
      send({ ...answer, bytes: `${answer.bytes}`.replace(`${snapshot}/man`, `${snapshot}/oan`) });
    });
    assert.equal((await restoreFrom(t, place.settings(proxy))).report.snapshot, snapshot);
  });

  test('a deletion waits for the last snapshot that needs it, and a hold stays', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const boss = await app.addUser('boss', { admin: true });
    const [gone, held, back] = [await addPhoto(ann), await addPhoto(ann), await addPhoto(ann)];
    const { snapshot } = await sync(app);
    await boss.request('PUT', `/admin/photos/${held.id}/hold`, { reason: 'A court order' });
    assert.equal((await ann.delete(`/photos/${held.id}?permanent=true`)).status, 409);
    await purge(ann, gone);
    await purge(ann, back);
    assert.equal((await sync(app)).originalsRemoved, 0);
    const older = await restoreFrom(t, place.settings(), '--snapshot', snapshot);
    await assertHas(older.ann, [gone, held, back]);
    await older.app.stop();

    const again = await addPhoto(ann, back.bytes);
    Object.assign(app.settings, KEEP_NEWEST);
    await app.restart();
    const report = await sync(app);
    assert.equal(report.originalsRemoved, 1);
    assert.deepEqual(await place.snapshots(), [report.snapshot]);
    assert.equal((await place.keys('snapshots/')).length, 3);
    assert.equal((await place.keys('originals/')).length, 2);
    await assertHas((await restoreFrom(t, place.settings())).ann, [held, again]);
  });

  for (const kind of ['old', 'restored']) {
    test(`a database that is ${kind} prunes nothing of what it found`, async (t) => {
      const { app, ann, place } = await startReplicated(t, server);
      const early = await addPhoto(ann);
      const { snapshot } = await sync(app);
      await app.stop();
      const old = new Appliance(t, { ...place.settings(), ...KEEP_NEWEST });
      if (kind === 'old') fs.cpSync(app.dataDir, old.dataDir, { recursive: true });
      await app.start();
      const late = await addPhoto(ann);
      const newest = (await sync(app)).snapshot;
      await app.stop();
      const found = await place.keys();

      if (kind === 'restored') await old.admin('restore', '--from-s3', '--snapshot', snapshot);
      await old.start();
      await purge(await old.withToken('ann', 'write'), early);
      await sync(old);
      const report = await sync(old);
      assert.deepEqual([report.foreignSnapshots, report.snapshotsRemoved], [1, 1]);
      const keys = await place.keys();
      assert.ok(found.every((key) => keys.includes(key)));
      const listed = await old.admin('restore', '--from-s3', '--list');
      assert.deepEqual(listed.at(-2), { snapshot: newest });
      const whole = await restoreFrom(t, place.settings(), '--snapshot', newest);
      await assertHas(whole.ann, [early, late]);
      await whole.app.stop();

      // Even without that snapshot, an original that this database never knew is not its to delete.
      await place.delete(`snapshots/${newest}/manifest`);
      assert.equal((await sync(old)).originalsRemoved, 1);
      assert.equal((await place.keys('originals/')).length, 1);
      await assertSound(old);
    });
  }

  test('a snapshot that cannot be read stops the deletion of originals', async (t) => {
    const { app, ann, place } = await startReplicated(t, server);
    const photo = await addPhoto(ann);
    await sync(app);
    await purge(ann, photo);
    for (const name of await place.snapshots()) await place.rot(`snapshots/${name}/originals`);
    await assertFails(app, ['replica', 'sync'], /is damaged; run `sleetgarden replica verify`/);
    assert.equal((await place.keys('originals/')).length, 1);
  });
});
