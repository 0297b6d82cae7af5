// An upload that waits says what for, and goes on as soon as it can.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { Line } from '../../support/proxies.js';
import { becomes, until } from '../../support/wait.js';
import { stopIntercepting } from '../chromium.js';
import { startSignedIn } from '../start.js';

const MB = 1 << 20;

/** Runs in the page, because the heading that says so is brief. */
function watchForEndOfSending() {
  const [since, watch] = [Date.now(), {}];
  const heading = document.querySelector('.uploads h2');
  function note() {
    if (!/^Waiting for|^Checking|complete$/.test(heading.textContent)) return;
    watch.noticed ??= { afterMs: Date.now() - since };
  }
  const changes = { subtree: true, childList: true, characterData: true };
  new MutationObserver(note).observe(heading, changes);
  note();
  return watch;
}

test('uploads that wait', async (t) => {
  const through = (app) => Line.open(t, app);
  const { app, ann, visit, page, proxy: line } = await startSignedIn(t, { settings: {}, through });
  visit.expectErrors(/status of (409|503)|ERR_CONNECTION_RESET/);

  await visit.batch(t, 'a pause is named, and nothing is sent again until it ends', async () => {
    await app.admin('pause', 'uploads', '--reason', 'A test');
    await visit.pick({ 'heron.jpg': uniqueJpeg() });
    await visit.sees('An admin has paused uploads');
    assert.equal(await page.getByLabel('All files').evaluate((bar) => bar.value), 0);
    await page.waitForResponse(/\/session$/);
    assert.equal(visit.requestsBy('PUT').length, 1);

    await app.admin('resume', 'uploads');
    await page.getByText(/^1 added$/).waitFor({ timeout: 15_000 }); // Retry-After is longer
  });

  for (const lane of ['scan', 'render']) {
    await visit.batch(t, `a paused ${lane} lane shows on the tile and in the panel`, async () => {
      await app.admin('pause', lane, '--reason', 'A test');
      await visit.pick({ [`${lane}.jpg`]: uniqueJpeg() });
      await visit.sees('Paused by an admin', visit.tiles);
      await visit.sees('Paused by an admin', visit.upload(`${lane}.jpg`));
      await becomes(() => page.locator('.spinner').count(), 0);
      const [{ id }] = expect(200, await ann.get('/photos?status=scanning,scanned'));
      const { versions } = expect(200, await ann.get(`/photos/${id}/history`));
      assert.match(versions[0].next.action, /paused/);

      await app.admin('resume', lane);
      await visit.thumbnail(`${lane}.jpg`);
      await visit.sees(/^1 added$/);
    });
  }

  await visit.batch(t, 'a reload names the files that are left, until they are sent', async () => {
    const names = ['1.jpg', '2.jpg', '3.jpg', '<b>4.jpg'];
    const paths = visit.save(Object.fromEntries(names.map((name) => [name, uniqueJpeg()])));
    const panel = page.getByRole('region', { name: 'Unfinished uploads' });
    await page.route(/\/photos\/upload\//, () => {});
    await visit.choose(paths);
    await visit.sees('4 to go');
    page.once('dialog', (question) => question.accept());
    await page.reload();
    await stopIntercepting(page);
    await visit.sees('Choose them again, and the upload resumes', panel);
    await becomes(() => panel.locator('bdi').allInnerTexts(), names);
    await visit.assertAccessible();

    await visit.choose(paths.slice(1), visit.button('Choose again'));
    await visit.sees(/^3 added$/);
    await page.reload();
    await visit.sees('1 file did not finish');
    await visit.choose(paths.slice(0, 1), visit.button('Choose again'));
    await visit.sees(/^1 added$/);
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  });

  await visit.installClock();
  for (const [how, size] of [
    ['whole', 3 * MB],
    ['in chunks', 9 * MB],
  ]) {
    await visit.batch(t, `a line that falls silent under a file sent ${how} is left`, async () => {
      line.sentBytes = 0;
      line.fallsSilentAt = size * 0.3;
      await visit.pick({ 'large.jpg': uniqueJpeg(randomBytes(size)) });
      await until('it is silent', () => line.fallsSilentAt === Infinity);
      await visit.upload('large.jpg').waitFor();
      const watch = await page.evaluateHandle(watchForEndOfSending);
      const { afterMs } = await until('the page notices', async () => {
        await page.clock.fastForward(1000);
        return watch.evaluate((it) => it.noticed);
      });
      assert.ok(afterMs < 30_000, `${afterMs} ms`);
      await visit.sees(/^1 added$/);
    });
  }
});
