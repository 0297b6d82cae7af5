// Signing in through a real OpenID Connect provider.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { createHmac, generateKeyPairSync, sign } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { Appliance, PASSWORD, startAppliance } from '../../support/appliance.js';
import { Browser, expect, expectProblem } from '../../support/client.js';
import { IdentityProvider, totpCode, turnOnTotp } from '../../support/sign-in.js';

const encode = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');
const decode = (part) => JSON.parse(Buffer.from(part, 'base64url'));

describe('OpenID Connect', () => {
  const provider = new IdentityProvider();
  let app;

  before(async () => {
    app = await startAppliance(null, (await provider.up()).settings);
    provider.register(app.url);
  });
  after(async () => {
    provider.down();
    await app.close();
  });

  async function signIn(subject, fields, browser = new Browser(app)) {
    const returned = await provider.signIn(expect(200, await browser.post('/oidc/start')), subject);
    return browser.post('/oidc/finish', { ...returned, ...fields });
  }

  async function withPassword(username) {
    await app.addUser(username, { password: true });
    const browser = new Browser(app);
    expect(200, await browser.post('/session', { username, password: PASSWORD }));
    return browser;
  }

  async function link(browser, subject) {
    const started = expect(200, await browser.post('/account/oidc', { password: PASSWORD }));
    return browser.post('/oidc/finish', await provider.signIn(started, subject));
  }

  const nameOf = (answer) => expect(200, answer).user.username;

  test('only a linked subject gets in, never one of the same name', async () => {
    const [ann, bob] = [await withPassword('ann'), await withPassword('bob')];
    expectProblem(403, /No account here is linked/, await signIn('ann'));
    expect(403, await ann.post('/account/oidc', { password: 'wrong' }));
    expect(403, await signIn('1001', {}, ann));
    expect(204, await link(ann, '1001'));
    expectProblem(409, /another account/, await link(bob, '1001'));
    assert.equal(nameOf(await signIn('1001')), 'ann');
    expect(403, await signIn('ann'));

    await app.admin('user', 'disable', 'ann');
    expectProblem(401, /disabled/, await signIn('1001'));
    expect(204, await link(bob, '1002'));
    expect(204, await bob.delete('/account/oidc'));
    expect(403, await signIn('1002'));
  });

  test('an invitation can be accepted through it, but a reset cannot', async () => {
    const tokenOf = async (...name) =>
      (await app.admin('user', 'invite', ...name)).url.split('#')[1];
    const invitation = await tokenOf();
    const mia = new Browser(app);
    assert.equal(nameOf(await signIn('2001', { invitation, username: 'mia' }, mia)), 'mia');
    expect(403, await signIn('2002', { invitation, username: 'max' }));
    expect(403, await signIn('2002', { invitation: await tokenOf('mia') }));
    expectProblem(409, /no password/, await mia.delete('/account/oidc'));
    assert.equal(nameOf(await signIn('2001')), 'mia');
  });

  test('the second factor is still asked for', async () => {
    const cat = await withPassword('cat');
    expect(204, await link(cat, '3001'));
    const { secret } = await turnOnTotp(cat);
    const browser = new Browser(app);
    expect(202, await signIn('3001', {}, browser));
    expect(401, await browser.get('/account'));
    const code = { code: totpCode(secret, 1) };
    expect(403, await app.stranger.post('/oidc/second-factor', code));
    expect(401, await browser.post('/oidc/second-factor', { code: '1' }));
    assert.equal(nameOf(await browser.post('/oidc/second-factor', code)), 'cat');
    expect(403, await browser.post('/oidc/second-factor', code));
  });

  test('an answer counts only once, and only in the browser that asked for it', async () => {
    expect(204, await link(await withPassword('dan'), '4001'));
    const [own, other] = [new Browser(app), new Browser(app)];
    const returned = await provider.signIn(expect(200, await own.post('/oidc/start')), '4001');
    expectProblem(403, /another browser/, await other.post('/oidc/finish', returned));
    const state = new URL(expect(200, await other.post('/oidc/start')).url).searchParams.get(
      'state',
    );
    expectProblem(502, /invalid_grant/, await other.post('/oidc/finish', { ...returned, state }));

    const again = await provider.signIn(expect(200, await own.post('/oidc/start')), '4001');
    expect(200, await own.post('/oidc/finish', again));
    expectProblem(502, /invalid_grant/, await own.post('/oidc/finish', again));
  });

  test('a token with any wrong claim or signature is refused', async (t) => {
    expect(204, await link(await withPassword('eve'), '5001'));
    t.after(() => Object.assign(provider, { tamper: null }));
    const foreignKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;
    const withKey = (key) => (text) => sign('sha256', Buffer.from(text), key);
    function forge({ header, claims, signer = withKey(provider.key) }) {
      provider.tamper = (path, body) => {
        if (path !== '/token') return body;
        const [oldHeader, oldClaims] = body.id_token.split('.', 2).map(decode);
        const text = `${encode({ ...oldHeader, ...header })}.${encode({ ...oldClaims, ...claims })}`;
        return { ...body, id_token: `${text}.${signer(text).toString('base64url')}` };
      };
      return signIn('5001');
    }
    expect(200, await forge({}));
    for (const [detail, change] of [
      [/another issuer/, { claims: { iss: `${provider.url}/other` } }],
      [/another client/, { claims: { aud: 'other' } }],
      [/another client/, { claims: { aud: ['photos', 'other'], azp: 'other' } }],
      [/another sign-in/, { claims: { nonce: undefined } }],
      [/expired/, { claims: { exp: Math.floor(Date.now() / 1000) - 600 } }],
      [/no subject/, { claims: { sub: '' } }],
      [/not signed/, { signer: withKey(foreignKey) }],
      [/not signed/, { header: { alg: 'none' }, signer: () => Buffer.alloc(0) }],
      [
        /not signed/,
        {
          header: { alg: 'HS256' },
          signer: (text) => createHmac('sha256', '').update(text).digest(),
        },
      ],
    ]) {
      expectProblem(502, detail, await forge(change));
    }
    provider.tamper = (_, body) => ({ ...body, issuer: 'https://other.invalid' });
    expectProblem(502, /not oidc_issuer/, await app.stranger.post('/oidc/start'));
  });

  test('its keys may change at any time, and passwords work while it is down', async () => {
    expect(204, await link(await withPassword('fay'), '6001'));
    for (const algorithm of ['RS256', 'PS256', 'ES256']) {
      provider.register(app.url, algorithm);
      assert.equal(nameOf(await signIn('6001')), 'fay');
    }
    provider.down();
    expectProblem(502, /cannot be reached/, await app.stranger.post('/oidc/start'));
    await app.restart();
    await app.signIn('fay');
  });
});

test('settings that are incomplete or without TLS stop the start', async (t) => {
  for (const [message, settings] of [
    [/set both/, { oidc_issuer: 'https://id.invalid' }],
    [/must begin with https/, { oidc_issuer: 'http://id.invalid', oidc_client_id: 'photos' }],
  ]) {
    assert.match((await new Appliance(t, settings).cli(['serve'])).stderr, message);
  }
});
