// A page that is out of date must not act on the wrong account, or undo what happened since.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, idsAt, share } from '../../support/links.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE, stopIntercepting } from '../chromium.js';
import { MARKUP } from '../library.js';
import { startSignedIn } from '../start.js';

/** Gives the browser another account's cookie, as a sign-in in another tab does. */
async function switchBrowserTo({ app, page, origin }, username) {
  const [name, value] = (await app.signIn(username)).headers.cookie.split('=');
  await page.context().addCookies([{ name, value, url: origin, sameSite: 'Lax' }]);
}

/** The page asks for its session as it loads, and again when its event stream has opened. */
const hasCaughtUp = () => performance.getEntriesByName(`${location.origin}/session`).length > 1;

test('a tab stops when someone else signs in, and says so', async (t) => {
  const options = { settings: {}, device: PHONE };
  const { app, ann, visit, page } = await startSignedIn(t, options);
  const bob = await app.addUser('bob', { password: true });
  visit.expectErrors(/status of 401/);
  const large = () => uniqueJpeg('x'.repeat(9 << 20)); // more than one request carries

  const ways = {
    'a small upload': () => visit.pick({ 'small.jpg': uniqueJpeg() }),
    'an upload in parts': () => visit.pick({ 'large.jpg': large() }),
    'a list': () => visit.follow('Albums'),
    'the event stream': () => visit.setHidden(true).then(() => visit.setHidden(false)),
  };
  for (const [way, act] of Object.entries(ways)) {
    await t.test(`by ${way}`, async () => {
      await visit.signIn(ann.name);
      await visit.sees('No photos yet');
      await page.waitForFunction(hasCaughtUp);
      await page.route(/\/months\?/, () => {}); // or a refresh might meet the refusal first
      await switchBrowserTo(visit, 'bob');
      await act();
      await visit.sees(`open as ${ann.name}, but this browser is now signed in as bob`);
      await stopIntercepting(page);
      assert.equal(app.count('photos'), 0);
    });
  }

  await t.test('in the middle of an upload, which its owner can resume', async () => {
    await visit.signIn(ann.name);
    const switchAccount = (route) => switchBrowserTo(visit, 'bob').then(() => route.continue());
    await page.route(/\/tus\/./, switchAccount, { times: 1 });
    const paths = visit.save({ 'large.jpg': large() });
    await visit.choose(paths);
    await visit.sees('Someone else has signed in');
    await visit.assertAccessible();
    await visit.assertFitsScreen();

    await page.getByRole('link', { name: 'Continue as bob' }).click();
    await visit.sees('No photos yet');
    await visit.signIn(ann.name);
    await visit.choose(paths);
    await visit.thumbnail('large.jpg');
    assert.equal(app.count('photos'), 1);
    assert.deepEqual(await idsAt(bob, '/photos'), []);
  });
});

test('an admin page that is out of date', async (t) => {
  const options = { settings: {}, admin: true, device: PHONE, at: '/admin' };
  const { app, ann, visit, page } = await startSignedIn(t, options);
  const row = (hasText) => page.locator('.rows > li').filter({ hasText });
  const press = (name, within) => within.getByRole('button', { name, exact: true }).click();

  await t.test('saves a quota, and neither enables nor promotes', async () => {
    await app.addUser('cat', { admin: true });
    await visit.goto('/admin#accounts');
    await press('Edit', row('cat'));
    await app.admin('user', 'admin', 'cat', 'off');
    await app.admin('user', 'disable', 'cat');
    await visit.answer('Save', { Quota: '2' });
    await visit.sees('of 2 GB', row('cat'));
    await becomes(() => row('cat').locator('.tag').allInnerTexts(), ['Disabled']);

    await press('Edit', row('cat'));
    await app.admin('user', 'quota', 'cat', '5G');
    await page.getByLabel('Disabled').uncheck();
    await visit.answer('Save');
    await visit.sees('of 5 GB', row('cat'));
    await becomes(() => row('cat').locator('.tag').count(), 0);
  });

  await t.test('says what goes with an account, and gives it away or deletes it', async () => {
    const [dan, eve] = [await app.addUser('dan'), await app.addUser('eve')];
    const photo = await dan.addReady(uniqueJpeg());
    const album = await albumOf(dan, MARKUP, [photo]);
    expect(200, await dan.request('PUT', `/albums/${album.id}/members/cat`, {}));
    await share(dan, { albumId: album.id });
    await page.reload();

    await press('Remove', row('dan'));
    for (const fact of ['1 photo and 0 in the trash', `“${MARKUP}”, shared with cat`, '1 link']) {
      await visit.sees(fact);
    }
    await visit.answer('Remove account');
    await becomes(() => page.locator('dialog select:invalid').count(), 1);
    await page.getByLabel('The photos and albums').selectOption('Give them to eve');
    await visit.assertAccessible();
    await visit.assertFitsScreen();
    await visit.answer('Remove account');
    await visit.dialogCloses();
    assert.deepEqual(await idsAt(eve, '/photos'), [photo.id]);

    await press('Remove', row('eve'));
    await page.getByLabel('The photos and albums').selectOption('Delete them for good');
    await visit.answer('Remove account');
    await visit.dialogCloses();
    assert.deepEqual([app.count('users'), app.count('photos')], [2, 0]);
    await becomes(() => row(ann.name).getByRole('button', { name: 'Remove' }).count(), 0);
  });

  await t.test('discards only the dead letters that it showed', async () => {
    await Promise.all([1, 2].map(() => ann.add(truncatedJpeg())));
    await visit.goto('/admin#dead-letters');
    await row('attempt').nth(1).waitFor();
    await visit.button('Discard all').click();
    const unseen = await ann.add(truncatedJpeg());
    await row('attempt').nth(2).waitFor();
    await visit.answer('Discard all', { Reason: 'cut off' });
    await visit.sees('Discarded 2.');
    const left = expect(200, await ann.get('/admin/dlq')).map(({ photoId }) => photoId);
    assert.deepEqual(left, [unseen.id]);
  });
});

test('a member learns of an album’s public link before adding, in every way', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, { device: PHONE });
  const owner = await app.addUser('olga');
  const album = await albumOf(owner, 'Party');
  const invitation = `/albums/${album.id}/members/${ann.name}`;
  expect(200, await owner.request('PUT', invitation, { role: 'add' }));
  const photo = await ann.addReady(uniqueJpeg(), 'mine.jpg');
  const inAlbum = () => idsAt(owner, `/photos?album=${album.id}`);
  const question = page.getByRole('dialog', { name: 'This album has a public link' });
  async function decline() {
    await question.getByRole('button', { name: 'Close' }).click();
    await question.waitFor({ state: 'detached' });
  }

  await visit.openViewer('mine.jpg');
  await visit.button('Add to album').click();
  const choice = page.getByRole('button', { name: 'Party' });
  await choice.waitFor();
  await share(owner, { albumId: album.id }); // after the list was loaded
  await choice.click();
  await visit.assertAccessible();
  await decline();
  await page.getByLabel('Find an album').fill('Party');
  await page.keyboard.press('Enter');
  await decline();

  await visit.goto(`/app/albums/${album.id}`);
  await visit.sees('This album has a public link. Anyone');
  await visit.pick({ 'picked.jpg': uniqueJpeg() });
  await decline();
  await visit.drop(visit.save({ 'dropped.jpg': uniqueJpeg() }));
  await decline();
  assert.deepEqual([await inAlbum(), await idsAt(ann, '/photos')], [[], [photo.id]]);

  await page.getByLabel('Notifications, 2 unread').click();
  await visit.sees('olga made a public link to the album “Party”');
  await page.keyboard.press('Escape');
  await visit.pick({ 'agreed.jpg': uniqueJpeg() });
  await visit.button('Add anyway').click();
  await visit.thumbnail('agreed.jpg');
  await visit.button('Done').click();

  await visit.follow('Photos');
  await visit.openViewer('mine.jpg');
  await visit.button('Add to album').click();
  await visit.sees('Has a public link', choice);
  await choice.click();
  await until('she is not asked twice', async () => (await inAlbum()).includes(photo.id));
});

test('a form that is saved unchanged undoes no edit from elsewhere', async (t) => {
  const { ann, visit, page } = await startSignedIn(t);
  const album = await albumOf(ann, 'Old title', [await ann.addReady(uniqueJpeg(), 'a.jpg')]);
  await visit.goto(`/app/albums/${album.id}`);
  await visit.button('Album options').click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await visit.answer('Rename');
  await visit.dialogCloses();

  const viewer = await visit.openViewer('a.jpg');
  await visit.button('Details').click();
  await page.getByLabel('Caption').pressSequentially('x');
  await page.keyboard.press('Backspace');
  await visit.button('Edit date').click();
  await viewer.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('dialog', { name: 'Edit date' }).waitFor({ state: 'detached' });
  await visit.button('Hide details').click();
  assert.deepEqual(visit.requestsBy('PATCH'), []);
});
