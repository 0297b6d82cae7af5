// Places in day headings and in the details, the dialog that sets one, and the Map page.
import assert from 'node:assert/strict';
import http from 'node:http';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { baseJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, share } from '../../support/links.js';
import { shutDown } from '../../support/shut-down.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { MARKUP } from '../library.js';
import { carryOn, openTab, startSignedIn } from '../start.js';

const MUNICH = { latitude: 48.137, longitude: 11.575 };
const SALZBURG = { latitude: 47.8, longitude: 13.044 };
const KYOTO = { latitude: 35.011, longitude: 135.768 };

async function addAt(client, name, place, takenAt = '2019-05-12T10:00') {
  const { id } = await client.addReady(uniqueJpeg(), name);
  return expect(200, await client.request('PATCH', `/photos/${id}`, { place, takenAt }));
}

async function addTrips(ann) {
  await addAt(ann, 'square.jpg', MUNICH);
  await addAt(ann, 'tower.jpg', MUNICH);
  await addAt(ann, 'castle.jpg', SALZBURG);
  await addAt(ann, 'temple.jpg', KYOTO, '2018-04-01T10:00');
}

const hostsOf = (visit) => [
  ...new Set(
    visit.requests
      .map((it) => new URL(it.url()))
      .filter((url) => url.host)
      .map((url) => url.origin),
  ),
];

test('headings name places, and the map, which loads when opened, leads to the photos of an area', async (t) => {
  const { visit, page } = await startSignedIn(t, { prepare: addTrips });
  await page.getByRole('heading', { name: /12 May 2019.*Munich and Salzburg$/ }).waitFor();
  await page.getByRole('heading', { name: /2018.*Kyoto$/ }).waitFor();
  const mapFiles = () => visit.requests.filter((it) => /leaflet|countries/.test(it.url()));
  assert.equal(mapFiles().length, 0);

  await visit.follow('Map');
  await visit.sees('4 photos in this area');
  await page.locator('.has-coasts .map-town').first().waitFor();
  assert.equal(mapFiles().length, 3);
  await visit.assertAccessible();
  await page.getByRole('button', { name: '1 photo at 35' }).press('Enter');
  await visit.button('temple.jpg').waitFor();
  await becomes(() => page.locator('.grid > li').count(), 1);

  await visit.goto('/app/map?at=48,12.3,7');
  await visit.sees('3 photos in this area');
  await page.getByRole('button', { name: '2 photos at 48' }).click();
  await visit.button('tower.jpg').waitFor();
  await becomes(() => page.locator('.grid > li').count(), 2);
  await page.goBack();
  await page.getByRole('link', { name: 'Show these photos' }).click();
  await visit.button('castle.jpg').waitFor();
  await becomes(() => page.locator('.grid > li').count(), 3);

  await visit.openViewer('castle.jpg');
  await visit.button('Details').click();
  await page.getByRole('link', { name: 'Show on the map' }).click();
  await visit.sees('1 photo in this area');
  assert.deepEqual(hostsOf(visit), [visit.origin]);
});

test('a place is set by a name or a pin, and removed, in the details', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: PHONE });
  const { id } = await ann.addReady(uniqueJpeg(), 'scan.jpg');
  const saved = async () => expect(200, await ann.get(`/photos/${id}`)).place;
  await visit.openViewer('scan.jpg');
  const details = page.getByRole('region', { name: 'Details' });
  if (!(await details.count())) await visit.button('Details').click();

  await visit.button('Add a place').click();
  await visit.button('Save').click();
  await visit.sees('Search for a town, or press the map');
  await page.getByLabel('Search for a town').fill('gothenb');
  await page.getByRole('button', { name: /^Göteborg, .*Sweden$/ }).click();
  await visit.assertAccessible();
  await visit.assertFitsScreen();
  await visit.button('Save').click();
  await details.locator('.small-map .map-pin').waitFor();
  const town = await saved();
  assert.equal(town.name, 'Göteborg');

  await visit.button('Edit place').click();
  const dialog = page.getByRole('dialog', { name: 'Edit place' });
  await dialog.getByRole('application').click({ position: { x: 270, y: 30 } });
  await dialog
    .getByRole('status')
    .getByText(/^(?!Göteborg).*Sweden$/)
    .waitFor();
  await visit.button('Save').click();
  await dialog.waitFor({ state: 'detached' });
  const pinned = await saved();
  assert.ok(pinned.latitude > town.latitude && pinned.longitude > town.longitude);
  await visit.sees(pinned.name, details);

  await visit.button('Edit place').click();
  await visit.button('Remove the place').click();
  await visit.sees('No place', details);
  assert.equal(await saved(), null);
  await visit.button('Hide details').click();
});

test('members get the tiles of map_tiles; a link shows a place only if allowed, and no tiles', async (t) => {
  const asked = [];
  const tiles = http.createServer((request, response) => {
    asked.push(request);
    response.end(baseJpeg());
  });
  await new Promise((listening) => tiles.listen(0, '127.0.0.1', listening));
  t.after(() => shutDown(tiles));
  const settings = {
    map_tiles: `http://tiles.test:${tiles.address().port}/{z}/{x}/{y}.jpg`,
    map_credit: MARKUP,
  };
  let album;
  const prepare = async (ann) => {
    album = await albumOf(ann, 'Trip', [await addAt(ann, 'square.jpg', MUNICH)]);
  };
  const { app, ann, visit, page } = await startSignedIn(t, { settings, prepare, at: '/app/map' });
  await page.locator('.leaflet-tile-loaded').first().waitFor();
  await visit.sees(MARKUP);
  const tile = await until('the tile of Munich', () =>
    asked.find(({ url }) => url === '/9/272/177.jpg'),
  );
  assert.equal(tile.headers.referer, `${visit.origin}/`);

  const visitor = await openTab(t, app);
  for (const allowLocation of [false, true]) {
    const link = await share(ann, { albumId: album.id, allowLocation });
    await visitor.goto(new URL(link.url).pathname);
    await visitor.openViewer('square.jpg');
    if (!allowLocation) await visitor.button('Details').click(); // which the tab remembers
    await visitor.sees('square.jpg', visitor.page.getByRole('region', { name: 'Details' }));
    if (allowLocation) await visitor.page.locator('.has-coasts .map-pin').waitFor();
    const markup = await visitor.page.content();
    assert.deepEqual(
      [/Munich/.test(markup), /48\.137/.test(markup), /small-map/.test(markup)],
      Array(3).fill(allowLocation),
    );
  }
  assert.deepEqual(hostsOf(visitor), [visitor.origin]);
});
