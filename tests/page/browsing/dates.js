import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { addAt } from '../library.js';
import { carryOn, startSignedIn } from '../start.js';

test('a year of two digits is not saved, and a partial date shows what is known', async (t) => {
  let photo;
  const { ann, visit, page } = await carryOn(t, {
    async prepare(owner) {
      photo = await owner.addReady(uniqueJpeg(), 'IMG-20200314-WA0007.jpg');
      await addAt(owner, '1987-01-01T12:00:00', 'new year.jpg');
    },
  });
  const viewer = await visit.openViewer(photo.filename);
  await visit.button('Details').click();
  await visit.sees('Saturday · From the file’s name', viewer);

  await visit.button('Edit date').click();
  const known = page.getByLabel('What is known');
  await known.selectOption('second');
  await page.getByLabel('Date and time').fill('0098-05-01T10:00');
  await visit.button('Save').click();
  await page.locator('input:user-invalid').waitFor();
  await known.selectOption('month');
  await page.getByLabel('Month', { exact: true }).selectOption('June');
  await page.getByLabel('Year', { exact: true }).fill('1987');
  await visit.assertAccessible();
  await visit.button('Save').click();
  await visit.sees('June 1987', viewer);
  assert.equal(visit.requestsBy('PATCH').length, 1);

  await visit.button('Edit date').click();
  await known.selectOption('year');
  await visit.button('Save').click();
  await page.getByRole('dialog', { name: 'Edit date' }).waitFor({ state: 'detached' });
  assert.equal((await ann.settled(photo.id)).datePrecision, 'year');
  await visit.button('Hide details').click();
  await visit.button('Close').click();
  await page.getByRole('checkbox', { name: 'Select 1987', exact: true }).click();
  await visit.sees('1 selected');
});

test("an account takes its browser's time zone once, and can change it", async (t) => {
  const { ann, visit, page } = await startSignedIn(t, {
    device: { timezoneId: 'America/Los_Angeles' },
    prepare: async (owner) => {
      const path = `/photos?modifiedAt=${Date.parse('2024-01-01T03:00:00Z')}`;
      await owner.settled(expect(202, await owner.post(path, uniqueJpeg())).id);
    },
  });
  await page.getByRole('heading', { name: '31 Dec 2023' }).waitFor();

  await visit.goto('/app/account');
  await visit.button('Change time zone').click();
  await page.getByRole('combobox', { name: 'Time zone' }).selectOption('Asia/Tokyo');
  await page.getByRole('dialog').getByRole('button', { name: 'Change time zone' }).click();
  await visit.sees('Time zone changed');
  await page.reload();
  await visit.sees('Asia/Tokyo');
  assert.equal(expect(200, await ann.get('/account')).timeZone, 'Asia/Tokyo');
});
