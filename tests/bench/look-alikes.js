// How the cost of finding look-alikes grows with the library, how many copies the real server
// finds, and how many pictures it wrongly calls copies.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { build } from '../support/appliance.js';
import { expect } from '../support/client.js';
import {
  burst,
  COPIES,
  chatScreenshot,
  messengerCopy,
  plainPicture,
  printedPage,
} from './copies.js';
import { cameraPhotos, withAppliance } from './photos.js';
import { heading, mean, row } from './report.js';

const [SMALL, LARGE] = [2000, 50_000];
const LIBRARIES = {
  varied: 'varied pictures',
  layout: 'screenshots with one layout',
  picture: 'copies of one picture',
  tripod: 'frames from a tripod',
};

function measureGrowth() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-bench-'));
  const found = {};
  heading('CPU to group one more photo', `at ${LARGE}`, `at ${SMALL}`);
  for (const [library, title] of Object.entries(LIBRARIES)) {
    const args = [path.join(folder, `${library}.db`), library, LARGE];
    const lines = `${execFileSync(path.join(build, 'programs/find-copies'), args)}`.trim();
    const rounds = lines.split('\n').map((line) => line.split(' ').map(Number));
    const [small, large] = [rounds.slice(0, SMALL / 1000), rounds.slice(-SMALL / 1000)];
    const meanOf = (part, column) => mean(part.map((round) => round[column]));
    row(title, meanOf(large, 0), meanOf(small, 0), 'µs', { most: 3 });
    found[library] = [meanOf(large, 1), meanOf(small, 1)];
  }
  heading('Copies that join their original', `at ${LARGE}`, `at ${SMALL}`);
  for (const library of ['varied', 'layout']) row(LIBRARIES[library], ...found[library], '%');
  fs.rmSync(folder, { recursive: true });
}

/** Adds [name, bytes] pairs, and gives the names in each group that the server then lists. */
async function groupsOf(member, files) {
  for (const [name, bytes] of files) {
    const { status, data } = await member.upload(bytes, name);
    if (status === 202) await member.settled(data.id);
  }
  return listGroups(member);
}

async function listGroups(member) {
  const groups = expect(200, await member.get('/similar?limit=1000'));
  return groups.map(({ photos }) => photos.map(({ filename }) => filename));
}

/** A file is named "PICTURE: WAY". A group is false if it has more than one picture. */
const pictureOf = (name) => name.split(': ')[0];
const isFalse = (group) => new Set(group.map(pictureOf)).size > 1;
const line = (title, text) => console.log(`${title.padEnd(54)}${text.padStart(14)}`);

async function measureRecall(member, photos) {
  const files = photos.map(({ name, bytes }) => [name, bytes]);
  for (const [way, copy] of Object.entries(COPIES)) {
    for (const { name, bytes } of photos) files.push([`${name}: ${way}`, await copy(bytes)]);
  }
  const groups = await groupsOf(member, files);
  console.log('\nCopies that are in one group with their original');
  for (const way of Object.keys(COPIES)) {
    const isFound = ({ name }) =>
      groups.some((group) => group.includes(name) && group.includes(`${name}: ${way}`));
    line(way, `${photos.filter(isFound).length} of ${photos.length}`);
  }
  const isFirst = ({ name }) => groups.some(([best]) => best === name);
  line(
    'originals that are proposed as the best',
    `${photos.filter(isFirst).length} of ${photos.length}`,
  );
  line('false groups', `${groups.filter(isFalse).length} of ${groups.length}`);
}

/** Has the same library grouped again from its thumbnails, as after an upgrade. */
async function measureBackfill(app, member, photos) {
  await app.stop();
  app.sql(`DELETE FROM likenesses; DELETE FROM stage_results WHERE stage = 'likeness';
    DELETE FROM cursor_tasks WHERE name = 'likeness';`);
  await app.start();
  while (app.count(`stage_results WHERE stage = 'likeness'`) < app.count('photos'))
    await delay(500);
  const groups = await listGroups(member);
  const copiesOf = ({ name }) => (groups.find((group) => group.includes(name))?.length ?? 1) - 1;
  const found = photos.reduce((sum, photo) => sum + copiesOf(photo), 0);
  line('all copies, after a backfill', `${found} of ${photos.length * Object.keys(COPIES).length}`);
}

/** Each gives series of pictures, none of which is a copy of another. */
function lookalikeSeries(photos) {
  const bursts = (step) => () => Promise.all(photos.map(({ bytes }) => burst(bytes, 2, step)));
  const pairs = (make) => () =>
    Promise.all([1, 2, 3, 4, 5, 6].map((n) => Promise.all([make(2 * n), make(2 * n + 1)])));
  return {
    'bursts that move by 1 pixel in 1800': bursts(1),
    'bursts that move by 4 pixels': bursts(4),
    'bursts that move by 10 pixels': bursts(10),
    'chats with other words': pairs((seed) => chatScreenshot(seed, 10)),
    'chats with one other line': pairs((seed) => chatScreenshot(seed, 1)),
    'printed pages': pairs(printedPage),
    'dark and white frames': pairs((seed) => plainPicture(seed % 4 < 2 ? 5 : 250, 400 + 40 * seed)),
  };
}

/** The harder case has no evidence but the pixels, since the second picture has another size. */
async function measureFalseGroups(members, photos) {
  console.log(
    `\n${'False groups'.padEnd(40)}${'as made'.padStart(14)}${'one resized'.padStart(14)}`,
  );
  for (const [title, make] of Object.entries(lookalikeSeries(photos))) {
    const series = await make();
    const figures = [];
    for (const change of [(bytes) => bytes, messengerCopy]) {
      const files = [];
      for (const [n, [one, other]] of series.entries()) {
        files.push([`${n}a`, one], [`${n}b`, await change(other)]);
      }
      const groups = await groupsOf(members.pop(), files);
      figures.push(`${groups.length} of ${series.length}`.padStart(14));
    }
    console.log(title.padEnd(40) + figures.join(''));
  }
}

const photos = cameraPhotos();
measureGrowth();
await withAppliance(1 + 2 * Object.keys(lookalikeSeries([])).length, async (app, members) => {
  const collector = members.pop();
  await measureRecall(collector, photos);
  await measureBackfill(app, collector, photos);
  await measureFalseGroups(members, photos);
});
