import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { corpus, eicar, needsCorpus, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { carryOn, startSignedIn } from '../start.js';

const MB = 1 << 20;

const paddedJpeg = (bytes) => uniqueJpeg(Buffer.alloc(bytes));

async function limitUploads({ devtools }, uploadThroughput) {
  const conditions = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput };
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', conditions);
}

test('uploading from a computer', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, { settings: {} });
  await visit.installClock();

  await visit.batch(
    t,
    'a pasted picture is named by its time, and a dropped one sorts by its file’s',
    async () => {
      await page.evaluate(
        (bytes) => {
          const clipboardData = new DataTransfer();
          clipboardData.items.add(new File([new Uint8Array(bytes)], 'image.jpg'));
          document.body.dispatchEvent(
            new ClipboardEvent('paste', { clipboardData, bubbles: true }),
          );
        },
        [...uniqueJpeg()],
      );
      const [file] = visit.save({ 'scan.jpg': uniqueJpeg() });
      fs.utimesSync(file, new Date(), new Date('2011-05-15T12:00:00Z'));
      await visit.drop([file]);
      await visit.sees(/^2 added$/);

      const [pasted, dropped] = expect(200, await ann.get('/photos'));
      assert.match(pasted.filename, /^Pasted \d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d\.jpg$/);
      assert.equal(dropped.sortAt.slice(0, 10), '2011-05-15');
    },
  );

  await visit.batch(
    t,
    'a file shows a preview and progress, then a wait without polls, then a thumbnail',
    async () => {
      await app.admin('pause', 'scan');
      await limitUploads(visit, MB / 8);
      await visit.pick({ 'heron.jpg': paddedJpeg(4 * MB), 'egret.jpg': uniqueJpeg() });

      const row = visit.upload('heron.jpg');
      await row.locator('img[src^="blob:"]').waitFor();
      await visit.sees(/Uploading [1-9]\d?% of 4 MB/, row);
      assert.ok(
        await page.getByLabel('All files').evaluate((bar) => bar.position > 0 && bar.position < 1),
      );
      await visit.assertAccessible();

      await limitUploads(visit, -1);
      await visit.sees('Paused by an admin', row);
      await until('a minute passes without a request', async () => {
        const before = visit.requests.length;
        await page.clock.fastForward('01:00');
        await page.evaluate(() => fetch('/healthz')); // any poll would have been reported before this
        return visit.requests.length === before + 1;
      });

      await app.admin('resume', 'scan');
      await visit.sees(/^2 added$/);
      await visit.thumbnail('heron.jpg');
      await visit.button('Open heron.jpg').click();
      await page.getByRole('dialog', { name: 'Photo viewer' }).waitFor();
      await page.goBack();
      assert.ok(!visit.requests.some((it) => /\/tus/.test(it.url())), 'small files need no tus');
    },
  );

  await visit.batch(t, 'a folder is picked or dropped whole, without its litter', async () => {
    const litter = [
      '.DS_Store',
      'Thumbs.db',
      'a/desktop.ini',
      'a/._1.jpg',
      '@eaDir/1.jpg',
      '.git/x/2.jpg',
    ];
    const folder = (name) =>
      visit.saveFolder({
        ...Object.fromEntries(litter.map((file) => [file, uniqueJpeg()])),
        // A browser lists a folder a hundred entries at a time.
        ...Object.fromEntries(Array.from({ length: 110 }, (_, n) => [`${n}.json`, '{}'])),
        [`a/b/${name}`]: uniqueJpeg(),
      });

    await visit.drop([visit.saveFolder({ '.DS_Store': 'x' })]);
    await visit.sees('That folder holds no files');
    await visit.drop([folder('dropped.jpg'), ...visit.save({ '.chosen.jpg': uniqueJpeg() })]);
    await visit.sees(/^2 added · 110 skipped$/);

    await visit.choose(folder('picked.jpg'), visit.button('Upload a folder'));
    await visit.sees(/^3 added · 220 skipped$/);
    const newest = expect(200, await ann.get('/photos?limit=3')).map((it) => it.filename);
    assert.deepEqual(newest.sort(), ['.chosen.jpg', 'dropped.jpg', 'picked.jpg']);
  });

  await visit.batch(t, 'a cancelled file frees its room, and can be sent after all', async () => {
    const unfinished = async () => expect(200, await ann.get('/photos?status=uploading')).length;
    await limitUploads(visit, MB / 8);
    await visit.pick({ 'large.jpg': paddedJpeg(8 * MB) });
    await visit.sees(/Uploading [1-9]/);
    assert.equal(await unfinished(), 1);

    await visit.button('Cancel large.jpg').click();
    await visit.sees(/^1 cancelled$/);
    await until('its room is free', async () => (await unfinished()) === 0);
    await limitUploads(visit, -1);
    await visit.button('Send the remaining 1').click();
    await visit.sees(/^1 added$/);
  });

  await visit.batch(
    t,
    'a failed transfer can be tried again, and a duplicate makes no second tile',
    async () => {
      const [old, fresh, trashed] = [uniqueJpeg(), uniqueJpeg(), uniqueJpeg()];
      await ann.add(old, 'old.jpg');
      expect(204, await ann.delete(`/photos/${(await ann.add(trashed, 'trashed.jpg')).id}`));
      visit.expectErrors(/status of 500/);
      await page.route(/\/upload\/c.jpg/, (route) => route.fulfill({ status: 500 }), { times: 1 });
      await visit.pick({ 'a.jpg': old, 'b.jpg': fresh, 'c.jpg': fresh, 'd.jpg': trashed });
      await visit.sees('unexpected answer (HTTP 500)', visit.upload('c.jpg'));

      await visit.button('Try again').click();
      await visit.sees(/^1 added · 2 already there · 1 restored from the trash$/);
      await visit.sees('Already there', visit.upload('a.jpg'));
      await visit.thumbnail('trashed.jpg');
      await visit.thumbnail(/^[bc]\.jpg$/);
      assert.equal(await page.getByRole('button', { name: /^(old|[a-d])\.jpg$/ }).count(), 2);
    },
  );

  await visit.batch(
    t,
    'dropped camera photos are all added',
    async () => {
      const folder = path.join(corpus, 'camera');
      const names = fs.readdirSync(folder);
      await visit.drop(names.map((name) => path.join(folder, name)));
      await visit.sees(`${names.length} added`);
    },
    needsCorpus,
  );

  await visit.batch(
    t,
    '2,000 files keep the page small, wait out a pause, and can be cancelled',
    async () => {
      visit.expectErrors(/status of 503/);
      await Promise.all(['scan', 'uploads'].map((name) => app.admin('pause', name)));
      const [photosBefore, putsBefore] = [app.count('photos'), visit.requestsBy('PUT').length];
      const files = Array.from({ length: 2000 }, (_, n) => [`${n}.jpg`, `picture ${n}`]);
      await visit.drop([visit.saveFolder(Object.fromEntries(files))]);
      await visit.sees('2,000 to go');
      await visit.sees('Uploads are paused');
      assert.ok((await page.locator('.uploads *').count()) < 200);

      await app.admin('resume', 'uploads');
      await page.getByText('Uploads are paused').first().waitFor({ state: 'detached' });
      await until('some are sent', () => visit.requestsBy('PUT').length > putsBefore + 30);
      await visit.button('Cancel').click();
      await visit.button('Done').waitFor();
      const summary = await page
        .getByRole('region', { name: 'Uploads' })
        .getByRole('status')
        .first()
        .innerText();
      const [stored, cancelled] = summary
        .replaceAll(',', '')
        .match(/^(\d+) to go · (\d+) cancelled$/)
        .slice(1)
        .map(Number);
      assert.equal(stored + cancelled, 2000);
      // A request may be cut off just as its last byte leaves.
      const surplus = app.count('photos') - photosBefore - stored;
      assert.ok(surplus >= 0 && surplus <= 3, summary);
    },
  );
});

test('on a phone, malware is blocked, and a truncated picture is kept', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: PHONE });
  assert.equal(await page.locator('[accept]').count(), 0, 'Android would strip the place');
  const bytes = truncatedJpeg();
  await visit.pick({ 'holiday.jpg': eicar(), 'half.jpg': bytes, 'whole.jpg': uniqueJpeg() });
  await visit.sees('1 added · 1 blocked · 1 failed');
  await visit.button('Show each file').click();
  const [photo] = expect(200, await ann.get('/photos?status=failed'));
  const advice = /ends in the middle of the picture.*if you have one\.$/;
  await visit.sees('Upload blocked', visit.upload('holiday.jpg'));
  await visit.sees(advice, visit.upload('half.jpg'));
  await visit.assertAccessible();
  await visit.button('Done').click();

  const blocked = visit.problem('holiday.jpg');
  await visit.sees('Upload blocked', blocked);
  assert.deepEqual(await blocked.locator('a, button').allInnerTexts(), ['Dismiss']);
  await visit.button('Dismiss').click();
  await blocked.waitFor({ state: 'detached' });
  assert.deepEqual(expect(200, await ann.get('/photos?status=rejected')), []);

  const tile = visit.problem('half.jpg');
  await visit.sees('Incomplete file', tile);
  const viewer = await visit.openViewer('half.jpg');
  await visit.sees(advice, viewer);
  const link = viewer.getByRole('link', { name: /^Download \(/ });
  assert.deepEqual(await visit.download(link), { name: 'half.jpg', bytes });
  assert.equal(await visit.button('Try again').count(), 0);

  await page.keyboard.press('Delete');
  await tile.waitFor({ state: 'detached' });
  assert.ok(expect(200, await ann.get(`/photos/${photo.id}`)).deletedAt, 'it is in the trash');
});

test('while files are on their way, the screen stays on, and signing out asks first', async (t) => {
  const { visit, page } = await carryOn(t, { device: PHONE });
  const holdsLocks = (count) =>
    until(`${count} locks are held`, () => page.evaluate((n) => window.locks.size === n, count));
  // A plain-HTTP origin has no wake lock, so this one counts those that are held.
  await page.evaluate(() => {
    window.locks = new Set();
    navigator.wakeLock = {
      async request() {
        const lock = { release: async () => window.locks.delete(lock) };
        window.locks.add(lock);
        return lock;
      },
    };
  });
  await page.route(/\/photos\/upload\//, () => {});
  await visit.pick({ 'slow.jpg': uniqueJpeg() });
  await holdsLocks(1);
  await visit.setHidden(true);
  await page.evaluate(() => window.locks.clear()); // as a browser does
  await visit.setHidden(false);
  await holdsLocks(1);

  const menu = page.getByLabel('Account', { exact: true });
  async function signOut(answer) {
    await menu.click();
    await visit.button('Sign out').click();
    await visit.sees('Stop uploading and sign out?');
    await visit.answer(answer);
  }
  await signOut('Close');
  await visit.hasFocus(menu);
  await visit.sees('1 to go');
  await signOut('Sign out');
  await visit.button('Sign in').waitFor();
  await holdsLocks(0);
});

test('a photo whose original is missing shows which it is, and its bytes repair it', async (t) => {
  const bytes = uniqueJpeg();
  const { visit } = await startSignedIn(t, {
    settings: {},
    device: PHONE,
    async prepare(ann) {
      await ann.add(bytes, 'lost.jpg');
      for (const file of ann.appliance.files('originals')) fs.rmSync(file);
      await ann.appliance.admin('reconcile');
    },
  });
  const tile = visit.problem('lost.jpg');
  await visit.sees('Original missing', tile);
  assert.ok(await tile.locator('img').evaluate((img) => img.decode().then(() => img.naturalWidth)));
  assert.ok(await tile.evaluate((card) => card.scrollHeight <= card.clientHeight), 'it all fits');

  await visit.pick({ 'found.jpg': bytes });
  await visit.thumbnail('lost.jpg');
  assert.equal(await visit.tiles.count(), 1);
});

test('each limit is named, and "Try again" works once it is lifted; a 401 signs out', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, {
    settings: { max_side: 100, max_post: '10M', max_upload: '10M' },
    prepare: (client) => client.add(uniqueJpeg(), 'wide.jpg'),
  });
  visit.expectErrors(/status of (400|413|507)/);
  visit.expectErrors(/net::ERR_.* at \S+\/thumbs\//); // it restarts
  await visit.pick({ 'big.jpg': paddedJpeg(11 * MB), 'empty.jpg': '' });
  await visit.sees('11 MB, which is over the limit of 10 MB', visit.upload('big.jpg'));
  await visit.sees((await ann.upload('')).json.detail, visit.upload('empty.jpg'));
  assert.equal(visit.requestsBy('PUT').length + visit.requestsBy('POST').length, 1);
  assert.equal(await visit.button('Try again').count(), 0);
  await visit.button('Done').click();

  await visit.sees('Picture too large');
  delete app.settings.max_side;
  Object.assign(app.settings, { max_post: '1M', max_upload: '1M' });
  await app.restart();
  const viewer = await visit.openViewer('wide.jpg');
  await visit.button('Try again').click();
  await viewer.locator('img.loaded[src*="/l.webp"]').waitFor();
  await visit.button('Close').click();
  await visit.thumbnail('wide.jpg');

  // The page knows nothing of the lower limit, and meets it in mid-upload.
  await visit.pick({
    'fits.jpg': paddedJpeg(MB).subarray(0, MB),
    'whole.jpg': paddedJpeg(7 * MB),
    'chunked.jpg': paddedJpeg(9 * MB),
  });
  await visit.sees('1 added · 2 failed');
  await visit.sees('File too large', visit.upload('whole.jpg'));
  await visit.sees('File too large', visit.upload('chunked.jpg'));
  assert.equal(visit.requestsBy('PATCH').length, 0);

  app.settings.min_free = '1000000G';
  await app.restart();
  await visit.pick({ 'heron.jpg': uniqueJpeg() });
  await visit.sees('The server has no room left', visit.upload('heron.jpg'));
  await visit.sees('Try again', visit.upload('heron.jpg'));

  await page.route(/\/(events|photos|months)\?/, () => {}); // or one of these might meet the 401 first
  await visit.endSession();

  visit.expectErrors(/status of 401/);
  await visit.pick({ 'last.jpg': paddedJpeg(7 * MB) });
  await visit.sees('Your session has ended');
});
