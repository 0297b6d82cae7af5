// A person's side of signing in: an authenticator app, a real OpenID Connect provider, and cookies.
import assert from 'node:assert/strict';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import Provider from 'oidc-provider';
import { PASSWORD } from './appliance.js';
import { Browser, expect } from './client.js';
import { pipe } from './fixtures.js';
import { shutDown } from './shut-down.js';

/** The code that an authenticator shows, so many steps of 30 seconds from now. */
export function totpCode(secret, steps = 0) {
  const now = `@${Math.floor(Date.now() / 1000) + 30 * steps}`;
  return `${pipe('oathtool', ['--totp', '--base32', '--now', now, secret])}`.trim();
}

/** Turns the second factor on. The step of `totpCode(secret, 1)` is still unused. */
export async function turnOnTotp(session) {
  const { secret } = expect(200, await session.post('/account/totp', { password: PASSWORD }));
  const usedCode = totpCode(secret);
  const confirmed = await session.post('/account/totp/confirm', { code: usedCode });
  return { secret, usedCode, ...expect(200, confirmed) };
}

const CLIENT = { client_id: 'photos', client_secret: 'a secret: with + and % in it' };

/** Its sign-in page has one field, and whatever is typed there becomes the subject. */
export class IdentityProvider {
  /** If set, it is given each JSON answer with its path, and returns the one to send. */
  tamper = null;

  async up() {
    this.server = http.createServer((...exchange) => this.#serve(...exchange));
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    this.settings = {
      oidc_issuer: this.url,
      oidc_client_id: CLIENT.client_id,
      oidc_client_secret: CLIENT.client_secret,
    };
    return this;
  }

  down() {
    shutDown(this.server);
  }

  /** Registers the server at `origin`, and signs with a key that has never been used. */
  register(origin, alg = 'RS256') {
    const kind =
      alg === 'ES256' ? ['ec', { namedCurve: 'P-256' }] : ['rsa', { modulusLength: 2048 }];
    this.key = generateKeyPairSync(...kind).privateKey;
    const redirect_uris = [`${origin}/oidc/callback`];
    this.provider = new Provider(this.url, {
      clients: [{ ...CLIENT, redirect_uris, id_token_signed_response_alg: alg }],
      jwks: { keys: [{ ...this.key.export({ format: 'jwk' }), kid: randomUUID() }] },
      pkce: { required: () => true },
      cookies: { keys: [randomUUID()] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    });
    this.provider.use(async (context, next) => {
      await next();
      if (this.tamper && context.type.includes('json'))
        context.body = this.tamper(context.path, context.body);
    });
  }

  async #serve(request, response) {
    const { pathname, searchParams } = new URL(request.url, this.url);
    if (!pathname.startsWith('/interaction/')) return this.provider.callback()(request, response);
    const accountId = searchParams.get('subject');
    if (!accountId) {
      response.setHeader('content-type', 'text/html');
      return response.end(
        '<link rel="icon" href="data:,"><form><input name="subject" aria-label="Subject"></form>',
      );
    }
    const grant = new this.provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return this.provider.interactionFinished(request, response, result);
  }

  /** Signs in there, from the `url` that the server gave. Returns the body for /oidc/finish. */
  async signIn({ url }, subject) {
    const browser = new Browser(this);
    let next = url;
    while (!next.includes('/oidc/callback?')) {
      const answer = await browser.get(
        next.includes('/interaction/') ? `${next}?subject=${subject}` : next,
      );
      next = answer.headers.location ?? assert.fail(`${answer.bytes}`);
    }
    const { searchParams } = new URL(next);
    return { authorizationCode: searchParams.get('code'), state: searchParams.get('state') };
  }
}
