import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { eicar, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';
import { PHONE, stopIntercepting } from '../chromium.js';
import { MARKUP } from '../library.js';
import { carryOn, startSignedIn } from '../start.js';

const STREAM = /\/events\?/;

test('photos come and go without a reload; a hidden tab lets go, then catches up', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  const first = await ann.add(uniqueJpeg(), 'first.jpg');
  await visit.thumbnail('first.jpg');
  await ann.add(eicar(), 'bad.jpg');
  await page.getByLabel('Notifications, 1 unread').waitFor();

  const closed = page.waitForEvent('requestfailed', (request) => STREAM.test(request.url()));
  await visit.setHidden(true);
  await closed;
  visit.requests.length = 0;
  await ann.add(uniqueJpeg(), 'second.jpg');
  expect(204, await ann.delete(`/photos/${first.id}`));
  assert.ok(!visit.requests.some((request) => STREAM.test(request.url())));

  const resumed = page.waitForRequest(STREAM);
  await visit.setHidden(false);
  assert.match((await resumed).url(), /after=\d+&/);
  await visit.thumbnail('second.jpg');
  await visit.button('first.jpg').waitFor({ state: 'detached' });
});

test('an upload whose answer comes after its last event still finishes, on one tile', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  const bytes = uniqueJpeg();
  const held = new Promise((resolve) => page.route(/\/photos\/upload\//, resolve));
  await visit.pick({ 'heron.jpg': bytes });
  const route = await held;
  const photo = await ann.add(bytes, 'heron.jpg');
  await ann.add(uniqueJpeg(), 'later.jpg');
  await visit.thumbnail('later.jpg');
  assert.equal(await visit.tiles.count(), 2);

  const json = { data: { ...photo, status: 'scanning', thumbs: null } };
  await route.fulfill({ status: 202, json });
  await visit.sees('1 added');
  assert.equal(await visit.tiles.count(), 2);
});

test('a refused stream is opened again and misses nothing, until the session ends', async (t) => {
  let refusals = 0;
  const refuse = (route) => route.fulfill({ status: 502 }).then(() => refusals++);
  const { ann, visit, page } = await startSignedIn(t, {
    intercept: (visit) => visit.page.route(STREAM, refuse),
  });
  visit.expectErrors(/status of (502|401)/);
  await until('the stream is refused', () => refusals > 0);
  await visit.sees('No photos yet');
  await ann.add(uniqueJpeg(), 'meanwhile.jpg');
  await stopIntercepting(page);
  await visit.thumbnail('meanwhile.jpg');

  await visit.endSession();
  await visit.sees('Your session has ended');
});

test('the bell names the file, and is read by keyboard', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: PHONE });
  await ann.add(eicar(), `${MARKUP}.jpg`);
  const bell = page.locator('.bell');
  await page.getByLabel('Notifications, 1 unread').press('Enter');
  await visit.sees('found malware', bell);
  await visit.sees('onerror=alert(1)', bell);
  await visit.assertAccessible();

  await visit.button('Mark all read').press('Enter');
  await bell.getByText('New', { exact: true }).waitFor({ state: 'detached' });
  await page.keyboard.press('Escape');
  await visit.hasFocus(page.getByLabel('Notifications', { exact: true }));
  assert.equal((await ann.get('/notifications')).json.unread, 0);
});

test('a report carries its photo, is filed once though sent twice, and can be closed', async (t) => {
  const { ann, visit, page } = await carryOn(t, { device: PHONE });
  const photo = await ann.add(truncatedJpeg(), 'half.jpg');
  visit.expectErrors(/ERR_FAILED/);
  const loseAnswer = async (route) => {
    const request = route.request();
    const headers = { 'idempotency-key': request.headers()['idempotency-key'] };
    await ann.post('/issues', request.postDataJSON(), headers);
    await route.abort();
  };
  await page.route(/\/issues$/, loseAnswer, { times: 1 });
  await visit.openViewer('half.jpg');
  await visit.button('Report this photo').click();
  await visit.answer('Send report', { Title: MARKUP, 'What happened?': 'It opens elsewhere.' });
  await visit.sees('could not be reached');
  await visit.answer('Send report');
  await visit.answer('Done');
  await visit.hasFocus(visit.button('Report this photo'));
  const issues = async () => expect(200, await ann.get('/issues'));
  assert.deepEqual(
    (await issues()).map((issue) => issue.photoId),
    [photo.id],
  );

  await visit.button('Close').click();
  await visit.button('Report a problem').click();
  await visit.sees(MARKUP);
  await visit.assertAccessible();
  await visit.answer('Close issue');
  await until('it is closed', async () => (await issues())[0].status === 'closed');
});
