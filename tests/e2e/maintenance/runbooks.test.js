// Each runbook's commands, as written, against a library that is in that trouble.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { keepDatabase, zeroTable } from '../../support/faults.js';
import { pipe, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { Receiver } from '../../support/receivers.js';
import { transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const sections = fs.readFileSync('docs/runbooks.md', 'utf8').split(/^## /m).slice(1);
const anchorOf = (section) => section.split('\n')[0].toLowerCase().replaceAll(' ', '-');
const runbooks = new Map(sections.map((section) => [anchorOf(section), section]));

/** Returns a function that runs one part's commands, and gives all that they printed. */
function follow(app, anchor, placeholders = {}) {
  return async (part, { failing } = {}) => {
    const text = runbooks
      .get(anchor)
      .split(/^\*\*/m)
      .find((each) => each.startsWith(part));
    let printed = '';
    for (const line of text.match(/(?<=^ {4}sleetgarden ).*/gm) ?? []) {
      const words = [];
      for (const word of line.match(/"[^"]*"|\S+/g)) {
        const value = placeholders[word] ?? word.replaceAll('"', '');
        words.push(typeof value === 'function' ? await value() : value);
      }
      const run = await app.cli(words);
      assert.equal(run.status, failing?.test(line) ? 1 : 0, `${line}: ${run.stdout}${run.stderr}`);
      printed += run.stdout + run.stderr;
    }
    return printed;
  };
}

/** The id of the oldest open letter, which must name that runbook. */
async function letterFor(app, anchor) {
  const letter = await until('there is a letter', async () => (await app.admin('dlq', 'list'))[0]);
  assert.equal(letter.runbook, `docs/runbooks.md#${anchor}`);
  return letter.id;
}

const assertReady = async (client, id) => assert.equal((await client.settled(id)).status, 'ready');

test('every link leads to a runbook, and each has its four parts', () => {
  const found = pipe('grep', ['-rhoE', 'RUNBOOK\\("[^"]*|runbooks.md#[a-z-]+', 'src', 'contrib']);
  const linked = new Set(found.toString().match(/(?<=["#]).+/g));
  assert.deepEqual([...linked].sort(), [...runbooks.keys()].sort());
  for (const section of sections) {
    assert.deepEqual(section.match(/(?<=^\*\*)\w+/gm), ['Symptom', 'Cause', 'Fix', 'Check']);
    assert.doesNotMatch(section, /`sleetgarden /, 'a command in the prose would go untested');
  }
});

describe('the runbook', { concurrency: 3 }, () => {
  test('Dead letters', async (t) => {
    const { app, ann } = await startWithMember(t, { max_side: 100 });
    const [large, damaged] = [await ann.add(uniqueJpeg()), await ann.add(truncatedJpeg())];
    const run = follow(app, 'dead-letters', {
      CLASS: 'PERMANENT',
      PHOTO_ID: large.id,
      LETTER_ID: async () => {
        await Promise.all([ann.settled(large.id), ann.settled(damaged.id)]);
        return letterFor(app, 'dead-letters');
      },
    });
    assert.match(await run('Cause'), /max_side/);
    delete app.settings.max_side;
    await app.restart();
    await run('Fix');
    assert.match(await run('Check'), /no dead letters/);
    await assertReady(ann, large.id);
  });

  test('Stuck in quarantine', async (t) => {
    const { app, ann } = await startWithMember(t, { finalize_grace: '1ms' });
    const plain = path.join(app.folder, 'plain');
    fs.writeFileSync(plain, uniqueJpeg());
    await ann.add(pipe('zip', ['-qj', '-P', 'secret', '-', plain]));
    await app.admin('pause', 'scan');
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    const { uploadId } = await transfer(ann, uniqueJpeg());
    const LETTER_ID = await letterFor(app, 'stuck-in-quarantine');
    const run = follow(app, 'stuck-in-quarantine', { PHOTO_ID: id, LETTER_ID });

    assert.match(await run('Cause'), /^scan +1 +0 +0 +yes/m);
    await run('Fix');
    await Promise.all([assertReady(ann, id), assertReady(ann, uploadId)]);
    assert.match(await run('Check'), /^scan +0 +0 +0 +no/m);
  });

  test('Missing payload', async (t) => {
    const { app, ann } = await startWithMember(t);
    const bytes = uniqueJpeg();
    const { id } = await ann.add(bytes);
    fs.rmSync(app.files('originals')[0]);
    const LETTER_ID = () => letterFor(app, 'missing-payload');
    const run = follow(app, 'missing-payload', { PHOTO_ID: id, LETTER_ID });

    const [, key] = (await run('Cause', { failing: /^fsck/ })).match(/^storageKey +(\S+)/m);
    fs.writeFileSync(path.join(app.dataDir, key), bytes);
    await run('Fix');
    await assertReady(ann, id);
    assert.match(await run('Check'), /all is in order/);
  });

  test('Many files missing', async (t) => {
    const { app, ann } = await startWithMember(t);
    const { id } = await ann.add(uniqueJpeg());
    fs.rmSync(path.join(app.dataDir, 'originals'), { recursive: true });
    const run = follow(app, 'many-files-missing');
    assert.match(await run('Cause', { failing: /^fsck/ }), new RegExp(`original_missing +${id}`));
    await run('Fix');
    await until('it is ready', async () => (await app.stranger.get('/readyz')).status === 200);
    assert.match(await run('Check'), /^Server +running$/m);
  });

  test('Old database', async (t) => {
    const { app, ann } = await startWithMember(t);
    const putBack = keepDatabase(app);
    const { sha256 } = await ann.add(uniqueJpeg());
    await app.stop();
    putBack();
    await app.start();
    const run = follow(app, 'old-database');
    assert.match(await run('Cause', { failing: /^fsck/ }), new RegExp(`unknown_file .*${sha256}`));
    await run('Fix');
    assert.match(await run('Check'), /^Server +running$/m);
  });

  test('Damaged database', async (t) => {
    const { app, ann } = await startWithMember(t);
    const BACKUP_DIR = path.join(app.folder, 'backup');
    await ann.add(uniqueJpeg());
    await app.admin('backup', BACKUP_DIR);
    const later = await ann.add(uniqueJpeg());
    await app.stop();
    zeroTable(app, 'photos');
    const run = follow(app, 'damaged-database', { BACKUP_DIR });
    assert.match(await run('Cause', { failing: /^fsck/ }), /database.is.damaged|database_damaged/);
    fs.renameSync(app.dataDir, `${app.dataDir}.old`);
    await run('Fix');
    assert.match(await run('Check'), /all is in order/);

    await app.start();
    await app.admin('import', `${app.dataDir}.old/originals`, '--user', 'ann', '--all');
    assert.equal(app.count(`versions WHERE sha256 = '${later.sha256}'`), 1);
  });

  test('Scanner down', async (t) => {
    const { app, ann } = await startWithMember(t);
    const junk = path.join(app.signatureDir, 'junk.ndb');
    await app.stop();
    fs.writeFileSync(junk, 'junk\n');
    await app.start();
    const { id } = expect(202, await ann.upload(uniqueJpeg()));
    const run = follow(app, 'scanner-down');

    await until('the file is named', async () => /junk\.ndb/.test(await run('Cause')));
    fs.rmSync(junk);
    await run('Fix');
    await assertReady(ann, id);
    assert.match(await run('Check'), /^Scanner +ready/m);
  });

  test('Full disk', async (t) => {
    const { app, ann } = await startWithMember(t, { min_free: '900000G' });
    expect(507, await ann.upload(uniqueJpeg()));
    const run = follow(app, 'full-disk', { NAME: 'ann' });

    assert.match(await run('Cause'), /not ready/);
    await run('Fix');
    app.settings.min_free = '1M'; // stands for a larger disk
    await app.restart();
    assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
    assert.match(await run('Check'), /^Server +running$/m);
  });

  test('No backup', async (t) => {
    const { app } = await startWithMember(t);
    const disk = path.join(app.folder, 'disk');
    app.settings.backup_dir = path.join(disk, 'backup');
    assert.equal((await app.cli(['backup'])).status, 1);
    const run = follow(app, 'no-backup', { BACKUP_DIR: app.settings.backup_dir });
    assert.match(await run('Cause'), /mount its disk/);
    fs.mkdirSync(disk);
    await run('Fix');
    assert.match(await run('Check'), /^Checked snapshot 000001/);
  });

  test('Faults found', async (t) => {
    const { app } = await startWithMember(t);
    await app.stop();
    app.sql('UPDATE users SET used_bytes = 1;');
    const run = follow(app, 'faults-found');
    assert.match(await run('Cause', { failing: /^fsck/ }), /used_bytes_differ/);
    await run('Fix');
    assert.match(await run('Check'), /all is in order/);
  });

  test('Receiver down', async (t) => {
    const { app, ann } = await startWithMember(t, { delivery_retry_delays: '10ms' });
    const receiver = await Receiver.open(t);
    receiver.answer = () => 400;
    const { id } = await app.admin('webhook', 'add', receiver.url, '--events', 'PhotoReady');
    await ann.add(uniqueJpeg());
    const LETTER_ID = await letterFor(app, 'receiver-down');
    receiver.answer = () => 'hang up';
    await ann.add(uniqueJpeg());
    const run = follow(app, 'receiver-down', { WEBHOOK_ID: id, LETTER_ID });

    await until('the receiver is named', async () =>
      (await run('Cause', { failing: /^webhook test/ })).includes(
        `webhook:${receiver.host} is down`,
      ),
    );
    receiver.answer = () => 204;
    await run('Fix');
    const delivered = "inbox WHERE consumer GLOB 'webhook:*' AND state = 'done'";
    await until('both events are delivered', () => app.count(delivered) === 2);
    assert.doesNotMatch(await run('Check'), /is down/);
  });
});
