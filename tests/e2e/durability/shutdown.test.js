// Stopping with work under way, and starting on what a crash left.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { needsFailpoints, startWithMember } from '../../support/appliance.js';
import { answerOf, expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

const NO_SCANNER = { require_official_signatures: true };

/** Sends all of an upload but its last byte. */
async function beginUpload(app, client, bytes = uniqueJpeg()) {
  const request = client.start('POST', '/photos', { 'content-length': bytes.length });
  const answer = answerOf(request).catch((error) => error);
  const files = app.files('quarantine').length;
  request.write(bytes.subarray(0, -1));
  await until('it has begun', () => app.files('quarantine').length > files);
  return { answer, finish: () => request.end(bytes.subarray(-1)) };
}

const childrenOf = (pid) =>
  fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);

function standingOf(pid) {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [, , group, session, terminal] = stat.split(') ').at(-1).split(' ');
  return { group, session, terminal };
}

describe('stopping and starting', { concurrency: true }, () => {
  test('Ctrl-C stops the server, whose workers have left its terminal', async (t) => {
    const { app, ann } = await startWithMember(t);
    await app.stop();
    const line = `exec ${app.command('serve').join(' ')}`;
    const terminal = spawn('script', ['-qec', line, '/dev/null']);
    t.after(() => terminal.kill());
    const closed = once(terminal, 'close');
    let screen = '';
    terminal.stdout.on('data', (text) => {
      screen += text;
    });
    await until('the server listens', () => screen.includes('listening on'));
    assert.equal((await ann.add(uniqueJpeg())).status, 'ready');

    const [server] = childrenOf(terminal.pid);
    const { session, terminal: device } = standingOf(server);
    assert.notEqual(device, '0');
    const workers = childrenOf(server);
    assert.equal(workers.length, 2);
    for (const pid of workers)
      assert.deepEqual(standingOf(pid), { group: pid, session, terminal: '0' });
    terminal.stdin.write('\x03');
    assert.deepEqual(await closed, [0, null]);
  });

  test('SIGTERM answers who waits, and lets an upload finish', async (t) => {
    const { app, ann } = await startWithMember(t, NO_SCANNER);
    const { statusUrl } = expect(202, await ann.upload(uniqueJpeg()));
    const waiting = ann.get(`${statusUrl}?wait=60`);
    const upload = await beginUpload(app, ann);
    const stopped = app.stop();
    assert.equal(expect(200, await waiting).status, 'scanning');
    upload.finish();
    const { id } = expect(202, await upload.answer);
    await stopped;

    app.settings.require_official_signatures = false;
    await app.start();
    assert.equal((await ann.settled(id)).status, 'ready');
  });

  test('SIGTERM releases hung jobs and a stalled upload in time', needsFailpoints, async (t) => {
    const { app, ann } = await startWithMember(t, { workers: 2 });
    await ann.upload(uniqueJpeg('FAULT:render:hang'));
    const { statusUrl } = expect(202, await ann.upload(uniqueJpeg('FAULT:scan:hang')));
    const lanes = "(SELECT DISTINCT lane FROM inbox WHERE state = 'running')";
    await until('both hang', () => app.count(lanes) === 2 && app.files('quarantine').length === 1);
    const waiting = ann.get(`${statusUrl}?wait=60`);
    await beginUpload(app, ann);

    const signalled = performance.now();
    await app.stop();
    assert.ok(performance.now() - signalled < 10_000);
    expect(200, await waiting);
    assert.equal(fs.existsSync(path.join(app.dataDir, 'sleetgarden.db-wal')), false);
    assert.equal(app.count("inbox WHERE state = 'ready' AND attempts = 0"), 2);
    assert.deepEqual([app.count('photos'), app.files('quarantine').length], [2, 1]);
  });

  test('the start keeps accepted files, drops unfinished ones, and sets strays aside', async (t) => {
    const { app, ann } = await startWithMember(t, NO_SCANNER);
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    await beginUpload(app, ann);
    await app.kill();
    fs.writeFileSync(path.join(app.dataDir, 'quarantine', 'stray'), 'whose?');
    await app.start();
    assert.deepEqual(app.files('quarantine'), [path.join(app.dataDir, 'quarantine', id)]);
    const found = app.files('lost+found').map((file) => fs.readFileSync(file, 'utf8'));
    assert.deepEqual(found, ['whose?']);
    assert.equal(app.count("audit WHERE action = 'file.set_aside'"), 1);
  });

  test('files whose removal a crash cut off are removed, and never set aside', async (t) => {
    const { app } = await startWithMember(t, NO_SCANNER);
    await app.stop();
    const keys = Array.from({ length: 200 }, (_, i) => `quarantine/rejected-${i}`);
    for (const key of keys) fs.writeFileSync(path.join(app.dataDir, key), 'malware');
    app.sql(`INSERT INTO tombstones (storage_key) VALUES ${keys.map((key) => `('${key}')`)};`);
    await app.start();
    await until('all are cleared', () => app.count('tombstones') === 0);
    assert.equal(app.files('quarantine').length + app.files('lost+found').length, 0);
  });
});
