import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Client, expect } from '../support/client.js';
import { corpus, eicar, needsCorpus, truncatedJpeg, uniqueJpeg } from '../support/fixtures.js';
import { until } from '../support/wait.js';
import { PHONE, startSignedIn } from './browser.js';

const MB = 1 << 20;
const SERVER_AWAY = /ERR_CONNECTION_|ERR_EMPTY_RESPONSE/;
const SCANS_WAIT = { require_official_signatures: true };

const paddedJpeg = (bytes) => uniqueJpeg(Buffer.alloc(bytes));

async function limitUploads({ devtools }, uploadThroughput) {
  const conditions = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput };
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', conditions);
}

function letScansRun(visit) {
  visit.expectErrors(SERVER_AWAY);
  visit.app.settings.require_official_signatures = false;
  return visit.app.restart();
}

test('a tile shows a preview and progress, then scanning, then the thumbnail', async (t) => {
  const { visit, page } = await startSignedIn(t, { settings: SCANS_WAIT });
  await limitUploads(visit, MB / 8);
  await visit.pick({ 'heron.jpg': paddedJpeg(4 * MB) });

  await visit.picture(visit.tiles, /^blob:/);
  await visit.sees(/Uploading [1-9]\d?%/);
  assert.ok(await page.getByRole('progressbar').evaluate((bar) => bar.value > 0));
  const place = await visit.tiles.boundingBox();

  await limitUploads(visit, -1);
  await visit.sees('Scanning');
  await visit.assertAccessible();

  await letScansRun(visit);
  await visit.thumbnail('heron.jpg');
  assert.deepEqual(await visit.tiles.boundingBox(), place);
});

test('nothing polls while tiles are unfinished, and events finish them', async (t) => {
  const { visit, page } = await startSignedIn(t, {
    settings: SCANS_WAIT,
    prepare: (ann) => ann.upload(uniqueJpeg(), 'from-curl.jpg'),
  });
  await visit.installClock();
  await visit.pick(Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.jpg`, uniqueJpeg()])));
  await until('six are scanning', async () => (await page.getByText('Scanning').count()) === 6);
  await until('a minute passes without a request', async () => {
    const before = visit.requests.length;
    await page.clock.runFor(60_000);
    await page.evaluate(() => fetch('/healthz')); // any poll would have been reported before this
    return visit.requests.length === before + 1;
  });

  await letScansRun(visit);
  await visit.sees('5 added');
  await visit.thumbnail('from-curl.jpg');
  assert.ok(!visit.requests.some((request) => /\/photos\/[^/]+$/.test(request.url())));
  assert.ok(
    !visit.requests.some((request) => /\/tus/.test(request.url())),
    'small files need no tus',
  );
});

test('malware is blocked, cannot be fetched or retried, and can be dismissed', async (t) => {
  const { ann, visit } = await startSignedIn(t, { device: PHONE });
  await visit.pick({ 'holiday.jpg': eicar() });
  const tile = visit.problem('holiday.jpg');
  await visit.sees('Upload blocked', tile);
  assert.deepEqual(await tile.locator('a, button').allInnerTexts(), ['Dismiss']);

  await visit.button('Dismiss').click();
  await visit.sees('No photos yet');
  assert.deepEqual(expect(200, await ann.get('/photos?status=rejected')), []);
});

test('a truncated picture gives its reason, its original, and another try', async (t) => {
  const { ann, visit, page } = await startSignedIn(t, { device: PHONE });
  const bytes = truncatedJpeg();
  await visit.pick({ 'half.jpg': bytes, 'whole.jpg': uniqueJpeg() });
  await visit.sees('1 added · 1 failed');

  const [photo] = expect(200, await ann.get('/photos?status=failed'));
  const tile = visit.problem('half.jpg');
  await visit.sees(photo.message, tile);
  assert.ok(await tile.evaluate((card) => card.scrollHeight <= card.clientHeight), 'it all fits');
  await visit.assertAccessible();
  assert.deepEqual(await visit.download(tile.getByRole('link')), { name: 'half.jpg', bytes });

  const answer = page.waitForResponse(/\/retry$/);
  await visit.button('Try again').click();
  assert.equal((await answer).status(), 202);
  await visit.sees('Incomplete file', tile);

  await visit.button('Remove').click();
  await tile.waitFor({ state: 'detached' });
  assert.ok(expect(200, await ann.get(`/photos/${photo.id}`)).deletedAt, 'it is in the trash');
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

test('"Try again" brings the thumbnail once the cause is gone', async (t) => {
  const { app, visit } = await startSignedIn(t, {
    settings: { max_side: 100 },
    prepare: (ann) => ann.add(uniqueJpeg(), 'wide.jpg'),
  });
  await visit.sees('Picture too large');
  delete app.settings.max_side;
  await app.restart();
  await visit.button('Try again').click();
  await visit.thumbnail('wide.jpg');
});

test('a file over the limit and a folder are named as such and never sent', async (t) => {
  const settings = { max_post: '1M', max_upload: '1M' };
  const { app, visit } = await startSignedIn(t, { settings });
  const atLimit = paddedJpeg(MB).subarray(0, MB);
  const files = visit.save({ 'big.jpg': paddedJpeg(2 * MB), 'fits.jpg': atLimit });
  await visit.drop([...files, app.signatureDir]);

  await visit.sees('2 MB, which is over the limit of 1 MB', visit.problem('big.jpg'));
  await visit.sees('This is a folder', visit.problem('signatures'));
  await visit.thumbnail('fits.jpg');
  assert.equal(visit.requestsBy('PUT').length, 1);
  assert.equal(await visit.button('Try again').count(), 0);
});

test('an empty file and a full disk are explained in the server’s words', async (t) => {
  const { app, ann, visit } = await startSignedIn(t, { settings: {} });
  visit.expectErrors(/status of (400|507)/);
  await visit.pick({ 'empty.jpg': '' });
  await visit.sees((await ann.upload('')).json.detail, visit.problem('empty.jpg'));

  app.settings.min_free = '1000000G';
  await app.restart();
  await visit.pick({ 'heron.jpg': uniqueJpeg() });
  await visit.sees(/disk/, visit.problem('heron.jpg'));
  assert.equal(await visit.button('Try again').count(), 1);
});

test('a 413 in mid-upload reaches the page as an answer', async (t) => {
  const { app, visit } = await startSignedIn(t, { settings: {} });
  await visit.sees('No photos yet');
  Object.assign(app.settings, { max_post: '1M', max_upload: '1M' });
  await app.restart();

  visit.expectErrors(/status of 413/);
  await visit.pick({ 'whole.jpg': paddedJpeg(7 * MB), 'chunked.jpg': paddedJpeg(9 * MB) });
  await visit.sees('File too large', visit.problem('whole.jpg'));
  await visit.sees('File too large', visit.problem('chunked.jpg'));
  assert.equal(visit.requestsBy('PATCH').length, 0);
});

test('a 401 in mid-upload reaches the page as an answer, and signs out', async (t) => {
  const { app, visit, page } = await startSignedIn(t);
  await visit.sees('No photos yet');
  await page.route(/\/events|\/photos\?/, () => {}); // or one of these might meet the 401 first
  const [{ name, value }] = await page.context().cookies();
  expect(204, await new Client(app, { cookie: `${name}=${value}` }).delete('/session'));

  visit.expectErrors(/status of 401/);
  await visit.pick({ 'big.jpg': paddedJpeg(7 * MB) });
  await visit.sees('Your session has ended');
});

test('a failed transfer can be tried again', async (t) => {
  const { visit, page } = await startSignedIn(t);
  visit.expectErrors(/status of 500/);
  await page.route(/\/photos\/upload\//, (route) => route.fulfill({ status: 500 }), { times: 1 });
  await visit.pick({ 'heron.jpg': uniqueJpeg() });
  await visit.sees('unexpected answer (HTTP 500)', visit.problem('heron.jpg'));

  await visit.button('Try again').click();
  await visit.thumbnail('heron.jpg');
});

test('a duplicate says so and makes no second tile', async (t) => {
  const [old, fresh, trashed] = [uniqueJpeg(), uniqueJpeg(), uniqueJpeg()];
  const { visit } = await startSignedIn(t, {
    async prepare(ann) {
      await ann.add(old, 'old.jpg');
      expect(204, await ann.delete(`/photos/${(await ann.add(trashed, 'trashed.jpg')).id}`));
    },
  });
  await visit.pick({ 'a.jpg': old, 'b.jpg': fresh, 'c.jpg': fresh, 'd.jpg': trashed });
  await visit.sees('1 added · 2 already in your library · 1 restored from the trash');
  await visit.sees('Already in your library', visit.tiles.filter({ has: visit.button('old.jpg') }));
  assert.equal(await visit.tiles.count(), 3);

  await visit.button('Done').click();
  await visit.thumbnail('trashed.jpg');
  assert.equal(await visit.tiles.count(), 3);
});

test('an undated picture sorts by its file’s own time', async (t) => {
  const { visit, page } = await startSignedIn(t);
  const [file] = visit.save({ 'scan.jpg': uniqueJpeg() });
  fs.utimesSync(file, new Date(), new Date('2011-05-15T12:00:00Z'));
  await visit.drop([file]);
  await visit.button('Done').click();
  await page.getByRole('heading', { name: 'May 2011' }).waitFor();
});

test('dropped camera photos become a gallery', needsCorpus, async (t) => {
  const { visit } = await startSignedIn(t);
  const folder = path.join(corpus, 'camera');
  const names = fs.readdirSync(folder);
  await visit.drop(names.map((name) => path.join(folder, name)));
  await visit.sees(`${names.length} added`);
  await visit.button('Done').click();
  for (const name of names) {
    await visit.button(name).scrollIntoViewIfNeeded();
    await visit.thumbnail(name);
  }
});
