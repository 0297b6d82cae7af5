// Finds the test files below a folder, and what each of them says it runs on.
import fs from 'node:fs';
import path from 'node:path';

export const BUILDS = ['release', 'sanitizers'];
const WORDS = [...BUILDS, 'disk'];

const IS_TEST_FILE = /(\.test\.js|\/(test|fuzz)_[^/]*\.c)$/;
const HAS_TESTS = /^import .*'node:test'|\bcmocka_unit_test|^const struct target target/m;
const DECLARATION = /^(?:\/\/|\/\*) Runs on: ([a-z, ]+)\./m;

/**
 * @typedef {object} TestFile
 * @property {string} file
 * @property {string[]} builds
 * @property {boolean} needsDisk Its data folders are kept on a real file system, and not in memory.
 */

/** @type {(folder: string) => string[]} */
function sourcesBelow(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : sourcesBelow(file);
    return /\.(c|[cm]?js)$/.test(file) ? [file] : [];
  });
}

/** @type {(file: string, reached: Set<string>) => void} */
function addWithImports(file, reached) {
  if (reached.has(file)) return;
  reached.add(file);
  const imports = fs.readFileSync(file, 'utf8').matchAll(/^(?:import|\} from)\b.*'(\..*)';$/gm);
  for (const [, target] of imports) addWithImports(path.join(path.dirname(file), target), reached);
}

/**
 * Each problem names a file whose tests would not run.
 * @param {string} folder
 * @param {string[]} drivers Files that register the tests of other files, and are linked with them.
 * @returns {{ tests: TestFile[], problems: string[] }}
 */
export function discover(folder, drivers = []) {
  const sources = sourcesBelow(folder).sort();
  const reached = new Set(drivers);
  const tests = [];
  const problems = [];

  for (const file of sources.filter((source) => IS_TEST_FILE.test(source))) {
    addWithImports(file, reached);
    const words = fs.readFileSync(file, 'utf8').match(DECLARATION)?.[1].split(', ') ?? [];
    const builds = BUILDS.filter((build) => words.includes(build));
    if (builds.length > 0 && words.every((word) => WORDS.includes(word))) {
      tests.push({ file, builds, needsDisk: words.includes('disk') });
    } else {
      problems.push(`${file} needs a comment such as "Runs on: ${WORDS.join(', ')}."`);
    }
  }
  for (const file of sources.filter((source) => !reached.has(source))) {
    if (HAS_TESTS.test(fs.readFileSync(file, 'utf8'))) {
      problems.push(`${file} has tests, but it is neither named as a test nor imported by one`);
    }
  }
  return { tests, problems };
}
