// Large files, proxies with limits, and connections that fail.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { expect } from '../support/client.js';
import { sha256, uniqueJpeg } from '../support/fixtures.js';
import { Line, startNginx } from '../support/proxies.js';
import { until } from '../support/wait.js';
import { startSignedIn } from './browser.js';

const KB = 1 << 10;
const MB = 1 << 20;
const WAITING = 'Waiting for the connection';
const TROUBLE = /ERR_CONNECTION_|ERR_EMPTY_RESPONSE|ERR_SOCKET_|status of (409|413|502)/;

const noisyJpeg = (bytes) => uniqueJpeg(randomBytes(bytes));
const creationsOf = (visit) => visit.requestsBy('POST').filter((it) => it.url().endsWith('/tus/'));
const photosOf = async (client) =>
  expect(200, await client.get('/photos?status=scanning,scanned,ready'));

/** The tab reaches the appliance over `line`, and then through nginx if it has a `bodyLimit`. */
async function startBehind(t, { bodyLimit, ...options } = {}) {
  const nginx = (app) => startNginx(t, app, `client_max_body_size ${bodyLimit};`);
  const through = async (app) => Line.open(t, bodyLimit ? await nginx(app) : app);
  const { proxy, ...started } = await startSignedIn(t, { ...options, through });
  started.visit.expectErrors(TROUBLE);
  await started.visit.sees('No photos yet');
  return { ...started, line: proxy };
}

/** Adds a file that needs tus, and lets the line go down near its end. */
async function interrupt({ visit, line }) {
  const bytes = noisyJpeg(9 * MB);
  const paths = visit.save({ 'heron.jpg': bytes });
  line.breaksAt = line.sentBytes + 8.5 * MB;
  await visit.choose(paths);
  await visit.sees(WAITING);
  return { bytes, paths };
}

async function assertArrived({ visit, ann }, bytes) {
  await visit.sees(/^1 added$/);
  assert.deepEqual(
    (await photosOf(ann)).map((photo) => photo.sha256),
    [sha256(bytes)],
  );
}

for (const [bodyLimit, size] of [
  ['1m', 9 * MB],
  ['100k', 2 * MB],
]) {
  test(`files get past a body limit of ${bodyLimit}, which is learned once`, async (t) => {
    const { ann, visit, page } = await startBehind(t, { bodyLimit });
    const [name, bytes] = ['Génie, 微信 100%.jpg', noisyJpeg(size)];
    const [file] = visit.save({ [name]: bytes });
    fs.utimesSync(file, new Date(), new Date('2011-05-15T12:00:00Z'));
    await visit.choose([file]);
    await assertArrived({ visit, ann }, bytes);
    const [{ filename, sortAt }] = await photosOf(ann);
    assert.deepEqual([filename, sortAt.slice(0, 10)], [name, '2011-05-15']);

    const refused = [];
    page.on('response', (answer) => answer.status() === 413 && refused.push(answer.url()));
    await visit.pick({ 'later.jpg': noisyJpeg(2 * MB), 'again.jpg': bytes });
    await visit.sees('2 added · 1 already there');
    await visit.sees('Already there', visit.upload('again.jpg'));
    assert.deepEqual(refused, []);
  });
}

test('a proxy that refuses even the smallest chunk is named as the cause', async (t) => {
  const { visit } = await startBehind(t, { bodyLimit: '8k' });
  await visit.pick({ 'heron.jpg': noisyJpeg(200 * KB) });
  await visit.sees(/proxy/, visit.upload('heron.jpg'));
  assert.doesNotMatch(await visit.upload('heron.jpg').innerText(), /nginx|html/);
  assert.equal(await visit.button('Try again').count(), 1);
});

test('a proxy that drops long requests gets shorter ones', async (t) => {
  const rig = await startBehind(t, { bodyLimit: '0' });
  const bytes = noisyJpeg(2 * MB);
  rig.line.longestRequest = 300 * KB;
  await rig.visit.pick({ 'heron.jpg': bytes });
  await assertArrived(rig, bytes);
});

test('a lost connection is waited out, and only the rest is sent', async (t) => {
  const rig = await startBehind(t);
  const { bytes } = await interrupt(rig);
  rig.line.mend();
  await assertArrived(rig, bytes);
  assert.ok(rig.line.sentBytes < bytes.length + MB, `${rig.line.sentBytes} bytes were sent`);
});

test('an upload outlasts a server that is killed and stays away for an hour', async (t) => {
  const rig = await startBehind(t, { bodyLimit: '0', settings: {} });
  const { app, visit, page, line } = rig;
  await visit.installClock();
  const { bytes } = await interrupt(rig);
  await app.kill();
  line.mend();

  let badGateways = 0;
  page.on('response', (answer) => answer.status() === 502 && badGateways++);
  await until('it has asked six times', async () => {
    await page.clock.fastForward('10:00');
    return badGateways >= 6;
  });
  await app.start();
  await until('it goes on', async () => {
    await page.clock.fastForward('00:10');
    return !(await page.getByText(WAITING).isVisible());
  });
  await assertArrived(rig, bytes);
  assert.equal(creationsOf(visit).length, 1);
});

test('no passing refusal, of any step, makes an upload fail or start anew', async (t) => {
  const rig = await startBehind(t);
  const { visit, page } = rig;
  const refusals = { POST: [429], PATCH: [504, 503], HEAD: [502, 429], GET: [503] };
  await page.route(/\/(tus|uploads)\//, (route) => {
    const status = refusals[route.request().method()].shift();
    return status ? route.fulfill({ status, headers: { 'retry-after': '60' } }) : route.fallback();
  });
  await page.route(/tus\.js/, (route) => route.abort(), { times: 1 });
  visit.expectErrors(/ERR_FAILED|status of (429|503|504)/);
  await visit.installClock();

  const bytes = noisyJpeg(9 * MB);
  await visit.pick({ 'heron.jpg': bytes });
  await visit.sees('Waiting for the server');
  await until('it is added', async () => {
    await page.clock.fastForward('01:00');
    return page.getByText('1 added').isVisible();
  });
  await assertArrived(rig, bytes);
  assert.deepEqual(Object.values(refusals).flat(), []);
  assert.equal(creationsOf(visit).length, 2);
});

test('an answer that is lost makes no second upload and no false duplicate', async (t) => {
  const { ann, visit, line } = await startBehind(t);
  for (const [count, status, size] of [
    [1, 202, KB],
    [2, 201, 9 * MB],
  ]) {
    line.loses = new RegExp(`^HTTP/1.1 ${status}`);
    await visit.pick({ 'heron.jpg': noisyJpeg(size) });
    await visit.sees(WAITING);
    line.loses = null;
    await visit.sees(new RegExp(`^${count} added$`));
  }
  assert.deepEqual(expect(200, await ann.get('/photos?status=uploading')), []);
});

test('the same file resumes after a reload, for its own account only', async (t) => {
  const rig = await startBehind(t);
  const { app, ann, visit, page, line } = rig;
  const { bytes, paths } = await interrupt(rig);
  await page.goto('about:blank');
  line.mend();

  const bob = await app.addUser('bob', { password: true });
  await visit.signIn('bob');
  await visit.choose(paths);
  await assertArrived({ visit, ann: bob }, bytes);
  assert.deepEqual(visit.requestsBy('HEAD'), []);

  await visit.signIn(ann.name);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /heron/);
  line.sentBytes = 0;
  await visit.choose(paths);
  await assertArrived(rig, bytes);
  assert.ok(line.sentBytes < 2 * MB, `${line.sentBytes} bytes were sent`);
});

test('an upload that is gone starts anew, and a file that is gone says so', async (t) => {
  const rig = await startBehind(t);
  const { ann, visit, line } = rig;
  const { bytes } = await interrupt(rig);
  const [{ id }] = expect(200, await ann.get('/photos?status=uploading'));
  expect(204, await ann.delete(`/uploads/${id}`));
  visit.expectErrors(/status of 410|ERR_FILE_NOT_FOUND/);
  line.mend();
  await assertArrived(rig, bytes);

  fs.rmSync((await interrupt(rig)).paths[0]);
  line.mend();
  await visit.sees('can no longer be read');
});
