// The first-admin link, signing in and out, what is stored of secrets, and throttling.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { answerOf, Client, expect, expectProblem } from '../../support/client.js';
import { countOf, times } from '../../support/sources.js';

const secretOf = (app) => app.setupUrl.split('#')[1];
const setUp = (app, token, username = 'ann', password = PASSWORD) =>
  app.stranger.post('/setup', { token, username, password });

test('the first-admin link works once, and only the newest does', async (t) => {
  const app = await startAppliance(t);
  const old = secretOf(app);
  await app.restart();
  const secret = secretOf(app);
  assert.equal(expect(200, await app.stranger.get('/session')).setupNeeded, true);
  for (const wrong of [undefined, '', old, secret.slice(0, -1), `${secret}0`]) {
    expectProblem(403, /wrong or old/, await setUp(app, wrong));
  }
  expectProblem(400, /at least 8 characters/, await setUp(app, secret, 'ann', 'short'));
  expectProblem(400, /username/, await setUp(app, secret, '<ann>'));

  const racers = await times(3, (i) => setUp(app, secret, `racer${i}`));
  assert.deepEqual(racers.map((answer) => answer.status).sort(), [201, 403, 403]);
  const winner = racers.find((answer) => answer.status === 201);
  const browser = new Client(app, { cookie: winner.headers['set-cookie'][0].split(';')[0] });
  assert.equal(expect(200, await browser.get('/admin/users')).length, 1);
  expectProblem(403, /used up/, await setUp(app, secret));

  assert.equal((await app.cli(['user', 'remove', winner.data.user.username])).status, 1);
  expectProblem(403, /used up/, await setUp(app, secret));
});

describe('with accounts', () => {
  let app;
  let annsToken;
  let addresses = 0;
  const newAddress = () => `192.0.2.${++addresses}`;
  const logIn = (username, password, from) =>
    app.stranger.post('/session', { username, password }, { 'x-forwarded-for': from });

  before(async () => {
    app = await startAppliance(null, { trusted_proxies: '127.0.0.1' });
    annsToken = await app.addUser('ann', { password: true });
  });
  after(() => app.close());

  test('an account from the command line uses the link up', async () => {
    expectProblem(403, /used up/, await setUp(app, secretOf(app), 'eve'));
  });

  test('a session outlasts a restart, and ends with signing out', async () => {
    const answer = await logIn(' Ann ', PASSWORD, newAddress());
    assert.equal(expect(200, answer).user.username, 'ann');
    const [cookie, ...attributes] = answer.headers['set-cookie'][0].split('; ');
    assert.deepEqual(attributes, ['Path=/', 'Max-Age=2592000', 'HttpOnly', 'SameSite=Lax']);
    const [phone, laptop] = [new Client(app, { cookie }), await app.signIn('ann')];

    await app.restart();
    assert.equal(app.setupUrl, undefined);
    expect(200, await phone.get('/photos'));
    const farewell = await phone.delete('/session');
    expect(204, farewell);
    assert.match(farewell.headers['set-cookie'][0], /=; .*Max-Age=0/);
    expect(401, await phone.get('/photos'));
    expect(200, await laptop.get('/photos'));
  });

  test('signing in again replaces the session, and an old one expires', async () => {
    const first = await app.signIn('ann');
    const answer = await first.post('/session', { username: 'ann', password: PASSWORD });
    const second = new Client(app, { cookie: answer.headers['set-cookie'][0].split(';')[0] });
    expect(401, await first.get('/photos'));
    expect(200, await second.get('/photos'));

    await app.stop();
    app.sql('UPDATE sessions SET expires_steady = expires_steady - 31 * 86400000;');
    await app.start();
    expect(401, await second.get('/photos'));
  });

  test('the data folder holds hashes, never a secret', async () => {
    const { cookie } = (await app.signIn('ann')).headers;
    const [{ hash }] = app.sql("SELECT password_hash AS hash FROM users WHERE name = 'ann';");
    assert.match(hash, /^\$argon2id\$v=19\$m=65536,t=2,p=1\$/);

    const files = app.files('.').filter((file) => file.includes('sleetgarden.db'));
    const stored = Buffer.concat(files.map((file) => fs.readFileSync(file)));
    assert.ok(stored.includes(hash));
    for (const secret of [PASSWORD, annsToken.token.slice(3), cookie.split('=')[1]]) {
      assert.ok(!stored.includes(secret));
    }
  });

  test('a wrong password, no password and no account look alike', async () => {
    await app.admin('user', 'add', 'robot');
    for (const name of ['ann', 'robot', 'nobody']) {
      const answer = await logIn(name, 'a wrong guess', newAddress());
      expectProblem(401, /^The username or the password is wrong\.$/, answer);
      assert.equal(answer.headers['set-cookie'], undefined);
    }
  });

  test('a body that cannot be used is refused with its cause, and never quoted', async () => {
    const rows = [
      ['', /needs "username"/],
      ['{"username": "ann", "password": 12345678}', /"password" must be a string/],
      ['{"username": "ann",\n "password": hunter2}', /line 2, column \d+: check its quotes/],
      ['{"username": "ann", "password": "hunter2', /ends too early/],
      ['{"username": "ann", "username": "bob"}', /appears twice/],
      ['{"username": "ann\\u0000"}', /NUL/],
      ['{"username": 1e999}', /too large/],
      ['['.repeat(5000), /nested too deeply/],
      ['["ann"]', /must be a JSON object/],
      [Buffer.from('{"username": "zoë"}', 'latin1'), /not UTF-8/],
    ];
    for (const [body, cause] of rows) {
      const answer = await app.stranger.post('/session', body);
      expectProblem(400, cause, answer);
      assert.doesNotMatch(answer.json.detail, /hunter/);
    }
    expectProblem(413, /8 KiB/, await logIn('ann', 'x'.repeat(9000), newAddress()));
    expectProblem(413, /at most/, await logIn('ann', 'x'.repeat(300_000), newAddress()));
    const fromWindows = `\ufeff{"username": "ann",\r\n"password": "${PASSWORD}"}\r\n`;
    expect(200, await app.stranger.post('/session', fromWindows));
  });

  test('parallel guesses are throttled, and `user passwd` lifts that and ends sessions', async () => {
    const browser = await app.signIn('ann');
    const from = newAddress();
    const guesses = await times(14, (i) => logIn(i % 2 ? 'ann' : 'ANN', `guess ${i}`, from));
    assert.deepEqual([countOf(401, guesses), countOf(429, guesses)], [8, 6]);

    const refusal = await logIn('ann', PASSWORD, from);
    expectProblem(429, /Try again in \d+ seconds/, refusal);
    assert.ok(refusal.headers['retry-after'] >= 1 && refusal.headers['retry-after'] <= 60);
    expect(200, await logIn('ann', PASSWORD, newAddress()));

    const input = 'a new password\n';
    const run = await app.cli(['user', 'passwd', 'ann', '--password-stdin'], { input });
    assert.equal(run.status, 0, run.stderr);
    expect(401, await browser.get('/photos'));
    expect(401, await logIn('ann', PASSWORD, from));
    expect(200, await logIn('ann', 'a new password', from));
    expect(200, await annsToken.get('/photos'));
  });

  test('a flood of logins is cut short, and other requests overtake it', async () => {
    const from = newAddress();
    const requests = await times(45, async (i) => {
      const body = JSON.stringify({ username: `user${i}`, password: 'a wrong guess' });
      const headers = { 'x-forwarded-for': from, expect: '100-continue' };
      const request = app.stranger.start('POST', '/session', headers);
      await new Promise((resolve) => request.on('continue', resolve).flushHeaders());
      return () => answerOf(request.end(body));
    });
    const order = [];
    const flood = requests.map((finish) =>
      finish().then((answer) => {
        order.push(answer.status);
        return answer;
      }),
    );
    await Promise.race(flood);
    expect(200, await annsToken.get('/photos'));
    order.push('photos');
    await app.admin('user', 'enable', 'ann');

    const answers = await Promise.all(flood);
    assert.ok(order.indexOf('photos') < order.lastIndexOf(401), order.join());
    assert.equal(countOf(401, answers) + countOf(503, answers), 30);
    assert.equal(countOf(429, answers), 15);
    assert.ok(answers.every(({ status, headers }) => status === 401 || headers['retry-after']));
  });
});
