// What the machine is doing when its power fails.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { beginTus, doors, reserve } from '../../chaos/sources.js';
import { Client, expect } from '../../support/client.js';
import { basic } from '../../support/dav.js';
import { pipe, sha256, uniqueJpeg } from '../../support/fixtures.js';
import { tree } from '../../support/imports.js';
import { guestOf, share } from '../../support/links.js';
import { tusPatch } from '../../support/sources.js';
import { film, HEVC } from '../../support/videos.js';
import { until } from '../../support/wait.js';
import {
  Facts,
  inRestoredLibrary,
  missingFromExport,
  newestSnapshot,
  stored,
  upgradeSnapshot,
} from './facts.js';

/** The steps that one member, ann, can take. A photo is {id, fact, state}. */
class Member {
  constructor(recorder) {
    this.recorder = recorder;
    this.facts = new Facts(recorder.credentials);
    this.client = new Client(recorder, recorder.credentials);
  }

  async join() {
    await this.recorder.step('a new account', [], (actor) => actor.run('user', 'add', 'ann'));
    const { token } = await this.recorder.step('a token', [[this.facts.account(), 200]], (actor) =>
      actor.run('token', 'create', 'ann', '--scope', 'write'),
    );
    this.recorder.credentials.authorization = `Bearer ${token}`;
    this.asApp = { authorization: basic('ann', token) };
  }

  /** `send` is called with an actor and the bytes, and may return the photo's `id`. */
  async upload(source, send, bytes = uniqueJpeg()) {
    const photo = { fact: this.facts.photo(`the photo by ${source}`, bytes), state: stored(bytes) };
    const values = [[photo.fact, photo.state]];
    const sent = await this.recorder.step(`an upload by ${source}`, values, (actor) =>
      send(actor, bytes),
    );
    return Object.assign(photo, { id: sent?.id });
  }

  /** Each part is a promise of its own. */
  async uploadInParts() {
    const bytes = uniqueJpeg();
    let url;
    const kept = (size) => [[this.facts.tusParts(bytes, size, () => url), stored(bytes)]];
    const third = Math.ceil(bytes.length / 3);
    const patch = async (actor, from, to) =>
      expect(204, await tusPatch(actor, url, from, bytes.subarray(from, to)));
    await this.recorder.step('the first part by tus', kept(third), async (actor) => {
      url = `/tus/${(await beginTus(actor, bytes)).uploadId}`;
    });
    await this.recorder.step('the second part by tus', kept(2 * third), (actor) =>
      patch(actor, third, 2 * third),
    );
    return this.upload('tus in parts', (actor) => patch(actor, 2 * third), bytes);
  }

  async uploadInChunks() {
    const bytes = uniqueJpeg();
    const folder = `/remote.php/dav/uploads/ann/${randomUUID()}`;
    expect(201, await this.client.request('MKCOL', folder, undefined, this.asApp));
    for (const [i, chunk] of [bytes.subarray(0, 1000), bytes.subarray(1000)].entries()) {
      await this.recorder.step('a chunk', [[this.facts.chunk(chunk, bytes), true]], async (actor) =>
        expect(201, await actor.request('PUT', `${folder}/${i + 1}`, chunk, this.asApp)),
      );
    }
    const destination = `${this.recorder.url}/remote.php/dav/files/ann/chunks/a.jpg`;
    const join = async (actor) =>
      expect(
        201,
        await actor.request('MOVE', `${folder}/.file`, undefined, { ...this.asApp, destination }),
      );
    return this.upload("Nextcloud's chunks", join, bytes);
  }

  change(name, photo, state, act) {
    photo.state = state;
    return this.recorder.step(name, [[photo.fact, state]], act);
  }

  #ask(name, photo, state, method, suffix, body) {
    return this.change(name, photo, state, async (actor) => {
      const answer = await actor.request(method, `/photos/${photo.id}${suffix}`, body);
      assert.ok(answer.status < 300, `${answer.status}: ${answer.bytes}`);
    });
  }

  edit(photo, caption) {
    return this.#ask('an edit', photo, { ...photo.state, caption }, 'PATCH', '', { caption });
  }

  trash(photo) {
    return this.#ask('a trashing', photo, { ...photo.state, isTrashed: true }, 'DELETE', '');
  }

  restore(photo) {
    return this.#ask('a restore', photo, { ...photo.state, isTrashed: false }, 'POST', '/restore');
  }

  purge(photo) {
    return this.#ask('a purge', photo, 'gone', 'DELETE', '?permanent=true');
  }

  replace(photo, door) {
    const bytes = uniqueJpeg();
    const state = { ...photo.state, sha256: sha256(bytes) };
    return this.change('a replacement', photo, state, (actor) => door(actor, bytes, photo.id));
  }

  backUp(number, ...flags) {
    const { recorder } = this;
    return recorder.step('a backup', [[newestSnapshot, number]], (actor) =>
      actor.run(...flags, 'backup', recorder.backupDir),
    );
  }
}

async function firstStart(recorder) {
  await recorder.start();
  const ann = new Member(recorder);
  await ann.join();
  return ann;
}

export const firstPhotos = {
  name: 'the first photos',
  async run(recorder) {
    const ann = await firstStart(recorder);
    const photo = await ann.upload('post', doors.post);
    await ann.uploadInParts();
    await recorder.idle();
    await ann.edit(photo, 'Lisbon');
    await ann.backUp(1);
    await ann.trash(photo);
    await ann.purge(photo);
  },
};

/** The sources that tests/chaos/sources.js lacks. Like those, each returns once it is answered. */
async function otherSources(recorder, ann) {
  const guest = await guestOf(recorder, await share(ann.client, { allowUpload: true }), 'Gus');
  return {
    'a reservation that is never finalized': async (actor, bytes) =>
      (await reserve(actor, bytes)).put(),
    WebDAV: async (actor, bytes) =>
      expect(201, await actor.request('PUT', '/dav/a.jpg', bytes, ann.asApp)),
    'a guest': async (actor, bytes) => {
      actor.headers = guest.headers;
      expect(202, await actor.request('PUT', `${guest.prefix}/photos/upload/a.jpg`, bytes));
    },
    import: (actor, bytes) =>
      actor.run('import', tree(recorder, { 'a.jpg': bytes }), '--user', 'ann'),
    'the watched folder': (actor, bytes) => {
      fs.renameSync(tree(recorder, { 'a.jpg': bytes }), `${recorder.settings.watch_dir}/ann`);
      return until('the file is listed', async () =>
        expect(200, await actor.get('/photos')).some((photo) => photo.sha256 === sha256(bytes)),
      );
    },
  };
}

const everySource = {
  name: 'every source',
  async run(recorder) {
    Object.assign(recorder.settings, { watch_dir: tree(recorder, {}), watch_settle: '50ms' });
    const ann = await firstStart(recorder);
    const sources = { ...doors, ...(await otherSources(recorder, ann)) };
    for (const [name, send] of Object.entries(sources)) await ann.upload(name, send);
    await ann.uploadInChunks();
    await ann.upload('put, of many writes', doors.put, uniqueJpeg('.'.repeat(500_000)));
    const sendVideo = async (actor, bytes) => expect(202, await actor.upload(bytes, 'a.mov'));
    await ann.upload('post, of a video', sendVideo, film('mov', HEVC));
    await recorder.idle();
  },
};

/** A checkpoint is the only thing that writes to the database's own file. */
async function editUntilCheckpoint(ann, photo) {
  const written = () => fs.statSync(path.join(ann.recorder.dataDir, 'sleetgarden.db')).mtimeMs;
  for (let count = 0, before = written(); written() === before; count++) {
    assert.ok(count < 1000, 'no checkpoint comes');
    await ann.edit(photo, `caption ${count}`);
  }
}

const changes = {
  name: 'changes and a checkpoint',
  async run(recorder) {
    const ann = await firstStart(recorder);
    const atOnce = [...Object.entries(doors), ...Object.entries(doors)];
    const photos = await Promise.all(atOnce.map(([name, send]) => ann.upload(name, send)));
    await recorder.idle();
    const [edited, replaced, trashed, ...purged] = photos;
    await recorder.step('an album', [[ann.facts.albums(), [['Lisbon', 1]]]], async (actor) =>
      expect(201, await actor.post('/albums', { title: 'Lisbon', photoIds: [edited.id] })),
    );
    await ann.replace(replaced, doors.finalize);
    await editUntilCheckpoint(ann, edited);
    await ann.replace(replaced, doors.tus);
    await ann.trash(trashed);
    await ann.restore(trashed);
    await ann.trash(trashed);
    await recorder.restart();
    for (const photo of purged) await ann.purge(photo);
    await ann.edit(edited, 'the last');
  },
};

const copies = {
  name: 'backups, an export and a restore',
  async run(recorder) {
    const ann = await firstStart(recorder);
    const [first, second] = [
      await ann.upload('put', doors.put),
      await ann.upload('post', doors.post),
    ];
    await recorder.idle();
    await ann.backUp(1);
    await ann.purge(first);
    const kept = [second, await ann.upload('tus', doors.tus)];
    await recorder.idle();
    await ann.backUp(2, '--set', 'backup_keep=0s,0,0,0');
    assert.equal(fs.readdirSync(`${recorder.backupDir}/snapshots`).length, 1);

    const missing = missingFromExport(kept.map(({ state }) => state.sha256));
    await recorder.step('an export', [[missing, []]], (actor) =>
      actor.run('export', recorder.exportDir, '--user', 'ann'),
    );
    await recorder.stop();
    await ann.backUp(3);

    const restored = inRestoredLibrary(kept.map(({ fact }) => fact));
    await recorder.step('a restore', [[restored, kept.map(({ state }) => state)]], (actor) =>
      actor.run('--data', recorder.restoredDir, 'restore', recorder.backupDir),
    );
  },
};

const upgrade = {
  name: 'an upgrade',
  settings: { transcode: 'on_demand' }, // or each cut would convert that library's videos
  prepare({ disks }) {
    const archive = 'tests/releases/schema-10.tar.gz';
    pipe('tar', ['--no-same-owner', '-C', `${disks}/main`, '-xzf', archive, 'data']);
  },
  // That library has its scans paused, so that an upload is still waiting.
  afterCut: (machine) => machine.admin('resume', 'all'),
  async run(recorder) {
    await recorder.start();
    await recorder.step('the upgrade', [[upgradeSnapshot, [{ isWhole: 1 }]]], (actor) =>
      actor.run('resume', 'all'),
    );
    await recorder.idle();
  },
};

export const workloads = [firstPhotos, everySource, changes, copies, upgrade];
