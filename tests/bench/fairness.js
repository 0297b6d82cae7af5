// How long one owner's photo takes while another owner has a backlog.
import { expect } from '../support/client.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { mustBeReady, withAppliance } from './photos.js';
import { heading, median, row } from './report.js';

const BACKLOG = 2000;
const SENDERS = 20;
const SAMPLES = 9;

async function medianMs(member) {
  const times = [];
  for (let i = 0; i < SAMPLES; i++) {
    const bytes = uniqueJpeg();
    const began = performance.now();
    mustBeReady(await member.add(bytes));
    times.push(performance.now() - began);
  }
  return median(times);
}

await withAppliance(2, async (app, [patient, greedy]) => {
  const idleMs = await medianMs(patient);

  await app.admin('pause', 'scan');
  const send = async () => {
    for (let i = 0; i < BACKLOG / SENDERS; i++) expect(202, await greedy.upload(uniqueJpeg()));
  };
  await Promise.all(Array.from({ length: SENDERS }, send));
  await app.admin('resume', 'scan');
  const busyMs = await medianMs(patient);
  const { scanning, scanned } = (await app.admin('status')).photos;

  heading(`A 600 x 400 JPEG, median of ${SAMPLES}`, `behind ${BACKLOG}`, 'idle');
  row(`upload to ready; ${scanning + scanned} still queued`, busyMs, idleMs, 'ms');
});
