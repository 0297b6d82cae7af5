// How long one owner's photo takes behind another's backlog, and behind a guest's slow pictures.
import { expect } from '../support/client.js';
import { convert, uniqueJpeg } from '../support/fixtures.js';
import { guestOf, share } from '../support/links.js';
import { mustBeReady, withAppliance } from './photos.js';
import { heading, median, row } from './report.js';

const BACKLOG = 2000;
const SENDERS = 20;
const SAMPLES = 9;
const SLOW_PICTURES = 30;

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

await withAppliance(2, async (app, [host, other]) => {
  const slow = convert('-size 5000x5000 gradient:red-blue -depth 16 -interlace PNG png48:-');
  const idleMs = await medianMs(other);
  const guest = await guestOf(app, await share(host, { allowUpload: true }), 'Gus');
  heading(`The same, behind a guest's ${SLOW_PICTURES} slow pictures`, 'behind them', 'idle');
  for (let i = 0; i < SLOW_PICTURES; i++)
    expect(202, await guest.upload(Buffer.concat([slow, Buffer.from(String(i))])));
  row('upload to ready, for another member', await medianMs(other), idleMs, 'ms');
  row("upload to ready, for the link's owner", await medianMs(host), idleMs, 'ms');
  await app.kill();
});
