// Large files, proxies with limits, and connections that fail.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';
import { Line, startNginx } from '../../support/proxies.js';
import { becomes, until } from '../../support/wait.js';
import { stopIntercepting } from '../chromium.js';
import { startSignedIn } from '../start.js';

const KB = 1 << 10;
const MB = 1 << 20;
const WAITING = 'Waiting for the connection';
const TROUBLE = /ERR_CONNECTION_|ERR_EMPTY_RESPONSE|ERR_SOCKET_|status of (409|413|502)/;

const noisyJpeg = (bytes) => uniqueJpeg(randomBytes(bytes));
const creationsOf = (visit) => visit.requestsBy('POST').filter((it) => it.url().endsWith('/tus/'));
const photosOf = async (client) =>
  expect(200, await client.get('/photos?status=scanning,scanned,ready'));

/** The tab reaches the appliance over `line`, and then through nginx with a `bodyLimit`. */
async function startBehind(t, bodyLimit) {
  const through = async (app) =>
    Line.open(t, await startNginx(t, app, `client_max_body_size ${bodyLimit};`));
  const options = { settings: {}, through };
  const { proxy, ...started } = await startSignedIn(t, options);
  started.visit.expectErrors(TROUBLE);
  await started.visit.sees('No photos yet');
  return { ...started, line: proxy };
}

test('uploads through a proxy that takes 1 MB, over a line that fails', async (t) => {
  const { app, ann, visit, page, line } = await startBehind(t, '1m');
  await visit.installClock();

  const underWay = new Set();
  page.on('request', (request) => /\/events\?/.test(request.url()) || underWay.add(request));
  for (const end of ['requestfinished', 'requestfailed'])
    page.on(end, (request) => underWay.delete(request));
  page.on('framenavigated', () => underWay.clear());

  /** Lets the page's pauses pass at once. During a request, the page would take that for silence. */
  const hurryUntil = (what, probe) =>
    until(what, async () => {
      if (underWay.size === 0) await page.clock.fastForward(10_000);
      return probe();
    });

  /** Adds a file of three chunks, and lets the line go down in the last. */
  async function interrupt() {
    const bytes = noisyJpeg(2.5 * MB);
    const paths = visit.save({ 'heron.jpg': bytes });
    line.sentBytes = 0;
    line.breaksAt = 2.25 * MB;
    await visit.choose(paths);
    await visit.sees(WAITING);
    return { bytes, paths };
  }

  async function assertArrived(bytes, client = ann) {
    await hurryUntil('it is added', () => page.getByText(/^1 added$/).isVisible());
    const copies = (await photosOf(client)).filter((photo) => photo.sha256 === sha256(bytes));
    assert.equal(copies.length, 1);
    assert.deepEqual(expect(200, await client.get('/photos?status=uploading')), []);
    return copies[0];
  }

  await visit.batch(t, 'files get past the limit, which is learned once', async () => {
    visit.expectErrors(/ERR_FAILED/);
    await page.route(/tus\.js/, (route) => route.abort(), { times: 1 });
    const [name, bytes] = ['Génie, 微信 100%.jpg', noisyJpeg(3 * MB)];
    const [file] = visit.save({ [name]: bytes });
    fs.utimesSync(file, new Date(), new Date('2011-05-15T12:00:00Z'));
    await visit.choose([file]);
    const { filename, sortAt } = await assertArrived(bytes);
    assert.deepEqual([filename, sortAt.slice(0, 10)], [name, '2011-05-15']);

    const refused = [];
    page.on('response', (answer) => answer.status() === 413 && refused.push(answer.url()));
    await visit.pick({ 'again.jpg': bytes });
    await visit.sees(/^1 added · 1 already there$/);
    assert.deepEqual(refused, []);
  });

  await visit.batch(t, 'a lost connection is waited out, and only the rest is sent', async () => {
    const { bytes } = await interrupt();
    line.mend();
    await assertArrived(bytes);
    assert.ok(line.sentBytes < bytes.length + MB, `${line.sentBytes} bytes were sent`);
  });

  await visit.batch(t, 'an upload outlasts a server that is killed and stays away', async () => {
    const creations = creationsOf(visit).length;
    const { bytes } = await interrupt();
    await app.kill();
    line.mend();

    let badGateways = 0;
    page.on(
      'response',
      (answer) => answer.status() === 502 && answer.url().endsWith('/healthz') && badGateways++,
    );
    await hurryUntil('it has asked six times', () => badGateways >= 6);
    await app.start();
    await assertArrived(bytes);
    assert.equal(creationsOf(visit).length, creations + 1);
  });

  await visit.batch(t, 'no passing refusal of any step fails it, or starts it anew', async () => {
    const creations = creationsOf(visit).length;
    const refusals = { POST: [429], PATCH: [504, 503], HEAD: [502, 429], GET: [503] };
    await page.route(/\/(tus|uploads)\//, (route) => {
      const status = refusals[route.request().method()].shift();
      return status
        ? route.fulfill({ status, headers: { 'retry-after': '60' } })
        : route.fallback();
    });
    visit.expectErrors(/status of (429|503|504)/);

    const bytes = noisyJpeg(1.5 * MB);
    await visit.pick({ 'heron.jpg': bytes });
    await visit.sees('Waiting for the server');
    await assertArrived(bytes);
    await stopIntercepting(page);
    assert.deepEqual(Object.values(refusals).flat(), []);
    assert.equal(creationsOf(visit).length, creations + 2);
  });

  for (const [status, size] of [
    [202, KB],
    [201, 1.5 * MB],
  ]) {
    await visit.batch(t, `a lost ${status} makes no second upload or false duplicate`, async () => {
      const bytes = noisyJpeg(size);
      line.loses = new RegExp(`^HTTP/1.1 ${status}`);
      await visit.pick({ 'heron.jpg': bytes });
      await visit.sees(WAITING);
      line.loses = null;
      await assertArrived(bytes);
    });
  }

  await visit.batch(t, 'a lost upload starts anew, and a lost file says so', async () => {
    const { bytes } = await interrupt();
    const cancel = async () => {
      const [{ id }] = expect(200, await ann.get('/photos?status=uploading'));
      expect(204, await ann.delete(`/uploads/${id}`));
    };
    await cancel();
    visit.expectErrors(/status of 410|ERR_FILE_NOT_FOUND/);
    line.mend();
    await assertArrived(bytes);

    fs.rmSync((await interrupt()).paths[0]);
    line.mend();
    await hurryUntil('it says so', () => page.getByText('can no longer be read').isVisible());
    await cancel();
  });

  await visit.batch(
    t,
    'the same file resumes after a reload, for its own account only',
    async () => {
      const { bytes, paths } = await interrupt();
      const [{ id }] = expect(200, await ann.get('/photos?status=uploading'));
      await page.goto('about:blank');
      line.mend();

      const bob = await app.addUser('bob', { password: true });
      await visit.signIn('bob');
      visit.requests.length = 0;
      await visit.choose(paths);
      await assertArrived(bytes, bob);
      assert.ok(!visit.requests.some((request) => request.url().includes(id)));

      await visit.signIn(ann.name);
      assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /heron/);
      line.sentBytes = 0;
      await visit.choose(paths);
      await assertArrived(bytes);
      assert.ok(line.sentBytes < 2 * MB, `${line.sentBytes} bytes were sent`);
    },
  );

  await visit.batch(t, 'a proxy that drops long requests gets shorter ones', async () => {
    const bytes = noisyJpeg(900 * KB);
    line.longestRequest = 300 * KB;
    await visit.pick({ 'heron.jpg': bytes });
    await assertArrived(bytes);
  });
});

test('a proxy that refuses even the smallest chunk is named as the cause', async (t) => {
  const { visit } = await startBehind(t, '8k');
  await visit.pick({ 'heron.jpg': noisyJpeg(200 * KB) });
  await visit.sees(/proxy/, visit.upload('heron.jpg'));
  assert.doesNotMatch(await visit.upload('heron.jpg').innerText(), /nginx|html/);
  await becomes(() => visit.button('Try again').count(), 1);
});
