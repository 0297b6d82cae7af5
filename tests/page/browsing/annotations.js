// Titles, tags, people and ratings show in the details and lead to searches, and the archive has a page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { PHONE } from '../chromium.js';
import { MARKUP } from '../library.js';
import { startSignedIn } from '../start.js';

const TAGS = [
  '-XMP:Title=Breakwater',
  '-XMP:HierarchicalSubject=Travel|Portugal',
  `-XMP:Subject=${MARKUP}`,
  '-XMP:PersonInImage=Mira',
  '-XMP:Rating=4',
];

async function addTwo(client) {
  await client.addReady(withTags(uniqueJpeg(), ...TAGS), 'pier.jpg');
  await client.addReady(uniqueJpeg(), 'plain.jpg');
}

test('the details show what the file says, edit it, and search by a tag', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, { prepare: addTwo, device: PHONE });
  await visit.openViewer('pier.jpg');
  await visit.button('Details').click();
  for (const text of ['Breakwater', 'Travel/Portugal', MARKUP, 'Mira']) await visit.sees(text);
  await page.getByRole('img', { name: '4 of 5 stars' }).waitFor();
  await visit.assertAccessible();
  await visit.assertFitsScreen();

  await visit.button('Edit title and tags').click();
  await page.getByRole('textbox', { name: 'People' }).fill('Mira\n\n Smith, Ali ');
  await visit.answer('Save');
  await visit.sees('Smith, Ali');
  const [{ people, rating }] = expect(200, await ann.get('/photos?q=smith'));
  assert.deepEqual([people, rating], [['Mira', 'Smith, Ali'], 4]);

  await page.getByRole('link', { name: 'Travel/Portugal' }).click();
  await visit.sees('1 photo');
  await visit.button('Remove the filter Tag: Travel/Portugal').click();
  await visit.sees('2 photos');
});

test('an archived photo leaves the timeline for the archive, and comes back', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, { prepare: addTwo });
  await visit.openViewer('plain.jpg');
  await visit.button('Details').click();
  await visit.button('Archive').click();
  await visit.sees('1 photo moved to the archive');
  await page.goBack();
  await page.getByRole('checkbox', { name: 'Select plain.jpg' }).waitFor({ state: 'detached' });

  await page.getByRole('link', { name: 'Archived photos' }).click();
  await page.getByRole('checkbox', { name: 'Select plain.jpg' }).click();
  await visit.button('Unarchive').click();
  await visit.sees('The archive is empty');
  assert.equal(expect(200, await ann.get('/photos')).length, 2);
});
