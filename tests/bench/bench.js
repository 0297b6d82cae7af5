// Usage: node tests/bench/bench.js BUILD [PHOTOS]. docs/performance.md explains the method.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import sharp from 'sharp';
import { answerOf, expect } from '../support/client.js';
import { corpus } from '../support/fixtures.js';
import { reportFairness } from './fairness.js';
import { familyCpuMs, residentMib } from './processes.js';

const ROUNDS = 5;
const SIDES = { s: 150, m: 600, l: 1200 };
const CPU_RATIO_TARGET = 2 / 3;
const RESIDENT_TARGET_MIB = 25;
const MIB = 1024 * 1024;

function readPhotos(folder) {
  const names = folder && fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  const photos = names.filter((name) => /\.(jpe?g|png|webp)$/i.test(name));
  if (photos.length === 0) {
    console.error('The benchmark needs a folder of photos: make bench PHOTOS=folder');
    process.exit(2);
  }
  return photos.map((name) => ({ name, bytes: fs.readFileSync(path.join(folder, name)) }));
}

async function measureSharp(photos) {
  const before = process.cpuUsage();
  let bytes = 0;
  for (const photo of photos) {
    for (const side of Object.values(SIDES)) {
      const resized = sharp(photo.bytes)
        .autoOrient()
        .resize(side, side, { fit: 'inside', withoutEnlargement: true });
      bytes += (await resized.webp().toBuffer()).length;
    }
  }
  const { user, system } = process.cpuUsage(before);
  return { cpuMs: (user + system) / 1000 / photos.length, bytes: bytes / photos.length };
}

/** `member` must be new, or the photos would be duplicates and cost nothing. */
async function measurePipeline(app, member, photos) {
  const before = familyCpuMs(app.pid);
  const added = [];
  for (const { name, bytes } of photos) {
    const photo = await member.add(bytes, name);
    if (photo.status !== 'ready') throw new Error(`${name} is ${photo.status}: ${photo.reason}`);
    added.push(photo);
  }
  const cpuMs = familyCpuMs(app.pid) - before;

  let bytes = 0;
  for (const url of added.flatMap((photo) => Object.values(photo.thumbs))) {
    bytes += (await member.get(url)).bytes.length;
  }
  return { cpuMs: cpuMs / photos.length, bytes: bytes / photos.length };
}

async function uploadNoise(member, mib) {
  const request = member.start('PUT', `/photos/upload/noise-${mib}`, {
    'content-length': mib * MIB,
  });
  const pieces = Array(mib).fill(randomBytes(MIB));
  const [answer] = await Promise.all([answerOf(request), pipeline(pieces, request)]);
  expect(202, answer);
}

const verdict = (isMet) => (isMet ? 'met' : 'MISSED');

async function compareWithSharp(app, members, photos) {
  const rounds = [];
  console.log('\nCPU a photo    whole pipeline    sharp, render only    ratio');
  for (const member of members) {
    const ours = await measurePipeline(app, member, photos);
    const theirs = await measureSharp(photos);
    const ratio = ours.cpuMs / theirs.cpuMs;
    rounds.push({ ours, theirs, ratio });
    const ms = ({ cpuMs }, width) => `${cpuMs.toFixed(0)} ms`.padStart(width);
    console.log(`round ${rounds.length}${ms(ours, 22)}${ms(theirs, 22)}     ${ratio.toFixed(2)}`);
  }

  const { ours, theirs, ratio } = rounds.sort((a, b) => a.ratio - b.ratio)[rounds.length >> 1];
  const kib = ({ bytes }) => `${(bytes / 1024).toFixed(1)} KiB`;
  console.log(
    `Median ratio ${ratio.toFixed(2)}; target at most ${CPU_RATIO_TARGET.toFixed(2)}:`,
    verdict(ratio <= CPU_RATIO_TARGET),
  );
  console.log(
    `\nThree thumbnails: ${kib(ours)} a photo; sharp's ${kib(theirs)};`,
    `ratio ${(ours.bytes / theirs.bytes).toFixed(3)}`,
  );
}

async function reportMemory(app, member) {
  const report = (when, mib) =>
    console.log(`${when.padEnd(28)}${mib.toFixed(1)} MiB: ${verdict(mib < RESIDENT_TARGET_MIB)}`);
  console.log(`\nThe server's resident memory; target under ${RESIDENT_TARGET_MIB} MiB`);
  report('after the photos', residentMib(app.pid).now);
  await uploadNoise(member, 20);
  report('peak after a 20 MiB upload', residentMib(app.pid).peak);
  await uploadNoise(member, 1024);
  report('peak after a 1 GiB upload', residentMib(app.pid).peak);
}

const [build = 'build', folder = corpus && path.join(corpus, 'camera')] = process.argv.slice(2);
const photos = readPhotos(folder);
process.env.TEST_BUILD = build; // the rig reads it as it loads
const { Appliance } = await import('../support/appliance.js');

sharp.cache(false);
const cpus = os.cpus();
console.log(
  `${photos.length} photos; ${cpus.length} x ${cpus[0].model};`,
  `sharp ${sharp.versions.sharp} with libvips ${sharp.versions.vips}`,
);

const app = new Appliance(null, { rate_limit: 0 });
try {
  const members = [];
  for (let i = 0; i <= ROUNDS; i++) members.push(await app.addUser(`member${i}`));
  await app.start();

  // One photo through each side first, so that no round pays for starting up.
  const first = members.pop();
  await measurePipeline(app, first, photos.slice(0, 1));
  await measureSharp(photos.slice(0, 1));

  await compareWithSharp(app, members, photos);
  await reportMemory(app, first);
  await reportFairness(app);
} finally {
  await app.close();
}
