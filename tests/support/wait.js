import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

/** Polls, less often as time passes, until `probe` gives something truthy, and returns that. */
export async function until(what, probe, timeoutMs = 30_000) {
  const began = Date.now();
  for (;;) {
    const found = await probe();
    if (found) return found;
    const waitedMs = Date.now() - began;
    if (waitedMs > timeoutMs) throw new Error(`gave up waiting until ${what}`);
    await pause(Math.min(10 + waitedMs / 8, 200));
  }
}

/** Waits until `read` gives `expected`. If it never does, the failure shows what it gave last. */
export async function becomes(read, expected) {
  let last;
  const matches = async () => {
    last = await read();
    return isDeepStrictEqual(last, expected);
  };
  await until('it matches', matches).catch((error) => {
    assert.deepEqual(last, expected);
    throw error;
  });
}
