// Files without a thumbnail, and the tiles around them.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueXmp } from '../../support/dav.js';
import { eicar, pipe, uniqueJpeg, uniqueWav } from '../../support/fixtures.js';
import { albumOf, share } from '../../support/links.js';
import { uniqueMovie } from '../../support/pairs.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { addAt, plainPng } from '../library.js';
import { carryOn, openTab } from '../start.js';

test('a sound recording is a calm tile that opens, is edited and is shared', async (t) => {
  const { app, ann, visit, page } = await carryOn(t);
  const picture = await addAt(ann, '2020-05-20T12:00:00', 'heron.jpg');
  const bytes = uniqueWav();
  const sound = await addAt(ann, '2020-05-19T12:00:00', 'memo.wav', bytes);
  await visit.sees('2 photos');
  const face = await visit.problem('memo.wav').innerText();
  assert.deepEqual(face.split(/\n+/), ['Sound recording', 'memo.wav', '19 May 2020']);
  await visit.assertAccessible();

  const viewer = await visit.openViewer('heron.jpg');
  await visit.button('Next').click();
  await visit.sees('It has no picture to show', viewer);
  await becomes(() => visit.button('Try again').count(), 0);
  const link = viewer.getByRole('link', { name: /^Download \(/ });
  assert.deepEqual(await visit.download(link), { name: 'memo.wav', bytes });
  await visit.assertAccessible();
  await visit.button('Details').click();
  await page.getByLabel('Caption').fill('Granny sings');
  await visit.button('Hide details').click();
  await visit.sees('Caption saved');
  await visit.button('Close').click();

  await visit.pick({ 'another.wav': uniqueWav() });
  await visit.sees(/^1 added$/);
  await visit.button('Done').click();

  const { id: albumId } = await albumOf(ann, 'Voices', [picture, sound]);
  const guest = await openTab(t, app);
  await guest.goto(new URL((await share(ann, { albumId, allowLocation: false })).url).pathname);
  await guest.sees('2 photos');
  await guest.sees('this link hides places', await guest.openViewer('memo.wav'));
  await becomes(() => guest.page.getByRole('link', { name: /^Download/ }).count(), 0);

  for (const [allowDownload, why] of [
    [true, 'this link hides places'],
    [false, 'does not allow downloads'],
  ]) {
    const alone = await share(ann, { photoId: sound.id, allowLocation: false, allowDownload });
    await guest.goto(new URL(alone.url).pathname);
    await guest.sees(why);
    await guest.page.getByRole('heading', { name: 'A sound recording' }).waitFor();
    await guest.sees('Granny sings');
    await becomes(() => guest.page.getByRole('link').count(), 0);
  }
});

test('a link to a video whose place cannot be removed says why it has no Download', async (t) => {
  const { app, ann } = await carryOn(t);
  const recipe = '-v error -f lavfi -i testsrc=s=64x48:d=0.2 -c:v mpeg2video -f mpeg -';
  const { id } = await ann.addReady(pipe('ffmpeg', recipe.split(' ')), 'clip.mpg');
  const guest = await openTab(t, app);
  await guest.goto(new URL((await share(ann, { photoId: id, allowLocation: false })).url).pathname);
  await guest.sees('this link hides places');
  await becomes(() => guest.page.getByRole('link').count(), 0);
  await guest.page.getByRole('heading', { name: 'A video' }).waitFor();
  const viewer = await guest.openViewer('clip.mpg');
  await guest.button('Download').click({ force: true });
  await guest.sees('this link hides places', viewer);
});

test('on a phone, a tile beside an error keeps its shape, and a duration stays clear', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: PHONE });
  await addAt(ann, '2020-05-20T12:00:00', 'virus.jpg', eicar());
  await addAt(ann, '2020-05-20T11:00:00', 'tall.png', plainPng('550x1000'));
  await addAt(ann, '2020-05-19T12:00:00', 'clip.mov', uniqueMovie());
  await visit.thumbnail('clip.mov');
  const tall = await visit.button('tall.png').boundingBox();
  assert.ok(tall.width / tall.height > 0.5, `${tall.width} x ${tall.height}`);

  const tile = visit.tiles.filter({ has: visit.button('clip.mov') });
  await tile.evaluate((it) => Object.assign(it.style, { width: '72px' })); // as a portrait video's
  await visit.button('tall.png').press('x');
  const circle = await tile
    .getByRole('checkbox', { name: 'Select clip.mov' })
    .locator('svg')
    .boundingBox();
  const badge = await tile.locator('.tile-motion').boundingBox();
  assert.ok(badge.y >= circle.y + circle.height || badge.x >= circle.x + circle.width);
  await page.keyboard.press('Escape');
});

test('sidecars join the pictures of their own folders, and count as added', async (t) => {
  const { ann, visit } = await carryOn(t);
  const folder = (large) =>
    visit.saveFolder({
      'May/a.jpg': uniqueJpeg(),
      'May/a.xmp': uniqueXmp(),
      'June/a.jpg': uniqueJpeg(randomBytes(large ? 9 << 20 : 0)),
      'June/a.jpg.xmp': uniqueXmp(),
    });
  await visit.drop([folder(true)]);
  await visit.sees(/^4 added$/);
  await visit.choose(folder(false), visit.button('Upload a folder'));
  await visit.sees(/^8 added$/);
  await visit.pick({ 'b.jpg': uniqueJpeg(), 'b.xmp': uniqueXmp() });
  await visit.sees(/^10 added$/);
  await visit.sees('Added, with its photo', visit.upload('b.xmp'));
  await visit.sees('5 photos');
  const photos = expect(200, await ann.get('/photos'));
  assert.deepEqual(
    photos.map(({ companions }) => companions.length),
    [1, 1, 1, 1, 1],
  );
  await visit.button('Done').click();
});

test('a replacement that has failed shows on the tile, and among the versions', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  const { id } = await ann.add(uniqueJpeg(), 'heron.jpg');
  const viewer = await visit.openViewer('heron.jpg');
  await visit.button('More').click();
  const replace = page.getByRole('menuitem', { name: 'Replace' });
  await visit.choose(visit.save({ 'memo.wav': uniqueWav() }), replace);
  await until('it fails', async () => expect(200, await ann.get(`/photos/${id}`)).pending?.reason);
  await visit.button('Details').click();
  await visit.sees(/Version 2\s+Unsupported format/, viewer);
  await visit.button('Hide details').click();
  await visit.button('Close').click();
  await page.getByRole('img', { name: 'The replacement failed' }).waitFor();
  await visit.sees(/^1 failed$/);
  await visit.button('Done').click();
});
