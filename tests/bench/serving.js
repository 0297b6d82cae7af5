// Thumbnails against nginx, a large upload against cp, and latency during a burst of uploads.
// docs/internals/performance.md explains the method.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Appliance, launch } from '../support/appliance.js';
import { corpus, pipe } from '../support/fixtures.js';
import { freePort, runNginx } from '../support/proxies.js';
import { until } from '../support/wait.js';
import { familyCpuMs, residentMib } from './processes.js';
import { heading, median, row } from './report.js';

const PHOTOS = 100;
const ROUNDS = 5;
const UPLOAD_MB = 200;
const BURST_PHOTOS = 500;
const BACKFILL_PHOTOS = 150;
const FIRST_VISIT = { isFresh: true, least: 0.7 };
const SAMPLES = 1000;
const SAMPLE_GAP_MS = 4;

const plasma = (size) => pipe('convert', ['-size', size, '-seed', '1', 'plasma:', 'jpg:-']);

async function run(...command) {
  const began = performance.now();
  const { status, stdout, stderr } = await launch(command).ended;
  assert.equal(status, 0, stderr);
  return { stdout, ms: performance.now() - began };
}

/** Returns the addresses of the small thumbnails, and copies those into `root` for nginx. */
async function copyThumbnails(member, root) {
  const urls = (await member.get(`/photos?limit=${PHOTOS}`)).data.map(({ thumbs }) => thumbs.s);
  for (const url of urls) {
    const file = path.join(root, url.split('?')[0]);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, (await member.get(url)).bytes);
  }
  return urls;
}

async function addCopies(member, pictures, count) {
  for (let i = 0; i < count; i++)
    await member.add(Buffer.concat([pictures[i % pictures.length], randomBytes(16)]));
}

/** With `isFresh`, no address is ever asked for twice. */
function writeWrkScript(file, urls, isFresh) {
  const next = isFresh
    ? `wrk.format(nil, urls[n % #urls + 1] .. "&n=" .. os.time() .. n)`
    : 'requests[n % #urls + 1]';
  fs.writeFileSync(
    file,
    `local urls, requests, n = {${urls.map((url) => `"${url}"`)}}, {}, 0
     function init() for i, url in ipairs(urls) do requests[i] = wrk.format(nil, url) end end
     function request() n = n + 1 return ${next} end`,
  );
  return file;
}

async function load({ url, pid }, script, { authorization }) {
  const before = familyCpuMs(pid);
  const options = ['-t1', '-c64', '-d1s', '-s', script, '-H', `Authorization: ${authorization}`];
  const { stdout } = await run('wrk', ...options, url);
  assert.doesNotMatch(stdout, /Non-2xx|Socket errors/);
  return {
    rate: Number(stdout.match(/Requests\/sec:\s+(\S+)/)[1]) / 1000,
    cpuUs: ((familyCpuMs(pid) - before) * 1000) / Number(stdout.match(/(\d+) requests in/)[1]),
  };
}

async function startNginx(root) {
  const port = await freePort();
  let pidFile;
  const stop = await runNginx((folder) => {
    pidFile = path.join(folder, 'nginx.pid');
    return `sendfile on; tcp_nopush on; keepalive_requests 1000000;
      server { listen 127.0.0.1:${port}; root ${root}; }`;
  });
  return { url: `http://127.0.0.1:${port}`, pid: Number(fs.readFileSync(pidFile)), stop };
}

/** Prints the medians of the two servers, which take turns. */
async function compareLoad({ app, member, nginx }, what, urls, { isFresh, least }) {
  const script = writeWrkScript(path.join(app.folder, 'load.lua'), urls, isFresh);
  const sides = [[], []];
  for (let i = 0; i < ROUNDS; i++) {
    sides[0].push(await load(app, script, member.headers));
    sides[1].push(await load(nginx, script, member.headers));
  }
  const both = (figure) => sides.map((side) => median(side.map((one) => one[figure])));
  row(`${what}, a second`, ...both('rate'), 'k', { least });
  row('CPU for each', ...both('cpuUs'), 'µs');
}

/** The small photos are the oldest, so the backfill is done with them before wrk asks for them. */
async function compareDuringBackfill(servers, before, root) {
  const { app, member } = servers;
  await addCopies(await app.addUser('bob'), cameraPhotos(), BACKFILL_PHOTOS);
  await app.admin('rerender');
  const urls = await until('the small photos have new thumbnails', async () => {
    const now = await copyThumbnails(member, root);
    return now.every((url) => !before.includes(url)) && now;
  });
  await compareLoad(servers, 'the same during a backfill', urls, FIRST_VISIT);
  const waiting = () => app.count("inbox WHERE lane = 'render' AND state != 'done'");
  assert.ok(waiting(), 'the backfill ended before the measurement did');
  await until('the backfill ends', () => !waiting(), 120_000);
  return urls;
}

/** Returns the addresses that the thumbnails have afterwards. */
async function compareWithNginx(servers, root) {
  const urls = await copyThumbnails(servers.member, root);
  heading('Small thumbnails, 64 connections', 'Sleetgarden', 'nginx');
  await compareLoad(servers, 'one, repeated', urls.slice(0, 1), { least: 1 });
  await compareLoad(servers, `${PHOTOS}, repeated`, urls, { least: 1 });
  await compareLoad(servers, 'a first visit', urls, FIRST_VISIT);
  return compareDuringBackfill(servers, urls, root);
}

async function compareWithCp(app, member) {
  const [source, copy] = ['source', 'copy'].map((name) => path.join(app.folder, name));
  const curl = ['curl', '-fsS', '-H', `Authorization: ${member.headers.authorization}`, '-T'];
  const peakAfter = async (mb) => {
    fs.writeFileSync(source, Buffer.alloc(mb * 1e6, randomBytes(1e6)));
    execFileSync('sync', [source]);
    fs.writeFileSync(`/proc/${app.pid}/clear_refs`, '5'); // forgets the peak so far
    const { ms } = await run(...curl, source, `${app.url}/photos/upload/large`);
    return { ms, mib: residentMib(app.pid).peak };
  };

  await app.admin('pause', 'scan');
  const small = await peakAfter(UPLOAD_MB / 10);
  const rounds = [];
  for (let i = 0; i < ROUNDS; i++) {
    const ours = await peakAfter(UPLOAD_MB);
    const peer = await run('sh', '-c', 'cp --reflink=never "$0" "$1" && sync "$1"', source, copy);
    rounds.push({ ...ours, peerMs: peer.ms });
    fs.rmSync(copy);
  }
  const all = (figure) => rounds.map((round) => round[figure]);
  heading(`Receiving ${UPLOAD_MB} MB durably`, 'Sleetgarden', 'cp and sync');
  row('time', median(all('ms')), median(all('peerMs')), 'ms', { most: 2 });
  heading('', `${UPLOAD_MB} MB`, `${UPLOAD_MB / 10} MB`);
  row("the server's peak memory", Math.max(...all('mib')), small.mib, 'MiB', { most: 1.1 });
}

/** One request at a time, in a random order. nginx's shows what the machine adds to any server's. */
async function measureP99(app, member, urls, nginx) {
  const agent = new http.Agent({ keepAlive: true });
  const time = async (url) => {
    await pause(SAMPLE_GAP_MS);
    const began = performance.now();
    const request = http.get(url, { agent, headers: member.headers });
    const response = await new Promise((resolve, reject) => {
      request.on('response', resolve).on('error', reject);
    });
    await new Promise((resolve) => response.resume().on('end', resolve));
    assert.equal(response.statusCode, 200);
    return performance.now() - began;
  };
  const times = { thumbnail: [], uncached: [], peer: [], gallery: [] };
  for (let i = 0; i < SAMPLES; i++) {
    const url = urls[i % urls.length];
    const round = Object.entries({
      thumbnail: app.url + url,
      uncached: `${app.url}${url}&n=${Date.now()}`,
      peer: nginx.url + url,
      gallery: `${app.url}/photos?limit=${PHOTOS}`,
    });
    while (round.length > 0) {
      const [[kind, address]] = round.splice(randomInt(round.length), 1);
      times[kind].push(await time(address));
    }
  }
  agent.destroy();
  const p99 = (list) => list.sort((a, b) => a - b)[Math.floor(list.length * 0.99)];
  return Object.fromEntries(Object.entries(times).map(([kind, list]) => [kind, p99(list)]));
}

function cameraPhotos() {
  const folder = corpus && path.join(corpus, 'camera');
  const names = folder ? fs.readdirSync(folder).filter((name) => /\.jpe?g$/i.test(name)) : [];
  const photos = names.map((name) => fs.readFileSync(path.join(folder, name)));
  return photos.length > 0 ? photos : [plasma('4000x3000')];
}

async function compareWithIdle(app, member, urls, nginx) {
  const sender = await app.addUser('sender');
  const photos = cameraPhotos();
  const idle = await measureP99(app, member, urls, nginx);

  const workerData = { url: app.url, headers: sender.headers, photos, count: BURST_PHOTOS };
  const burst = new Worker(new URL('sender.js', import.meta.url), { workerData });
  const busy = await measureP99(app, member, urls, nginx);
  const { scanning, scanned } = (await app.admin('status')).photos;
  await burst.terminate();
  assert.ok(scanning + scanned > 0, 'the burst ended before the measurement did');

  heading('p99 of a request', 'in a burst', 'idle');
  row('a small thumbnail', busy.thumbnail, idle.thumbnail, 'ms', { most: 5 });
  row('one that was never asked for before', busy.uncached, idle.uncached, 'ms', { most: 5 });
  row('the same from nginx, meanwhile', busy.peer, idle.peer, 'ms');
  row(`a gallery page of ${PHOTOS}`, busy.gallery, idle.gallery, 'ms', { most: 5 });
}

const app = await new Appliance(null, { rate_limit: 0 }).start();
let nginx;
try {
  const member = await app.addUser('ann');
  const root = path.join(app.folder, 'root');
  await addCopies(member, [plasma('300x200')], PHOTOS);
  nginx = await startNginx(root);
  const urls = await compareWithNginx({ app, member, nginx }, root);
  await compareWithIdle(app, member, urls, nginx);
  await app.admin('pause', 'render');
  await compareWithCp(app, member);
} finally {
  await nginx?.stop();
  await app.close();
}
