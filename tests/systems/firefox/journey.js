// What a family does in Firefox. Each step carries on where the last one ended, and is called with
// {app, visit, openTab}. The first adds `ann`, an API client of the account that the tab uses.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { landscape } from '../../screenshots/landscapes.js';
import { expect } from '../../support/client.js';
import { eicar, sha256, uniqueJpeg, withTags } from '../../support/fixtures.js';
import { film, HEVC, prepared, scene, WITH_SOUND } from '../../support/videos.js';
import { until } from '../../support/wait.js';

const NARROW_AND_DARK = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };
const LISBON = ['-GPSLatitude*=38.71', '-GPSLongitude*=-9.14'];

const taken = (day) =>
  withTags(landscape(day), `-DateTimeOriginal=2025:08:${day} 12:00:00`, ...LISBON);
const photos = { 'ridge.jpg': taken(17), 'lake.jpg': taken(16), 'Zoë 微信.jpg': taken(15) };

/** Waits until the viewer's slide in the middle has loaded that picture, and gives it. */
async function shown({ page }, alt) {
  const image = page.locator('.pswp__item[aria-hidden=false]').last().getByAltText(alt);
  await image.and(page.locator('.loaded')).waitFor();
  return image;
}

async function closeViewer({ page }) {
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** Waits until the viewer plays that video, and then jumps ahead in it. */
async function playAndSeek({ page }, name) {
  const video = page.locator('.viewer').getByLabel(name);
  const reaches = (seconds) =>
    until(
      `it plays past ${seconds} s`,
      () =>
        video.evaluate(
          (it, least) => !it.seeking && it.currentTime > least && it.videoWidth > 0,
          seconds,
        ),
      120_000,
    );
  await reaches(0);
  await video.evaluate((it) => Object.assign(it, { currentTime: 20 }));
  await reaches(20);
}

export const journey = {
  async 'the printed link makes the first account'(state) {
    const { app, visit } = state;
    const link = new URL(app.setupUrl);
    await visit.goto(link.pathname + link.hash);
    await visit.submit('Create account', 'ann');
    await visit.sees('No photos yet');
    await visit.shoot('empty');
    state.ann = await app.withToken('ann', 'write');
  },

  async 'signing out, a wrong password, and signing in'({ visit }) {
    await visit.page.getByLabel('Account', { exact: true }).click();
    await visit.button('Sign out').click();
    await visit.submit('Sign in', 'ann', 'not the password');
    await visit.sees(/password/, visit.page.getByRole('alert'));
    await visit.shoot('sign-in');
    await visit.submit('Sign in', 'ann');
    await visit.sees('No photos yet');
    await visit.page.reload();
    await visit.sees('No photos yet');
  },

  async 'uploads arrive with their exact bytes, and malware is blocked'({ visit, ann }) {
    const good = { ...photos, 'large.jpg': uniqueJpeg(randomBytes(40 << 20)) };
    await visit.pick({ ...good, 'eicar.com': eicar() });
    await visit.sees('4 added · 1 blocked');
    for (const name of Object.keys(good)) await visit.thumbnail(name);
    await visit.shoot('uploads');
    await visit.button('Done').click();

    const stored = expect(200, await ann.get('/photos?status=ready'));
    assert.deepEqual(
      Object.fromEntries(stored.map((photo) => [photo.filename, photo.sha256])),
      Object.fromEntries(Object.entries(good).map(([name, bytes]) => [name, sha256(bytes)])),
    );
  },

  async 'the viewer pages, shows details, downloads, and closes with Back'({ visit }) {
    const viewer = await visit.openViewer('ridge.jpg');
    await shown(visit, 'ridge.jpg');
    await visit.page.keyboard.press('ArrowRight');
    await shown(visit, 'lake.jpg');
    await visit.button('Details').click();
    await visit.sees('16 Aug', visit.page.getByRole('region', { name: 'Details' }));
    await visit.shoot('viewer');
    await visit.button('Details').click();
    await visit.button('Next').click();
    const name = 'Zoë 微信.jpg';
    await shown(visit, name);
    const saved = await visit.download(viewer.getByRole('link', { name: 'Download' }));
    assert.deepEqual(saved, { name, bytes: photos[name] });
    await visit.page.evaluate(() => history.back());
    await viewer.waitFor({ state: 'detached' });
  },

  async 'videos play and seek, as they are or through a playback copy'({ visit, ann }) {
    const source = scene(40);
    const videos = {
      'h264.mp4': film('mp4', '-f lavfi -i sine=d=40 -pix_fmt yuv420p', source),
      'hevc.mov': film('mov', `${WITH_SOUND} ${HEVC}`, source),
      'mpeg4.avi': film('avi', '', source), // which only a copy can show
      'vp9.webm': film('webm', '-deadline realtime', source),
    };
    for (const [name, bytes] of Object.entries(videos)) {
      const photo = await prepared(ann, await ann.addReady(bytes, name));
      assert.equal(photo.playbackStatus, 'ready');
      await visit.thumbnail(name); // without a reload, so the event stream works
      await visit.button(name).click();
      await playAndSeek(visit, name);
      await visit.shoot(name);
      await closeViewer(visit);
    }
  },

  async 'a link with a password is viewed, downloaded and added to'({ visit, ann, openTab }) {
    const photoIds = expect(200, await ann.get('/photos'))
      .filter(({ filename }) => ['ridge.jpg', 'lake.jpg', 'h264.mp4'].includes(filename))
      .map(({ id }) => id);
    const album = expect(201, await ann.post('/albums', { title: 'Summer', photoIds }));
    await visit.goto(`/app/albums/${album.id}`);
    await visit.button('Share link').click();
    await visit.page.getByLabel('Let guests add').check();
    await visit.shoot('link-form');
    await visit.answer('Create link', { Password: 'open sesame' });
    await visit.copy(visit.button('Copy'));
    await visit.shoot('link');

    const guest = await openTab(NARROW_AND_DARK);
    await guest.page.goto(await visit.clipboard());
    await guest.page.getByLabel('Password').fill('open sesame');
    await guest.button('Open').click();
    await guest.page.getByLabel('Your name').fill('Cleo');
    await guest.button('Continue').click();
    await guest.thumbnail('ridge.jpg');
    const names = await guest.downloadNames(guest.button('Download all'));
    assert.deepEqual(names, ['h264.mp4', 'lake.jpg', 'ridge.jpg']);
    await guest.pick({ 'cleo.jpg': landscape(3) }, 'Choose photos');
    await guest.sees(/^1 added$/);
    await guest.button('Done').click();
    await guest.thumbnail('cleo.jpg');
    await guest.assertFitsScreen();
    await guest.shoot('guest');
    await guest.button('h264.mp4').click();
    await playAndSeek(guest, 'h264.mp4');
  },
};
