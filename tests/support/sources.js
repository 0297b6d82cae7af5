// A client's side of the uploads that take several requests.
import assert from 'node:assert/strict';
import { Client, expect } from './client.js';

export const TUS = { 'tus-resumable': '1.0.0' };
export const TUS_BYTES = { ...TUS, 'content-type': 'application/offset+octet-stream' };

export function times(count, act) {
  return Promise.all(Array.from({ length: count }, (_, i) => act(i)));
}

export const countOf = (status, answers) => answers.filter((each) => each.status === status).length;

/** Starts a request, announces all of `bytes`, and sends only the first `count`. */
export function sendPart(client, method, path, bytes, count, headers = {}) {
  const request = client.start(method, path, { 'content-length': bytes.length, ...headers });
  request.on('error', () => {}).write(bytes.subarray(0, count));
  return request;
}

export async function reserve(client, bytes, fields = {}) {
  const body = { filename: 'photo.jpg', size: bytes.length, ...fields };
  return expect(201, await client.post('/uploads', body));
}

/** With no credential but the URL. */
export function put(client, { uploadUrl }, bytes, headers) {
  return new Client(client.appliance).request('PUT', uploadUrl, bytes, headers);
}

export function finalize(client, { uploadId }, body) {
  return client.post(`/uploads/${uploadId}/finalize`, body);
}

/** Reserves and PUTs. */
export async function transfer(client, bytes, fields) {
  const upload = await reserve(client, bytes, fields);
  expect(204, await put(client, upload, bytes));
  return upload;
}

/** Finalizes, and returns the photo once it has settled. */
export async function finish(client, upload) {
  return client.settled(expect(202, await finalize(client, upload)).id);
}

export function tusMetadata(fields) {
  const pair = ([key, value]) => `${key} ${Buffer.from(value).toString('base64')}`;
  return Object.entries(fields).map(pair).join(',');
}

/** Returns the new upload's path. */
export async function tusCreate(client, length, metadata = {}) {
  const headers = { ...TUS, 'upload-length': length, 'upload-metadata': tusMetadata(metadata) };
  const answer = await client.post('/tus/', undefined, headers);
  expect(201, answer);
  return answer.headers.location;
}

export function tusPatch(client, path, offset, bytes, headers = {}) {
  return client.request('PATCH', path, bytes, {
    ...TUS_BYTES,
    'upload-offset': offset,
    ...headers,
  });
}

export function tusHead(client, path) {
  return client.request('HEAD', path, undefined, TUS);
}

export async function tusOffset(client, path) {
  const answer = await tusHead(client, path);
  expect(200, answer);
  return Number(answer.headers['upload-offset']);
}

export function idOf(tusUrl) {
  return tusUrl.split('/').pop();
}

/** Uploads with the real tus-js-client, and resolves with the upload's id. */
export async function tusUpload(client, bytes, options = {}) {
  const { Upload } = await import('tus-js-client'); // slow to load, and few tests need it
  return new Promise((resolve, reject) => {
    const upload = new Upload(bytes, {
      endpoint: `${client.appliance.url}/tus/`,
      headers: client.headers,
      retryDelays: [],
      ...options,
      onSuccess: () => resolve(idOf(upload.url)),
      onError: reject,
    });
    upload.start();
  });
}

/** The names of the events about an upload, in order. */
export function eventsOf(app, uploadId) {
  const rows = app.sql(`SELECT type FROM outbox WHERE payload ->> 'uploadId' = '${uploadId}';`);
  return rows.map((row) => row.type);
}

/** Checks that the photo becomes ready with these bytes, after one scan job and with one event. */
export async function expectStoredOnce(client, id, bytes) {
  const photo = await client.settled(id);
  assert.equal(photo.status, 'ready');
  assert.ok(bytes.equals((await client.get(photo.originalUrl)).bytes));
  const [{ key }] = client.appliance.sql(`SELECT key FROM versions WHERE upload_id = '${id}';`);
  assert.equal(client.appliance.count(`inbox WHERE consumer = 'scan' AND version_key = ${key}`), 1);
  assert.equal(
    client.appliance.count(`outbox WHERE type = 'PhotoReady' AND version_key = ${key}`),
    1,
  );
  return photo;
}

/** For the end of a suite: `fsck` must find nothing. */
export async function checkAndClose(app) {
  try {
    await app.admin('fsck');
  } finally {
    await app.close();
  }
}
