// `make test-power-cut`: records each workload, and starts the real server on the disks that a power cut
// could leave at CUTS moments of it. Then it shows that this notices each kind of missing sync.
// SEED fixes the choices, but not the timing. ONLY picks workloads by a part of their name.
import { randomBytes } from 'node:crypto';
import os from 'node:os';
import { Random } from '../../chaos/random.js';
import { allCuts, failureOf, failureWithout } from './cuts.js';
import { record } from './recorder.js';
import { workloads } from './workloads.js';

const cutsOfEach = Number(process.env.CUTS || 100);
const seed = process.env.SEED || randomBytes(4).toString('hex');
const only = process.env.ONLY ?? '';

/** The kinds of sync whose removal breaks no promise, and why. */
const SPARE_SYNCS = [
  [/db-journal$/, 'SQLite uses a journal only to give an empty database its log'],
  [/-restoring/, '`restore` syncs the whole disk before it moves the library in'],
  [/-unfinished/, '`backup` syncs the whole disk before it moves the snapshot in'],
];

const firstLine = (text) => text.replace(/\s+/g, ' ').slice(0, 220);

async function inParallel(items, act) {
  const queue = items.values();
  const work = async () => {
    for (const item of queue) await act(item);
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, work));
}

function sample(items, count) {
  const random = new Random(seed);
  const left = [...items];
  const draw = () => left.splice(random.below(left.length), 1)[0];
  return Array.from({ length: Math.min(count, items.length) }, draw);
}

const totals = { passed: 0, failed: 0 };
function count(isPassed, line) {
  totals[isPassed ? 'passed' : 'failed']++;
  if (line) console.log(`${isPassed ? 'ok' : 'FAILED'}: ${line}`);
}

async function cutPower(recording) {
  const possible = allCuts(recording, seed);
  const cuts = sample(possible, cutsOfEach);
  const { name, changes, syncs, steps } = recording;
  console.log(
    `${name}: ${steps.length} steps, ${changes.length} changes, ${syncs.length} syncs; ` +
      `${cuts.length} of ${possible.length} cuts`,
  );
  await inParallel(cuts, async (cut) => {
    const failure = await failureOf(recording, cut);
    count(!failure, failure);
  });
}

async function removeSync(kind, recordings) {
  const [, reason] = SPARE_SYNCS.find(([pattern]) => pattern.test(kind)) ?? [];
  if (reason) return console.log(`spare: ${kind}: ${reason}`);
  let failure = null;
  for (const recording of recordings) failure ??= await failureWithout(kind, recording);
  count(failure, `without ${kind}: ${failure ? firstLine(failure) : 'no cut noticed it'}`);
}

console.log(`SEED=${seed}`);
const recordings = [];
for (const workload of workloads.filter(({ name }) => name.includes(only))) {
  recordings.push(await record(workload));
  await cutPower(recordings.at(-1));
}
if (!only) {
  const kinds = new Set(recordings.flatMap(({ syncs }) => syncs.map(({ kind }) => kind)));
  await inParallel([...kinds].sort(), (kind) => removeSync(kind, recordings));
}
console.log(`${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0;
