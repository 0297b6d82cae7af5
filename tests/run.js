// Runs every test file on the builds that it names, and adds up the results.
// Usage: node tests/run.js BUILD [PART], where PART picks the test files whose path contains it.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BUILDS, discover } from './runner/discover.js';
import { makeEmptyDatabase } from './runner/empty-database.js';
import { mergeBuilds, parseResults, summarize } from './runner/results.js';
import { memoryFolder } from './support/memory.js';

const [release, part = ''] = process.argv.slice(2);
const folders = { release, sanitizers: path.join(release, 'sanitize') };
const FILE_TIMEOUT_MS = 12 * 60_000;
const emptyDatabase = process.env.FULL ? '' : makeEmptyDatabase(release);

function commandOf({ file, build }) {
  if (file.endsWith('.c')) return [file.replace(/^tests/, folders[build]).slice(0, -2)];
  return [process.execPath, '--test-reporter=tap', file];
}

function environmentOf({ build, needsDisk }) {
  const isInMemory = memoryFolder && !process.env.FULL && !needsDisk;
  return {
    ...(isInMemory && { TMPDIR: memoryFolder }),
    OMP_NUM_THREADS: '1', // ImageMagick's threads spin, and no core is free for them
    ...process.env,
    TEST_BUILD: folders[build],
    EMPTY_DATABASE: emptyDatabase,
    CMOCKA_MESSAGE_OUTPUT: 'TAP',
  };
}

const hasFailure = (results) => results.some(({ outcome }) => outcome === 'failed');

async function execute(run) {
  const { file, build } = run;
  const started = Date.now();
  const [program, ...args] = commandOf(run);
  const child = spawn(program, args, {
    env: environmentOf(run),
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: FILE_TIMEOUT_MS,
  });
  const chunks = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (c) => chunks.push(c));
  const status = await new Promise((resolve) => child.on('close', resolve).on('error', resolve));

  const output = Buffer.concat(chunks).toString();
  const results = parseResults(file, output);
  if ((status !== 0 || results.length === 0) && !hasFailure(results)) {
    results.push({ file, name: `ended with ${status}`, outcome: 'failed' });
  }
  if (hasFailure(results)) console.log(output);
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  const verdict = hasFailure(results) ? 'FAIL' : 'ok  ';
  console.log(`${verdict} ${file} (${build}, ${seconds} s) ${summarize(results)}`);
  return results;
}

const { tests, problems } = discover('tests', ['tests/fuzz/with_cmocka.c']);

// The page's tests take longest, so they start first, and the quick C programs fill the end.
const order = ({ file }) => (file.endsWith('.c') ? 2 : Number(!file.startsWith('tests/page/')));
const runs = tests
  .filter(({ file }) => file.includes(part))
  .sort((a, b) => order(a) - order(b))
  .flatMap((test) =>
    (process.env.FULL ? BUILDS : test.builds).map((build) => ({ ...test, build })),
  );
const ofAllBuilds = [];

async function work() {
  while (runs.length > 0) ofAllBuilds.push(...(await execute(runs.shift())));
}

// Most files often wait, so it takes two of them to keep a core busy.
await Promise.all(Array.from({ length: 2 * os.availableParallelism() }, work));

const results = [
  ...mergeBuilds(ofAllBuilds),
  ...problems.map((name) => ({ file: 'tests/', name, outcome: 'failed' })),
];
const lineOf = ({ file, name, outcome, reason }) =>
  `${outcome} ${file}: ${name}${reason ? ` (${reason})` : ''}`;
fs.writeFileSync(
  path.join(release, 'test-results.txt'),
  `${results.map(lineOf).sort().join('\n')}\n`,
);
for (const result of results) if (result.outcome === 'failed') console.log(lineOf(result));
console.log(summarize(results));
process.exitCode = hasFailure(results) || results.length === 0 ? 1 : 0;
