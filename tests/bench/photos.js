// The photos that are measured, and what becomes of them in the real server.
import fs from 'node:fs';
import path from 'node:path';
import { Appliance } from '../support/appliance.js';
import { answerOf, expect } from '../support/client.js';
import { corpus } from '../support/fixtures.js';
import { childNamed, familyCpuMs } from './processes.js';

export const SIDES = { s: 150, m: 600, l: 1200 };

/** Each file of a folder that matches, as {name, bytes}. */
export function readPhotos(folder, pattern) {
  const names = folder && fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names
    .filter((name) => pattern.test(name))
    .map((name) => ({ name, bytes: fs.readFileSync(path.join(folder, name)) }));
}

export function cameraPhotos() {
  const folder = process.env.PHOTOS || (corpus && path.join(corpus, 'camera'));
  const photos = readPhotos(folder, /\.(jpe?g|png|webp)$/i);
  if (photos.length > 0) return photos;
  console.error('The benchmark needs a folder of photos: make bench PHOTOS=folder');
  process.exit(2);
}

/** Calls `measure` with a running appliance and that many members. Their tokens are made before it
 * starts. Bytes that a member has sent before are a duplicate and cost nothing. */
export async function withAppliance(memberCount, measure) {
  const app = new Appliance(null, { rate_limit: 0 });
  try {
    const members = [];
    for (let i = 0; i < memberCount; i++) members.push(await app.addUser(`member${i}`));
    await measure(await app.start(), members);
  } finally {
    await app.close();
  }
}

export function mustBeReady(photo) {
  if (photo.status === 'ready') return photo;
  throw new Error(`${photo.filename} is ${photo.status}: ${photo.message}`);
}

/** The clock starts as the last byte is written. */
async function addTimed(member, { name, bytes }) {
  const request = member.start('POST', `/photos?filename=${encodeURIComponent(name)}`, {
    'content-length': bytes.length,
  });
  const answer = answerOf(request);
  await new Promise((resolve) => request.write(bytes.subarray(0, -1), resolve));
  const began = performance.now();
  request.end(bytes.subarray(-1));
  const photo = await member.settled(expect(202, await answer).id);
  return { wallMs: performance.now() - began, photo: mustBeReady(photo) };
}

/** Sends one photo to an idle server, and tells what it cost and what was made of it. */
export async function measureUpload(app, member, file) {
  const readCpuMs = () => ({
    all: familyCpuMs(app.pid),
    scan: familyCpuMs(childNamed(app.pid, 'sleetgarden-scan')),
    render: familyCpuMs(childNamed(app.pid, 'sleetgarden-render')),
  });
  const before = readCpuMs();
  const { wallMs, photo } = await addTimed(member, file);
  const after = readCpuMs();

  const thumbs = {};
  for (const size of Object.keys(SIDES))
    thumbs[size] = (await member.get(photo.thumbs[size])).bytes;
  return {
    cpuMs: after.all - before.all,
    scanMs: after.scan - before.scan,
    renderMs: after.render - before.render,
    wallMs,
    thumbs,
  };
}
