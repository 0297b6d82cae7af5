// What the server is doing when a failpoint fires. `prepare` runs first, unharmed, and `act` under
// fire. `act` returns the photos that must exist afterwards, as {id, bytes}; `readied` is the number
// of PhotoReady events of both together. `beside` is a second fault that the scenario needs.
// A failpoint in `only` is tried in that scenario alone, and that scenario tries no other.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '../support/client.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { doors, purge, reserve } from './sources.js';

async function add(client, door = doors.put, replaces = undefined) {
  const bytes = uniqueJpeg();
  const { id, duplicateOf } = await door(client, bytes, replaces);
  assert.ok(!duplicateOf, 'a retry was taken for a second upload');
  await client.settled(id);
  return { id, bytes };
}

const throughDoors = Object.entries(doors).map(([name, door]) => ({
  name: `an upload by ${name}`,
  act: async ({ ann }) => [await add(ann, door)],
}));

const addOne = ({ ann }) => add(ann);

const replacement = {
  name: 'a replacement',
  readied: 2,
  prepare: addOne,
  act: async ({ ann }, old) => [await add(ann, doors.finalize, old.id)],
};

const duplicate = {
  name: 'a duplicate',
  prepare: addOne,
  async act({ ann }, photo) {
    assert.equal((await doors.post(ann, photo.bytes)).duplicateOf, photo.id);
    return [photo];
  },
};

const deletion = {
  name: 'a deletion',
  // The files go in a transaction of their own. If it fails, they wait for the reconciler.
  clearing: ['db.begin', 'db.commit'],
  readied: 1,
  prepare: addOne,
  async act({ ann }, { id }) {
    expect(204, await ann.delete(`/photos/${id}`));
    await purge(ann, id);
    return [];
  },
};

const reconciler = {
  name: 'the reconciler',
  settings: { finalize_grace: 0 },
  async prepare({ app, ann }) {
    const bare = await add(ann);
    fs.rmSync(app.files('thumbs')[0]);
    const bytes = uniqueJpeg();
    const { id, put } = await reserve(ann, bytes);
    await put();
    await ann.settled(id);
    const stray = uniqueJpeg();
    fs.writeFileSync(path.join(app.dataDir, 'originals', 'stray'), stray);
    return { photos: [bare, { id, bytes }], stray };
  },
  async act({ app, ann }, { photos, stray }) {
    while ((await app.care('reconcile')).length > 0) await app.flush();
    for (const { id } of photos) await ann.settled(id);
    await app.care('reconcile');
    await app.flush();
    const copies = app.files('lost+found').filter((file) => stray.equals(fs.readFileSync(file)));
    assert.equal(copies.length, 1);
    return photos;
  },
};

const fullDisk = {
  name: 'a commit that finds the disk full',
  beside: 'db.commit=ENOSPC',
  only: ['ballast.release', 'ballast.make', 'blob.take_back'],
  act: async ({ ann }) => [await add(ann)],
};

const checkpoint = {
  name: 'a checkpoint',
  only: ['db.checkpoint'],
  async act({ app, ann }) {
    const photos = [];
    while (!app.hits.some(({ name }) => name === 'db.checkpoint')) {
      assert.ok(photos.length < 100, 'no checkpoint comes');
      photos.push(await add(ann));
    }
    return photos;
  },
};

const firstStart = {
  name: 'the first start',
  only: ['db.migrate', 'blob.layout'],
  async prepare({ app }) {
    await app.stop();
    fs.rmSync(app.dataDir, { recursive: true });
  },
  async act(stage) {
    await stage.app.open();
    stage.ann = await stage.app.addUser('ann');
    stage.sequence = 0;
    return [await add(stage.ann)];
  },
};

const others = [replacement, duplicate, deletion, reconciler, fullDisk, checkpoint, firstStart];
export const scenarios = [...throughDoors, ...others];
