// `make stress`: one abuse after another, while a member who behaves goes on using the server.
import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { Crowd } from '../support/crowds.js';
import { until } from '../support/wait.js';
import * as abuses from './abuses.js';
import { Library } from './library.js';

const HOLD_MS = 4000;
const READ_MAX_MS = 10_000;
const LOW_LIMIT = 256;
const library = new Library();

async function endure(name, abuse, share = 1) {
  if (!name.match(process.env.ONLY ?? '')) return;
  const crowd = new Crowd(library.app);
  const descriptors = library.descriptors;
  const readsMs = [];
  let isOver = false;
  const behave = async () => {
    while (!isOver) readsMs.push(await pause(100).then(() => library.useAsAnn()));
  };
  const hold = async () => {
    const rounds = readsMs.length;
    await pause(HOLD_MS);
    await until('the member is served again', () => readsMs.length > rounds + 1, 120_000);
  };
  const scene = { library, crowd, hold, scaled: (count) => Math.ceil(count * share) };
  const end = () => {
    isOver = true;
    crowd.leave();
  };
  await Promise.all([behave(), abuse(scene).finally(end)]).finally(end);
  await until('the descriptors are back', () => library.descriptors <= descriptors + 2, 180_000);

  const longestMs = Math.max(...readsMs);
  const figures = [library.checkMemory(), readsMs.length, longestMs];
  console.log(name.padEnd(46) + figures.map((n) => n.toFixed(0).padStart(12)).join(''));
  assert.ok(longestMs < READ_MAX_MS, 'the member had to wait too long');
}

try {
  await library.open(200);
  library.checkMemory();
  console.log(`${''.padEnd(46)}     peak MB      visits  slowest ms`);
  await endure('5,000 idle and trickling', abuses.idleAndTrickling);
  await endure('5,000 trickling after 60 to 250 KB', abuses.heavyAndTrickling);
  await endure('5,000 waiting for events', abuses.waiting);
  await endure('200 uploads at once, 50 cut off', abuses.uploads);
  await endure('a flood of logins', abuses.loginFlood);
  await endure('1,000 that never read', abuses.neverReading);
  await endure('trickling, never reading and logins at once', abuses.allAtOnce);

  for (const lane of ['scan', 'render']) await abuses.withoutDescriptors(library, lane);
  await library.useAsAnn();
  console.log('With no descriptor left, uploads were refused; afterwards all went on.');

  await library.app.restart({ wrapper: ['prlimit', `--nofile=${LOW_LIMIT}`] });
  await library.useAsAnn();
  await endure(`250 trickling, with ${LOW_LIMIT} descriptors`, abuses.idleAndTrickling, 0.05);
  await endure(`200 that never read, with ${LOW_LIMIT} descriptors`, abuses.neverReading, 0.2);
  await library.checkNothingIsLost();
} catch (error) {
  console.error(library.app.server.stderr.split('\n').slice(-5).join('\n'));
  throw error;
} finally {
  await library.app.close();
}
