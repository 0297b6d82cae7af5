import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { carryOn, startSignedIn } from '../start.js';

const TITLE = '<b>Été</b> 2024';

const namesIn = async (client, albumId) =>
  expect(200, await client.get(`/photos?album=${albumId}`))
    .map((photo) => photo.filename)
    .sort();

async function chooseFrom({ page }, menu, item) {
  await page.getByRole('button', { name: menu, exact: true }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

async function select({ page }, name) {
  await page.getByRole('button', { name, exact: true }).click({ modifiers: ['Control'] });
}

test('an album is made, filled, given a cover, downloaded, renamed and deleted', async (t) => {
  const { ann, visit, page } = await carryOn(t, {
    prepare: (client) => client.add(uniqueJpeg(), 'old.jpg'),
  });
  await page.getByRole('link', { name: 'Albums' }).click();
  await visit.button('Create an album').click();
  await visit.answer('Create album', { Title: TITLE });
  await visit.sees('This album is empty');
  const [{ id }] = expect(200, await ann.get('/albums'));
  const album = async () => expect(200, await ann.get(`/albums/${id}`));

  await visit.drop(visit.save({ 'new.jpg': uniqueJpeg() }));
  await visit.thumbnail('new.jpg');
  await page.getByRole('link', { name: 'Photos', exact: true }).click();
  await visit.pick({ 'outside.jpg': uniqueJpeg() });
  await visit.sees(/^2 added$/);
  await visit.button('Done').click();

  await select(visit, 'old.jpg');
  await visit.button('Add to album').click();
  await page.getByLabel('Find an album').fill('ete');
  await page.getByRole('button', { name: TITLE }).waitFor();
  await visit.assertAccessible();
  await page.getByRole('button', { name: TITLE }).click();
  await visit.button('View').click();
  await visit.sees('2 photos');
  assert.deepEqual(await namesIn(ann, id), ['new.jpg', 'old.jpg']);

  await select(visit, 'old.jpg');
  await chooseFrom(visit, 'More', 'Use as cover');
  await visit.sees('Cover changed');
  const { coverPhotoId } = await album();
  assert.equal((await ann.settled(coverPhotoId)).filename, 'old.jpg');

  await select(visit, 'new.jpg');
  await chooseFrom(visit, 'More', 'Remove from album');
  await visit.button('new.jpg').waitFor({ state: 'detached' });
  await visit.button('Undo').click();
  await visit.thumbnail('new.jpg');

  await visit.button('Album options').click();
  const zipped = await visit.downloadNames(page.getByRole('menuitem', { name: 'Download all' }));
  assert.deepEqual(zipped, ['new.jpg', 'old.jpg']);

  await chooseFrom(visit, 'Album options', 'Rename');
  await visit.answer('Rename', { Title: `${TITLE}!` });
  await page.getByRole('heading', { name: `${TITLE}!` }).waitFor();
  await page.getByRole('link', { name: 'All albums' }).click();
  const card = page.getByRole('link', { name: TITLE });
  await visit.picture(card, new RegExp(coverPhotoId));
  await visit.assertAccessible();

  await card.click();
  await chooseFrom(visit, 'Album options', 'Delete album');
  await visit.answer('Delete album');
  await visit.sees('No albums yet');
  assert.equal(expect(200, await ann.get('/photos')).length, 3);
});

test('a member views, then adds, and leaves with their photos', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, { device: PHONE });
  const bob = await app.addUser('bob');
  await ann.add(uniqueJpeg(), 'anns.jpg');

  await visit.openViewer('anns.jpg');
  await visit.button('Add to album').click();
  await page.getByLabel('Find an album').fill('Hers');
  visit.expectErrors(/ERR_FAILED/);
  await page.route(/\/albums\/[\w-]+\/photos$/, (route) => route.abort(), { times: 1 });
  await page.keyboard.press('Enter');
  await visit.sees('could not be reached');
  await page.keyboard.press('Enter');
  await visit.button('View').click();
  assert.equal(
    expect(200, await ann.get('/albums')).length,
    1,
    'a second try makes no second album',
  );
  await visit.button('People').click();
  await page.getByLabel('bob').selectOption('Can view');
  await visit.assertAccessible();
  await visit.button('Save').click();
  await visit.sees('Shared with bob');
  const [hers] = expect(200, await bob.get('/albums'));
  assert.deepEqual([hers.title, hers.role, hers.photoCount], ['Hers', 'view', 1]);

  await visit.button('People').click();
  await page.getByLabel('bob').selectOption('No access');
  await visit.button('Save').click();
  await until('bob is out', async () => (await bob.get(`/albums/${hers.id}`)).status === 404);

  const photoIds = [(await bob.add(uniqueJpeg(), 'bobs.jpg')).id];
  const { id } = expect(201, await bob.post('/albums', { title: 'His', photoIds }));
  const invite = (role) => bob.request('PUT', `/albums/${id}/members/${ann.name}`, { role });
  expect(200, await invite('view'));
  await page.getByRole('link', { name: 'All albums' }).click();
  await page.getByRole('region', { name: 'Shared with you' }).getByRole('link').click();
  await visit.thumbnail('bobs.jpg');
  await becomes(() => visit.button('Share link').count(), 0);
  await visit.pick({ 'as-viewer.jpg': uniqueJpeg() });
  await visit.sees(/^1 added$/);

  expect(200, await invite('add'));
  await page.locator('.album-head.add').waitFor();
  await visit.pick({ 'as-adder.jpg': uniqueJpeg() });
  await visit.thumbnail('as-adder.jpg');
  assert.deepEqual(await namesIn(bob, id), ['as-adder.jpg', 'bobs.jpg']);

  await chooseFrom(visit, 'Album options', 'Leave album');
  await visit.answer('Leave album');
  await visit.sees('You have left');
  assert.deepEqual(await namesIn(bob, id), ['bobs.jpg']);
  visit.expectErrors(/status of 404/);
  await visit.goto(`/app/albums/${id}`);
  await visit.sees('There is no such album');
});
