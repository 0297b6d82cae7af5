// Deleting takes what the person saw and was told of, and nothing else.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { idsAt } from '../../support/links.js';
import { addDays, multiply } from '../library.js';
import { carryOn, startSignedIn } from '../start.js';

const tick = (page, name) => page.getByRole('checkbox', { name: `Select ${name}` });
const change = async (client, action, photos) =>
  expect(200, await client.post('/photos/batch', { action, photoIds: photos.map(({ id }) => id) }));

test('a photo that is restored leaves the selection in the trash', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  const [undone, elsewhere, doomed] = await addDays(ann, 3);
  await change(ann, 'trash', [elsewhere, doomed]);
  await visit.button('2.jpg').waitFor({ state: 'detached' });
  await tick(page, '1.jpg').click();
  await visit.button('Move to trash').click();
  await visit.sees('1 photo moved to the trash');
  await visit.follow('Trash');
  await visit.thumbnail('1.jpg');
  await page.keyboard.press('Control+a');
  await visit.sees('3 selected');
  await visit.button('Undo').click();
  await visit.sees('2 selected');
  await change(ann, 'restore', [elsewhere]);
  await visit.sees('1 selected');
  await visit.button('Delete for good').click();
  await visit.answer('Delete');
  await visit.sees('The trash is empty');
  assert.deepEqual(await idsAt(ann, '/photos'), [undone.id, elsewhere.id]);
});

test('emptying the trash spares what has left it, and what came into it unseen', async (t) => {
  const { ann, visit } = await carryOn(t);
  const [restored, unseen, doomed] = await addDays(ann, 3);
  await change(ann, 'trash', [restored, doomed]);
  await visit.follow('Trash');
  await visit.thumbnail('3.jpg');
  await visit.button('Empty trash').click();
  await visit.sees('2 photos will be deleted for good');
  await change(ann, 'restore', [restored]);
  await change(ann, 'trash', [unseen]);
  await visit.answer('Delete all');
  await visit.sees('1 photo deleted for good. 1 photo had already left the trash.');
  assert.deepEqual(await idsAt(ann, '/photos'), [restored.id]);
  assert.deepEqual(await idsAt(ann, '/photos?trash=true'), [unseen.id]);
});

test('a selection also drops photos that are far from the window', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, {
    settings: {},
    async prepare(client) {
      await client.addReady(uniqueJpeg());
      await client.appliance.stop();
      multiply(client.appliance, { count: 700, newest: '2020-05-01', stepMs: 4 * 3_600_000 });
      await client.appliance.start();
    },
  });
  await visit.thumbnail('1.jpg');
  await page.keyboard.press('Control+a');
  await visit.sees('701 selected');
  await change(ann, 'trash', expect(200, await ann.get('/photos?skip=699')));
  await visit.sees('699 selected');
});
