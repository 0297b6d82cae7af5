// Takes the guide's screenshots from the real page, in a library that it fills itself.
// `make screenshots` runs it. It fails if a button that it presses has been renamed.
import fs from 'node:fs';
import { browser, PHONE, takeTab } from '../page/chromium.js';
import { addAt } from '../page/library.js';
import { Visit } from '../page/visit.js';
import { startAppliance } from '../support/appliance.js';
import { expect } from '../support/client.js';
import { pipe, withTags } from '../support/fixtures.js';
import { smallCopy } from '../support/scenes.js';
import { landscape } from './landscapes.js';

const FOLDER = 'docs/guide/images';
const DESKTOP = { viewport: { width: 1120, height: 700 } };
const PHOTOS_BY_DAY = { '2025-08-17': 4, '2025-08-16': 5, '2025-05-03': 4, '2024-12-28': 4 };
const PLACES_BY_DAY = {
  '2025-08-17': { latitude: 47.492, longitude: 11.095 },
  '2025-08-16': { latitude: 47.263, longitude: 11.395 },
  '2025-05-03': { latitude: 44.135, longitude: 9.684 },
  '2024-12-28': { latitude: 46.624, longitude: 8.036 },
};
const CAMERA_TAGS = ['-Model=Compact camera', '-FNumber=8', '-ExposureTime=1/250', '-ISO=100'];

const nameOf = (number) => `IMG_${2040 + number}.jpg`;

async function fillLibrary(ann) {
  const ids = [];
  for (const [day, count] of Object.entries(PHOTOS_BY_DAY)) {
    for (let n = 0; n < count; n++) {
      const time = `${day}T${18 - n}:20:00`;
      const bytes = withTags(landscape(ids.length), `-DateTimeOriginal=${time}`, ...CAMERA_TAGS);
      ids.push((await addAt(ann, time, nameOf(ids.length), bytes)).id);
      expect(
        200,
        await ann.request('PATCH', `/photos/${ids.at(-1)}`, { place: PLACES_BY_DAY[day] }),
      );
    }
  }
  const caption = 'Evening on the ridge';
  expect(200, await ann.request('PATCH', `/photos/${ids[1]}`, { caption, favourite: true }));
  const album = { title: 'Summer in the hills', photoIds: ids.slice(0, 9) };
  return { ids, album: expect(201, await ann.post('/albums', album)) };
}

async function openVisit(app, device) {
  const { page } = await takeTab({ ...device, reducedMotion: 'reduce', timezoneId: 'UTC' });
  return new Visit({ app, port: app.port, page });
}

/** Saves the window, or the part of it that a locator names, once its pictures have loaded. */
async function shoot({ page }, name, part = page) {
  await page.mouse.move(0, 0);
  await page.waitForFunction(() => {
    const inView = (image) => image.getBoundingClientRect().top < innerHeight;
    const isLoading = [...document.images].some((image) => inView(image) && !image.complete);
    return !isLoading && !document.querySelector('.spinner');
  });
  const png = await part.screenshot({ animations: 'disabled' });
  const file = `${FOLDER}/${name}.webp`;
  fs.writeFileSync(file, pipe('convert', ['png:-', '-quality', '88', 'webp:-'], png));
  console.log(`  ${file}`);
}

async function shootBrowsing(visit) {
  await visit.thumbnail(nameOf(8));
  await shoot(visit, 'photos');

  for (const number of [0, 1, 2]) await visit.button(nameOf(number)).press('x');
  await visit.sees('3 selected');
  await shoot(visit, 'selection');
  await visit.button('Edit').click();
  await visit.button('Rotate right').waitFor();
  await shoot(visit, 'edit', visit.page.getByRole('dialog'));
  await visit.button('Close').click();
  await visit.button('Clear selection').click();

  await visit.openViewer(nameOf(1));
  await visit.button('Details').click();
  await visit.page.getByRole('heading', { name: 'Albums' }).waitFor();
  await visit.page.locator('.has-coasts .map-town').first().waitFor();
  await shoot(visit, 'viewer');

  await visit.goto('/app/map');
  await visit.sees('17 photos in this area');
  await visit.page.locator('.has-coasts .map-town').first().waitFor();
  await shoot(visit, 'map');
}

async function shootAlbum(visit, album) {
  await visit.goto(`/app/albums/${album.id}`);
  await visit.thumbnail(nameOf(8));
  await shoot(visit, 'album');

  const dialog = visit.page.getByRole('dialog');
  await visit.button('Share link').click();
  await visit.button('Create link').waitFor();
  await shoot(visit, 'link-form', dialog);
  await visit.button('Create link').click();
  await visit.button('Print a sign').waitFor();
  await shoot(visit, 'link', dialog);
}

async function shootGuest(app, ann, album) {
  const link = expect(201, await ann.post('/shares', { albumId: album.id, allowUpload: true }));
  const visit = await openVisit(app, PHONE);
  await visit.goto(new URL(link.url).pathname);
  await visit.page.getByLabel('Your name').fill('Cleo');
  await visit.button('Continue').click();
  await visit.button('Choose photos').waitFor();
  await visit.thumbnail(nameOf(0));
  await shoot(visit, 'guest');
}

async function shootTrash(visit, ann, photoIds) {
  expect(200, await ann.post('/photos/batch', { action: 'trash', photoIds }));
  await visit.goto('/app/trash');
  await visit.picture(visit.tiles.last());
  await visit.sees('Deleted for good after');
  await shoot(visit, 'trash');
}

async function shootExploring(visit, ann, ids) {
  const edits = [
    { place: { latitude: 47.49, longitude: 11.1 }, tags: ['Mountains'], people: ['Mira'] },
    { place: { latitude: 46.62, longitude: 8.04 }, tags: ['Mountains', 'Evening'] },
    { place: { latitude: 45.92, longitude: 6.87 }, people: ['Ben'] },
  ];
  for (const [n, set] of edits.entries()) {
    const photoIds = ids.slice(3 * n, 3 * n + 3);
    expect(200, await ann.post('/photos/batch', { action: 'edit', photoIds, set }));
  }
  await visit.goto('/app/explore');
  await visit.sees('Mira');
  await shoot(visit, 'explore');

  await ann.addReady(smallCopy(landscape(1), 800), 'IMG-20250817-WA0003.jpg');
  await ann.addReady(smallCopy(landscape(1), 400), 'ridge-small.jpg');
  await visit.goto('/app/look-alikes');
  await visit.sees('ridge-small.jpg');
  await shoot(visit, 'look-alikes');
}

async function shootAccount(visit) {
  await visit.goto('/app/phone');
  await visit.button('Show the QR code').click();
  await visit.page.getByAltText('QR code for the Nextcloud app').waitFor();
  await shoot(visit, 'phone');
}

async function shootUpload(visit) {
  await visit.goto('/');
  await visit.pick(Object.fromEntries([30, 31, 32].map((n) => [nameOf(n), landscape(n)])));
  await visit.sees('Upload complete');
  await shoot(visit, 'upload');
}

async function shootSearch(visit, ann, photoIds) {
  const place = { latitude: 45.464, longitude: 9.19 };
  const set = { people: ['Mira'], tags: ['Mist'], place };
  expect(200, await ann.post('/photos/batch', { action: 'edit', photoIds, set }));
  await visit.goto('/app/search?q=mi&screenshot=false');
  await visit.thumbnail(nameOf(0));
  await visit.page.getByRole('searchbox').press('ArrowDown');
  await visit.page.getByRole('option', { name: 'Milan' }).waitFor();
  await shoot(visit, 'search');
}

const app = await startAppliance(null, { public_url: 'https://photos.example.org' });
try {
  fs.mkdirSync(FOLDER, { recursive: true });
  const ann = await app.addUser('ann', { password: true });
  const { ids, album } = await fillLibrary(ann);
  const visit = await openVisit(app, DESKTOP);
  await visit.signIn('ann');
  await shootBrowsing(visit);
  await shootAlbum(visit, album);
  await shootGuest(app, ann, album);
  await shootTrash(visit, ann, ids.slice(9, 13));
  await shootAccount(visit);
  await shootUpload(visit);
  await shootSearch(visit, ann, ids.slice(0, 7));
  await shootExploring(visit, ann, ids);
} finally {
  await browser.close();
  await app.close();
}
