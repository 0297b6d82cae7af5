// Reads and adds up test results. Both cmocka and Node print them as TAP.

/** The reasons that tests/support/appliance.js and tests/unit/testing.h give begin with this. */
const NEEDS_OTHER_BUILD = /^needs the \w+ build/;

/**
 * @typedef {object} Result
 * @property {string} file
 * @property {string} name
 * @property {'passed' | 'failed' | 'skipped'} outcome
 * @property {string} [reason] Why it was skipped.
 */

/** @type {(file: string, output: string) => Result[]} */
export function parseResults(file, output) {
  const lines = output.matchAll(/^(?:skipped: (.*)\n)?\s*(not )?ok \d+ (.*)$/gm);
  return [...lines].map(([, printedReason, isNotOk, text]) => {
    // cmocka writes "# SKIP name", and Node "- name # SKIP reason".
    const [before, after] = text.replace(/^- /, '').split(/ ?# SKIP ?/);
    if (after === undefined) return { file, name: before, outcome: isNotOk ? 'failed' : 'passed' };
    const [name, reason] = before ? [before, after] : [after, printedReason];
    return { file, name, outcome: 'skipped', reason: reason || 'no reason given' };
  });
}

/**
 * A test that one build skips and another runs has not been skipped. One that waits for a build
 * which its file does not name would never run, so it fails.
 * @type {(results: Result[]) => Result[]}
 */
export function mergeBuilds(results) {
  /** @type {(result: Result) => string} */
  const keyOf = ({ file, name }) => `${file}\n${name}`;
  const ran = results.filter(({ outcome }) => outcome !== 'skipped');
  const ranKeys = new Set(ran.map(keyOf));
  const skipped = new Map();
  for (const result of results.filter((each) => !ranKeys.has(keyOf(each)))) {
    const isForBuild = NEEDS_OTHER_BUILD.test(result.reason ?? '');
    if (isForBuild && skipped.has(keyOf(result))) continue;
    skipped.set(keyOf(result), isForBuild ? { ...result, outcome: 'failed' } : result);
  }
  return [...ran, ...skipped.values()];
}

/** @type {(results: Result[]) => string} */
export function summarize(results) {
  /** @type {(outcome: string) => Result[]} */
  const having = (outcome) => results.filter((result) => result.outcome === outcome);
  const reasons = new Map();
  for (const { reason } of having('skipped')) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  const counts = ['passed', 'failed', 'skipped'].map((word) => `${having(word).length} ${word}`);
  const why = [...reasons].map(([reason, count]) => `${count}: ${reason}`).join('; ');
  return why ? `${counts.join(', ')} (${why})` : counts.join(', ');
}
