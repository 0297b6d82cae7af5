// One-time links that create an account or reset its password.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { Browser, expect, expectProblem } from '../../support/client.js';
import { countOf, times } from '../../support/sources.js';

const NO_LONGER = /has been used, has expired, or is not complete/;
const tokenOf = ({ url }) => new URL(url).hash.slice(1);
const invite = async (app, ...words) => tokenOf(await app.admin('user', 'invite', ...words));
const accept = (client, token, username, password = PASSWORD) =>
  client.post('/invitations/accept', { token, username, password });

test('an invitation makes one account on its terms, and its secret is stored nowhere', async (t) => {
  const app = await startAppliance(t, { log_level: 'debug' });
  await app.addUser('boss', { admin: true });
  const { stdout } = await app.cli(['user', 'invite', '--quota', '1,5G']);
  assert.match(stdout, new RegExp(`^${app.url}/invitation#\\w{64}\n$`));
  const token = tokenOf({ url: stdout });

  expectProblem(409, /exists already/, await accept(app.stranger, token, 'BOSS'));
  expectProblem(400, /username/, await accept(app.stranger, token, '../x'));
  expectProblem(400, /at least 8/, await accept(app.stranger, token, 'mia', 'short'));
  expectProblem(403, NO_LONGER, await accept(app.stranger, token.slice(1), 'mia'));
  const browsers = [1, 2, 3, 4].map(() => new Browser(app));
  let next = 0;
  const answers = await times(4, () => accept(browsers[next], token, `mia${next++}`));
  assert.deepEqual([countOf(201, answers), countOf(403, answers)], [1, 3]);

  const winner = browsers[answers.findIndex(({ status }) => status === 201)];
  const { isAdmin, quotaBytes, name } = expect(200, await winner.get('/account'));
  assert.deepEqual([isAdmin, quotaBytes], [false, 1.5 * 2 ** 30]);
  await app.signIn(name);
  await app.stop();
  assert.ok(!app.server.stderr.includes(token));
  assert.ok(!fs.readFileSync(`${app.dataDir}/sleetgarden.db`).includes(token));
});

test('a reset ends the old password and sessions, and only the newest link works', async (t) => {
  const app = await startAppliance(t);
  await app.addUser('ann', { password: true });
  const session = await app.signIn('ann');
  const [older, newer] = [await invite(app, 'ann'), await invite(app, 'ANN')];
  expect(200, await session.get('/account'));
  assert.match((await app.cli(['user', 'invite', 'ann', '--admin'])).stderr, /can only reset/);

  expectProblem(403, NO_LONGER, await accept(app.stranger, older, 'ann'));
  expectProblem(400, /for the username ann/, await accept(app.stranger, newer, 'bob'));
  expect(200, await accept(app.stranger, newer, undefined, 'a new password'));
  expect(401, await session.get('/account'));
  expect(401, await app.stranger.post('/session', { username: 'ann', password: PASSWORD }));
  await app.signIn('ann', 'a new password');
  expectProblem(403, NO_LONGER, await accept(app.stranger, newer, 'ann'));
});

test('an invitation for a name never takes over an account of that name', async (t) => {
  const app = await startAppliance(t);
  const token = await invite(app, 'mia');
  await app.addUser('mia', { password: true });
  expectProblem(409, /exists already/, await accept(app.stranger, token, 'mia', 'a new password'));
  await app.signIn('mia');
});

test('a link ends with its time, its maker’s rights, its account, or when it is revoked', async (t) => {
  const app = await startAppliance(t);
  await app.addUser('chief', { admin: true });
  const boss = await app.addUser('boss', { admin: true });
  for (const name of ['ann', 'bob', 'cat']) await app.addUser(name);
  const make = async (terms) => expect(201, await boss.post('/admin/invitations', terms));
  const [revoked, backDoor] = [await make({}), await make({ admin: true })];
  const ended = [revoked, backDoor].map(tokenOf);
  ended.push(await invite(app, 'ann'), await invite(app, 'bob'));
  const [reset, invitation] = [await invite(app, 'cat'), await invite(app)];
  assert.equal(expect(200, await boss.get('/admin/invitations')).length, 6);

  expect(204, await boss.delete(`/admin/invitations/${revoked.id}`));
  await app.admin('user', 'admin', 'boss', 'off');
  await app.admin('user', 'disable', 'ann');
  await app.admin('user', 'remove', 'bob');
  const check = (token) => app.stranger.post('/invitations/check', { token });
  for (const token of ended) expectProblem(403, NO_LONGER, await check(token));

  async function passDays(days) {
    await app.stop();
    app.sql(`UPDATE secrets SET expires_steady = expires_steady - ${days * 86_400_000};`);
    await app.start();
    return [(await check(reset)).status, (await check(invitation)).status];
  }
  assert.deepEqual(await passDays(0.9), [200, 200]);
  assert.deepEqual(await passDays(0.1), [403, 200]);
  assert.deepEqual(await passDays(6), [403, 403]);
  await app.admin('reconcile');
  assert.equal(app.count('secrets'), 0);
});
