import { setTimeout as pause } from 'node:timers/promises';

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
    await pause(10);
  }
}
