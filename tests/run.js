// Runs every suite, against the release build or the sanitizer build, and adds up the results.
// Usage: node tests/run.js BUILD [PART], where PART picks the test files whose path contains it.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { memoryFolder } from './support/memory.js';

const [release, part = ''] = process.argv.slice(2);
const sanitize = path.join(release, 'sanitize');
const FILE_TIMEOUT_MS = 12 * 60_000;

function filesIn(folder, pattern) {
  const names = fs.readdirSync(folder).filter((name) => pattern.test(name));
  return names.map((name) => path.join(folder, name)).filter((file) => file.includes(part));
}

function unitRuns(build) {
  return fs
    .readdirSync('tests/unit', { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => filesIn(path.join('tests/unit', name), /^test_.*\.c$/))
    .concat(filesIn('tests/fuzz', /^fuzz_.*\.c$/))
    .map((file) => ({ file, build, command: [file.replace(/^tests/, build).slice(0, -2)] }));
}

function nodeRuns(folder, build) {
  const node = [process.execPath, '--test-reporter=tap'];
  return filesIn(folder, /\.test\.js$/).map((file) => ({ file, build, command: [...node, file] }));
}

/** Files that put strangers' bytes through the most C, and those of the sandbox or the optimiser. */
const SANITIZED = /e2e\/(upload|tus|dav|links|guests|search|zips|overload|thumbnail-cache)\./;
const CONFINED = /\/scanner\.|\/unit\/(sandbox|workers)\/|\/render\/test_(limits|resize)\./;

/** Unless FULL is set, a file runs on the second build only if it has a reason to. */
function isWanted({ file, build }) {
  if (process.env.FULL || part) return true;
  const text = fs.readFileSync(file, 'utf8');
  const isSanitized = file.endsWith('.c') || SANITIZED.test(file) || /needsFailpoints/.test(text);
  if (build === sanitize) return isSanitized;
  return !isSanitized || CONFINED.test(file) || /needsRelease/.test(text);
}

/** These keep a real file system under test. The rest are spared its cost. */
const ON_DISK = /\/unit\/|e2e\/(sync-order|chaos|upload|backup|watch|doctor|install)\./;

function environmentOf({ file, build }) {
  const isInMemory = memoryFolder && !process.env.FULL && !ON_DISK.test(file);
  return {
    ...(isInMemory && { TMPDIR: memoryFolder }),
    OMP_NUM_THREADS: '1', // ImageMagick's threads spin, and no core is free for them
    ...process.env,
    TEST_BUILD: build,
    CMOCKA_MESSAGE_OUTPUT: 'TAP',
  };
}

/** Both cmocka and Node speak TAP. */
function tally(output) {
  const results = output.match(/^\s*(not )?ok \d+.*$/gm) ?? [];
  const skipped = results.filter((line) => /# SKIP/i.test(line)).length;
  const failed = results.filter((line) => /^\s*not ok/.test(line) && !/# SKIP/i.test(line)).length;
  return { passed: results.length - skipped - failed, failed, skipped };
}

function describe({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

async function execute({ file, build, command }) {
  const started = Date.now();
  const child = spawn(command[0], command.slice(1), {
    env: environmentOf({ file, build }),
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: FILE_TIMEOUT_MS,
  });
  const chunks = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (c) => chunks.push(c));
  const status = await new Promise((resolve) => child.on('close', resolve).on('error', resolve));

  const output = Buffer.concat(chunks).toString();
  const counts = tally(output);
  if (status !== 0 || counts.passed + counts.skipped === 0) counts.failed ||= 1;
  if (counts.failed) console.log(output);
  const seconds = ((Date.now() - started) / 1000).toFixed(1);
  const flavour = build === sanitize ? 'sanitizers' : 'release';
  console.log(
    `${counts.failed ? 'FAIL' : 'ok  '} ${file} (${flavour}, ${seconds} s) ${describe(counts)}`,
  );
  return counts;
}

const runs = [
  ...nodeRuns('tests/page', release),
  ...nodeRuns('tests/e2e', sanitize),
  ...nodeRuns('tests/e2e', release),
  ...unitRuns(release),
  ...unitRuns(sanitize),
].filter(isWanted);
const total = { passed: 0, failed: 0, skipped: 0 };

async function work() {
  while (runs.length > 0) {
    const counts = await execute(runs.shift());
    for (const key of Object.keys(total)) total[key] += counts[key];
  }
}

// Most files often wait, so it takes two of them to keep a core busy.
await Promise.all(Array.from({ length: 2 * os.availableParallelism() }, work));
console.log(describe(total));
process.exitCode = total.failed > 0 || total.passed === 0 ? 1 : 0;
