// `make stress SOAK=MINUTES`: everyday use and a little of every abuse, round after round. What the
// server holds is sampled between rounds, and must stay level.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { residentMib } from '../bench/processes.js';
import { expect } from '../support/client.js';
import { Crowd } from '../support/crowds.js';
import { albumOf, share, Visitor } from '../support/links.js';
import * as abuses from './abuses.js';
import { judge } from './flatness.js';
import { Library } from './library.js';

const MIB = 1024 * 1024;
const KEPT_PHOTOS = 50;
const REST_MS = 1000;
const minutes = Number(process.env.SOAK);
const library = new Library();
const sizeOf = (name) => fs.statSync(path.join(library.app.dataDir, name)).size;
const countTemporary = () => ['quarantine', 'scratch'].flatMap((f) => library.app.files(f)).length;

const gauges = [
  { name: 'memory, MiB', read: () => residentMib(library.app.pid).now, slack: 2, ceiling: 143 },
  { name: 'descriptors', read: () => library.descriptors, slack: 0, ceiling: 100 },
  { name: 'WAL, MiB', read: () => sizeOf('sleetgarden.db-wal') / MIB, slack: 4, ceiling: 20 },
  { name: 'temp files', read: countTemporary, slack: 0, ceiling: 10 },
].map((gauge) => ({ ...gauge, values: [] }));

async function shareAndRevoke({ app, ann, photo }) {
  const album = await albumOf(ann, 'Soak', [photo]);
  const link = await share(ann, { albumId: album.id });
  const visitor = new Visitor(app, link);
  for (let i = 0; i < 20; i++) expect(200, await visitor.get(photo.thumbs.s));
  expect(200, await ann.get('/photos?q=photo'));
  expect(204, await ann.delete(`/shares/${link.id}`));
  expect(404, await visitor.get(photo.thumbs.s));
  expect(204, await ann.delete(`/albums/${album.id}`));
}

async function deleteOldest({ acknowledged }) {
  for (const [id, { owner }] of [...acknowledged].slice(0, -KEPT_PHOTOS)) {
    assert.ok((await owner.delete(`/photos/${id}`)).status < 300);
    assert.ok((await owner.delete('/trash')).status < 300);
    acknowledged.delete(id);
  }
}

async function playRound(number) {
  const { idleAndTrickling, heavyAndTrickling, waiting, uploads, neverReading } = abuses;
  const turns = [idleAndTrickling, heavyAndTrickling, waiting, uploads, neverReading];
  const crowd = new Crowd(library.app);
  const hold = () => library.useAsAnn();
  const scene = { library, crowd, hold, scaled: (count) => Math.ceil(count / 50) };
  await turns[number % turns.length](scene).finally(() => crowd.leave());
  if (number % 7 === 0) await abuses.loginFlood(scene);
  await shareAndRevoke(library);
  await deleteOldest(library);
}

assert.ok(minutes >= 1, 'SOAK must be a number of minutes, 1 or more');
try {
  await library.open(20);
  let rounds = 0;
  for (const end = performance.now() + minutes * 60_000; performance.now() < end; rounds++) {
    await playRound(rounds);
    await pause(REST_MS);
    for (const gauge of gauges) gauge.values.push(gauge.read());
  }

  console.log(`${rounds} rounds in ${minutes} minutes`);
  console.log(`${''.padEnd(14)} 2nd quarter 4th quarter        peak`);
  for (const gauge of gauges) {
    const { early, late, peak, isFlat } = judge(gauge.values, gauge);
    const figures = [early, late, peak].map((n) => n.toFixed(1).padStart(12)).join('');
    console.log(`${gauge.name.padEnd(14)}${figures}  ${isFlat ? 'flat' : 'GROWS'}`);
    if (!isFlat) process.exitCode = 1;
  }
  console.log(`The server's memory peaked at ${library.checkMemory().toFixed(0)} MB.`);
  await library.checkNothingIsLost();
} finally {
  await library.app.close();
}
