// Whether a burst of uploads keeps every core busy until its last photo is ready.
// Usage: node tests/bench/burst.js [PHOTOS]
import os from 'node:os';
import { expect } from '../support/client.js';
import { cameraPhotos, mustBeReady, withAppliance } from './photos.js';
import { familyCpuMs } from './processes.js';
import { heading, row } from './report.js';

const COUNT = Number(process.argv[2] ?? 500);
const SENDERS = 4;

const photos = cameraPhotos();
const cores = os.availableParallelism();

/** A number after the end of the picture makes each a photo of its own. */
async function sendAll(member) {
  const ids = [];
  let next = 0;
  const send = async () => {
    while (next < COUNT) {
      const { name, bytes } = photos[next % photos.length];
      const unique = Buffer.concat([bytes, Buffer.from(String(next++))]);
      ids.push(expect(202, await member.upload(unique, name)).id);
    }
  };
  await Promise.all(Array.from({ length: SENDERS }, send));
  return ids;
}

const idleMs = () => os.cpus().reduce((sum, { times }) => sum + times.idle, 0);

await withAppliance(1, async (app, [member]) => {
  await member.add(photos[0].bytes);
  const [cpuBeforeMs, idleBeforeMs, began] = [familyCpuMs(app.pid), idleMs(), performance.now()];
  for (const id of await sendAll(member)) mustBeReady(await member.settled(id));
  const wallMs = performance.now() - began;
  const cpuMs = familyCpuMs(app.pid) - cpuBeforeMs;

  heading(`A burst of ${COUNT} photos`, `CPU / ${cores} cores`, 'wall time');
  row('first byte to the last one ready', cpuMs / cores / 1000, wallMs / 1000, 's', { least: 0.9 });
  row(
    'of that, a core stood idle for',
    (idleMs() - idleBeforeMs) / cores / 1000,
    wallMs / 1000,
    's',
  );
});
