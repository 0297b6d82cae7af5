// Verdicts, and what photos do while a worker is away.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { needsFailpoints, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { eicar, pipe, uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

/** The processes that run, with their parents. A zombie has ended. */
function processes() {
  return fs.readdirSync('/proc').flatMap((entry) => {
    try {
      const stat = fs.readFileSync(`/proc/${entry}/stat`, 'utf8');
      const [, pid, name, state, parent] = stat.match(/^(\d+) \((.*)\) (\S) (\d+)/s);
      return state === 'Z' ? [] : [{ pid: Number(pid), name, parent: Number(parent) }];
    } catch {
      return [];
    }
  });
}

const childrenOf = (pid) => processes().filter((process) => process.parent === pid);

/** The kernel keeps 15 letters of a program's name. */
const parentOf = (app, worker) =>
  childrenOf(app.pid).find(({ name }) => `sleetgarden-${worker}`.startsWith(name)).pid;

const untilReady = (app) =>
  until('the appliance is ready', async () => (await app.stranger.get('/readyz')).status === 200);

async function assertNotServed(client, photo) {
  assert.deepEqual([photo.downloadable, photo.thumbs], [false, null]);
  expectProblem(404, /only after a clean scan/, await client.get(`/photos/${photo.id}/original`));
  expect(404, await client.get(`/thumbs/${photo.id}/s.webp`));
}

describe('the scanner', () => {
  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => app.close());

  test('EICAR is rejected, deleted and audited, each time, and is no failure', async () => {
    const zipped = pipe('zip', ['-q', '-', '-'], eicar());
    for (const bytes of [eicar(), eicar(), zipped]) {
      const photo = await ann.add(bytes);
      assert.deepEqual([photo.status, photo.reason], ['rejected', 'malware']);
      assert.match(photo.message, /EICAR/);
      await assertNotServed(ann, photo);
      expectProblem(409, /rejected/, await ann.post(`${photo.statusUrl}/retry`));
      assert.equal(
        app.count(`audit WHERE action = 'photo.malware' AND subject = '${photo.id}'`),
        1,
      );
    }
    await until('the bytes are gone', () => app.files('quarantine').length === 0);
    for (const folder of ['originals', 'lost+found']) assert.deepEqual(app.files(folder), []);
    assert.equal(app.count("outbox WHERE type = 'PhotoRejected'"), 3);
    assert.equal(app.count('dead_letters') + app.count("inbox WHERE consumer = 'render'"), 0);
    assert.equal(app.count('users WHERE used_bytes = 0'), 1);
  });

  test('each verdict records its signatures, and status warns of the baseline', async () => {
    await ann.add(uniqueJpeg());
    await ann.add(eicar());
    const { scanner, warnings } = await app.admin('status');
    assert.match(scanner.signatures, /baseline/);
    assert.deepEqual(
      app.sql('SELECT DISTINCT verdict, signatures FROM scans ORDER BY 1;'),
      ['clean', 'infected'].map((verdict) => ({ verdict, signatures: scanner.signatures })),
    );
    assert.ok(warnings.some(({ code }) => code === 'baseline_signatures_only'));
    assert.match(app.server.stdout, /Real malware will not be caught/);
  });

  test('a file that cannot be scanned stays in quarantine, however often it is tried', async () => {
    const plain = path.join(app.folder, 'plain');
    fs.writeFileSync(plain, uniqueJpeg());
    const { id } = await ann.add(pipe('zip', ['-qj', '-P', 'secret', '-', plain]));
    expect(202, await ann.post(`/photos/${id}/retry`));
    const photo = await ann.settled(id);
    assert.deepEqual([photo.status, photo.reason], ['failed', 'unscannable']);
    await assertNotServed(ann, photo);
    assert.ok(fs.existsSync(path.join(app.dataDir, 'quarantine', id)));
    const [letter, ...others] = await app.admin('dlq', 'list');
    assert.deepEqual(
      [letter.failureClass, letter.storageKey, others],
      ['SECURITY_SUSPICIOUS', `quarantine/${id}`, []],
    );
    assert.equal(app.count(`audit WHERE action = 'photo.suspicious' AND subject = '${id}'`), 2);
  });

  for (const worker of ['scan', 'render']) {
    test(`a ${worker} parent that is killed is restarted, at no cost to its photo`, async () => {
      await untilReady(app);
      const pid = parentOf(app, worker);
      process.kill(pid, 'SIGSTOP');
      const { id } = expect(202, await ann.upload(uniqueJpeg()));
      const job = `inbox JOIN versions v ON v.key = version_key
                   WHERE upload_id = '${id}' AND consumer = '${worker}'`;
      await until('the job runs', () => app.count(`${job} AND state = 'running'`));
      process.kill(pid, 'SIGKILL');
      assert.equal((await ann.settled(id)).status, 'ready');
      assert.notEqual(parentOf(app, worker), pid);
      assert.equal(app.count(`${job} AND attempts = 1`), 1);
    });
  }
});

describe('the scanner of an appliance of its own', { concurrency: true }, () => {
  async function assertPhotoWaits(app, ann, cause) {
    const photo = expect(202, await ann.upload(uniqueJpeg()));
    const { warnings, lanes } = await until('the scanner is down', async () => {
      const status = await app.admin('status');
      return status.scanner.state === 'down' && status;
    });
    assert.match(warnings.find(({ code }) => code === 'scanner_down').message, cause);
    assert.equal(lanes.find((lane) => lane.name === 'scan').waiting, 1);
    expectProblem(503, /scanner is down/, await app.stranger.get('/readyz'));
    expect(200, await app.stranger.get('/healthz'));
    await assertNotServed(ann, expect(200, await ann.get(photo.statusUrl)));
    assert.equal(app.count('attempts'), 0);
    return photo.id;
  }

  test('require_official_signatures makes photos wait', async (t) => {
    const { app, ann } = await startWithMember(t, { require_official_signatures: true });
    const id = await assertPhotoWaits(app, ann, /official/);
    app.settings.require_official_signatures = false;
    await app.restart();
    assert.equal((await ann.settled(id)).status, 'ready');
  });

  test('a broken signature file makes photos wait until it is removed', async (t) => {
    const { app, ann } = await startWithMember(t);
    const broken = path.join(app.signatureDir, 'broken.ndb');
    fs.writeFileSync(broken, 'junk\n');
    await app.restart();
    const id = await assertPhotoWaits(app, ann, /signatures/);
    fs.rmSync(broken);
    assert.equal((await ann.settled(id)).status, 'ready');
    await untilReady(app);
  });

  test('a photo that newer signatures reject during a repair shows nothing more', async (t) => {
    const { app, ann } = await startWithMember(t);
    const bytes = uniqueJpeg();
    const { id } = await ann.add(bytes);
    const signature = `${createHash('md5').update(bytes).digest('hex')}:${bytes.length}:Test.New\n`;
    fs.writeFileSync(path.join(app.signatureDir, 'new.hdb'), signature);
    fs.rmSync(app.files('originals')[0]);
    await app.restart();
    expect(200, await ann.upload(bytes));
    const photo = await ann.settled(id);
    assert.equal(photo.status, 'rejected');
    await assertNotServed(ann, photo);
  });

  test('workers and their children die with the server', needsFailpoints, async (t) => {
    const { app, ann } = await startWithMember(t, { workers: 2 });
    await untilReady(app);
    for (const worker of ['render', 'scan']) await ann.upload(uniqueJpeg(`FAULT:${worker}:hang`));
    await until('the first is being rendered', () => app.count("inbox WHERE lane = 'render'"));
    const parents = childrenOf(app.pid);
    const children = await until('both hang', () => {
      const found = parents.flatMap(({ pid }) => childrenOf(pid));
      return new Set(found.map(({ parent }) => parent)).size === 2 && found;
    });
    await app.kill();
    const pids = [...parents, ...children].map(({ pid }) => pid);
    await until('all are gone', () => !processes().some(({ pid }) => pids.includes(pid)));
  });
});
