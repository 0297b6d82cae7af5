// Videos that must be prepared or cannot play, and photos that move.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { uniqueJpeg } from '../../support/fixtures.js';
import { share } from '../../support/links.js';
import { film, prepared, scene } from '../../support/videos.js';
import { becomes, until } from '../../support/wait.js';
import { openTab, startSignedIn } from '../start.js';

/** No browser knows this codec, but each plays the sound. */
const unplayable = () => film('mov', '-f lavfi -i sine=d=1.5 -c:v mjpeg -c:a aac');

const playing = (video) =>
  until(
    'it plays',
    () => video.evaluateAll((all) => all.some((v) => v.currentTime > 0 && v.videoWidth > 0)),
    120_000,
  );

test('the viewer says that a video is being prepared, and then plays it', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, {
    settings: { transcode: 'on_demand' },
    prepare: (owner) => owner.addReady(unplayable(), 'old.mov'),
  });
  await app.admin('pause', 'transcode');
  await visit.button('old.mov').press('Enter');
  const note = page.getByText('This video is being prepared');
  await note.waitFor();
  await visit.assertAccessible();
  await app.admin('resume', 'transcode');
  await playing(page.locator('.viewer video'));
  await becomes(() => note.count(), 0);

  const { id } = await ann.addReady(film('mp4'), 'new.mp4');
  const link = await share(ann, { photoId: id, allowDownload: false });
  const guest = await openTab(t, app);
  await guest.goto(new URL(link.url).pathname);
  await guest.button('new.mp4').click();
  await playing(guest.page.locator('.viewer video'));
});

test('a video that cannot play says so, in place of sound to a frozen picture', async (t) => {
  const { visit, page } = await startSignedIn(t, {
    settings: { transcode: 'never' },
    prepare: (ann) => ann.addReady(unplayable(), 'old.mov'),
  });
  await visit.button('old.mov').press('Enter');
  await page.getByText(/does not convert videos\. Download it/).waitFor();
  assert.equal(await page.locator('.viewer video').evaluate((video) => video.paused), true);
});

test('a motion photo moves under the pointer, and while it is held in the viewer', async (t) => {
  const bytes = Buffer.concat([uniqueJpeg(), film('mp4', '', scene(30))]);
  const { visit, page } = await startSignedIn(t, {
    device: { reducedMotion: 'no-preference' },
    prepare: async (ann) => prepared(ann, await ann.addReady(bytes, 'moves.jpg')),
  });
  const clip = page.locator('.live-clip');
  await visit.sees('LIVE');
  await visit.button('moves.jpg').hover();
  await playing(clip);
  await page.mouse.move(0, 0);
  await clip.waitFor({ state: 'detached' });

  await visit.button('moves.jpg').press('Enter');
  await page.locator('.viewer img.loaded').hover();
  await page.mouse.down();
  await playing(clip);
  await page.mouse.up();
  await clip.waitFor({ state: 'detached' });
  await visit.button('LIVE').press('Enter');
  await playing(clip);
  await visit.assertAccessible();
});
