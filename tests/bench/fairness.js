// How long one owner's photo takes while another owner has a backlog.
import { expect } from '../support/client.js';
import { uniqueJpeg } from '../support/fixtures.js';

const BACKLOG = 2000;
const SENDERS = 20;
const SAMPLES = 9;

async function medianSeconds(member) {
  const seconds = [];
  for (let i = 0; i < SAMPLES; i++) {
    const bytes = uniqueJpeg();
    const began = performance.now();
    const { status } = await member.add(bytes);
    if (status !== 'ready') throw new Error(`the photo is ${status}`);
    seconds.push((performance.now() - began) / 1000);
  }
  return seconds.sort((a, b) => a - b)[SAMPLES >> 1];
}

/** Leaves the backlog behind, so it comes last. The appliance must have no rate limit. */
export async function reportFairness(app) {
  const [patient, greedy] = [await app.addUser('patient'), await app.addUser('greedy')];
  await app.admin('drain');
  await app.admin('resume', 'uploads');
  const idle = await medianSeconds(patient);

  await app.admin('pause', 'scan');
  const send = async () => {
    for (let i = 0; i < BACKLOG / SENDERS; i++) expect(202, await greedy.upload(uniqueJpeg()));
  };
  await Promise.all(Array.from({ length: SENDERS }, send));
  await app.admin('resume', 'scan');
  const busy = await medianSeconds(patient);
  const { scanning, scanned } = (await app.admin('status')).photos;

  console.log(`\nFrom upload to ready, 600 x 400 JPEG, median of ${SAMPLES}`);
  console.log(`on an idle server           ${idle.toFixed(3)} s`);
  console.log(`behind another's ${BACKLOG}       ${busy.toFixed(3)} s`);
  console.log(
    `Ratio ${(busy / idle).toFixed(1)}; ${scanning + scanned} were still queued after it`,
  );
}
