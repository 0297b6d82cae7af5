// Libraries that have a replica, and libraries that are restored from one.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { Appliance, startWithMember } from './appliance.js';
import { expect } from './client.js';
import { uniqueJpeg } from './fixtures.js';
import { FaultyProxy } from './s3.js';

/** With this, a sync keeps only the snapshot that it takes. */
export const KEEP_NEWEST = { backup_keep: '0s,0,0,0' };

export const paddedJpeg = (size) => Buffer.concat([uniqueJpeg(), randomBytes(size)]);

/** A running library with the member `ann`, whose requests to `place` go through `proxy`. */
export async function startReplicated(t, server, settings = {}) {
  const place = server.place();
  const proxy = await new FaultyProxy(t, server).start();
  const library = await startWithMember(t, { ...place.settings(proxy), ...settings });
  return { ...library, place, proxy };
}

/** Adds a photo, and returns it with its `bytes`. */
export async function addPhoto(client, bytes = uniqueJpeg(), name = undefined) {
  return { ...(await client.addReady(bytes, name)), bytes };
}

export const sync = (app) => app.admin('replica', 'sync');

export const replicatedAt = async (client, { id }) =>
  expect(200, await client.get(`/photos/${id}`)).replicatedAt;

export async function assertHas(client, photos) {
  for (const { id, bytes } of photos) {
    const answer = await client.get(`/photos/${id}/original`);
    assert.equal(answer.status, 200, `${answer.bytes}`);
    assert.ok(answer.bytes.equals(bytes));
  }
}

/** Restores onto an empty machine, starts it, and returns it with a client of `ann`. */
export async function restoreFrom(t, settings, ...flags) {
  const app = new Appliance(t, settings);
  const report = await app.admin('restore', '--from-s3', ...flags);
  await app.start();
  return { app, report, ann: await app.withToken('ann', 'write') };
}
