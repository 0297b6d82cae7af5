// A data folder and a backup that a release has made open whole. tests/releases/make.js made them.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance } from '../../support/appliance.js';
import { Client, expect } from '../../support/client.js';
import { DavClient, families, idle, tiles } from '../../support/dav.js';
import { pipe, sha256 } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

/** Made by commit 39fbde345ca4e49b2958920ea2736f422e4cf5af, with backup format 1. */
const ARCHIVE = 'tests/releases/schema-10.tar.gz';

function unpack(t) {
  const app = new Appliance(t);
  pipe('tar', ['--no-same-owner', '-C', app.folder, '-xzf', ARCHIVE]);
  return { app, facts: JSON.parse(fs.readFileSync(path.join(app.folder, 'facts.json'))) };
}

async function restore(t) {
  const { app, facts } = unpack(t);
  fs.rmSync(app.dataDir, { recursive: true });
  await app.admin('restore', path.join(app.folder, 'backup'));
  return { app, facts };
}

/** The trash starts its time again, and a restore makes the thumbnails anew. */
const MAY_CHANGE = ['purgeAt', 'updatedAt'];

/** Leaves out the fields that have been added since. */
function shapedLike(old, now) {
  if (Array.isArray(old)) return now.map((item, i) => shapedLike(old[i], item));
  if (old === null || typeof old !== 'object' || now === null) return now;
  const field = (key) => (MAY_CHANGE.includes(key) ? old[key] : shapedLike(old[key], now[key]));
  return Object.fromEntries(Object.keys(old).map((key) => [key, field(key)]));
}

async function assertWhole(app, { answers, queued }, ann, paths) {
  // That release counted only the ready photos of an account, and not all of its tiles.
  answers['/account'].photoCount = answers['/photos'].length;
  for (const each of paths) {
    const now = expect(200, await ann.get(each));
    if (now.history)
      now.history = now.history.filter(
        (line) => !/metadata|transcode|playback|look-alikes|likeness|\btext\b/.test(line.detail),
      );
    for (const version of now.versions ?? []) {
      if (/^(metadata|transcode|likeness|text) job$/.test(version.next?.actor)) version.next = null;
    }
    assert.deepEqual(shapedLike(answers[each], now), answers[each], each);
  }
  for (const photo of [...answers['/photos'], ...answers['/photos?trash=true']]) {
    assert.equal(sha256((await ann.get(photo.originalUrl)).bytes), photo.sha256);
  }
  expect(200, await (await app.signIn('ann')).get('/account'));
  assert.deepEqual(await new DavClient(ann).list('Phone'), ['Phone/', 'Phone/synced.jpg']);

  await app.admin('resume', 'all');
  assert.equal((await (await app.withToken('dan', 'read')).settled(queued)).status, 'ready');
  await assertStacksAreChecked(app);
  assert.deepEqual((await app.admin('fsck')).findings, []);
}

async function assertStacksAreChecked(app) {
  await until('every pair is checked', async () => {
    await app.admin('reconcile');
    return app.count("photos WHERE pairing IN ('unchecked', 'reread')") === 0;
  });
  const cat = await app.withToken('cat', 'read');
  const single = (...names) => Object.fromEntries(names.map((name) => [name, []]));
  assert.deepEqual(await families(cat), {
    'live.jpg': ['live.aae', 'live.mov'],
    'raw.jpg': ['raw.dng'],
    'marked.jpg': ['marked.mov'],
    'false.dng': ['false.dng.xmp'],
    ...single('false.jpg', 'false.mov', 'binned.mov', 'alone.jpg', 'purged.mov', 'twice.jpg'),
    ...single('captioned.jpg', 'captioned.mov'),
  });
  assert.deepEqual(await families(cat, '&trash=true'), single('binned.jpg', 'alone.mov'));

  const [album] = expect(200, await cat.get('/albums'));
  assert.equal(album.photoCount, 1);
  for (const query of [`&album=${album.id}`, '&favourite=true', '&q=ida']) {
    assert.deepEqual((await tiles(cat, query))['twice.jpg'].senders, ['Gus', 'Ida']);
  }
}

test('a data folder of schema 10 opens whole, and its pairs are checked again', async (t) => {
  const { app, facts } = unpack(t);
  await app.start();
  const headers = { authorization: `Bearer ${facts.token}` };
  const ann = Object.assign(new Client(app, headers), { name: 'ann', token: facts.token });
  await assertWhole(app, facts, ann, Object.keys(facts.answers));
});

test('a backup of format 1 is restored whole', async (t) => {
  const { app, facts } = await restore(t);
  await app.start();
  await app.admin('reconcile');
  await until(
    'the thumbnails are back',
    () => app.count("inbox WHERE lane = 'render' AND state != 'done' AND state != 'dead'") === 0,
  );
  const paths = Object.keys(facts.answers).filter((each) => !/^\/s\/|history$/.test(each));
  await assertWhole(app, facts, await app.withToken('ann', 'admin'), paths);
});

test('a purge takes no companion whose pair has not been checked', async (t) => {
  const { app } = unpack(t);
  await app.admin('pause', 'render');
  await app.start();
  const cat = await app.withToken('cat', 'write');
  const { statusUrl } = expect(200, await cat.get('/photos?q=false&kind=photo'))[0];
  expect(204, await cat.delete(`${statusUrl}?permanent=true`));
  await app.admin('resume', 'all');
  await idle(app);
  const left = Object.keys(await tiles(cat, '&q=false'));
  assert.ok(left.includes('false.dng') && left.includes('false.mov'), `${left}`);
});

test('a dead job, a rerender and a rescan of that release go on after the upgrade', async (t) => {
  const { app } = unpack(t);
  const [{ ready, files }] = app.sql(`
    INSERT OR REPLACE INTO meta VALUES ('rerenders', 1), ('rerender_next_key', 2);
    DELETE FROM rescans;
    INSERT INTO rescans (is_automatic, last_sha256, files, started_ms) VALUES (0, '8', 1000, 1);
    SELECT (SELECT count(*) FROM versions WHERE status = 'ready' AND key >= 2) AS ready,
      (SELECT count(DISTINCT sha256) FROM versions WHERE sha256 > '8'
       AND status IN ('scanning', 'scanned', 'ready', 'failed', 'superseded')) AS files;`);
  await app.start();
  await until('the rerender has ended', () => app.count('versions WHERE revision = 3') === ready);
  assert.equal(app.count('versions WHERE revision = 2'), 1, 'the first was behind its cursor');
  await app.admin('resume', 'all');
  const rescanned = await until('the rescan has ended', async () => {
    const { rescan } = await app.admin('status');
    return rescan.state === 'done' && rescan;
  });
  assert.equal(rescanned.files, 1000 + files);

  const [letter] = await app.admin('dlq', 'list');
  assert.equal(letter.event.eventType, 'RenderRequested');
  await app.admin('dlq', 'replay', letter.id);
  const lettersOfEvent = `dead_letters JOIN inbox ON inbox.key = inbox_key
    JOIN outbox ON sequence = event_sequence WHERE event_id = '${letter.event.eventId}'`;
  await until('the same job has run again', () => app.count(lettersOfEvent) === 2);
});

test("that release's dates are repaired, and worked out from today's sources", async (t) => {
  const { app, facts } = unpack(t);
  const [typed, imported, named] = facts.answers['/photos'].filter((it) => it.status === 'ready');
  const keyOf = ({ id }) => `(SELECT key FROM photos WHERE id = '${id}')`;
  const edit = (photo, time, offset) =>
    `UPDATE photos SET edited_wall_s = unixepoch('${time}'), edited_offset_minutes = ${offset},
       sort_ms = 1000 * unixepoch('${time}') WHERE key = ${keyOf(photo)};`;
  app.sql(`${edit(typed, '0098-05-01 10:00', 'NULL')} ${edit(imported, '2024-01-01 03:00', 0)}
    INSERT INTO import_marks VALUES (${keyOf(imported)}, 'instant ${Date.UTC(2024, 0, 1, 3)}');
    UPDATE photos SET edited_wall_s = NULL WHERE key = ${keyOf(named)};
    UPDATE versions SET filename = 'IMG-20200314-WA0007.jpg', taken_wall_s = NULL
      WHERE photo_key = ${keyOf(named)};`);
  await app.start();
  const ann = await app.withToken('ann', 'write');
  const dateOf = async ({ id }) => {
    const { sortAt, dateSource } = await ann.settled(id);
    return `${sortAt} ${dateSource}`;
  };
  assert.equal(await dateOf(typed), '1998-05-01T10:00:00 edit');

  expect(200, await ann.request('PATCH', '/account', { timeZone: 'America/Los_Angeles' }));
  await until('no date is stale', () => app.count('stale_dates') === 0);
  assert.equal(await dateOf(imported), '2023-12-31T19:00:00-08:00 sidecar');
  assert.equal(await dateOf(named), '2020-03-14T00:00:00 name');
  assert.deepEqual((await app.admin('fsck')).findings, []);
});
