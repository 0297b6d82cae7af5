import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../support/client.js';
import { pipe, truncatedJpeg, uniqueJpeg, withTags } from '../support/fixtures.js';
import { until } from '../support/wait.js';
import { PHONE, startSignedIn, Visit } from './browser.js';

const PAGE_SIZE = 100;

const plainPng = (size) => pipe('convert', ['-size', size, 'xc:teal', 'png:-']);
const captionOf = (viewer) => viewer.locator('.file-name').innerText();

/** The larger `day` is, the earlier the photo comes in the list. */
async function addOnDay(client, day, bytes, name) {
  const address = `/photos/upload/${name}?modifiedAt=${Date.UTC(2020, 0, day)}`;
  return client.settled(expect(202, await client.request('PUT', address, bytes)).id);
}

/** Names them 1.jpg, 2.jpg and so on, in the order of the list. */
function numbered(count) {
  return (client) =>
    Promise.all(
      Array.from({ length: count }, (_, n) => addOnDay(client, -n, uniqueJpeg(), `${n + 1}.jpg`)),
    );
}

function boxesOf(visit) {
  return visit.tiles.evaluateAll((tiles) =>
    tiles.map(({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) => ({
      left: offsetLeft,
      top: offsetTop,
      right: offsetLeft + offsetWidth,
      bottom: offsetTop + offsetHeight,
    })),
  );
}

test('the viewer works by keyboard, and gives the original', async (t) => {
  const bytes = uniqueJpeg();
  const { visit, page } = await startSignedIn(t, {
    async prepare(ann) {
      await addOnDay(ann, 3, uniqueJpeg(), 'first.jpg');
      await addOnDay(ann, 2, truncatedJpeg(), 'broken.jpg');
      await addOnDay(ann, 1, bytes, 'second.jpg');
    },
  });
  await visit.button('first.jpg').press('Enter');
  const viewer = page.getByRole('dialog');
  await visit.hasFocus(viewer);
  assert.equal(await captionOf(viewer), 'first.jpg');

  await page.keyboard.press('ArrowRight');
  await visit.sees('second.jpg', viewer);
  await viewer.locator('img.loaded[alt="second.jpg"][src*="/l.webp"]').waitFor();
  await visit.assertAccessible();
  const link = viewer.getByRole('link', { name: 'Download' });
  assert.deepEqual(await visit.download(link), { name: 'second.jpg', bytes });

  await page.keyboard.press('Escape');
  await viewer.waitFor({ state: 'detached' });
  await visit.hasFocus(visit.button('second.jpg'));
});

test('the time taken reads as the camera wrote it, in every time zone', async (t) => {
  const taken = '-DateTimeOriginal=2023:12:31 23:04:21';
  const { app, ann } = await startSignedIn(t, {
    async prepare(ann) {
      await ann.add(withTags(uniqueJpeg(), taken), 'no-zone.jpg');
      await ann.add(withTags(uniqueJpeg(), taken, '-OffsetTimeOriginal=-08:00'), 'zone.jpg');
    },
  });
  for (const timezoneId of ['Pacific/Kiritimati', 'Pacific/Pago_Pago']) {
    const visit = await Visit.open(t, app, { timezoneId, reducedMotion: 'reduce' });
    await visit.signIn(ann.name);
    for (const name of ['no-zone.jpg', 'zone.jpg']) {
      const viewer = await visit.openViewer(name);
      assert.match(await viewer.locator('time').innerText(), /^31 December 2023\D+23:04$/);
      await visit.button('Close').click();
    }
    const months = await visit.page.getByRole('heading', { level: 3 }).allInnerTexts();
    assert.deepEqual(months, ['Dec 2023']);
  }
});

test('scrolling and the viewer both bring more pages, and no finished row moves', async (t) => {
  const count = PAGE_SIZE + 10;
  const { visit, page } = await startSignedIn(t, { prepare: numbered(count) });
  await visit.thumbnail('1.jpg');
  const before = await boxesOf(visit);
  assert.equal(before.length, PAGE_SIZE);

  await visit.tiles.last().scrollIntoViewIfNeeded();
  await visit.button(`${count}.jpg`).waitFor();
  const finished = before.filter(({ top }) => top < before.at(-1).top);
  assert.deepEqual((await boxesOf(visit)).slice(0, finished.length), finished);
  assert.deepEqual(
    await visit.tiles.getByRole('button').evaluateAll((all) => all.map((it) => it.ariaLabel)),
    Array.from({ length: count }, (_, n) => `${n + 1}.jpg`),
  );

  await visit.goto('/?again');
  await visit.button(`${PAGE_SIZE}.jpg`).dispatchEvent('click'); // without scrolling to it
  const viewer = page.getByRole('dialog');
  await visit.button('Next').click();
  await viewer.locator(`img.loaded[alt="${PAGE_SIZE + 1}.jpg"]`).waitFor();
  assert.equal(await captionOf(viewer), `${PAGE_SIZE + 1}.jpg`);
});

test('tiles of any shape stay apart and inside the window, from a phone to 4K', async (t) => {
  const sizes = ['900x600', '600x900', '3000x20', '20x3000', '1x1', '800x800', '1600x900'];
  const { visit, page } = await startSignedIn(t, {
    async prepare(ann) {
      for (const size of sizes) await ann.add(plainPng(size), size);
      await ann.add(truncatedJpeg());
      await numbered(12)(ann);
    },
  });
  await visit.thumbnail('1600x900');

  for (const width of [360, 768, 1440, 3840]) {
    await page.setViewportSize({ width, height: 900 });
    const room = await page.getByRole('list').evaluate((list) => list.clientWidth);
    const boxes = await until('the rows fill the width', async () => {
      const all = await boxesOf(visit);
      return Math.max(...all.map(({ right }) => right)) === room && all;
    });
    boxes.forEach((box, index) => {
      const last = boxes[index - 1];
      assert.ok(!last || box.left > last.right || box.top > last.bottom, `apart at ${width}`);
      assert.ok(box.right - box.left >= 44 && box.bottom - box.top >= 44, `a target at ${width}`);
    });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    const { width: across, height: down } = await visit.button('600x900').boundingBox();
    assert.ok(Math.abs(across / down - 600 / 900) < 0.02, `its own shape at ${width}`);
  }
});

test('a denser screen gets a larger thumbnail', async (t) => {
  const { app, ann, visit } = await startSignedIn(t, {
    prepare: (ann) => ann.add(plainPng('2400x1200'), 'wide.png'),
  });
  await visit.thumbnail('wide.png', /\/m\.webp/);

  const phone = await Visit.open(t, app, PHONE);
  await phone.signIn(ann.name);
  await phone.thumbnail('wide.png', /\/l\.webp/);
});

test('black and white line art shows in both themes and in the viewer', async (t) => {
  const lines = ['black', 'white'].flatMap((colour, n) => [
    ...['-fill', colour],
    ...['-draw', `rectangle 0,${60 + 60 * n} 199,${80 + 60 * n}`],
  ]);
  const art = pipe('convert', ['-size', '200x200', 'xc:none', ...lines, 'PNG32:-']);
  const { visit, page } = await startSignedIn(t, { prepare: (ann) => ann.add(art, 'art.png') });

  async function assertVisible(image) {
    const shot = await image.screenshot({ animations: 'disabled' });
    const greys = pipe('convert', ['-', '-scale', '1x20!', '-depth', '8', 'gray:-'], shot);
    const [black, backdrop, white] = [greys[6], greys[10], greys[13]];
    assert.ok(backdrop - black > 50 && white - backdrop > 50, `${[black, backdrop, white]}`);
  }
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await assertVisible(await visit.thumbnail('art.png'));
  }
  await assertVisible((await visit.openViewer('art.png')).locator('img.loaded'));
});
