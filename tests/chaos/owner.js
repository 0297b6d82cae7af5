// Someone who uses a library at random, one operation at a time, and tells the model.
import { expect } from '../support/client.js';
import { eicar, truncatedJpeg, uniqueJpeg } from '../support/fixtures.js';
import { Model } from './model.js';
import { beginTus, doors, purge, replacingDoors, reserve } from './sources.js';

const UPLOADS = { upload: 10, uploadKnown: 4, replace: 4, neverFinalize: 1, leave: 2, repeat: 3 };
const OTHERS = { trash: 2, restore: 2, purge: 2, retry: 2, look: 4 };
const MAKERS = { good: uniqueJpeg, broken: truncatedJpeg, malware: eicar };
const RECENT = 6;

export class Owner {
  model = new Model();
  repeats = [];
  unfinalized = [];
  operations = 0;

  /** `files` is shared with the other owners, so that they upload the same bytes. */
  constructor(client, random, files) {
    Object.assign(this, { client, random, files });
  }

  /** Recent photos are picked, since their jobs may still be running. */
  async act() {
    const photo = this.random.pick(this.model.keptPhotos.slice(-RECENT));
    await this[photo ? this.random.weighted({ ...UPLOADS, ...OTHERS }) : 'upload'](photo);
    this.operations++;
  }

  #newFile() {
    const kind = this.random.weighted({ good: 8, broken: 1, malware: 1 });
    this.files.push({ kind, bytes: MAKERS[kind]() });
    return this.files.at(-1);
  }

  #knownFile() {
    return this.random.pick(this.files.slice(-RECENT));
  }

  async #send(through, file, replaces) {
    const door = this.random.pick(Object.values(through));
    const outcome = await door(this.client, file.bytes, replaces);
    this.repeats.push(outcome.repeat);
    return outcome;
  }

  async upload(_, file = this.#newFile()) {
    this.model.addPhoto(await this.#send(doors, file), file);
  }

  uploadKnown(photo) {
    return this.upload(photo, this.#knownFile());
  }

  async replace(photo) {
    if (photo.isTrashed) await this.restore(photo);
    const file = this.random.below(3) ? this.#newFile() : this.#knownFile();
    this.model.addUpload(await this.#send(replacingDoors, file, photo.id), file);
  }

  /** The reconciler commits it, so until the audit nothing else may depend on it. */
  async neverFinalize() {
    const file = { kind: 'good', bytes: uniqueJpeg() };
    const upload = await reserve(this.client, file.bytes);
    await upload.put();
    this.unfinalized.push([upload, file]);
  }

  /** Sends a part, and then cancels or just goes away. */
  async leave() {
    const file = this.#knownFile();
    const { uploadId } = await beginTus(this.client, file.bytes);
    const fate = this.random.pick(['cancelled', 'uploading']);
    if (fate === 'cancelled') expect(204, await this.client.delete(`/uploads/${uploadId}`));
    this.model.addUpload({ id: uploadId, uploadId }, file, fate);
  }

  repeat() {
    return this.random.pick(this.repeats)();
  }

  async trash(photo) {
    expect(204, await this.client.delete(`/photos/${photo.id}`));
    photo.isTrashed = true;
  }

  async restore(photo) {
    expect(200, await this.client.post(`/photos/${photo.id}/restore`));
    photo.isTrashed = false;
  }

  async purge(photo) {
    await purge(this.client, photo.id);
    photo.isPurged = true;
  }

  /** It is refused unless something has failed, and changes no outcome either way. */
  async retry(photo) {
    const answer = await this.client.post(`/photos/${photo.id}/retry`);
    if (answer.status !== 409) expect(202, answer);
  }

  look(photo) {
    return this.model.observe(this.client, photo);
  }

  /** Call it once the reconciler has had its turn. */
  audit() {
    for (const [upload, file] of this.unfinalized.splice(0)) this.model.addUpload(upload, file);
    return this.model.audit(this.client);
  }
}
