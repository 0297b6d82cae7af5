// Invitations, two-step sign-in, and signing in through a provider.
import { test } from 'node:test';
import { PASSWORD } from '../../support/appliance.js';
import { pipe } from '../../support/fixtures.js';
import { IdentityProvider, totpCode } from '../../support/sign-in.js';
import { becomes } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { openTab, startServer, startSignedIn } from '../start.js';

test('an admin invites someone, who sets up two-step sign-in and then needs it', async (t) => {
  const admin = await startSignedIn(t, { settings: {}, admin: true, at: '/admin#accounts' });
  await admin.visit.button('Invite').click();
  await admin.visit.answer('Make link', { Quota: '500 MB' });
  const link = await admin.page.getByRole('group', { name: 'Link' }).locator('code').innerText();
  await admin.visit.assertAccessible();
  await admin.visit.button('Done').click();
  await admin.visit.sees('Any name');

  const visit = await openTab(t, admin.app, PHONE);
  const { page } = visit;
  await page.goto(link);
  await visit.sees('You are invited');
  await visit.assertAccessible();
  await visit.submit('Create account', 'mia');
  await visit.sees('No photos yet');
  await admin.visit.sees('None is waiting');

  await visit.goto('/app/account');
  await visit.sees('of 500 MB');
  await visit.button('Set up').click();
  await visit.answer('Next', { 'Your password': PASSWORD });
  const picture = await page.getByAltText('QR code for the app').screenshot();
  const scanned = new URL(`${pipe('zbarimg', ['-q', '--raw', '--nodbus', 'png:-'], picture)}`);
  const secret = scanned.searchParams.get('secret');
  await visit.assertFitsScreen();
  await visit.answer('Turn on', { Code: totpCode(secret) });
  await visit.assertAccessible();
  await visit.button('I have kept them').click();
  await visit.sees('10 recovery codes left');
  await admin.visit.button('Turn off two-step').waitFor();

  visit.expectErrors(/status of 40[13]/);
  await page.context().clearCookies();
  await page.goto(link);
  await visit.sees('This link has been used');
  await visit.goto('/');
  await visit.submit('Sign in', 'mia');
  await page.getByLabel('Code').fill('12');
  await visit.button('Sign in').click();
  await visit.sees('That code is wrong');
  await page.getByLabel('Code').fill(totpCode(secret, 1));
  await visit.button('Sign in').click();
  await visit.sees('No photos yet');
});

test('a provider signs in those who have linked it or were invited, and no one else', async (t) => {
  const provider = await new IdentityProvider().up();
  t.after(() => provider.down());
  const app = await startServer(t, provider.settings);
  await app.addUser('ann', { password: true });
  const visit = await openTab(t, app);
  const { page } = visit;
  provider.register(visit.origin);
  async function atProvider(subject) {
    await page.getByLabel('Subject').fill(subject);
    await page.keyboard.press('Enter');
  }
  async function startAfresh(address) {
    await page.goto('about:blank');
    await page.context().clearCookies();
    await visit.goto(address);
  }

  visit.expectErrors(/status of 403/);
  await visit.goto('/');
  await visit.button('Sign in with 127.0.0.1').click();
  await atProvider('ann');
  await visit.sees('No account here is linked');

  await startAfresh('/healthz');
  await visit.signIn('ann', '/app/account');
  await visit.button('Link').click();
  await visit.answer('Next', { 'Your password': PASSWORD });
  await atProvider('1001');
  await visit.sees('is linked to this one');

  await startAfresh('/app/account');
  await visit.button('Sign in with 127.0.0.1').click();
  await atProvider('1001');
  await visit.sees('Signed in as ann');

  await startAfresh(`/invitation${new URL((await app.admin('user', 'invite')).url).hash}`);
  await page.getByLabel('Username').fill('mia');
  await visit.button('Use 127.0.0.1 instead of a password').click();
  await atProvider('1002');
  await visit.sees('No photos yet');
  await visit.follow('Account');
  await visit.sees('Signed in as mia');
  await visit.button('Unlink').waitFor();
  await becomes(() => visit.button('Change password').count(), 0);
});
