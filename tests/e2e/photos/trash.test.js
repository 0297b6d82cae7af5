// Many photos at once, the purge of the trash, and legal holds.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { Appliance, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { idsAt } from '../../support/links.js';
import { DAY_MS } from '../../support/maintenance.js';
import { checkAndClose, finish, times, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

describe('the trash', () => {
  let app;
  let ann;
  const batch = async (action, photos) =>
    expect(200, await ann.post('/photos/batch', { action, photoIds: photos.map(({ id }) => id) }));
  const isStored = ({ sha256 }) => app.files('originals').some((file) => file.endsWith(sha256));
  const freed = (photo) => until('its bytes are freed', () => !isStored(photo));

  async function age(photo, days, settings = {}) {
    await app.stop();
    app.sql(`UPDATE photos SET deleted_steady = deleted_steady - ${days * DAY_MS}
             WHERE id = '${photo.id}';`);
    Object.assign(app.settings, settings);
    await app.start();
    await app.admin('reconcile');
  }

  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => checkAndClose(app));

  test('a purge of what was seen in the trash spares a photo that has left it since', async () => {
    const photos = [await ann.add(uniqueJpeg()), await ann.add(uniqueJpeg())];
    await batch('trash', photos);
    await batch('restore', [photos[0]]);
    const photoIds = photos.map(({ id }) => id);
    const purge = { action: 'purge', photoIds, onlyTrashed: true };
    assert.equal(expect(200, await ann.post('/photos/batch', purge)).count, 1);
    assert.deepEqual(await idsAt(ann, `/photos?ids=${photoIds}`), [photos[0].id]);
    await batch('purge', photos);
    const other = { ...purge, action: 'trash' };
    expectProblem(400, /only with the action purge/, await ann.post('/photos/batch', other));
  });

  test("a batch changes only the caller's photos, and can be undone", async () => {
    const bob = await app.addUser('bob');
    const bytes = uniqueJpeg();
    const [his, ...hers] = [
      await bob.add(bytes),
      await ann.add(bytes),
      await ann.add(uniqueJpeg()),
    ];
    assert.deepEqual(await batch('trash', [his, ...hers, { id: 'none' }]), { count: 2, held: [] });
    const trashed = await ann.settled(hers[0].id);
    assert.equal(Date.parse(trashed.purgeAt) - Date.parse(trashed.deletedAt), 30 * DAY_MS);
    assert.equal(expect(200, await ann.get('/months?trash=true'))[0].count, 2);
    await batch('restore', hers);
    await batch('favourite', hers);
    await batch('unfavourite', [hers[1]]);
    assert.deepEqual(await idsAt(ann, '/photos?favourite=true'), [hers[0].id]);

    await batch('purge', [his, ...hers]);
    await freed(hers[1]);
    assert.deepEqual((await bob.get(his.originalUrl)).bytes, bytes);
    expectProblem(400, /one of: trash/, await ann.post('/photos/batch', { action: 'burn' }));
  });

  test('photos are purged after trash_retention, and with 0 never', async () => {
    const [old, recent] = await times(2, () => ann.add(uniqueJpeg()));
    await batch('trash', [old, recent]);
    await age(old, 31, { trash_retention: '0' });
    assert.equal((await ann.settled(old.id)).purgeAt, null);
    await age(recent, 29, { trash_retention: '30d' });
    assert.deepEqual(await idsAt(ann, '/photos?trash=true'), [recent.id]);
    await freed(old);
    assert.deepEqual(expect(200, await ann.delete('/trash')), { count: 1, remaining: 0, held: 0 });
  });

  test('a legal hold stops every way of deleting for good, and is audited', async () => {
    const first = await ann.add(uniqueJpeg());
    const photo = await finish(ann, await transfer(ann, uniqueJpeg(), { replaces: first.id }));
    await app.admin('hold', 'set', photo.id, '--reason', 'case 7');
    expect(204, await ann.delete(photo.statusUrl));

    for (const path of ['?permanent=true', '/versions/1']) {
      const answer = await ann.delete(photo.statusUrl + path);
      expectProblem(409, /legal hold/, answer);
      assert.equal(answer.json.code, 'legal_hold');
    }
    assert.deepEqual(await batch('purge', [photo]), { count: 0, held: [photo.id] });
    assert.deepEqual(expect(200, await ann.delete('/trash')), { count: 0, remaining: 0, held: 1 });
    assert.match(
      (await app.cli(['user', 'remove', 'ann', '--delete-photos'])).stderr,
      /legal hold/,
    );
    await age(photo, 400);
    const held = await ann.settled(photo.id);
    assert.deepEqual([held.hold, held.purgeAt, isStored(first)], [true, null, true]);

    await app.admin('hold', 'clear', photo.id);
    await app.admin('reconcile');
    await Promise.all([freed(first), freed(photo)]);
    const holds = (await app.admin('audit')).filter(({ action }) => action.startsWith('hold.'));
    assert.deepEqual(
      holds.map(({ action, subject, reason }) => [action, subject, reason]),
      [
        ['hold.clear', photo.id, null],
        ['hold.set', photo.id, 'case 7'],
      ],
    );
  });

  test('an earlier version can be removed, and the current one cannot', async () => {
    const first = await ann.add(uniqueJpeg());
    const photo = await finish(ann, await transfer(ann, uniqueJpeg(), { replaces: first.id }));
    expectProblem(409, /current version/, await ann.delete(`${photo.statusUrl}/versions/2`));
    expect(404, await ann.delete(`${photo.statusUrl}/versions/first`));
    expect(204, await ann.delete(`${photo.statusUrl}/versions/1`));
    await freed(first);
    assert.equal(expect(200, await ann.get('/account')).usedBytes, photo.size);
    assert.equal((await app.admin('explain', photo.id)).version, 2);
  });
});

/** Moves all of the trash 31 days back, with the server stopped. */
async function makeOverdue(app) {
  await app.stop();
  app.sql(`UPDATE photos SET deleted_steady = deleted_steady - ${31 * DAY_MS};`);
}

async function assertHasThirtyDays(app, client, photo) {
  await app.admin('reconcile');
  const { purgeAt } = expect(200, await client.get(photo.statusUrl));
  assert.equal(Math.round((Date.parse(purgeAt) - Date.now()) / DAY_MS), 30);
}

test('the trash of a restored snapshot starts its time again', async (t) => {
  const { app, ann } = await startWithMember(t);
  const photo = await ann.add(uniqueJpeg());
  expect(204, await ann.delete(photo.statusUrl));
  await makeOverdue(app);
  await app.admin('backup', `${app.folder}/backup`);

  const restored = new Appliance(t);
  await restored.admin('restore', `${app.folder}/backup`);
  await restored.start();
  await assertHasThirtyDays(restored, await restored.withToken('ann', 'read'), photo);
});

test('the trash of a disabled account waits for it', async (t) => {
  const { app, ann } = await startWithMember(t);
  const photo = await ann.add(uniqueJpeg());
  expect(204, await ann.delete(photo.statusUrl));
  await app.admin('user', 'disable', 'ann');
  await makeOverdue(app);
  await app.start();
  await app.admin('reconcile');
  await app.admin('user', 'enable', 'ann');
  await assertHasThirtyDays(app, ann, photo);
});
