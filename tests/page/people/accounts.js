import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { becomes } from '../../support/wait.js';
import { PHONE, stopIntercepting } from '../chromium.js';
import { carryOn, openTab, startServer, startSignedIn } from '../start.js';

test('the first run leads from the printed link to a gallery', async (t) => {
  const app = await startServer(t);
  const visit = await openTab(t, app);
  const { page } = visit;
  const link = new URL(app.setupUrl);

  await visit.goto();
  await visit.sees('link that the server printed');
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await visit.assertAccessible();

  await visit.goto(link.pathname + link.hash);
  await visit.button('Create account').waitFor();
  await visit.assertAccessible();
  await visit.submit('Create account', 'ann');
  await visit.sees('No photos yet');
  assert.equal(page.url(), `${visit.origin}/`);
  await visit.assertAccessible();

  const files = { 'heron.jpg': uniqueJpeg(), 'egret.jpg': uniqueJpeg(), 'eicar.com': eicar() };
  await visit.drop(visit.save(files));
  await visit.sees('2 added · 1 blocked');
  await visit.sees('Upload blocked', visit.problem('eicar.com'));
  await visit.thumbnail('heron.jpg');
  await visit.assertAccessible();

  await visit.button('Done').click();
  await visit.thumbnail('egret.jpg');
  await page.reload();
  await visit.thumbnail('heron.jpg');
  await becomes(() => visit.tiles.count(), 3);
  await visit.assertAccessible();

  const elsewhere = visit.requests.filter((it) => new URL(it.url()).origin !== visit.origin);
  assert.deepEqual(elsewhere, []);
});

test('a wrong link makes no account, and a used one leads to the sign-in', async (t) => {
  const app = await startServer(t);
  const visit = await openTab(t, app, PHONE);
  const { hash } = new URL(app.setupUrl);
  visit.expectErrors(/status of 403/);

  await visit.goto('/setup#wrong');
  await visit.submit('Create account', 'ann');
  assert.match(await visit.page.getByRole('alert').innerText(), /link/);
  assert.equal(app.count('users'), 0);

  await visit.goto(`/setup${hash}`);
  await visit.submit('Create account', 'ann');
  await visit.sees('No photos yet');

  const latecomer = await openTab(t, app);
  await latecomer.goto(`/setup${hash}`);
  await latecomer.button('Sign in').waitFor();
});

test('signing out leaves nothing for the next person, and a wrong password says so', async (t) => {
  const { app, visit, page } = await startSignedIn(t);
  await app.addUser('dan', { password: true });
  await visit.pick({ 'private.jpg': uniqueJpeg() });
  await visit.thumbnail('private.jpg');

  await page.getByLabel('Account', { exact: true }).click();
  await visit.assertAccessible();
  await visit.button('Sign out').click();
  visit.expectErrors(/status of 401/);
  await visit.submit('Sign in', 'dan', 'not the password');
  assert.match(await page.getByRole('alert').innerText(), /password/);
  await visit.assertAccessible();

  await visit.submit('Sign in', 'dan');
  await visit.sees('No photos yet');
  assert.doesNotMatch(await page.content(), /private\.jpg/);
});

test('only admins are warned, in a line that they can dismiss', async (t) => {
  const { app, visit, page } = await startSignedIn(t, { settings: {}, admin: true, device: PHONE });
  const banner = page.locator('.banner');
  await visit.sees('Real malware will not be caught.', banner);
  assert.ok((await banner.boundingBox()).height < page.viewportSize().height / 10);
  await visit.assertAccessible();
  await visit.button('Dismiss warning').click();
  await banner.waitFor({ state: 'detached' });

  assert.equal((await app.cli(['backup', path.join(app.folder, 'no', 'disk')])).status, 1);
  await page.reload();
  await visit.sees('The library is not backed up.', banner);
  await banner.getByRole('link', { name: 'Details' }).click();
  await visit.sees('The last backup failed');
  await visit.sees('sudo apt install');

  await app.addUser('cyd', { password: true });
  await visit.signIn('cyd');
  await becomes(() => banner.count(), 0);
});

test('a session or a list that cannot be loaded can be tried again', async (t) => {
  const { visit, page } = await carryOn(t);
  visit.expectErrors(/ERR_FAILED/);
  await visit.sees('No photos yet');

  // A list also tries again by itself, which must not take the button away first.
  const wasClicked = () => page.evaluate(() => window.wasClicked).catch(() => false); // in a reload
  const failUntilClicked = async (route) =>
    (await wasClicked()) ? route.continue() : route.abort();
  for (const address of [/\/session$/, /\/months\?/]) {
    await page.route(address, failUntilClicked);
    await page.reload();
    await visit.sees('could not be reached');
    await visit.assertAccessible();
    await page.evaluate(() =>
      addEventListener('click', () => Object.assign(window, { wasClicked: true }), true),
    );
    await visit.button('Try again').click();
    await visit.sees('No photos yet');
    await stopIntercepting(page);
  }
});
