// What the manual promises, written down apart from the server's own state table: the legal moves,
// and what one owner's library must hold after the operations that were acknowledged.
import assert from 'node:assert/strict';
import { expect } from '../support/client.js';
import { expectWhole } from './sources.js';

const NEXT = {
  uploading: ['transferred', 'expired', 'cancelled'],
  transferred: ['scanning', 'duplicate', 'rejected', 'expired', 'cancelled'],
  scanning: ['scanned', 'rejected', 'blocked', 'failed'],
  scanned: ['ready', 'failed', 'superseded', 'blocked'],
  ready: ['superseded', 'blocked', 'failed'],
  failed: ['scanning', 'scanned', 'superseded', 'blocked'],
  blocked: ['scanned'],
  superseded: ['blocked'],
};

const ANNOUNCES = {
  PhotoCommitted: 'scanning',
  PhotoScanned: 'scanned',
  PhotoReady: 'ready',
  PhotoRejected: 'rejected',
  PhotoFailed: 'failed',
  PhotoSuperseded: 'superseded',
  PhotoExpired: 'expired',
};

/** A client sees only some statuses, so several moves may lie between two sightings. */
function leadsTo(from, to) {
  const reached = new Set([from]);
  for (const status of reached) for (const next of NEXT[status] ?? []) reached.add(next);
  return reached.has(to);
}

/** Checks the events of one upload: an unbroken chain of legal moves, and no effect twice. */
function checkChain(events) {
  let status = 'transferred';
  const seen = new Set();
  for (const { eventType, payload } of events.filter((event) => ANNOUNCES[event.eventType])) {
    const { previousStatus: from, nextStatus: to, uploadId } = payload;
    const move = `${eventType} of ${uploadId}, from ${from} to ${to}`;
    const wasRetried = status === 'failed' && ['scanning', 'scanned'].includes(from);
    assert.ok(from === status || wasRetried, `${move}, while it was ${status}`);
    assert.ok(NEXT[from]?.includes(to) && ANNOUNCES[eventType] === to, `${move} is illegal`);
    assert.ok(!seen.has(to) || to === 'failed', `${move} came twice`);
    seen.add(to);
    status = to;
  }
  return status;
}

/** One owner's photos. A file is {bytes, kind}, and its kind is good, broken or malware. */
export class Model {
  photos = new Map(); // id to {id, uploads, isTrashed, isPurged}

  /** `fate` is the status of an upload that was not committed. */
  addUpload({ id, uploadId }, file, fate) {
    if (!this.photos.has(id)) this.photos.set(id, { id, uploads: [], isTrashed: false });
    const { uploads } = this.photos.get(id);
    assert.equal(uploadId === id, uploads.length === 0, 'an id was given out twice');
    uploads.push({ uploadId, ...file, fate, lastSeen: 'uploading' });
  }

  /** Those that have an accepted file, and will keep it. */
  get keptPhotos() {
    const isKept = ({ isPurged, uploads: [first] }) =>
      !isPurged && !first.fate && first.kind !== 'malware';
    return [...this.photos.values()].filter(isKept);
  }

  /** While a replacement is on its way, either answer about a duplicate is right. */
  addPhoto(outcome, file) {
    const hasBytes = (upload) => !upload.fate && upload.bytes.equals(file.bytes);
    if (!outcome.duplicateOf) {
      const twin = this.keptPhotos.find(({ uploads }) => uploads.every(hasBytes));
      assert.equal(twin?.id, undefined, 'the same bytes made a second photo');
      return this.addUpload(outcome, file);
    }
    const twin = this.photos.get(outcome.duplicateOf);
    assert.ok(twin && !twin.isPurged && twin.uploads.some(hasBytes), 'a duplicate of nothing');
    twin.isTrashed = false;
    if (outcome.id) this.addUpload(outcome, file, 'duplicate');
  }

  /** Asks for a photo's versions, oldest first, and holds them against what was seen before. */
  async observe(client, { id, uploads }) {
    const answer = await client.get(`/photos/${id}/versions`);
    assert.equal(answer.status, 200, `the acknowledged photo ${id} is lost`);
    const versions = answer.data.reverse();
    const idsOf = (list) => list.map(({ uploadId }) => uploadId);
    assert.deepEqual(idsOf(versions), idsOf(uploads));
    uploads.forEach((upload, i) => {
      const { status } = versions[i];
      assert.ok(leadsTo(upload.lastSeen, status), `${id}: ${upload.lastSeen}, then ${status}`);
      upload.lastSeen = status;
    });
    return versions;
  }

  /** Once nothing more is queued, each upload has one right status. */
  async #auditPhoto(client, photo) {
    const { id, uploads } = photo;
    const current = uploads.findLastIndex(({ fate, kind }) => !fate && kind === 'good');
    const statuses = uploads.map(({ fate, kind }, i) => {
      if (fate || kind === 'malware') return fate ?? 'rejected';
      if (i === current) return 'ready';
      return i < current ? 'superseded' : 'failed';
    });
    await client.settled(id);
    const versions = await this.observe(client, photo);
    const story = JSON.stringify(versions);
    assert.equal(versions.map(({ status }) => status).join(), statuses.join(), story);

    for (const [i, { bytes }] of uploads.entries()) {
      const answer = await client.get(`/photos/${id}/original?version=${i + 1}`);
      const isKept = ['ready', 'superseded', 'failed'].includes(statuses[i]);
      expect(isKept ? 200 : 404, answer);
      assert.ok(!isKept || bytes.equals(answer.bytes), `version ${i + 1} of ${id} differs`);
    }
    if (current >= 0) await expectWhole(client, id, uploads[current].bytes);
  }

  async audit(client) {
    const photos = [...this.photos.values()].filter(({ isPurged }) => !isPurged);
    for (const photo of photos) await this.#auditPhoto(client, photo);

    const idsOf = (list) => list.map(({ id }) => id).sort();
    const any = [...Object.keys(NEXT), 'rejected', 'expired', 'cancelled', 'duplicate'];
    for (const inTrash of [false, true]) {
      const listed = await client.get(`/photos?limit=1000&trash=${inTrash}&status=${any}`);
      const expected = photos.filter(({ isTrashed }) => isTrashed === inTrash);
      assert.deepEqual(idsOf(expect(200, listed)), idsOf(expected));
    }
  }

  /** Checks the events of this owner's photos, and returns all others. Call it after `audit`. */
  auditEvents(events) {
    for (const { id, uploads, isPurged } of this.photos.values()) {
      const own = events.filter(({ payload }) => payload.photoId === id);
      assert.equal(own.filter(({ payload }) => payload.permanent).length, isPurged ? 1 : 0);
      for (const { uploadId, fate, lastSeen } of uploads) {
        const status = checkChain(own.filter(({ payload }) => payload.uploadId === uploadId));
        if (fate || !isPurged) assert.equal(status, fate ? 'transferred' : lastSeen);
      }
    }
    return events.filter(({ payload }) => !this.photos.has(payload.photoId));
  }
}
