import assert from 'node:assert/strict';
import http from 'node:http';

/** The answer to a request that has been started: {status, headers, bytes, json, data}. */
export async function answerOf(request) {
  const response = await new Promise((resolve, reject) => {
    request.on('response', resolve).on('error', reject);
  });
  const bytes = Buffer.concat(await response.toArray());
  const isJson = /json/.test(response.headers['content-type'] ?? '') && bytes.length > 0;
  const json = isJson ? JSON.parse(bytes) : undefined;
  return { status: response.statusCode, headers: response.headers, bytes, json, data: json?.data };
}

/** Checks the status, and returns the answer's `data`. */
export function expect(status, answer) {
  assert.equal(answer.status, status, `${answer.status}: ${answer.bytes.subarray(0, 500)}`);
  return answer.data;
}

/** Checks that an answer is a problem with that status and a detail that matches. */
export function expectProblem(status, detail, answer) {
  expect(status, answer);
  assert.equal(answer.headers['content-type'], 'application/problem+json');
  assert.match(answer.json.detail, detail);
}

/** Someone who talks to an appliance, always with the same credentials. */
export class Client {
  constructor(appliance, headers = {}) {
    this.appliance = appliance;
    this.headers = headers;
  }

  /** Starts a request, whose body the caller writes. */
  start(method, path, headers = {}) {
    const url = new URL(path, this.appliance.url);
    return http.request(url, { method, headers: { ...this.headers, ...headers }, agent: false });
  }

  /** A body that is no string or Buffer is sent as JSON. */
  request(method, path, body, headers = {}) {
    const isJson = body !== undefined && typeof body !== 'string' && !Buffer.isBuffer(body);
    const bytes = isJson ? JSON.stringify(body) : body;
    const request = this.start(method, path, {
      ...(isJson && { 'content-type': 'application/json' }),
      ...(bytes !== undefined && { 'content-length': Buffer.byteLength(bytes) }),
      ...headers,
    });
    request.end(bytes);
    return answerOf(request);
  }

  get(path, headers) {
    return this.request('GET', path, undefined, headers);
  }

  post(path, body, headers) {
    return this.request('POST', path, body, headers);
  }

  delete(path, headers) {
    return this.request('DELETE', path, undefined, headers);
  }

  upload(bytes, filename = 'photo.jpg', headers = {}) {
    return this.post(`/photos?filename=${encodeURIComponent(filename)}`, bytes, headers);
  }

  /** The photo, once nothing more is queued for it. */
  async settled(id) {
    return expect(200, await this.get(`/photos/${id}?wait=60`));
  }

  /** Uploads new bytes and returns the photo once it has settled. */
  async add(bytes, filename) {
    return this.settled(expect(202, await this.upload(bytes, filename)).id);
  }

  /** The same, for bytes that must make a ready photo. */
  async addReady(bytes, filename) {
    const photo = await this.add(bytes, filename);
    assert.equal(photo.status, 'ready', photo.message ?? undefined);
    return photo;
  }
}

/** A client that keeps its cookies. */
export class Browser extends Client {
  cookies = new Map();

  async request(...args) {
    const answer = await super.request(...args);
    for (const cookie of answer.headers['set-cookie'] ?? []) {
      this.cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
      this.headers = { cookie: [...this.cookies.values()].join('; ') };
    }
    return answer;
  }
}
