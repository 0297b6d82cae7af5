// The server's resident memory, without its workers.
import { randomBytes } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { answerOf, expect } from '../support/client.js';
import { cameraPhotos, mustBeReady, withAppliance } from './photos.js';
import { residentMib } from './processes.js';
import { heading, row } from './report.js';

const BUDGET_MIB = 25;
const MIB = 1024 * 1024;

async function uploadNoise(member, mib) {
  const request = member.start('PUT', `/photos/upload/noise-${mib}`, {
    'content-length': mib * MIB,
  });
  const pieces = Array(mib).fill(randomBytes(MIB));
  const [answer] = await Promise.all([answerOf(request), pipeline(pieces, request)]);
  expect(202, answer);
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
});
