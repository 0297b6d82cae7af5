// The page that connects a phone, and the one that an app opens to ask for access.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client, expect } from '../../support/client.js';
import { basic } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { PHONE } from '../chromium.js';
import { openTab, startSignedIn } from '../start.js';

test('a phone is connected by its code, shows its last upload, and is disconnected', async (t) => {
  const { app, visit, page } = await startSignedIn(t, { settings: {} });
  await page.getByRole('link', { name: 'Back up this phone' }).click();
  await visit.button('Show the QR code').click();
  await page.getByAltText('QR code for the Nextcloud app').waitFor();
  await visit.sees('It has sent nothing yet');
  await visit.assertAccessible();

  const url = await page.getByRole('link', { name: 'open the app' }).getAttribute('href');
  const [, user, password] = url.match(/user:(.*)&password:(.*)&server:/);
  const phone = new Client(app, { authorization: basic(user, password) });
  const send = () => phone.request('PUT', `/remote.php/dav/files/${user}/a.jpg`, uniqueJpeg());
  expect(201, await send());
  await visit.sees('Last upload');

  await visit.button('Disconnect').click();
  await visit.answer('Disconnect');
  await visit.sees('None yet');
  expect(401, await send());
});

test('an app that asks for access gets it once its owner has signed in and allowed it', async (t) => {
  const { app, ann } = await startSignedIn(t, { settings: {} });
  const { poll, login } = (await app.stranger.request('POST', '/index.php/login/v2')).json;
  const ask = () => app.stranger.request('POST', `/index.php/login/v2/poll?token=${poll.token}`);
  const phone = await openTab(t, app, PHONE);
  await phone.signIn(ann.name, login.slice(app.url.length));
  await phone.button('Allow').waitFor();
  await phone.assertFitsScreen();
  expect(404, await ask());
  await phone.button('Allow').click();
  await phone.sees('Go back to the app');
  assert.equal((await ask()).json.loginName, ann.name);
});
