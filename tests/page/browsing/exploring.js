// The Explore page, "On this day", and the review of look-alikes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, idsAt, share } from '../../support/links.js';
import { scene, smallCopy } from '../../support/scenes.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { MARKUP } from '../library.js';
import { carryOn } from '../start.js';

async function addWith(client, name, fields, bytes = uniqueJpeg()) {
  const { id } = await client.addReady(bytes, name);
  return expect(200, await client.request('PATCH', `/photos/${id}`, fields));
}

test('Explore lists places, people and tags, and leads to their photos', async (t) => {
  const prepare = async (ann) => {
    const place = { latitude: 48.137, longitude: 11.575 };
    await addWith(ann, 'square.jpg', { place, people: ['Mira'], tags: [`${MARKUP} & co`] });
    await addWith(ann, 'home.jpg', { people: ['Mira'] });
  };
  const { visit, page } = await carryOn(t, { prepare, device: PHONE });
  for (const [section, name, count] of [
    ['Places', 'Munich', 1],
    ['People', 'Mira', 2],
    ['Tags', MARKUP, 1],
  ]) {
    await visit.follow('Explore');
    const link = page.getByRole('region', { name: section }).getByRole('link', { name });
    await visit.picture(link);
    await visit.assertFitsScreen();
    await link.click();
    await visit.button('square.jpg').waitFor();
    await becomes(() => page.locator('.grid > li').count(), count);
  }
  await visit.follow('Explore');
  await page.getByRole('region', { name: 'Tags' }).waitFor();
  await visit.assertAccessible();
  await page.getByRole('main').getByRole('link', { name: 'Look-alikes' }).click();
  await visit.sees('1 group');
  await visit.assertFitsScreen();
});

test('"On this day" shows earlier years, and never moves a timeline that is in view', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  await visit.installClock();
  await page.clock.setSystemTime(new Date().setUTCHours(12)); // far from midnight
  await visit.sees('No photos yet');
  await page.locator('.on-this-day').waitFor({ state: 'detached' });
  const [year, day] = await page.evaluate(() => {
    const today = new Date().toLocaleDateString('sv');
    return [Number(today.slice(0, 4)), today.slice(5)];
  });
  const then = await addWith(ann, 'then.jpg', { takenAt: `${year - 4}-${day}T12:00:00` });
  await addWith(ann, 'vague.jpg', { takenAt: `${year - 8}-${day.slice(0, 2)}` });
  await addWith(ann, 'today.jpg', { takenAt: `${year}-${day}T00:00:01` });
  await visit.button('today.jpg').waitFor();
  const strip = page.getByRole('region', { name: 'On this day' });
  await becomes(() => strip.count(), 0);

  await visit.follow('Albums');
  const held = [];
  await page.route('**/months?onThisDay=*', (route) => held.push(route), { times: 1 });
  await visit.follow('Photos');
  await visit.button('today.jpg').waitFor();
  const opacity = () => page.locator('.timeline').evaluate((it) => getComputedStyle(it).opacity);
  assert.equal(await opacity(), '0');
  await (await until('the page has asked', () => held[0])).continue();
  await visit.picture(strip.getByRole('link', { name: '4 years ago' }));
  assert.deepEqual([await strip.getByRole('link').count(), await opacity()], [1, '1']);
  await visit.assertAccessible();
  await strip.getByRole('link').click();
  await visit.button('today.jpg').waitFor({ state: 'detached' });
  await visit.button('then.jpg').waitFor();

  await page.goBack();
  await visit.thumbnail('today.jpg');
  await visit.picture(strip.getByRole('link'));
  const before = await page.locator('.timeline').boundingBox();
  expect(204, await ann.delete(`/photos/${then.id}`));
  await visit.sees('No photos of this day are left.', strip);
  assert.equal((await page.locator('.timeline').boundingBox()).y, before.y);
});

test('look-alikes go to the trash only as shown and chosen, and Undo takes it all back', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  const [pier, park] = [scene(1), scene(2)];
  const best = await ann.addReady(pier, 'pier.jpg');
  const copy = await addWith(ann, `${MARKUP}.jpg`, { caption: 'At dusk' }, smallCopy(pier));
  const album = await albumOf(ann, 'Trip', [copy]);
  await ann.addReady(park, 'park.jpg');
  await share(ann, { photoId: (await ann.addReady(smallCopy(park), 'linked.jpg')).id });
  await visit.follow('Look-alikes');
  const card = (name) => page.getByRole('region', { name: `Look-alikes of ${name}` });
  const press = (name, label) => card(name).getByRole('button', { name: label }).click();
  await visit.sees('Shared by a link', card('park.jpg'));
  await becomes(() => card('park.jpg').getByRole('button', { name: 'trash' }).count(), 0);
  await visit.assertAccessible();

  await press('pier.jpg', 'Compare pier.jpg');
  await visit.answer('Show the next');
  await visit.sees('2 of 2 · 320 × 240 · JPEG');
  await visit.answer('Close');

  await ann.addReady(smallCopy(pier, 400), 'late.jpg');
  await visit.button('Show new ones').waitFor();
  await press('pier.jpg', 'Move 1 photo to the trash');
  await visit.sees('1 photo moved to the trash');
  assert.deepEqual(await idsAt(ann, '/photos?trash=true'), [copy.id]);
  assert.equal((await ann.settled(best.id)).caption, 'At dusk');
  await page.getByLabel('Keep late.jpg').waitFor();

  await visit.button('Undo').click();
  await until('the album is as it was', async () => {
    return (await idsAt(ann, `/photos?album=${album.id}`)).join() === copy.id;
  });
  assert.equal((await ann.settled(best.id)).caption, null);

  await page.getByLabel(`Keep ${MARKUP}.jpg`).check();
  await page.getByLabel('Keep pier.jpg').uncheck();
  await page.getByLabel('Keep linked.jpg').uncheck();
  await visit.button('Clear up all 2 groups above').click();
  await visit.answer('Move to the trash');
  await visit.sees('3 photos moved to the trash');
  await visit.sees('No look-alikes');
  const left = expect(200, await ann.get('/photos')).map(({ filename }) => filename);
  assert.deepEqual(left.sort(), [`${MARKUP}.jpg`, 'park.jpg']);

  await visit.button('Undo').click();
  await card('park.jpg').waitFor();
  await press('park.jpg', 'Keep all');
  await card('park.jpg').waitFor({ state: 'detached' });
  assert.equal(expect(200, await ann.get('/similar')).length, 1);
});
