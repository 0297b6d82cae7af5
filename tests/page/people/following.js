// Pages that stay open while someone else changes what they show. None is ever reloaded.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, share } from '../../support/links.js';
import { times } from '../../support/sources.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { carryOn, openTab, startSignedIn } from '../start.js';

const gone = (locator) => locator.waitFor({ state: 'detached' });
const patch = async (client, path, body) => expect(200, await client.request('PATCH', path, body));

async function openLink(t, app, link) {
  const visitor = await openTab(t, app, PHONE);
  visitor.expectErrors(/status of (404|410)/);
  await visitor.goto(new URL(link.url).pathname);
  return visitor;
}

test('an owner, a member and a visitor see one album change', async (t) => {
  const { app, ann, visit: owner } = await carryOn(t);
  const { ann: bob, visit: member } = await startSignedIn(t, { at: '/app/albums' });
  member.expectErrors(/status of 404/);
  const [one, two] = [await ann.add(uniqueJpeg(), '1.jpg'), await ann.add(uniqueJpeg(), '2.jpg')];
  const { id } = await albumOf(ann, 'Trip', [one, two]);
  await owner.follow('Albums');
  await owner.page.getByRole('link', { name: 'Trip' }).click();

  await ann.request('PUT', `/albums/${id}/members/${bob.name}`, { role: 'add' });
  await member.sees('Shared with you');
  await member.page.getByLabel('Notifications, 1 unread').click();
  await member.page.getByRole('link', { name: 'shared the album “Trip” with you' }).click();
  await member.thumbnail('1.jpg');
  await gone(member.page.getByRole('heading', { name: 'Notifications' }));
  const link = await share(ann, { albumId: id });
  const visitor = await openLink(t, app, link);
  await visitor.thumbnail('1.jpg');

  await member.pick({ 'his.jpg': uniqueJpeg() });
  await member.answer('Add anyway');
  for (const other of [owner, visitor]) await other.thumbnail('his.jpg');

  for (const other of [member, visitor]) await other.openViewer('1.jpg');
  await patch(ann, `/photos/${one.id}`, { caption: 'A heron' });
  for (const other of [member, visitor]) await other.sees('A heron');
  await Promise.all([
    ...[member, visitor].map((other) => other.sees('That photo is no longer here.')),
    ann.post(`/albums/${id}/photos/remove`, { photoIds: [one.id] }),
  ]);
  for (const other of [member, visitor]) {
    await other.dialogCloses();
    await becomes(() => other.button('1.jpg').count(), 0);
  }

  await ann.delete(`/photos/${two.id}`);
  await patch(ann, `/albums/${id}`, { title: 'Tour' });
  for (const anyone of [owner, member, visitor]) {
    await gone(anyone.button('2.jpg'));
    await anyone.page.getByRole('heading', { name: 'Tour' }).waitFor();
  }

  await ann.delete(`/shares/${link.id}`);
  await visitor.sees('This link does not work');
  await ann.delete(`/albums/${id}/members/${bob.name}`);
  await member.sees('There is no such album');
});

test('a link that expires closes its page, and its album stops saying that it is shared', async (t) => {
  const { app, ann, visit, page } = await carryOn(t);
  const { id } = await albumOf(ann, 'Party');
  await visit.follow('Albums');
  await visit.sees('Party');
  const visitor = await openTab(t, app, PHONE);
  visitor.expectErrors(/status of 410/);
  const link = await share(ann, { albumId: id, allowUpload: true });
  await visit.sees('Shared by link · Drop box open');
  await visitor.goto(new URL(link.url).pathname);
  await visitor.sees('Add your photos');
  await until('an expiry is set before it has passed', async () => {
    const expiresAt = new Date(Date.now() + 2000);
    return (await ann.request('PATCH', `/shares/${link.id}`, { expiresAt })).status === 200;
  });
  await visitor.sees('This link has expired');
  await page.getByText('0 photos', { exact: true }).waitFor();
});

test('a visitor whose stream is refused finds out by opening a photo', async (t) => {
  const { app, ann } = await carryOn(t);
  const photo = await ann.add(uniqueJpeg(), 'heron.jpg');
  const { id } = await albumOf(ann, 'Trip', [photo]);
  const visitor = await openTab(t, app);
  visitor.expectErrors(/status of 404/);
  await visitor.page.route(/\/events$/, () => {}); // never answered
  await visitor.goto(new URL((await share(ann, { albumId: id })).url).pathname);
  await visitor.thumbnail('heron.jpg');
  await ann.delete(`/photos/${photo.id}`);
  await visitor.page.route(/\/thumbs\//, (route) => route.continue()); // which turns the cache off
  await visitor.button('heron.jpg').click();
  await visitor.sees('That photo is no longer here.');
});

test('a list follows, and keeps its pages and its open dialog', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t);
  const oldest = await share(ann, { allowUpload: true, maxFiles: 7, title: 'Oldest' });
  await times(100, () => share(ann, { allowUpload: true }));
  await visit.follow('Links');
  await visit.button('Show more').click();
  await visit.sees('0 of 7 files');
  const row = page.getByRole('listitem').filter({ hasText: 'Oldest' });
  await row.getByRole('button', { name: 'Revoke' }).click();

  await (await guestOf(app, oldest, 'Gina')).add(uniqueJpeg());
  await visit.sees('1 of 7 files');
  await ann.delete(`/shares/${oldest.id}`);
  await share(ann, { allowUpload: true, title: 'Newest' });
  await visit.sees('Newest');
  assert.ok(await page.getByRole('dialog', { name: 'Revoke this link?' }).isVisible());
  await page.keyboard.press('Escape');
  await gone(row);
  await becomes(() => page.locator('.link-row').count(), 101);
});

test('a flood of changes makes few requests, and the last one shows', async (t) => {
  const { ann, visit } = await carryOn(t);
  const { id } = await albumOf(ann, 'Take 0');
  await visit.follow('Albums');
  await visit.sees('Take 0');
  visit.requests.length = 0;
  const started = Date.now();
  for (let take = 1; take <= 200; take++) {
    await patch(ann, `/albums/${id}`, { title: `Take ${take}` });
  }
  await visit.sees('Take 200');
  const allowed = 5 + (Date.now() - started) / 250;
  assert.ok(visit.requests.length <= allowed, `${visit.requests.length} requests`);
});

test('a promoted member gets Administration, and loses it again', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t);
  const root = await app.addUser(`${ann.name}-boss`, { admin: true });
  visit.expectErrors(/status of 403/);
  await page.getByLabel('Account', { exact: true }).click();
  await patch(root, `/admin/users/${ann.name}`, { admin: true });
  await page.getByText('Administration').click();
  await page.getByRole('navigation', { name: 'Administration' }).waitFor();
  await patch(root, `/admin/users/${ann.name}`, { admin: false });
  await visit.sees('This page is for admins');
});

test('what changed before the event stream opened is shown too', async (t) => {
  const held = [];
  const intercept = ({ page }) => page.route(/\/events\?/, (route) => held.push(route));
  const { app, ann, visit, page } = await startSignedIn(t, { intercept, at: '/app/albums' });
  await visit.sees('No albums yet');
  await app.admin('user', 'admin', ann.name, 'on');
  await albumOf(ann, 'Meanwhile');
  await (await until('the page asks for events', () => held[0])).continue();

  await visit.sees('Meanwhile');
  await page.getByLabel('Account', { exact: true }).click();
  await visit.sees('Administration');
});

/** Holds the saving of a partner or an account. Resolves to a function that waits for it, and gives its route. */
async function holdSave(page) {
  const held = [];
  await page.route(/\/(account\/partners|admin\/users)\/[^/]+$/, (route) => held.push(route));
  return () => until('the page saves', () => held[0]);
}

test('a refresh during a save keeps the new tick', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, { settings: {}, at: '/app/account' });
  const bob = await app.addUser('bob');
  await bob.request('PUT', `/account/partners/${ann.name}`);
  const tick = page.getByLabel('Show bob’s photos among mine');
  const heldSave = await holdSave(page);
  await tick.check();
  const save = await heldSave();

  await ann.request('PUT', '/account/partners/bob');
  await visit.sees('Sees your library.');
  assert.ok(await tick.isChecked());
  await save.continue();
});

test('a refresh during a save does not lose the saved row', async (t) => {
  const options = { settings: {}, admin: true, at: '/admin#accounts' };
  const { app, visit, page } = await startSignedIn(t, options);
  await visit.button('Edit').click();
  const heldSave = await holdSave(page);
  await page.getByLabel('Quota', { exact: true }).fill('7 GB');
  await visit.button('Save').click();
  const save = await heldSave();

  await app.addUser('newcomer');
  await visit.sees('newcomer');
  await page.route(/\/admin\/users\?/, () => {}); // so that only the save's answer can show it
  await save.continue();
  await visit.sees('of 7 GB');
});
