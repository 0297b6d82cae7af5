// The second factor, with codes from a real authenticator program.
// Runs on: release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { basic } from '../../support/dav.js';
import { totpCode, turnOnTotp } from '../../support/sign-in.js';
import { countOf, times } from '../../support/sources.js';

async function startWithAnn(t, settings) {
  const app = await startAppliance(t, settings);
  const ann = await app.addUser('ann', { password: true });
  const signIn = (code, { password = PASSWORD, headers } = {}) =>
    app.stranger.post('/session', { username: 'ann', password, code }, headers);
  return { app, ann, session: await app.signIn('ann'), signIn };
}

test('it takes the password and a first code to turn on, and ends other sessions', async (t) => {
  const { app, ann, session, signIn } = await startWithAnn(t);
  const other = await app.signIn('ann');
  expect(403, await ann.post('/account/totp', { password: PASSWORD }));
  expectProblem(403, /password is wrong/, await session.post('/account/totp', { password: 'no' }));
  const setup = expect(200, await session.post('/account/totp', { password: PASSWORD }));
  assert.equal(new URL(setup.otpauthUrl).searchParams.get('secret'), setup.secret);
  const stale = { code: totpCode(setup.secret, -3) };
  expectProblem(400, /code is wrong/, await session.post('/account/totp/confirm', stale));
  expect(200, await signIn());

  await turnOnTotp(session);
  expect(401, await other.get('/account'));
  expect(200, await ann.get('/account'));
  expect(409, await session.post('/account/totp', { password: PASSWORD }));
  const refused = await signIn();
  assert.deepEqual([refused.status, refused.json.code], [401, 'second_factor_required']);
  assert.equal((await signIn(undefined, { password: 'wrong' })).json.code, 'unauthenticated');
});

test('each code and each recovery code works once, also at the same time', async (t) => {
  const { app, session, signIn } = await startWithAnn(t);
  const { secret, usedCode, recoveryCodes } = await turnOnTotp(session);
  expectProblem(401, /has been used/, await signIn(usedCode));
  const code = totpCode(secret, 1);
  expect(401, await signIn(code, { password: 'wrong' }));
  const spaced = `${code.slice(0, 3)} ${code.slice(3)}`;
  assert.equal(countOf(200, await times(3, () => signIn(spaced))), 1);

  const typed = recoveryCodes[0].toLowerCase().replaceAll('-', ' ').replaceAll('o', '0');
  assert.equal(countOf(200, await times(3, () => signIn(typed))), 1);
  await app.restart();
  for (const used of [code, recoveryCodes[0]]) expect(401, await signIn(used));
  assert.equal(expect(200, await session.get('/account/sign-in')).recoveryCodesLeft, 9);
});

test('guesses are throttled for the account, from any number of addresses', async (t) => {
  const { session, signIn } = await startWithAnn(t, { trusted_proxies: '127.0.0.1' });
  const { secret } = await turnOnTotp(session);
  const from = (n) => ({ headers: { 'x-forwarded-for': `192.0.2.${n}` } });
  for (let n = 0; n < 16; n++) expect(401, await signIn('wrong', from(n)));
  expect(429, await signIn(totpCode(secret, 1), from(99)));
});

test('no other way gives a session or a token without the code', async (t) => {
  const { app, session, signIn } = await startWithAnn(t);
  const { recoveryCodes } = await turnOnTotp(session);
  const dav = await app.stranger.request('PROPFIND', '/dav', undefined, {
    authorization: basic('ann', PASSWORD),
  });
  expect(401, dav);

  const token = (await app.admin('user', 'invite', 'ann')).url.split('#')[1];
  const password = 'a new password';
  const reset = await app.stranger.post('/invitations/accept', { token, password });
  assert.deepEqual([reset.status, reset.headers['set-cookie']], [204, undefined]);
  expect(401, await signIn(undefined, { password }));
  expect(200, await signIn(recoveryCodes[0], { password }));
});

test('its owner turns it off with the password and a code, and an admin without', async (t) => {
  const { app, session, signIn } = await startWithAnn(t);
  const first = await turnOnTotp(session);
  const turnOff = (password, code) =>
    session.request('DELETE', '/account/totp', { password, code });
  expect(400, await turnOff(PASSWORD, ''));
  expect(403, await turnOff(PASSWORD, '123'));
  expect(403, await turnOff('wrong', first.recoveryCodes[0]));
  expect(204, await turnOff(PASSWORD, first.recoveryCodes[0]));
  expect(200, await signIn());

  await turnOnTotp(session);
  expect(401, await signIn(first.recoveryCodes[1]));
  await app.admin('user', 'reset-2fa', 'ann');
  expect(200, await signIn());
  assert.equal((await app.admin('audit'))[0].action, 'user.2fa');
});
