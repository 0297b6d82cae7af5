// The replica against `rclone copy` through its crypt remote, to the same server on loopback. Then
// its memory with one large file, and what it adds to a new photo's way to `ready`.
// Usage: node tests/bench/replica.js [PHOTOS [LARGE_FILE_MIB]]
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Appliance, launch } from '../support/appliance.js';
import { ACCESS_KEY, hasS3, PASSPHRASE, S3Server, SECRET_KEY } from '../support/s3.js';
import { until } from '../support/wait.js';
import { cameraPhotos, mustBeReady } from './photos.js';
import { residentMib } from './processes.js';
import { heading, median, row } from './report.js';

const COUNT = Number(process.argv[2] ?? 300);
const LARGE_MIB = Number(process.argv[3] ?? 4096);
const SMALLER_MIB = 64;
const ROUNDS = 3;
const TIMED_UPLOADS = Math.min(COUNT, 30);
const MIB = 1 << 20;
const HOUR_MS = 3_600_000;

if (!hasS3) {
  console.log('\nThe replica was not measured: `weed` of SeaweedFS is not on the PATH.');
  process.exit(0);
}
const photos = cameraPhotos();
const server = await new S3Server().start();
let serial = 0;

/** A number after the end of the picture makes each a photo of its own. */
const nextPhoto = () =>
  Buffer.concat([photos[serial % photos.length].bytes, Buffer.from(String(serial++))]);

async function secondsOf(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

async function withLibrary(measure) {
  const app = new Appliance(null, { rate_limit: 0 });
  try {
    await measure(app, await app.addUser('ann'));
  } finally {
    await app.close();
  }
}

async function rcloneCopy(app) {
  const run = await launch(['rclone', 'copy', path.join(app.dataDir, 'originals'), 'crypt:'], {
    env: {
      PATH: process.env.PATH,
      RCLONE_CONFIG: path.join(app.folder, 'rclone.conf'),
      RCLONE_CONFIG_STORE_TYPE: 's3',
      RCLONE_CONFIG_STORE_PROVIDER: 'SeaweedFS',
      RCLONE_CONFIG_STORE_ENDPOINT: `http://127.0.0.1:${server.port}`,
      RCLONE_CONFIG_STORE_ACCESS_KEY_ID: ACCESS_KEY,
      RCLONE_CONFIG_STORE_SECRET_ACCESS_KEY: SECRET_KEY,
      RCLONE_CONFIG_CRYPT_TYPE: 'crypt',
      RCLONE_CONFIG_CRYPT_REMOTE: `store:${server.place().path.slice(1)}`,
      RCLONE_CONFIG_CRYPT_PASSWORD: `${execFileSync('rclone', ['obscure', PASSPHRASE])}`.trim(),
    },
  }).ended;
  if (run.status !== 0) throw new Error(run.stderr);
}

/** Each round goes to a new folder of the bucket. Our time includes the snapshot. */
async function compareThroughput(name, app, rounds) {
  const mib = app.files('originals').reduce((sum, file) => sum + fs.statSync(file).size, 0) / MIB;
  const [ours, theirs] = [[], []];
  for (let round = 0; round < rounds; round++) {
    Object.assign(app.settings, server.place().settings());
    ours.push(await secondsOf(() => app.admin('replica', 'sync')));
    theirs.push(await secondsOf(() => rcloneCopy(app)));
  }
  row(name, mib / median(ours), mib / median(theirs), 'MiB/s', { least: 0.8 });
}

async function timeToReadyMs(member) {
  const bytes = nextPhoto();
  return 1000 * (await secondsOf(async () => mustBeReady(await member.add(bytes))));
}

/** The median over the same photos, each sent as soon as the one before is ready. */
async function medianToReadyMs(app, member, settings, isMeasuring = () => true) {
  app.settings = { ...app.settings, s3_url: 'none', ...settings };
  await app.start();
  await timeToReadyMs(member);
  serial += photos.length - (serial % photos.length);
  const times = [];
  while (times.length < TIMED_UPLOADS && (times.length === 0 || (await isMeasuring())))
    times.push(await timeToReadyMs(member));
  await app.stop();
  return median(times);
}

/** Adds a file of random bytes. A JPEG at its start makes the library take it. */
async function addLargeFile(app, mib) {
  const file = path.join(app.folder, `large-${mib}.jpg`);
  fs.writeFileSync(file, nextPhoto());
  while (fs.statSync(file).size < mib * MIB) fs.appendFileSync(file, randomBytes(16 * MIB));
  await app.start();
  await app.admin('import', file, '--user', 'ann');
  await until('it is stored', () => app.count('blobs') === 1, HOUR_MS);
  await app.stop();
  fs.rmSync(file);
}

async function peakWhileSendingMib(app) {
  Object.assign(app.settings, server.place().settings());
  await app.start();
  let peak = 0;
  const isConnected = () => app.count("meta WHERE name = 'replica_header'") > 0;
  await until('the key is derived', isConnected);
  const timer = setInterval(() => {
    peak = Math.max(peak, residentMib(app.pid).now);
  }, 10);
  await app.admin('replica', 'sync');
  clearInterval(timer);
  await app.stop();
  return peak;
}

try {
  await withLibrary(async (app, ann) => {
    await app.start();
    for (let i = 0; i < COUNT; i++) mustBeReady(await ann.add(nextPhoto()));
    await app.stop();
    heading('Replication', 'Sleetgarden', 'rclone crypt');
    await compareThroughput(`${COUNT} photos`, app, ROUNDS);

    const withReplica = await medianToReadyMs(app, ann, { s3_url: app.settings.s3_url });
    const without = await medianToReadyMs(app, ann, {});
    const isCopying = async () => app.count('blobs WHERE waiting_ms NOT NULL') > 1;
    const duringFirstCopy = await medianToReadyMs(app, ann, server.place().settings(), isCopying);
    heading("A new photo's way to ready", 'with replica', 'without');
    row('while the bucket keeps up', withReplica, without, 'ms', { most: 1.2 });
    row("during the library's first copy", duringFirstCopy, without, 'ms', { most: 1.2 });
  });

  const peaks = [];
  heading('Replication of one file', 'Sleetgarden', 'rclone crypt');
  for (const mib of [SMALLER_MIB, LARGE_MIB]) {
    await withLibrary(async (app) => {
      await addLargeFile(app, mib);
      peaks.push(await peakWhileSendingMib(app));
      if (mib === LARGE_MIB) await compareThroughput(`${mib} MiB`, app, 1);
    });
  }
  heading("The server's memory while it sends", `${LARGE_MIB} MiB`, `${SMALLER_MIB} MiB`);
  row('resident, at most', peaks[1], peaks[0], 'MiB', { most: 1.2 });
} finally {
  await server.close();
}
