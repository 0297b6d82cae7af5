// The search box suggests filters, which show as chips, and results do not wait for their count.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { becomes } from '../../support/wait.js';
import { PHONE, stopIntercepting } from '../chromium.js';
import { addAt, MARKUP } from '../library.js';
import { carryOn } from '../start.js';

const MUNICH = { latitude: 48.137, longitude: 11.575 };

function prepare(ann) {
  const photos = [
    ['2019-05-12', { people: ['Mira'], place: MUNICH }],
    ['1999-12-05', { people: ['Mira'], tags: [`milk ${MARKUP}`] }],
    ['1999-12-06', { place: MUNICH }],
  ];
  return Promise.all(
    photos.map(async ([day, fields], n) => {
      const { id } = await addAt(ann, `${day}T12:00:00`, `${n}.jpg`);
      expect(200, await ann.request('PATCH', `/photos/${id}`, fields));
    }),
  );
}

const hasCount = (page, text) => page.locator('.page-head').getByText(text).waitFor();

test('suggestions are chosen by keyboard or by touch, and become chips', async (t) => {
  const { visit, page } = await carryOn(t, { device: PHONE, prepare });
  const box = page.getByRole('searchbox');
  const option = (name) => page.getByRole('listbox').getByRole('option', { name });
  const chip = (text) => visit.button(`Remove the filter ${text}`);

  await box.fill('mi');
  await option(MARKUP).waitFor();
  await page.getByText(/^\s*\d suggestions/).waitFor({ state: 'attached' });
  await box.press('ArrowDown');
  const active = page.getByRole('listbox').getByRole('option', { name: 'Mira', selected: true });
  assert.equal(await active.getAttribute('id'), await box.getAttribute('aria-activedescendant'));
  await visit.assertAccessible();
  await visit.assertFitsScreen();
  await box.press('Enter');
  await chip('Person: Mira').waitFor();
  await hasCount(page, '2 photos');
  await becomes(() => box.inputValue(), '');

  await box.fill('münch');
  await option('Munich').waitFor();
  await box.press('Escape');
  await page.getByRole('listbox').waitFor({ state: 'detached' });
  await box.press('ArrowDown');
  await option('Munich').click();
  await hasCount(page, '1 photo');

  await chip('Person: Mira').click();
  await hasCount(page, '2 photos');
  await box.fill('dec');
  await option('December 1999').click();
  await page.reload();
  await chip('Place: Munich').waitFor();
  await chip('Date: December 1999').waitFor();
  await hasCount(page, '1 photo');
});

test('the first results show while the months are still being counted', async (t) => {
  const { visit, page } = await carryOn(t, { device: PHONE, prepare });
  let release;
  const isReleased = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(/\/months\?.*q=mira/, async (route) => {
    await isReleased;
    await route.continue();
  });
  await page.getByRole('searchbox').fill('mira');
  await page.getByRole('searchbox').press('Enter');
  await page.getByRole('heading', { name: '“mira”' }).waitFor();
  await visit.thumbnail('1.jpg');
  release();
  await hasCount(page, '2 photos');
  await stopIntercepting(page);
});
