// import --verify: whether everything on a card is safely stored, so that it may be wiped.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { launch, startAppliance } from '../../support/appliance.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { assertReasons, transferFor, tree, zipOf } from '../../support/imports.js';
import { boundByPermissions, originalOf, rot } from '../../support/maintenance.js';

let app;
let accounts = 0;
before(async () => {
  app = await startAppliance(null, { max_upload: '100K' });
});
after(() => app.close());

const newMember = () => app.addUser(`member${++accounts}`);
const importFor = (client, ...args) => transferFor(client, 'import', ...args);

test('--verify tells what of a card is not safely stored, and stores nothing', async () => {
  const [ann, bob] = [await newMember(), await newMember()];
  const names = ['safe', 'rotten', 'trashed', 'waiting', 'new'];
  const bytes = Object.fromEntries(names.map((name) => [name, uniqueJpeg()]));
  const card = tree(
    app,
    Object.fromEntries(names.map((name) => [`DCIM/${name}.jpg`, bytes[name]])),
  );
  await ann.add(bytes.safe, 'by another name.jpg');
  await bob.add(bytes.new);
  rot(originalOf(app, await ann.add(bytes.rotten)));
  const trashed = await ann.add(bytes.trashed);
  await ann.delete(`/photos/${trashed.id}`);
  await app.admin('pause', 'scan');
  await ann.upload(bytes.waiting);

  const versions = app.count('versions');
  const unsafe = await importFor(ann, card, '--verify');
  await app.admin('resume', 'scan');
  assert.deepEqual([unsafe.status, unsafe.stored, app.count('versions')], [1, 1, versions]);
  assertReasons(unsafe.notStored, {
    'rotten.jpg': /damaged/,
    'trashed.jpg': /trash/,
    'waiting.jpg': /waits for its scan/,
    'new.jpg': /does not have it/,
  });

  await ann.post(`/photos/${trashed.id}/restore`);
  assert.equal((await importFor(ann, card)).imported, 2, 'the new one, and the repair');
  const safe = await importFor(ann, card, '--verify');
  assert.deepEqual([safe.status, safe.stored], [0, 5]);
  assert.equal(safe.safeToWipe, true);
});

test('--verify calls a card safe only if it found files, and all of them are stored', async () => {
  const ann = await newMember();
  const stored = { 'DCIM/a.jpg': uniqueJpeg() };
  const elsewhere = tree(app, { 'b.jpg': uniqueJpeg() });
  await importFor(ann, tree(app, stored));
  const cardWith = (files, change) => {
    const card = tree(app, { ...stored, ...files });
    change?.(card);
    return card;
  };
  async function assertUnsafe(paths, reason) {
    const command = app.command('import', ...paths, '--verify', '--user', ann.name, '--json');
    const run = await launch([...boundByPermissions, ...command]).ended;
    const { safeToWipe, notStored } = JSON.parse(run.stdout).data;
    assert.deepEqual([run.status, safeToWipe, notStored.length], [1, false, 1], `${reason}`);
    assert.match(notStored[0].why, reason);
  }

  await assertUnsafe([tree(app, {})], /no file to check/);
  await assertUnsafe([tree(app, { '.DS_Store': 'x', 'empty.jpg': '' })], /no file to check/);
  await assertUnsafe([cardWith({}), tree(app, {})], /no file to check/);
  await assertUnsafe([cardWith({}, (card) => fs.symlinkSync(elsewhere, `${card}/MORE`))], /link/);
  const locked = cardWith({ 'locked/c.jpg': 'x' }, (card) => fs.chmodSync(`${card}/locked`, 0));
  await assertUnsafe([locked], /Permission denied/);
  fs.chmodSync(`${locked}/locked`, 0o700);
  for (const [name, content, reason] of [
    ['MEMO.WAV', 'a voice memo', /does not have it.*--all/],
    ['track.json', { points: [] }, /does not have it.*--all/],
    ['clip.mp4.part', 'most of a film', /never finished/],
    ['.Trashes/501/d.jpg', uniqueJpeg(), /trash folder/],
    ['DCIM/.trashed-1-e.jpg', uniqueJpeg(), /trash folder/],
    ['nest.zip', zipOf(app, { 'inner.zip': zipOf(app, stored) }), /does not have it/],
  ]) {
    await assertUnsafe([cardWith({ [name]: content })], reason);
  }

  const card = cardWith({
    'MEMO.WAV': 'a voice memo',
    'track.json': { points: [] },
    '.Trashes/501/a.jpg': stored['DCIM/a.jpg'],
    '.Trashes/._501': 'x',
    'DCIM/._a.jpg': 'x',
  });
  const verify = () => app.cli(['import', card, '--verify', '--user', ann.name]);
  assert.match((await verify()).stdout, /Do not wipe it/);
  assert.equal((await importFor(ann, card, '--all')).imported, 2);
  const safe = await verify();
  assert.equal(safe.status, 0);
  assert.match(safe.stdout, /Safely stored: 4\. .*Not checked: 2\.\nIt is safe to wipe/);
});
