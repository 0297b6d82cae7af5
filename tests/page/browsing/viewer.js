import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { DavClient, uniqueXmp } from '../../support/dav.js';
import { pipe, truncatedJpeg, uniqueJpeg, withTags } from '../../support/fixtures.js';
import { becomes, until } from '../../support/wait.js';
import { DENSE_PHONE, MOVING } from '../chromium.js';
import { addAt, addDays, MARKUP, plainPng } from '../library.js';
import { carryOn, startSignedIn } from '../start.js';

const CAPTION = `${MARKUP} & 微信`;

/** Waits until the slide in the middle has loaded that picture, and gives it. */
async function shown(page, alt) {
  const image = page.locator('.pswp__item[aria-hidden=false]').last().getByAltText(alt);
  await image.and(page.locator('.loaded')).waitFor();
  return image;
}

/** Moves fingers, each given as [x at the start, x at the end], along the middle of a phone. */
async function gesture(visit, ...fingers) {
  const at = (share) =>
    fingers.map(([from, to], id) => ({ id, x: from + (to - from) * share, y: 370 }));
  await visit.touch('touchStart', at(0));
  for (const share of [0.1, 0.2, 0.5, 0.8, 1]) {
    await visit.touch('touchMove', at(share));
    await visit.page.evaluate(() => new Promise(requestAnimationFrame));
  }
  await visit.touch('touchEnd');
}

test('the viewer works by keyboard, and gives the original', async (t) => {
  const bytes = uniqueJpeg();
  const { visit, page } = await carryOn(t, {
    device: MOVING,
    async prepare(ann) {
      await addAt(ann, '2020-01-03T12:00:00', 'first.jpg');
      await addAt(ann, '2020-01-02T12:00:00', 'broken.jpg', truncatedJpeg());
      await addAt(ann, '2020-01-01T12:00:00', 'second.jpg', bytes);
    },
  });
  await visit.button('first.jpg').press('Enter');
  const viewer = page.getByRole('dialog');
  await visit.hasFocus(viewer);
  await shown(page, 'first.jpg');

  await page.keyboard.press('ArrowRight');
  await visit.sees('Incomplete file', viewer);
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

test('each photo has an address, and Back closes the viewer', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: MOVING });
  const [first, second] = await addDays(ann, 2);
  const viewer = await visit.openViewer('1.jpg');
  assert.equal(page.url(), `${visit.origin}/?photo=${first.id}`);
  await visit.button('Next').click();
  await shown(page, '2.jpg');
  assert.equal(page.url(), `${visit.origin}/?photo=${second.id}`);

  await page.goBack();
  await viewer.waitFor({ state: 'detached' });
  assert.equal(page.url(), `${visit.origin}/`);
  await page.goForward();
  await page.reload();
  await shown(page, '2.jpg');

  visit.expectErrors(/status of 404/);
  await visit.goto('/?photo=none');
  await visit.sees('This photo cannot be shown', viewer);
  await visit.button('Close').click();
  await page.waitForURL(`${visit.origin}/`);
  await visit.goto('/app/nowhere');
  await visit.sees('There is no such page');
});

test('on a phone a swipe turns the photo, and a pinch zooms into the original', async (t) => {
  const { visit, page } = await startSignedIn(t, {
    device: DENSE_PHONE,
    async prepare(ann) {
      await addDays(ann, 1);
      await addAt(ann, '2019-01-01T12:00:00', 'large.png', plainPng('2000x1400'));
    },
  });
  await visit.openViewer('1.jpg');
  await shown(page, '1.jpg');
  await gesture(visit, [340, 20]);
  const image = await shown(page, 'large.png');
  await until('it has come to rest', async () => (await image.boundingBox()).x === 0);
  assert.ok(!visit.requests.some((request) => /\/original(\?|$)/.test(request.url())));

  await gesture(visit, [150, 60], [210, 300]);
  await until('the original shows', () => image.evaluate((img) => img.naturalWidth === 2000));
  assert.ok((await image.boundingBox()).width > 720);
});

test('zooming shows the preview of a format that the browser cannot show', async (t) => {
  const tiff = pipe('convert', ['-size', '1600x1300', 'xc:teal', '-compress', 'zip', 'tiff:-']);
  const { visit, page } = await carryOn(t, { prepare: (ann) => ann.add(tiff, 'scan.tif') });
  await visit.openViewer('scan.tif');
  const image = await shown(page, 'scan.tif');
  await page.locator('.pswp--ui-visible').waitFor();
  await page.keyboard.press('z');
  await until('it is enlarged', async () => (await image.boundingBox()).height > 1000);
  await until('the preview shows', () => image.evaluate((img) => img.naturalWidth === 1600));
  assert.ok(!visit.requests.some((request) => /\/original(\?|$)/.test(request.url())));
});

test('the details tell of camera, place and history, and edit caption and date', async (t) => {
  const tags = [
    '-Model=Heron 5',
    '-FNumber=2.8',
    '-ExposureTime=0.004',
    '-DateTimeOriginal=2021:06:07 08:09:00',
  ];
  const place = [
    '-GPSLatitude=33.9',
    '-GPSLatitudeRef=S',
    '-GPSLongitude=18.4',
    '-GPSLongitudeRef=E',
  ];
  const { ann, visit, page } = await carryOn(t, { prepare: (ann) => addDays(ann, 1) });
  const { id } = await ann.add(
    withTags(uniqueJpeg(), ...tags, ...place, '-OffsetTimeOriginal=+02:00'),
    'cape.jpg',
  );
  const stored = async () => expect(200, await ann.get(`/photos/${id}`));
  await visit.openViewer('cape.jpg');
  await page.keyboard.press('i');
  const details = page.getByRole('region', { name: 'Details' });
  for (const text of ['Heron 5', 'ƒ/2.8 · 1/250 s', '33.9° S, 18.4° E'])
    await visit.sees(text, details);
  await visit.button('History').click();
  await visit.sees('Accepted', details);

  await details.getByLabel('Caption').pressSequentially('fis'); // letters that are shortcuts too
  await details.getByLabel('Caption').fill(CAPTION);
  await page.keyboard.press('Enter');
  await visit.sees('Caption saved');
  assert.deepEqual([(await stored()).caption, (await stored()).favourite], [CAPTION, false]);
  await visit.assertAccessible();

  await visit.button('Edit date').click();
  await page.getByLabel('Date and time').fill('1999-12-31T23:30');
  await visit.button('Save').click();
  await visit.sees('31 December 1999', details);
  assert.equal((await stored()).takenAt, '1999-12-31T23:30:00+02:00');
  await visit.button('Previous').click();
  await shown(page, '1.jpg');
  await visit.button('Next').click();
  await visit.button('Edit date').click();
  await visit.button('Use the file’s own date').click();
  await visit.sees('7 June 2021', details);

  await visit.button('Hide details').click();
  await visit.sees(CAPTION, page.locator('.viewer-words'));
});

test('a photo is replaced, and its old version can be saved and deleted', async (t) => {
  const bytes = uniqueJpeg();
  const { visit, page } = await carryOn(t, { prepare: (ann) => ann.add(bytes, 'old.jpg') });
  await visit.openViewer('old.jpg');
  await visit.button('Details').click();
  await visit.button('More').click();
  const replace = page.getByRole('menuitem', { name: 'Replace' });
  await visit.choose(visit.save({ 'new.png': plainPng('300x200') }), replace);
  await shown(page, 'new.png');

  const link = page.getByRole('link', { name: 'Download version 1' });
  assert.deepEqual(await visit.download(link), { name: 'old.jpg', bytes });
  await visit.button('Delete version 1').click();
  await visit.button('Delete').click();
  await link.waitFor({ state: 'detached' });
  await visit.button('Hide details').click();
  await visit.button('Close').click();
  await visit.button('Done').click();
});

test('a file that came with a photo is listed in its details', async (t) => {
  const bytes = Buffer.from(uniqueXmp());
  const { visit, page } = await carryOn(t, {
    async prepare(ann) {
      const dav = new DavClient(ann);
      await dav.put('heron.jpg', uniqueJpeg());
      await dav.put('heron.xmp', bytes);
      const [{ id }] = await until('they are joined', async () => {
        const photos = expect(200, await ann.get('/photos'));
        return photos[0].companions.length === 1 && photos;
      });
      await ann.settled(id);
    },
  });
  await visit.openViewer('heron.jpg');
  await visit.button('Details').click();
  const link = page.getByRole('link', { name: 'Download heron.xmp' });
  assert.deepEqual(await visit.download(link), { name: 'heron.xmp', bytes });
  await visit.button('Hide details').click();
});

test('the viewer marks a favourite, and moves on from a photo that is trashed', async (t) => {
  const { ann, visit, page } = await carryOn(t, {
    device: MOVING,
    prepare: (ann) => addDays(ann, 2),
  });
  const viewer = await visit.openViewer('1.jpg');
  await page.keyboard.press('f');
  await visit.button('Remove from favourites').waitFor();
  assert.equal(expect(200, await ann.get('/photos?favourite=true'))[0].filename, '1.jpg');

  await page.keyboard.down('Delete');
  await shown(page, '2.jpg');
  await viewer.getByRole('button', { name: 'Previous', disabled: true }).waitFor();
  await page.keyboard.down('Delete'); // as a held key repeats
  await page.keyboard.up('Delete');
  await visit.button('Undo').click();
  await visit.button('Previous').click();
  await shown(page, '1.jpg');
  assert.deepEqual(expect(200, await ann.get('/photos?trash=true')), []);
  for (const left of [1, 0]) {
    await visit.button('Move to trash').click();
    await until('its tile is gone', async () => (await page.locator('.tile').count()) === left);
  }
  await viewer.waitFor({ state: 'detached' });
  await visit.sees('No photos yet');
});

/** VP9, since not every build of Chromium has H.264. */
function movie() {
  const source = ['-f', 'lavfi', '-i', 'testsrc=size=320x180:rate=2:duration=7'];
  const coding = [
    '-c:v',
    'libvpx-vp9',
    '-deadline',
    'realtime',
    '-cpu-used',
    '8',
    '-pix_fmt',
    'yuv420p',
  ];
  const file = ['-movflags', 'empty_moov', '-f', 'mp4', '-'];
  return pipe('ffmpeg', ['-v', 'error', ...source, ...coding, ...file]);
}

test('a video and an animation are marked in the grid, and play in the viewer', async (t) => {
  const frames = ['-delay', '20', '-size', '320x180', 'xc:teal', 'xc:orange', 'gif:-'];
  let animation;
  const { visit, page } = await carryOn(t, {
    async prepare(ann) {
      animation = await ann.add(pipe('convert', frames), 'blink.gif');
      assert.equal((await ann.add(movie(), 'clip.mp4')).kind, 'video');
    },
  });
  await visit.sees('Animation');
  await becomes(() => page.locator('.tile-motion').count(), 2);

  await visit.button('clip.mp4').press('Enter');
  const viewer = page.getByRole('dialog');
  await visit.hasFocus(viewer);
  const video = await viewer.locator('video').elementHandle();
  await until('it plays', () => video.evaluate((v) => v.currentTime > 0));

  await page.keyboard.press('ArrowRight');
  await viewer.locator(`img.loaded[src="${animation.originalUrl}"]`).waitFor();
  await visit.sees('blink.gif', viewer);
  assert.equal(await video.evaluate((v) => v.paused), true);
});

test('a slideshow goes on by itself, and stops at the end', async (t) => {
  const { visit, page } = await carryOn(t, { prepare: (ann) => addDays(ann, 2) });
  await visit.openViewer('1.jpg');
  await visit.installClock();
  await visit.button('More').press('Enter');
  await page.keyboard.press('Enter');
  const stop = visit.button('Stop the slideshow');
  await stop.waitFor();
  await until('the slideshow ends', () => page.clock.runFor(4000).then(() => stop.isHidden()));
  await shown(page, '2.jpg');
});
