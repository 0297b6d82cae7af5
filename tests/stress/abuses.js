// Each abuse gets the library, a crowd that is sent away after it, and `hold`, which lets some time
// pass. Its size is a share of the full one, so that the soak can use it too.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { answerOf, expect } from '../support/client.js';
import { headOf } from '../support/crowds.js';
import { DavClient } from '../support/dav.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { until } from '../support/wait.js';

const times = (count, act) => Promise.all(Array.from({ length: count }, (_, i) => act(i)));
const padding = (kib) => 'x'.repeat(kib * 1024);

function post(path, headers, announcedBytes, sent) {
  return headOf('POST', path, { ...headers, 'content-length': announcedBytes }) + sent;
}

export async function idleAndTrickling({ library: { rex }, crowd, hold, scaled }) {
  await crowd.add(scaled(2000));
  await crowd.add(scaled(1000), 'GET / HTTP/1.1\r\nX: ', 'x');
  await crowd.add(scaled(1000), post('/session', {}, 8000, '{'), ' ');
  await crowd.add(scaled(1000), post('/photos', rex.headers, 100_000, 'x'), 'x');
  await hold();
}

export async function heavyAndTrickling({ library: { rex }, crowd, hold, scaled }) {
  await crowd.add(scaled(3000), `GET / HTTP/1.1\r\nX: ${padding(60)}`, 'x');
  await crowd.add(scaled(1000), post('/albums', rex.headers, 250_000, ' '.repeat(240_000)), ' ');
  await crowd.add(scaled(1000), post('/photos', rex.headers, 400_000, padding(250)), 'x');
  await hold();
}

export async function waiting({ library: { rex }, crowd, hold, scaled }) {
  const { last } = (await rex.get('/events?after=latest')).json;
  const stream = { ...rex.headers, accept: 'text/event-stream' };
  await crowd.add(scaled(100), headOf('GET', '/events?after=latest', stream));
  await crowd.add(scaled(4900), headOf('GET', `/events?after=${last}&wait=60`, rex.headers));
  await hold();
}

/** Every fourth is cut off, and all are half sent before any goes on. */
export async function uploads({ library, scaled }) {
  const { rex, app } = library;
  const filler = padding(2048);
  const begun = await times(scaled(200), async () => {
    const bytes = uniqueJpeg(filler);
    const request = rex.start('POST', '/photos', { 'content-length': bytes.length });
    const answer = answerOf(request).catch((error) => error);
    await new Promise((resolve) => request.write(bytes.subarray(0, 1e6), resolve));
    return { bytes, request, answer };
  });
  const ids = await times(begun.length, async (i) => {
    const { bytes, request, answer } = begun[i];
    if (i % 4 === 3) return void request.destroy();
    request.end(bytes.subarray(1e6));
    assert.ifError((await answer).code);
    return library.record(rex, bytes, await answer);
  });
  for (const id of ids.filter(Boolean)) await rex.settled(id);
  await until('no cut-off upload is left', () => app.files('quarantine').length === 0);
}

/** From many loopback addresses and for many names, so that no throttle spares the server. */
export async function loginFlood({ library: { app }, hold, scaled }) {
  let isOver = false;
  let checked = 0;
  const guess = async (i) => {
    while (!isOver) {
      const from = { localAddress: `127.0.1.${1 + (i % 250)}`, agent: false };
      const request = http.request(`${app.url}/session`, { method: 'POST', ...from });
      request.end(JSON.stringify({ username: randomUUID().slice(0, 8), password: 'a guess' }));
      const { status } = await answerOf(request);
      assert.ok([401, 429, 503].includes(status), `a guess was answered with ${status}`);
      if (status === 401) checked += 1;
    }
  };
  const end = () => {
    isOver = true;
  };
  await Promise.all([times(scaled(100), guess), hold().finally(end)]);
  assert.ok(checked > 0, 'no password was checked at all');
}

export async function neverReading({ library: { rex, large, ann, photo }, crowd, hold, scaled }) {
  const zip = expect(201, await rex.post('/zips', { photoIds: [large.id] }));
  const dav = { ...new DavClient(rex).headers, depth: 1 };
  await crowd.add(scaled(100), headOf('GET', `/zips/${zip.id}`, rex.headers));
  await crowd.add(scaled(200), headOf('GET', large.originalUrl, rex.headers));
  await crowd.add(scaled(100), headOf('GET', photo.thumbs.l, ann.headers).repeat(500));
  await crowd.add(scaled(200), headOf('PROPFIND', '/dav/', dav).repeat(5));
  await crowd.add(scaled(400), headOf('GET', '/photos?limit=200', rex.headers).repeat(2));
  await hold();
}

export async function allAtOnce(scene) {
  const part = { ...scene, scaled: (count) => scene.scaled(count / 2) };
  await Promise.all([idleAndTrickling, neverReading, loginFlood].map((abuse) => abuse(part)));
}

/** Leaves the running server no descriptor, with clients connected and a lane's work queued. */
export async function withoutDescriptors(library, lane) {
  const { app, rex, root } = library;
  const prlimit = (...args) => execFileSync('prlimit', ['--pid', `${app.pid}`, ...args]).toString();
  const limit = prlimit('--nofile', '--output=SOFT', '--noheadings').trim();
  const agent = new http.Agent({ keepAlive: true });
  const send = ({ headers }, method, path, body) =>
    answerOf(http.request(app.url + path, { method, headers, agent }).end(body));
  const upload = async () => {
    const bytes = uniqueJpeg();
    const answer = await send(rex, 'POST', '/photos', bytes);
    return answer.status === 503 ? undefined : library.record(rex, bytes, answer);
  };

  await app.admin('pause', lane);
  const ids = await times(4, upload);
  if (lane === 'render') {
    await until('they are scanned', async () => (await app.admin('status')).photos.scanning === 0);
  }
  const countFailures = () => app.count('attempts WHERE error IS NOT NULL');
  const failures = countFailures();
  prlimit('--nofile=3:');
  try {
    assert.equal(await upload(), undefined);
    expect(200, await send(rex, 'GET', '/photos?q=photo'));
    expect(200, await send(root, 'POST', '/admin/resume', JSON.stringify({ name: lane })));
    await until('jobs have met the shortage', () => countFailures() > failures);
    expect(503, await send(rex, 'GET', library.large.originalUrl));
  } finally {
    prlimit(`--nofile=${limit}:`);
    agent.destroy();
  }
  assert.deepEqual(app.sql(`SELECT error FROM attempts WHERE outcome = 'failed';`), []);
  for (const id of ids) assert.equal((await rex.settled(id)).status, 'ready');
}
