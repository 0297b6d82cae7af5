// One's own password and sessions.
// Runs on: release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { Client, expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';

test('sessions are listed and ended, and a new password ends all the others', async (t) => {
  const app = await startAppliance(t);
  for (const name of ['ann', 'bob']) await app.addUser(name, { password: true });
  const [here, lost, bob] = [
    await app.signIn('ann'),
    await app.signIn('ann'),
    await app.signIn('bob'),
  ];

  const sessions = expect(200, await here.get('/sessions'));
  assert.deepEqual(sessions.map(({ current }) => current).sort(), [false, true]);
  const { id, address } = sessions.find(({ current }) => !current);
  assert.equal(address, '127.0.0.1');
  expect(404, await bob.delete(`/sessions/${id}`));
  expect(204, await here.delete(`/sessions/${id}`));
  expect(401, await lost.get('/account'));

  let other = await app.signIn('ann');
  expect(204, await here.delete('/sessions'));
  expect(401, await other.get('/account'));

  other = await app.signIn('ann');
  const change = (currentPassword, newPassword) =>
    here.post('/account/password', { currentPassword, newPassword });
  expectProblem(403, /current password is wrong/, await change('a guess', 'another long one'));
  expect(400, await change(PASSWORD, 'short'));
  expect(204, await change(PASSWORD, 'another long one'));
  expect(401, await other.get('/account'));
  for (const client of [here, bob]) expect(200, await client.get('/account'));
  await app.signIn('ann', 'another long one');
});

test('a request that names another account than its session’s is refused', async (t) => {
  const app = await startAppliance(t);
  for (const name of ['ann', 'bob']) await app.addUser(name, { password: true });
  const [ann, bob] = [await app.signIn('ann'), await app.signIn('bob')];
  const idOf = async (client) => expect(200, await client.get('/session')).user.id;
  const naming = (id) => new Client(app, { ...bob.headers, 'x-sleetgarden-account': id });
  const [oldTab, newTab] = [naming(await idOf(ann)), naming(await idOf(bob))];
  const tus = { 'tus-resumable': '1.0.0', 'upload-length': '10' };

  for (const answer of [
    await oldTab.upload(uniqueJpeg()),
    await oldTab.post('/tus', undefined, tus),
    await oldTab.post('/albums', { title: 'Mine' }),
    await oldTab.get('/photos'),
    await oldTab.delete('/session'),
    await bob.get(`/events?account=${await idOf(ann)}`),
  ]) {
    expect(401, answer);
    assert.equal(answer.json.code, 'wrong_account');
  }
  assert.equal(app.count('photos') + app.count('albums'), 0);

  expect(202, await newTab.upload(uniqueJpeg()));
  expect(202, await bob.upload(uniqueJpeg()));
  expect(200, await bob.get(`/events?account=${await idOf(bob)}`));
});
