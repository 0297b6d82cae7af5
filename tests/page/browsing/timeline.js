import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { pipe, truncatedJpeg, uniqueJpeg, withTags } from '../../support/fixtures.js';
import { becomes, until } from '../../support/wait.js';
import { DENSE_PHONE } from '../chromium.js';
import { addAt, addDays, multiply, plainPng } from '../library.js';
import { carryOn, openTab, startSignedIn } from '../start.js';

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

/** The tiles in the window, as {name, y}. They are drawn in steps, so it waits for the last step. */
const tilesInView = (page) =>
  page.evaluate(async () => {
    const covered = document.querySelector('.top-bar').offsetHeight;
    const read = () =>
      [...document.querySelectorAll('.tile-open')]
        .map((tile) => ({ name: tile.ariaLabel, box: tile.getBoundingClientRect() }))
        .filter(({ box }) => box.bottom > covered && box.top < innerHeight)
        .map(({ name, box }) => ({ name, y: Math.round(box.top) }));
    for (;;) {
      const before = JSON.stringify(read());
      await new Promise(requestAnimationFrame);
      for (let task = 0; task < 3; task++) await new Promise((resolve) => setTimeout(resolve));
      if (JSON.stringify(read()) === before) return read();
    }
  });

/** Runs in the page. Only text that is typed can be seen to overflow. */
function holdsItsHint(input) {
  input.value = input.placeholder;
  const fits = input.scrollWidth <= input.clientWidth;
  input.value = '';
  return fits;
}

const shows = (page, name) =>
  until(`${name} is in view`, async () => (await tilesInView(page)).find((it) => it.name === name));

test('a library of 100,000 photos', async (t) => {
  // Twenty a day, from the end of 2019 back to April 2006.
  const library = { count: 100_000, newest: '2019-12-31T23:00:00Z', stepMs: 72 * 60_000 };
  const firstBefore = (day) => (Date.UTC(2020, 0) - Date.parse(day)) / library.stepMs + 1;
  const { ann, visit, page } = await startSignedIn(t, {
    settings: {},
    async prepare(ann) {
      await addAt(ann, '2020-01-01T12:00:00', 'newest.jpg');
      await ann.appliance.stop();
      multiply(ann.appliance, library);
      await ann.appliance.start();
    },
  });
  const scrubber = page.getByRole('slider', { name: 'Month' });
  async function assertSmall() {
    assert.ok((await visit.tiles.count()) < 100);
    assert.ok((await page.locator('*').count()) < 1200);
  }

  await t.test('opens with one page of them, and few in the document', async () => {
    await visit.thumbnail('newest.jpg');
    await visit.sees('100,001 photos');
    await assertSmall();
    const lists = visit.requests.filter((request) => /\/photos\?status=/.test(request.url()));
    assert.equal(new Set(lists.map((request) => request.url())).size, 1);
  });

  await t.test('jumps to any month by keyboard or pointer', async () => {
    await scrubber.press('End');
    await shows(page, `${firstBefore('2006-05-01')}.jpg`);
    await scrubber.press('PageUp');
    await shows(page, `${firstBefore('2007-05-01')}.jpg`);
    await becomes(() => scrubber.getAttribute('aria-valuetext'), 'Apr 2007');
    assert.equal((await tilesInView(page))[0].name, `${firstBefore('2007-05-01')}.jpg`);

    const year = await scrubber.getByText('2012', { exact: true }).boundingBox();
    await page.mouse.click(year.x, year.y - 2);
    await shows(page, `${firstBefore('2013-01-01')}.jpg`);
    await assertSmall();
  });

  await t.test(
    'scrolls up into pages not yet loaded, and no photo jumps or is missed',
    async () => {
      const goal = Number.parseInt((await tilesInView(page))[0].name, 10) - 130;
      for (let first = Infinity; first > goal; ) {
        const [{ name, y }] = await tilesInView(page);
        await page.evaluate(() => scrollBy(0, -560));
        const seen = await until('the window is full', async () => {
          const tiles = await tilesInView(page);
          return tiles[0]?.y < 120 && tiles;
        });
        assert.equal(seen.find((it) => it.name === name)?.y, y + 560);
        first = Number.parseInt(seen[0].name, 10);
        assert.deepEqual(
          seen.map((it) => it.name),
          seen.map((_, n) => `${first + n}.jpg`),
        );
      }
      await assertSmall();
    },
  );

  await t.test('keeps its place when a newer photo goes, and across Back', async () => {
    const before = await tilesInView(page);
    const [newest] = expect(200, await ann.get('/photos?limit=1'));
    expect(204, await ann.delete(`/photos/${newest.id}`));
    await visit.sees('100,000 photos');
    assert.deepEqual((await tilesInView(page))[0], before[0]);

    await page.getByRole('link', { name: 'Favourites' }).click();
    await visit.sees('No favourites yet');
    await page.goBack();
    assert.deepEqual(await shows(page, before[0].name), before[0]);
  });

  await t.test('selects a range of which most was never loaded', async () => {
    await scrubber.press('Home');
    await visit.button('1.jpg').click({ modifiers: ['Control'] });
    for (let n = 0; n < 2; n++) await scrubber.press('ArrowDown');
    const last = firstBefore('2019-11-01');
    await visit.button(`${last}.jpg`).click({ modifiers: ['Shift'] });
    await visit.sees(`${last.toLocaleString('en-GB')} selected`);
    await visit.button('Clear selection').click();
  });

  await t.test(
    'opens a photo by its address, goes on into the next page, and closes there',
    async () => {
      const id = '00000000-0000-4000-8000-000000060197';
      await visit.goto(`/app/photos/${id}`);
      const viewer = page.getByRole('dialog');
      for (const next of ['60198.jpg', '60199.jpg']) {
        await visit.button('Next').click();
        await viewer.locator(`[aria-hidden=false] img.loaded[alt="${next}"]`).waitFor();
      }
      await page.keyboard.press('Escape');
      await visit.hasFocus(visit.button('60199.jpg'));
      await shows(page, '60199.jpg');
    },
  );

  await t.test(
    'reaches the last photo as a feed too, which is far too tall to lay out',
    async () => {
      await visit.button('Show as a feed').click();
      await scrubber.press('End');
      await shows(page, `${firstBefore('2006-05-01')}.jpg`);
      await until('the end is reached', async () => {
        await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight));
        return (await tilesInView(page)).some(({ name }) => name === '100000.jpg');
      });
      await assertSmall();
      await visit.button('Show as a grid').click();
    },
  );
});

test('the first view is small, paints blurs, and does not shift as its pictures come', async (t) => {
  const held = [];
  const { visit, page } = await startSignedIn(t, {
    prepare: (ann) => addDays(ann, 3, 1),
    // This turns the cache off too.
    intercept: (visit) => visit.page.route(/\/thumbs\//, (route) => held.push(route)),
  });
  await until('the thumbnails are asked for', () => held.length === 4);

  await visit.timelineShows();
  const shot = await visit.tiles.first().screenshot();
  const [red, green, blue] = pipe('convert', ['-', '-scale', '1x1', '-depth', '8', 'rgb:-'], shot);
  assert.ok(blue > 180 && red < 80 && green < 80, `the picture's blue, not ${[red, green, blue]}`);
  for (const route of held) await route.continue();
  await visit.thumbnail('4.jpg');

  const { shifts, code } = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'layout-shift', buffered: true });
    return {
      shifts: observer.takeRecords().map(({ value }) => value),
      code: performance
        .getEntriesByType('resource')
        .filter(({ name }) => /\.(js|css)$/.test(name))
        .map(({ encodedBodySize }) => encodedBodySize),
    };
  });
  const bytes = code.reduce((sum, size) => sum + size);
  t.diagnostic(`${code.length} scripts and styles, ${bytes} bytes compressed`);
  assert.deepEqual(shifts, []);
  assert.ok(code.every((size) => size > 0) && bytes < 150_000);
});

test('a feed is one column of medium thumbnails with captions, and is remembered', async (t) => {
  const { visit, page } = await carryOn(t, {
    async prepare(ann) {
      await addAt(ann, '2020-01-02T12:00:00', 'tall.png', plainPng('900x1300'));
      const { id } = await addAt(ann, '2020-01-01T12:00:00', 'wide.png', plainPng('1300x900'));
      expect(200, await ann.request('PATCH', `/photos/${id}`, { caption: 'Low tide' }));
    },
  });
  await visit.button('Show as a feed').click();
  await page.reload();
  await visit.sees('Low tide');
  for (const name of ['tall.png', 'wide.png']) await visit.thumbnail(name, /\/m\.webp/);
  const [upper, lower] = await boxesOf(visit);
  assert.ok(upper.left === lower.left && lower.top > upper.bottom);
  await visit.assertAccessible();
  await visit.button('Show as a grid').click();
});

test('the time taken reads as the camera wrote it, in every time zone', async (t) => {
  const taken = '-DateTimeOriginal=2023:12:31 23:04:21';
  const {
    app,
    ann,
    visit: east,
  } = await startSignedIn(t, {
    device: { timezoneId: 'Pacific/Kiritimati' },
    async prepare(ann) {
      await ann.add(withTags(uniqueJpeg(), taken), 'no-zone.jpg');
      await ann.add(withTags(uniqueJpeg(), taken, '-OffsetTimeOriginal=-08:00'), 'zone.jpg');
    },
  });
  const west = await openTab(t, app, { timezoneId: 'Pacific/Pago_Pago' });
  await west.signIn(ann.name);
  for (const visit of [east, west]) {
    for (const name of ['no-zone.jpg', 'zone.jpg']) {
      const viewer = await visit.openViewer(name);
      assert.match(await viewer.locator('time').innerText(), /^31 December 2023\D+23:04$/);
      await visit.button('Close').click();
    }
    const days = await visit.tiles.getByRole('heading', { level: 2 }).allInnerTexts();
    assert.deepEqual(days, ['31 Dec 2023 Sunday']);
  }
});

test('tiles of any shape stay apart and inside the window, from a phone to 4K', async (t) => {
  const sizes = ['900x600', '600x900', '3000x20', '20x3000', '1x1', '800x800', '1600x900'];
  const { visit, page } = await carryOn(t, {
    async prepare(ann) {
      for (const size of sizes) await ann.add(plainPng(size), size);
      await ann.add(truncatedJpeg());
      await addDays(ann, 9, 1, 2);
    },
  });
  await visit.thumbnail('1600x900');

  // Each window is just tall enough to have every tile in the document.
  for (const [width, height] of [
    [360, 2000],
    [768, 1400],
    [1440, 1000],
    [3840, 600],
  ]) {
    await page.setViewportSize({ width, height });
    const room = await page.getByRole('list').evaluate((list) => list.clientWidth);
    const boxes = await until(`every tile is in rows that fill ${width} pixels`, async () => {
      const all = await boxesOf(visit);
      const isFilled = Math.max(...all.map(({ right }) => right)) === room;
      return isFilled && all.length === sizes.length + 13 && all;
    });
    boxes.forEach((box, index) => {
      const last = boxes[index - 1];
      assert.ok(!last || box.left > last.right || box.top > last.bottom, `apart at ${width}`);
      assert.ok(box.right - box.left >= 44 && box.bottom - box.top >= 44, `a target at ${width}`);
    });
    await visit.assertFitsScreen();
    assert.ok(await page.getByRole('searchbox').evaluate(holdsItsHint), `"Search" at ${width}`);
    const { width: across, height: down } = await visit.button('600x900').boundingBox();
    assert.ok(Math.abs(across / down - 600 / 900) < 0.02, `its own shape at ${width}`);
  }
});

test('a denser screen gets a larger thumbnail', async (t) => {
  const { app, ann, visit } = await carryOn(t, {
    prepare: (ann) => ann.add(plainPng('2400x1200'), 'wide.png'),
  });
  await visit.thumbnail('wide.png', /\/m\.webp/);

  const phone = await openTab(t, app, DENSE_PHONE);
  await phone.signIn(ann.name);
  await phone.thumbnail('wide.png', /\/l\.webp/);
});

test('black and white line art shows in both themes and in the viewer', async (t) => {
  const lines = ['black', 'white'].flatMap((colour, n) => [
    ...['-fill', colour],
    ...['-draw', `rectangle 0,${60 + 60 * n} 199,${80 + 60 * n}`],
  ]);
  const art = pipe('convert', ['-size', '200x200', 'xc:none', ...lines, 'PNG32:-']);
  const { visit, page } = await carryOn(t, { prepare: (ann) => ann.add(art, 'art.png') });

  async function assertVisible(image) {
    await visit.timelineShows();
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
