// No test can drop out of the suite without failing it.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { discover } from './discover.js';
import { mergeBuilds, parseResults, summarize } from './results.js';

const NODE_TEST = "import { test } from 'node:test';\n";
const C_TEST = ['cmocka', 'unit_test(test_it)'].join('_');

function discoverIn(t, files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return JSON.parse(JSON.stringify(discover(folder)).replaceAll(`${folder}/`, ''));
}

test('test files are found at any depth, with the builds that they name', (t) => {
  const found = discoverIn(t, {
    'a/b/c/deep.test.js': "// Runs on: release, disk.\nimport '../part.js';\n",
    'a/b/part.js': NODE_TEST,
    'unit/x/y/test_deep.c': `/* Runs on: release, sanitizers. */\n${C_TEST}`,
    'node_modules/other.test.js': NODE_TEST,
  });
  assert.deepEqual(found, {
    tests: [
      { file: 'a/b/c/deep.test.js', builds: ['release'], needsDisk: true },
      { file: 'unit/x/y/test_deep.c', builds: ['release', 'sanitizers'], needsDisk: false },
    ],
    problems: [],
  });
});

test('a file whose tests nothing would run is a problem', (t) => {
  const files = {
    'misnamed.tests.js': NODE_TEST,
    'misnamed_test.c': C_TEST,
    'no-build.test.js': '// Runs on: disk.',
    'silent.test.js': NODE_TEST,
    'typo.test.js': '// Runs on: release, sanitisers.',
  };
  const { tests, problems } = discoverIn(t, files);
  assert.deepEqual(tests, []);
  assert.deepEqual(problems.map((text) => text.split(' ')[0]).sort(), Object.keys(files));
});

test('the summary says why tests were skipped, and fails those that no build runs', () => {
  const release = [
    'ok 1 - on both',
    'ok 2 - crash # SKIP needs the sanitizer build',
    'ok 3 - real photos # SKIP no corpus',
    'ok 4 - mounts # SKIP needs root',
    'skipped: no Landlock',
    'not ok 5 # SKIP test_confined',
  ];
  const sanitizers = [
    'ok 1 - on both',
    '    not ok 2 - crash',
    'ok 4 - mounts # SKIP needs the release build',
  ];
  const results = [
    ...parseResults('a', release.join('\n')),
    ...parseResults('a', sanitizers.join('\n')),
    ...parseResults('b', 'ok 1 - crash # SKIP needs the sanitizer build'),
  ];
  assert.equal(
    summarize(mergeBuilds(results)),
    '2 passed, 2 failed, 3 skipped (1: no corpus; 1: needs root; 1: no Landlock)',
  );
});
