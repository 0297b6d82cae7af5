import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { expect } from '../../support/client.js';
import { truncatedJpeg } from '../../support/fixtures.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE, stopIntercepting } from '../chromium.js';
import { addAt, addDays, plainPng } from '../library.js';
import { carryOn, startSignedIn } from '../start.js';

const numbered = (...numbers) => numbers.map((number) => `${number}.jpg`);

/** Waits until these are the photos whose boxes match `selector`. */
async function hasBoxes(page, selector, names) {
  const read = () =>
    page
      .locator(selector)
      .evaluateAll((all) => all.map((it) => it.ariaLabel.replace('Select ', '')));
  await until(`the page has ${names}`, async () => isDeepStrictEqual(await read(), names)).catch(
    async () => assert.deepEqual(await read(), names),
  );
}
const lists = (page, names) => hasBoxes(page, 'li > .tick', names);
const hasSelected = (page, names) => hasBoxes(page, 'li > .tick[aria-checked=true]', names);
const tick = (page, name) => page.getByRole('checkbox', { name: `Select ${name}` });

test('the keyboard alone moves, selects, trashes and undoes', async (t) => {
  const { visit, page } = await carryOn(t, { prepare: (ann) => addDays(ann, 6, 1) });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  // On the fixtures' own days of the year, "On this day" would be a further stop for Tab.
  await page.route('**/months?onThisDay=*', (route) => route.fulfill({ json: { data: [] } }));
  await page.reload(); // so that Tab starts from the top
  await visit.thumbnail('1.jpg');
  await press('Tab', 'Enter', 'Tab', 'Tab');
  await visit.hasFocus(visit.button('1.jpg'));
  await press('ArrowRight', 'Shift+ArrowRight', 'ArrowRight', 'ArrowRight', 'x');
  await hasSelected(page, numbered(2, 3, 5));
  await press('Escape', 'ArrowDown');
  await visit.hasFocus(visit.button('7.jpg'));
  await press('Control+a');
  await hasSelected(page, numbered(1, 2, 3, 4, 5, 6, 7));
  await press('d');
  await hasSelected(page, numbered(1, 2, 3, 4, 5, 6));

  await press('Delete');
  await visit.sees('6 photos moved to the trash');
  await lists(page, numbered(7));
  await visit.hasFocus(visit.button('7.jpg'));
  await press('Control+z');
  await lists(page, numbered(1, 2, 3, 4, 5, 6, 7));

  await press('?');
  await visit.sees('Select its day');
  await visit.assertAccessible();
  await press('Escape');
  await visit.dialogCloses();
  await press('/');
  await visit.hasFocus(page.getByRole('searchbox'));
});

test('photos are selected by click, shift and day, then downloaded and made favourites', async (t) => {
  const { visit, page } = await carryOn(t, { prepare: (ann) => addDays(ann, 3, 2, 1) });
  await tick(page, '2.jpg').click();
  await visit.button('4.jpg').click({ modifiers: ['Shift'] });
  await visit.button('3.jpg').click();
  await hasSelected(page, numbered(2, 4));
  await tick(page, '19 May 2020').click();
  await hasSelected(page, numbered(2, 4, 5));
  await visit.sees('3 selected');
  await visit.assertAccessible();
  assert.deepEqual(await visit.downloadNames(visit.button('Download')), numbered(2, 4, 5));
  await hasSelected(page, []);

  await tick(page, '20 May 2020').click();
  await visit.button('Add to favourites').click();
  await hasSelected(page, []);
  await visit.follow('Favourites');
  await lists(page, numbered(1, 2, 3));
  await tick(page, '1.jpg').click();
  await visit.button('Remove from favourites').click();
  await lists(page, numbered(2, 3));
  await tick(page, '2.jpg').click();
  assert.equal((await visit.download(visit.button('Download'))).name, '2.jpg');
});

test('a finger selects by resting on a photo, and then by tapping', async (t) => {
  const { visit, page } = await carryOn(t, {
    device: PHONE,
    prepare: (ann) => addDays(ann, 3),
  });
  const { x, y } = await visit.button('1.jpg').boundingBox();
  await visit.touch('touchStart', [{ x: x + 80, y: y + 60 }]);
  await visit.sees('1 selected');
  await visit.touch('touchEnd');
  await visit.button('3.jpg').tap();
  await hasSelected(page, numbered(1, 3));
});

test('a dialog looks the same from the selection’s bar and from the viewer’s', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: PHONE });
  await addDays(ann, 1);
  expect(201, await ann.post('/albums', { title: 'Coast' }));
  async function looks() {
    await visit.button('Add to album').click();
    const dialog = page.locator('.dialog');
    await visit.sees('Coast', dialog);
    const styles = await dialog
      .locator('*')
      .evaluateAll((all) =>
        all.map((it) => getComputedStyle(it)).map(({ color, fontSize }) => `${color} ${fontSize}`),
      );
    await dialog.getByRole('button', { name: 'Close' }).tap();
    return styles;
  }
  await tick(page, '20 May 2020').click();
  const fromSelection = await looks();
  await visit.button('Clear selection').click();
  await visit.openViewer('1.jpg');
  assert.deepEqual(await looks(), fromSelection);
});

test('search finds by words, narrows by filters, and is one step for Back', async (t) => {
  const [lake, broken, wide] = ['Génie lake 微信图片.jpg', 'lake (broken).jpg', 'lake-wide.png'];
  const { visit, page } = await carryOn(t, {
    device: PHONE,
    prepare: (ann) =>
      Promise.all([
        addAt(ann, '2022-03-04T12:00:00', lake),
        addAt(ann, '2021-03-04T12:00:00', broken, truncatedJpeg()),
        addAt(ann, '2020-03-04T12:00:00', wide, plainPng('900x100')),
        addAt(ann, '2019-03-04T12:00:00', 'town.jpg'),
      ]),
  });
  const box = page.getByRole('searchbox');
  for (const [words, names] of [
    ['genie', [lake]],
    ['"(broken*', [broken]],
    ['图片', [lake]],
    ['lake', [lake, broken, wide]],
  ]) {
    await box.fill(words);
    await lists(page, names);
  }
  await page.getByLabel('Status').selectOption('Ready');
  await lists(page, [lake, wide]);
  await page.getByLabel('To', { exact: true }).fill('2020-03-04');
  await page.reload();
  await lists(page, [wide]);
  await becomes(() => box.inputValue(), 'lake');
  await page.getByLabel('Kind').selectOption('Videos');
  await visit.sees('Nothing found');
  await visit.assertAccessible();
  await visit.assertFitsScreen();
  await visit.button('Clear filters').click();
  await lists(page, [lake, broken, wide]);
  await becomes(() => page.getByLabel('To', { exact: true }).inputValue(), '');

  await page.goBack();
  await visit.sees('4 photos');
  await becomes(() => box.inputValue(), '');
});

test('a failed action says why and keeps the selection; a page that cannot load says so', async (t) => {
  const { visit, page } = await startSignedIn(t, { prepare: (ann) => addDays(ann, 1) });
  visit.expectErrors(/ERR_FAILED/);
  await page.route(/\/photos\/batch$|trash-page\.js/, (route) => route.abort());
  await tick(page, '1.jpg').click();
  await visit.button('Move to trash').click();
  await visit.sees('could not be reached');
  await hasSelected(page, numbered(1));

  await visit.follow('Trash');
  await visit.sees('This could not be loaded');
  await stopIntercepting(page);
  await visit.button('Reload').click();
  await visit.sees('The trash is empty');
});

test('the trash restores, deletes for good and empties, but for what an admin holds', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, { admin: true, at: '/admin' });
  const photoIds = (await addDays(ann, 4)).map(({ id }) => id);
  expect(200, await ann.post('/photos/batch', { action: 'trash', photoIds }));
  async function setHold(action) {
    await visit.goto(`/admin#history/${photoIds[3]}`);
    await visit.button(action).click();
    await visit.answer(action, { Reason: 'Case 12' });
    await visit.dialogCloses();
    await visit.goto('/app/trash');
  }

  await setHold('Set a legal hold');
  await visit.sees('Deleted for good after 30 days');
  await visit.sees('On hold', visit.tiles.last());
  await tick(page, '1.jpg').click();
  await visit.button('Restore').click();
  await lists(page, numbered(2, 3, 4));
  await tick(page, '2.jpg').click();
  await visit.button('Delete for good').click();
  await visit.assertAccessible();
  await visit.answer('Delete');
  await lists(page, numbered(3, 4));
  await visit.button('Empty trash').click();
  await visit.answer('Delete all');
  await visit.sees('1 photo deleted for good. 1 photo is under a legal hold');
  await lists(page, numbered(4));

  await setHold('Lift the legal hold');
  await visit.button('Empty trash').click();
  await visit.answer('Delete all');
  await visit.sees('The trash is empty');
  await visit.follow('Photos');
  await lists(page, numbered(1));
  assert.equal(
    expect(200, await ann.get('/admin/audit')).filter((it) => it.reason === 'Case 12').length,
    2,
  );
});
