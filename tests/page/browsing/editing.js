// Edits of a selection and their undoing, rotation in the viewer, and an album's description and order.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { assertQuartersOf, BLUE, RED } from '../../support/colours.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, share } from '../../support/links.js';
import { uniqueMovie } from '../../support/pairs.js';
import { embeddedJpeg } from '../../support/raws.js';
import { until } from '../../support/wait.js';
import { PHONE, stopIntercepting } from '../chromium.js';
import { addAt, addDays, MARKUP, multiply } from '../library.js';
import { carryOn, openTab, startSignedIn } from '../start.js';

async function chooseFrom(visit, menu, name) {
  await visit.button(menu).click();
  await visit.page.getByRole('menuitem', { name, exact: true }).click();
}

async function selectAll(visit, count) {
  await visit.sees(`${count} photos`);
  await visit.page.keyboard.press('Control+a');
  await visit.sees(`${count} selected`);
}

const startsWith = (visit, name) =>
  visit.tiles.first().getByRole('button', { name, exact: true }).waitFor();

async function undo(visit) {
  await visit.button('Undo').click();
  await visit.sees('The edit was undone');
}

test('a selection is edited on a phone, and each edit can be undone', async (t) => {
  const { ann, visit, page } = await carryOn(t, {
    device: PHONE,
    async prepare(owner) {
      const tagged = withTags(uniqueJpeg(), `-Subject=${MARKUP}`, '-XMP:Rating=2');
      await addAt(owner, '2020-05-03T12:00:00', 'c.mov', uniqueMovie());
      await addAt(owner, '2020-05-02T12:00:00', 'b.jpg');
      await addAt(owner, '2020-05-01T12:00:00', 'a.jpg', tagged);
    },
  });
  const shown = async (field) =>
    expect(200, await ann.get('/photos'))
      .sort((a, b) => a.filename.localeCompare(b.filename))
      .map((photo) => photo[field]);
  async function edit(choice) {
    await chooseFrom(visit, 'More', 'Edit');
    await visit.button(choice).click();
  }
  await selectAll(visit, 3);
  await visit.assertFitsScreen();

  await t.test('tags, people and a rating, while the selection stays', async () => {
    await edit('Tags');
    await visit.answer('Save');
    await visit.sees('There is nothing to add or remove.');
    await page.getByRole('checkbox', { name: MARKUP }).check();
    await visit.assertAccessible();
    await visit.answer('Save', { 'Add tags': 'Trip\n\nTravel/Portugal' });
    await visit.sees('Tags of 3 photos changed');
    assert.deepEqual(await shown('tags'), Array(3).fill(['Trip', 'Travel/Portugal']));
    await undo(visit);
    assert.deepEqual(await shown('tags'), [[MARKUP], [], []]);

    await edit('People');
    await visit.answer('Save', { 'Add people': 'Smith, Ali' });
    await visit.sees('People of 3 photos changed');
    assert.deepEqual(await shown('people'), Array(3).fill(['Smith, Ali']));

    await edit('Rating');
    await page.getByRole('combobox', { name: 'Rating' }).selectOption('5');
    await visit.answer('Save');
    await visit.dialogCloses();
    assert.deepEqual(await shown('rating'), [5, 5, 5]);
    await edit('Rating');
    await visit.answer('Use what came with the photos');
    await visit.dialogCloses();
    assert.deepEqual(await shown('rating'), [2, null, null]);
  });

  await t.test('a place', async () => {
    await edit('Place');
    await page.getByLabel('Search for a town').fill('Kyoto');
    await page
      .getByRole('button', { name: /^Kyoto/ })
      .first()
      .click();
    await visit.answer('Save');
    await visit.sees('Place of 3 photos changed');
    assert.deepEqual(
      (await shown('place')).map(({ name }) => name),
      Array(3).fill('Kyoto'),
    );
    await undo(visit);
    assert.deepEqual(await shown('place'), [null, null, null]);
    await until('the dates are back in UTC', async () =>
      (await shown('sortAt')).every((time) => time.endsWith('Z')),
    );
  });

  await t.test('a rotation says what it has left out', async () => {
    await edit('Rotate left');
    await visit.sees('2 photos rotated. 1 left unchanged: A video');
    assert.deepEqual(await shown('rotation'), [270, 270, 0]);
    const [thumbs] = await shown('thumbs');
    await visit.tiles.locator(`img[srcset*="${thumbs.s}"]`).waitFor();
  });

  await t.test('dates are shifted, corrected by one photo, and set to a month', async () => {
    const way = page.getByLabel('What to do');
    const starts = async (length) => (await shown('sortAt')).map((it) => it.slice(0, length));
    await edit('Date');
    await way.selectOption('shift');
    await page.getByLabel('Direction').selectOption('Earlier');
    await page.getByLabel('Hours', { exact: true }).fill('13');
    await visit.sees(/becomes .*April.* 2020/);
    await visit.assertAccessible();
    await visit.answer('Save');
    await visit.sees('Date of 3 photos changed');
    assert.deepEqual(await starts(13), ['2020-04-30T23', '2020-05-01T23', '2020-05-02T23']);
    await page.getByRole('heading', { name: '30 Apr 2020' }).waitFor();
    await undo(visit);
    assert.deepEqual(await shown('dateSource'), Array(3).fill('modified'));
    await page.getByRole('heading', { name: '3 May 2020' }).waitFor();

    await selectAll(visit, 3);
    await edit('Date');
    await way.selectOption('correct');
    await visit.answer('Save', { 'When a.jpg was taken': '2011-12-31T08:00' });
    await page.getByRole('heading', { name: '2 Jan 2012' }).waitFor();
    assert.deepEqual(await starts(13), ['2011-12-31T08', '2012-01-01T08', '2012-01-02T08']);

    await selectAll(visit, 3);
    await edit('Date');
    await page.getByLabel('What is known').selectOption('month');
    await page.getByLabel('Month', { exact: true }).selectOption('June');
    await page.getByLabel('Year', { exact: true }).fill('1987');
    await visit.answer('Save');
    await page.getByRole('heading', { name: 'June 1987' }).waitFor();
  });

  await t.test('the archive', async () => {
    await selectAll(visit, 3);
    await edit('Archive');
    await visit.sees('3 photos moved to the archive');
    await visit.sees('No photos yet');
    await undo(visit);
    await visit.thumbnail('a.jpg');
  });
});

test('the viewer rotates a photo, and a zoom keeps it so', async (t) => {
  const { ann, visit, page } = await carryOn(t, {
    prepare: (owner) => owner.addReady(embeddedJpeg(1300, 200), 'card.jpg'),
  });
  const slide = page.locator('.viewer [aria-hidden="false"] img.loaded');
  const shows = (size) =>
    until(`the slide is ${size}`, async () => {
      const sizes = await slide.evaluateAll((all) =>
        all.map((it) => `${it.naturalWidth}x${it.naturalHeight}`),
      );
      return sizes.some((it) => size.test(it));
    });
  await visit.openViewer('card.jpg');
  await visit.button('Rotate right').click();
  await shows(/x1200$/);
  await visit.button('Zoom').click();
  await shows(/^200x1300$/);
  const { pathname, search } = new URL(await slide.evaluate((it) => it.src));
  assertQuartersOf((await ann.get(pathname + search)).bytes, [BLUE, RED, BLUE, BLUE]);

  await page.keyboard.press('[');
  await shows(/^1200x/);
  await page.keyboard.press('Control+z');
  await shows(/x1200$/);
  await visit.button('Close').click();
  await visit.dialogCloses();
});

test("an album's description and order show to its owner, and at once to a visitor", async (t) => {
  const { app, ann, visit, page } = await carryOn(t);
  const album = await albumOf(ann, 'Autumn', await addDays(ann, 1, 1));
  const visitor = await openTab(t, app, PHONE);
  await visitor.goto(new URL((await share(ann, { albumId: album.id })).url).pathname);
  await startsWith(visitor, '1.jpg');
  await visit.follow('Albums');
  await page.getByRole('link', { name: 'Autumn' }).click();
  await chooseFrom(visit, 'Album options', 'Add a description');
  await visit.answer('Save', { Description: `Two days\n${MARKUP}` });
  await chooseFrom(visit, 'Album options', 'Show oldest first');
  for (const each of [visit, visitor]) {
    await each.sees(`Two days ${MARKUP}`);
    await startsWith(each, '2.jpg');
    await each.assertFitsScreen();
  }
});

const skip = !process.env.FULL && 'it is slow, so it runs only with FULL=1';

test('more photos than one request takes', { skip }, async (t) => {
  // Twenty a day, from the end of 2019 back to 7 November.
  const library = { count: 1099, newest: '2019-12-31T23:00:00Z', stepMs: 72 * 60_000 };
  const { app, ann, visit, page } = await startSignedIn(t, {
    settings: {},
    async prepare(owner) {
      await addAt(owner, '2020-01-01T12:00:00', 'newest.jpg');
      await owner.appliance.stop();
      multiply(owner.appliance, library);
      owner.appliance.sql('REPLACE INTO search_stale SELECT key, sort_ms FROM photos');
      await owner.appliance.start();
    },
  });
  const turned = () => app.count('photos WHERE edited_rotation = 90');
  async function rotate() {
    await visit.button('Edit').click();
    await visit.button('Rotate right').click();
  }

  await t.test('are edited and undone as one, also if an answer is lost', async () => {
    await selectAll(visit, '1,100');
    await rotate();
    await visit.sees('1,100 photos rotated');
    assert.equal(turned(), 1100);
    await undo(visit);
    assert.equal(turned(), 0);

    visit.expectErrors(/ERR_FAILED/);
    let batches = 0;
    await page.route('**/photos/batch', async (route) => {
      if (++batches !== 2) return route.continue();
      const request = route.request();
      const headers = { 'idempotency-key': request.headers()['idempotency-key'] };
      expect(200, await ann.post('/photos/batch', request.postDataJSON(), headers));
      return route.abort();
    });
    await rotate();
    await visit.sees('The edit stopped after 1,000 of 1,100 photos.');
    assert.equal(turned(), 1100);
    await undo(visit);
    assert.equal(app.count('photos WHERE edited_rotation'), 0);
    await stopIntercepting(page);
    await visit.button('Clear selection').click();
  });

  await t.test('are paged oldest first in an album', async () => {
    const album = await albumOf(
      ann,
      'Autumn',
      expect(200, await ann.get('/photos?limit=1000&skip=100')),
    );
    expect(200, await ann.request('PATCH', `/albums/${album.id}`, { order: 'oldest' }));
    await visit.goto(`/app/albums/${album.id}`);
    await startsWith(visit, '1099.jpg');
    await page.getByRole('slider', { name: 'Month' }).press('End'); // 620.jpg begins December
    const viewer = await visit.openViewer('620.jpg');
    await page.keyboard.press('ArrowRight');
    await visit.sees('619.jpg', viewer);
  });
});
