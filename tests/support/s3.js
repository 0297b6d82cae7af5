// A real S3 server on loopback, which is SeaweedFS, and a proxy that makes it faulty.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { launch } from './appliance.js';
import { shutDown } from './shut-down.js';
import { until } from './wait.js';

export const hasS3 = !spawnSync('weed', ['version']).error;
export const needsS3 = {
  skip: !hasS3 && 'needs `weed`, the S3 server of SeaweedFS, on the PATH',
};

export const ACCESS_KEY = 'GK0SLEETGARDENTEST';
export const SECRET_KEY = 'se/cret+key:of the tests';
export const PASSPHRASE = 'sieben Möwen über dem Deich';
const BUCKET = 'photos';
const PARTS = ['s3', 'master', 'volume', 'filer'];

async function answerOf(request) {
  const [response] = await once(request, 'response');
  const bytes = Buffer.concat(await response.toArray());
  return { status: response.statusCode, headers: response.headers, bytes };
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export class S3Server {
  /** It checks the signatures of the keys above. The tests' own requests go unsigned. */
  async start() {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-s3-'));
    const actions = ['Admin', 'Read', 'Write', 'List'];
    const credentials = [{ accessKey: ACCESS_KEY, secretKey: SECRET_KEY }];
    const identities = [
      { name: 'library', credentials, actions },
      { name: 'anonymous', actions },
    ];
    fs.writeFileSync(`${this.folder}/s3.json`, JSON.stringify({ identities }));

    const names = PARTS.flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
    const ports = await freePorts(names.length);
    [this.port] = ports;
    this.ports = ports;
    const flags = [
      ...names.map((name, i) => `${name}=${ports[i]}`),
      ...['ip=127.0.0.1', 'ip.bind=127.0.0.1', 'master.telemetry=false', 's3.port.iceberg=0'],
      ...['s3', 's3.config=s3.json', 's3.localSocket=s3.sock', 'filer.localSocket=filer.sock'],
      ...['dir=.', 'volume.max=100', 'master.volumeSizeLimitMB=4096', 'volume.minFreeSpace=0'],
      'master.electionTimeout=200ms',
    ];
    this.run = launch(['weed', 'server', ...flags.map((flag) => `-${flag}`)], {
      cwd: this.folder,
      env: { PATH: process.env.PATH, HOME: this.folder, TMPDIR: this.folder },
    });
    const takesObjects = async () => {
      assert.equal(this.run.status, undefined, this.run.stderr.slice(-2000));
      await this.request('PUT', `/${BUCKET}`).catch(() => {});
      const answer = await this.request('PUT', `/${BUCKET}/probe`, 'x').catch(() => ({}));
      return answer.status === 200;
    };
    await until('SeaweedFS takes objects', takesObjects, 120_000);
    return this;
  }

  async close() {
    this.run?.child.kill('SIGKILL');
    await this.run?.ended;
    // SeaweedFS makes these sockets in /tmp, whatever TMPDIR says.
    for (const [i, part] of PARTS.entries())
      fs.rmSync(`/tmp/seaweedfs-${part}-grpc-${this.ports?.[2 * i + 1]}.sock`, { force: true });
    if (this.folder) fs.rmSync(this.folder, { recursive: true, force: true });
  }

  request(method, target, body) {
    assert.ok(this.port);
    const options = { host: '127.0.0.1', port: this.port, method, path: target, agent: false };
    return answerOf(http.request(options).end(body));
  }

  /** A new folder, for one library. */
  place(bucket = BUCKET) {
    return new Place(this, bucket, randomBytes(6).toString('hex'));
  }
}

class Place {
  constructor(server, bucket, folder) {
    Object.assign(this, { server, bucket, folder, path: `/${bucket}/${folder}` });
  }

  /** The settings of a library that uses it, directly or through a proxy. */
  settings({ port } = this.server) {
    return {
      s3_url: `http://127.0.0.1:${port}${this.path}`,
      s3_access_key: ACCESS_KEY,
      s3_secret_key: SECRET_KEY,
      s3_passphrase: PASSPHRASE,
    };
  }

  async #keysIn(query) {
    const { bytes } = await this.server.request('GET', `/${this.bucket}?${query}`);
    const found = `${bytes}`.matchAll(new RegExp(`<Key>${this.folder}/([^<]+)</Key>`, 'g'));
    return [...found].map(([, key]) => key).sort();
  }

  keys(prefix = '') {
    return this.#keysIn(`list-type=2&max-keys=5000&prefix=${this.folder}/${prefix}`);
  }

  unfinishedUploads() {
    return this.#keysIn(`uploads&prefix=${this.folder}/`);
  }

  async snapshots() {
    const manifests = (await this.keys('snapshots/')).filter((key) => key.endsWith('/manifest'));
    return manifests.map((key) => key.split('/')[1]);
  }

  async #call(method, key, body) {
    const answer = await this.server.request(method, `${this.path}/${key}`, body);
    assert.ok(answer.status < 300, `${method} ${key}: ${answer.status}`);
    return answer.bytes;
  }

  read(key) {
    return this.#call('GET', key);
  }

  write(key, bytes) {
    return this.#call('PUT', key, bytes);
  }

  delete(key) {
    return this.#call('DELETE', key);
  }

  /** Flips one bit of an object. */
  async rot(key) {
    await this.write(key, flipped(await this.read(key)));
  }

  /** Every object, as {key: bytes}. */
  async contents() {
    const entries = (await this.keys()).map(async (key) => [key, await this.read(key)]);
    return Object.fromEntries(await Promise.all(entries));
  }
}

function flipped(bytes) {
  const copy = Buffer.from(bytes);
  copy[copy.length >> 1] ^= 1;
  return copy;
}

function refuse(response, status, code) {
  response.writeHead(status).end(`<Error><Code>${code}</Code><Message>No.</Message></Error>`);
}

/** Each gets the exchange, whose `forward` asks the real server and whose `send` answers. */
export const faults = {
  error: ({ response }) => refuse(response, 500, 'InternalError'),
  slowDown: ({ response }) => refuse(response, 503, 'SlowDown'),
  full: ({ response }) => refuse(response, 403, 'QuotaExceeded'),
  errorAfterOk: ({ response }) => refuse(response, 200, 'InternalError'),
  stall: () => {},
  hangUp: ({ response }) => response.destroy(),
  lostAnswer: ({ forward, response }) => forward().then(() => response.destroy()),
  flipRequest: async ({ forward, send, body }) => send(await forward(flipped(body))),
  async flipAnswer({ forward, send }) {
    const answer = await forward();
    send({ ...answer, bytes: flipped(answer.bytes) });
  },
  async cutAnswer({ forward, response }) {
    const { status, headers, bytes } = await forward();
    response.writeHead(status, headers);
    response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
  },
  /** As a store does that encrypts with keys of its own. */
  async opaqueEtag({ forward, send }) {
    const answer = await forward();
    send({ ...answer, headers: { ...answer.headers, etag: `"${'0'.repeat(32)}"` } });
  },
  /** A store that checks no checksum, and keeps other bytes than it was sent. */
  async keepOtherBytes({ server, request, send, body }) {
    send(await server.request('PUT', request.url, flipped(body)));
  },
};

export class FaultyProxy {
  /** Gets each request as "METHOD /path?query", and returns one of `faults` or nothing. */
  choose = () => undefined;
  seen = [];

  constructor(t, server) {
    this.server = server;
    this.listener = http.createServer((request, response) => {
      this.#handle(request, response).catch(() => response.destroy());
    });
    t.after(() => shutDown(this.listener));
  }

  async start() {
    await once(this.listener.listen(0, '127.0.0.1'), 'listening');
    this.port = this.listener.address().port;
    return this;
  }

  /** Gives the next requests that match those faults, one each. Returns the list of those left. */
  inject(pattern, ...list) {
    this.choose = (line) => (pattern.test(line) ? list.shift() : undefined);
    return list;
  }

  /** Gives every request that matches that fault. */
  always(pattern, fault) {
    this.choose = (line) => (pattern.test(line) ? fault : undefined);
  }

  heal() {
    this.choose = () => undefined;
  }

  async #handle(request, response) {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const body = Buffer.concat(chunks);
    const { method, url, headers } = request;
    const { server } = this;
    const options = { host: '127.0.0.1', port: server.port, method, path: url, headers };
    const forward = (bytes = body) => answerOf(http.request(options).end(bytes));
    const send = (answer) => response.writeHead(answer.status, answer.headers).end(answer.bytes);

    this.seen.push({ line: `${method} ${url}`, headers });
    const fault = this.choose(`${method} ${url}`);
    if (fault) await fault({ server, request, response, body, forward, send });
    else send(await forward());
  }
}
