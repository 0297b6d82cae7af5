// Each way in, as a careful client takes it. A door is called with a client, the bytes and perhaps
// a photo to replace, and returns once the upload is acknowledged as committed:
// {id, uploadId, duplicateOf, repeat}, where `repeat` sends its creating request once more.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { expect } from '../support/client.js';
import { sha256 } from '../support/fixtures.js';
import { TUS, TUS_BYTES } from '../support/sources.js';
import { until } from '../support/wait.js';

const TUS_PARTS = 3;

async function create(client, method, path, body, headers = {}) {
  const keyed = { ...headers, 'idempotency-key': randomUUID() };
  const send = () => client.request(method, path, body, keyed);
  const answer = await send();
  const repeat = async () => {
    const again = await send();
    expect(answer.status, again);
    assert.equal(again.headers['idempotent-replayed'], 'true');
    assert.equal(again.headers.location, answer.headers.location);
  };
  return { answer, repeat };
}

async function sendWhole(client, ...request) {
  const { answer, repeat } = await create(client, ...request);
  const { id, duplicate } = expect(answer.data?.duplicate ? 200 : 202, answer);
  return duplicate ? { duplicateOf: id, repeat } : { id, uploadId: id, repeat };
}

export async function reserve(client, bytes, fields = {}) {
  const wish = { filename: 'a.jpg', size: bytes.length, sha256: sha256(bytes), ...fields };
  const { answer, repeat } = await create(client, 'POST', '/uploads', wish);
  const { id, uploadId, uploadUrl } = expect(201, answer);
  const { pathname, search } = new URL(uploadUrl);
  const put = async () => expect(204, await client.request('PUT', pathname + search, bytes));
  return { id, uploadId, repeat, put };
}

async function outcomeOf(client, { uploadId, repeat }) {
  const { id, uploadStatus, duplicateOf } = await until('the upload is committed', async () => {
    const upload = expect(200, await client.get(`/uploads/${uploadId}`));
    if (upload.uploadStatus !== 'transferred') return upload;
    await client.settled(upload.id);
  });
  assert.notEqual(uploadStatus, 'uploading');
  return { id, uploadId, repeat, duplicateOf: uploadStatus === 'duplicate' ? duplicateOf : null };
}

/** Creates a tus upload with its first part. */
export async function beginTus(client, bytes, replaces = '') {
  const part = bytes.subarray(0, Math.ceil(bytes.length / TUS_PARTS));
  const { answer, repeat } = await create(client, 'POST', '/tus/', part, {
    ...TUS_BYTES,
    'upload-length': bytes.length,
    'upload-metadata': `filename ${btoa('a.jpg')}${replaces && `,replaces ${btoa(replaces)}`}`,
  });
  expect(201, answer);
  const uploadId = answer.headers.location.split('/').at(-1);
  return { uploadId, repeat, offset: Number(answer.headers['upload-offset']) };
}

async function tus(client, bytes, replaces) {
  const upload = await beginTus(client, bytes, replaces);
  const url = `/tus/${upload.uploadId}`;
  for (let { offset } = upload; offset < bytes.length; ) {
    const part = bytes.subarray(offset, offset + Math.ceil(bytes.length / TUS_PARTS));
    let answer = await client.request('PATCH', url, part, {
      ...TUS_BYTES,
      'upload-offset': offset,
    });
    if (answer.status === 409) answer = await client.request('HEAD', url, undefined, TUS);
    assert.ok(answer.status < 300, `${answer.status}: ${answer.bytes}`);
    assert.ok(answer.headers['upload-offset'] > offset, 'an acknowledged part was lost');
    offset = Number(answer.headers['upload-offset']);
  }
  return outcomeOf(client, upload);
}

function post(client, bytes) {
  const head = '--edge\r\nContent-Disposition: form-data; name="file"; filename="a.jpg"\r\n\r\n';
  const form = Buffer.concat([Buffer.from(head), bytes, Buffer.from('\r\n--edge--\r\n')]);
  const type = { 'content-type': 'multipart/form-data; boundary=edge' };
  return sendWhole(client, 'POST', '/photos', form, type);
}

function put(client, bytes) {
  return sendWhole(client, 'PUT', '/photos/upload/a.jpg', bytes);
}

async function finalize(client, bytes, replaces) {
  const upload = await reserve(client, bytes, { replaces });
  await upload.put();
  expect(202, await client.post(`/uploads/${upload.uploadId}/finalize`, {}));
  return outcomeOf(client, upload);
}

async function auto(client, bytes, replaces) {
  const upload = await reserve(client, bytes, { replaces, commit: 'auto' });
  await upload.put();
  return outcomeOf(client, upload);
}

export const replacingDoors = { finalize, auto, tus };
export const doors = { post, put, ...replacingDoors };

/** A 404 is as good as a 204 if the answer to an earlier try was lost. */
export async function purge(client, id) {
  const answer = await client.delete(`/photos/${id}?permanent=true`);
  if (answer.status !== 404 || !(answer.tries > 1)) expect(204, answer);
}

/** Checks that a photo settles as ready, with these bytes and three thumbnails. */
export async function expectWhole(client, id, bytes) {
  const photo = await client.settled(id);
  assert.equal(photo.status, 'ready', photo.message ?? undefined);
  assert.ok(bytes.equals((await client.get(photo.originalUrl)).bytes), 'the original differs');
  for (const size of ['s', 'm', 'l']) expect(200, await client.get(photo.thumbs[size]));
}
