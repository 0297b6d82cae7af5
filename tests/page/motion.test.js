import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pipe } from '../support/fixtures.js';
import { startSignedIn } from './browser.js';

/** VP9, since not every build of Chromium has H.264. */
function movie() {
  const source = ['-f', 'lavfi', '-i', 'testsrc=size=320x180:rate=10:duration=7'];
  const coding = ['-c:v', 'libvpx-vp9', '-deadline', 'realtime', '-pix_fmt', 'yuv420p'];
  const file = ['-movflags', 'empty_moov', '-f', 'mp4', '-'];
  return pipe('ffmpeg', ['-v', 'error', ...source, ...coding, ...file]);
}

test('a video and an animation are marked in the grid, and play in the viewer', async (t) => {
  const frames = ['-delay', '20', '-size', '320x180', 'xc:teal', 'xc:orange', 'gif:-'];
  let animation;
  const { visit, page } = await startSignedIn(t, {
    async prepare(ann) {
      animation = await ann.add(pipe('convert', frames), 'blink.gif');
      assert.equal((await ann.add(movie(), 'clip.mp4')).kind, 'video');
    },
  });
  await visit.sees('Animation');
  assert.equal(await page.locator('.tile-motion').count(), 2);

  await visit.button('clip.mp4').press('Enter');
  const viewer = page.getByRole('dialog');
  await visit.hasFocus(viewer);
  const video = await viewer.locator('video').elementHandle();
  await video.evaluate(
    (v) => v.currentTime > 0 || new Promise((resolve) => v.addEventListener('timeupdate', resolve)),
  );

  await page.keyboard.press('ArrowRight');
  await viewer.locator(`img.loaded[src="${animation.originalUrl}"]`).waitFor();
  await visit.sees('blink.gif', viewer);
  assert.equal(await video.evaluate((v) => v.paused), true);
});
