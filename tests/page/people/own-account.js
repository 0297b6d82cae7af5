// What members see and change of their own account.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { launch, PASSWORD } from '../../support/appliance.js';
import { Client, expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { PHONE } from '../chromium.js';
import { startSignedIn } from '../start.js';

const IPHONE = 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Version/17.5 Safari/604.1';

async function signInFrom(app, username, userAgent) {
  const credentials = { username, password: PASSWORD };
  const { headers } = await app.stranger.post('/session', credentials, { 'user-agent': userAgent });
  return new Client(app, { cookie: headers['set-cookie'][0].split(';')[0] });
}

/** Opens the page afresh, at a fraction of the cost of a reload. */
async function openAccount(visit) {
  await visit.follow('Photos');
  await visit.follow('Account');
}

test('a device is signed out, and a new password signs out the rest', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t, { device: PHONE });
  const phone = await signInFrom(app, ann.name, IPHONE);
  const script = await signInFrom(app, ann.name, '<b>script</b>');
  await openAccount(visit);
  await visit.sees('This device');
  await visit.sees('<b>script</b>');
  await visit.assertAccessible();

  await visit.button('Sign out Safari on iPhone').click();
  await page.getByText('Safari on iPhone').waitFor({ state: 'detached' });
  expect(401, await phone.get('/photos'));
  expect(200, await script.get('/photos'));

  const change = (current, repeated) =>
    visit.answer('Change password', {
      'Current password': current,
      'New password': 'a new password',
      'Repeat it': repeated,
    });
  visit.expectErrors(/status of 403/);
  await visit.button('Change password').click();
  await change(PASSWORD, 'a new passwort');
  await visit.sees('The new passwords differ');
  await change('not the password', 'a new password');
  await visit.sees(/current password/i, page.getByRole('dialog').getByRole('alert'));
  await change(PASSWORD, 'a new password');
  await visit.sees('Password changed');
  await page.getByText('<b>script</b>').waitFor({ state: 'detached' });
  expect(401, await script.get('/photos'));

  const laptop = await app.signIn(ann.name, 'a new password');
  await openAccount(visit);
  await visit.button('Sign out the others').click();
  await visit.answer('Sign them out');
  await visit.button('Sign out the others').waitFor({ state: 'detached' });
  expect(401, await laptop.get('/photos'));
});

test('the copied curl line uploads a photo, which counts, until the token is revoked', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t);
  await app.admin('user', 'quota', ann.name, '2M');
  await openAccount(visit);
  await visit.sees('0 bytes of 2 MB used');
  await visit.button('New token').click();
  await visit.answer('Create token', { Name: '<i>camera</i>' });
  await visit.copy(page.getByRole('group', { name: 'Upload a photo' }).getByRole('button'));
  await visit.assertAccessible();
  await visit.button('Done').click();

  const [file] = visit.save({ 'photo.jpg': uniqueJpeg(Buffer.alloc(1 << 20)) });
  const line = (await visit.clipboard()).replace(visit.origin, app.url);
  const options = { cwd: path.dirname(file), env: { PATH: process.env.PATH } };
  const curl = async () => JSON.parse((await launch(['sh', '-c', line], options).ended).stdout);
  await ann.settled((await curl()).data.id);
  await openAccount(visit);
  await visit.sees('1 MB of 2 MB used');

  const row = page.getByRole('listitem').filter({ hasText: '<i>camera</i>' });
  await visit.sees('Upload only', row);
  await row.getByRole('button', { name: 'Revoke' }).click();
  await visit.answer('Revoke');
  await row.waitFor({ state: 'detached' });
  assert.equal((await curl()).status, 401);
});
