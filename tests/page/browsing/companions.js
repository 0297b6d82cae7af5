// A tile that stands for several files says so, and they can be parted.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { DavClient, families, tiles, uniqueXmp } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, share } from '../../support/links.js';
import { pictureTaken, rawTaken, uniqueMovie } from '../../support/pairs.js';
import { becomes } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { startSignedIn } from '../start.js';

const TAKEN = '2024:04:04 10:00:00';

/** A picture with its clip, its RAW file and its sidecar. */
async function addStack(client) {
  const dav = new DavClient(client);
  await dav.put('a.jpg', pictureTaken(TAKEN));
  await dav.put('a.mov', uniqueMovie(2, { utc: '2024-04-04T08:00:01Z' }));
  await dav.put('a.dng', rawTaken.dng(TAKEN));
  await dav.put('a.jpg.xmp', uniqueXmp());
  return (await tiles(client))['a.jpg'];
}

const namesIn = async (locator) => (await locator.innerText()).match(/a\.[.a-z]+[a-z]/g).sort();
const COMPANIONS = ['a.dng', 'a.jpg.xmp', 'a.mov'];

test('the tile, the message and both questions say what goes along', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, { prepare: addStack });
  await visit.sees('RAW +2', page.getByRole('img', { name: /^Kept together with/ }));
  await page.getByRole('checkbox', { name: 'Select a.jpg' }).click();
  await visit.button('Move to trash').click();
  assert.deepEqual(await namesIn(page.getByText('1 photo moved to the trash, with')), COMPANIONS);

  await visit.follow('Trash');
  await visit.sees('RAW +2');
  await visit.button('Empty trash').click();
  assert.deepEqual(await namesIn(page.getByRole('dialog')), COMPANIONS);
  await visit.answer('Close');
  await page.getByRole('checkbox', { name: 'Select a.jpg' }).click();
  await visit.button('Delete for good').click();
  assert.deepEqual(await namesIn(page.getByRole('dialog')), COMPANIONS);
  await visit.answer('Delete');
  await visit.sees('1 photo deleted for good, with');
  assert.deepEqual([await families(ann), await families(ann, '&trash=true')], [{}, {}]);
});

test('each kind of companion can be detached in the viewer, and outlives the picture', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, { prepare: addStack, device: PHONE });
  const viewer = await visit.openViewer('a.jpg');
  await visit.button('Details').click();
  await visit.button('Detach a.mov').scrollIntoViewIfNeeded();
  await visit.assertAccessible();
  await visit.assertFitsScreen();

  const question = page.getByRole('dialog', { name: 'Detach this file?' });
  for (const name of COMPANIONS) {
    await visit.button(`Detach ${name}`).click();
    await visit.sees(name, question);
    await question.getByRole('button', { name: 'Detach' }).click();
    await visit.button(`Detach ${name}`).waitFor({ state: 'detached' });
    await visit.hasFocus(viewer.getByRole('region', { name: 'Details' }));
  }
  await visit.button('Hide details').click();
  await viewer.getByRole('button', { name: 'Close' }).click();
  await visit.thumbnail('a.mov');
  for (const name of ['a.dng', 'a.jpg.xmp']) await visit.problem(name).waitFor();
  await becomes(() => page.getByRole('img', { name: /^Kept together/ }).count(), 0);

  expect(204, await ann.delete(`/photos/${(await tiles(ann))['a.jpg'].id}?permanent=true`));
  assert.deepEqual(Object.keys(await families(ann)).sort(), COMPANIONS);
});

test('a file without a thumbnail names its sidecar, which can be detached too', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, { device: PHONE });
  const dav = new DavClient(ann);
  await dav.put('a.dng', rawTaken.dng(TAKEN));
  await dav.put('a.xmp', uniqueXmp());
  const mark = page.getByRole('img', { name: 'Kept together with a.xmp' });
  await mark.waitFor();
  await visit.assertAccessible();
  await visit.openViewer('a.dng');
  await visit.button('Details').click();
  await visit.button('Detach a.xmp').click();
  await visit.button('Detach').click();
  await mark.waitFor({ state: 'detached' });
  await visit.button('Hide details').click();
  assert.deepEqual(await families(ann), { 'a.dng': [], 'a.xmp': [] });
});

test('a companion that is trashed alone is listed in the trash, and can be restored', async (t) => {
  const { ann, visit, page } = await startSignedIn(t);
  const { companions } = await addStack(ann);
  await visit.sees('RAW +2');
  for (const { id } of companions) expect(204, await ann.delete(`/photos/${id}`));
  await page
    .getByText(/^(RAW|LIVE|XMP)/)
    .first()
    .waitFor({ state: 'detached' });

  await visit.follow('Trash');
  await visit.thumbnail('a.mov');
  for (const name of ['a.dng', 'a.jpg.xmp']) {
    await visit.sees('30 days', visit.tiles.filter({ has: visit.problem(name) }));
  }
  for (const name of COMPANIONS) {
    await page.getByRole('checkbox', { name: `Select ${name}` }).click();
  }
  await visit.button('Restore').click();
  await visit.sees('The trash is empty');
  await visit.follow('Photos');
  await visit.sees('RAW +2');
  await becomes(() => visit.tiles.count(), 1);
});

test('equal files from guests are one tile, which credits everyone', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, { settings: {} });
  const bob = await app.addUser('bob', { password: true });
  const bytes = uniqueJpeg();
  const album = await albumOf(ann, 'Party', [await ann.addReady(bytes, 'cake.jpg')]);
  expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, {}));
  const link = await share(ann, { albumId: album.id, allowUpload: true, allowView: true });
  for (const name of ['Gus', 'Ida']) await (await guestOf(app, link, name)).add(bytes);

  async function assertOneTileAt(address, ...credits) {
    await visit.goto(address);
    await visit.thumbnail('cake.jpg');
    assert.equal(await visit.tiles.count(), 1, address);
    await visit.openViewer('cake.jpg');
    await visit.button('Details').click();
    for (const credit of credits) await visit.sees(credit, page.getByLabel('Details'));
    await visit.button('Hide details').click();
  }

  await assertOneTileAt(`/app/albums/${album.id}`, 'Gus and Ida');
  await visit.button('Add to favourites').click();
  await visit.button('Remove from favourites').waitFor();
  await assertOneTileAt('/app/favourites', 'Gus and Ida');
  await assertOneTileAt('/app/search?q=ida', 'Gus and Ida');
  await assertOneTileAt(new URL(link.url, visit.origin).pathname, 'Gus and Ida');
  await visit.signIn(bob.name);
  await assertOneTileAt(`/app/albums/${album.id}`, 'Gus and Ida', 'Owns this photo');
});
