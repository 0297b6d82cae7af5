import { setTimeout as pause } from 'node:timers/promises';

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
