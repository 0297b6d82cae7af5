// The server's resident memory, without its workers.
import { randomBytes } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { answerOf, expect } from '../support/client.js';
import { cameraPhotos, mustBeReady, withAppliance } from './photos.js';
import { residentMib } from './processes.js';
import { heading, row } from './report.js';

const BUDGET_MIB = 25;
const IDLE_BUDGET_MIB = 30;
const MIB = 1024 * 1024;

async function uploadNoise(member, mib) {
  const request = member.start('PUT', `/photos/upload/noise-${mib}`, {
    'content-length': mib * MIB,
  });
  const pieces = Array(mib).fill(randomBytes(MIB));
  const [answer] = await Promise.all([answerOf(request), pipeline(pieces, request)]);
  expect(202, answer);
}

/** A search by name reads all the gazetteer's names, and a map of the world all its positions. */
async function reportPlaces(app, member) {
  for (const query of ['q=san', 'bbox=-180,-90,180,90'])
    expect(200, await member.get(`/gazetteer?${query}`));
  await sleep(2000);
  const { now } = residentMib(app.pid);
  row('idle, after searching all towns', now, IDLE_BUDGET_MIB, 'MiB', { most: 1 });
}

await withAppliance(1, async (app, [member]) => {
  const report = (when, mib) => row(when, mib, BUDGET_MIB, 'MiB', { most: 1 });
  heading("The server's resident memory", 'measured', 'budget');
  for (const { name, bytes } of cameraPhotos()) mustBeReady(await member.add(bytes, name));
  report('after the photos', residentMib(app.pid).now);
  await uploadNoise(member, 20);
  report('peak after a 20 MiB upload', residentMib(app.pid).peak);
  await uploadNoise(member, 1024);
  report('peak after a 1 GiB upload', residentMib(app.pid).peak);
  await reportPlaces(app, member);
});
