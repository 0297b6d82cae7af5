// A WebDAV client, and the files that come with a picture.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { launch } from './appliance.js';
import { Client, expect } from './client.js';
import { pipe } from './fixtures.js';
import { until } from './wait.js';

export const basic = (name, secret) =>
  `Basic ${Buffer.from(`${name}:${secret}`).toString('base64')}`;
export const davUrl = (path) => `/dav/${path.split('/').map(encodeURIComponent).join('/')}`;

export class DavClient extends Client {
  /** With the name and the token of a client that Appliance has made. */
  constructor({ appliance, name, token }) {
    super(appliance, { authorization: basic(name, token) });
  }

  send(method, path, body, headers) {
    return this.request(method, davUrl(path), body, headers);
  }

  async put(path, bytes, headers) {
    const answer = await this.send('PUT', path, bytes, headers);
    assert.ok([201, 204].includes(answer.status), `${answer.status}: ${answer.bytes}`);
    return answer;
  }

  move(from, to, headers) {
    const destination = `https://photos.example.org${davUrl(to)}`;
    return this.send('MOVE', from, undefined, { destination, ...headers });
  }

  /** The paths in a listing, starting with the folder's own. */
  async list(path, depth = '1') {
    const answer = await this.send('PROPFIND', path, undefined, { depth });
    expect(207, answer);
    assert.match(answer.bytes.toString(), /<\/D:multistatus>\n$/);
    const hrefs = answer.bytes.toString().matchAll(/<D:href>\/dav\/(.*?)<\/D:href>/g);
    return [...hrefs].map(([, href]) => decodeURIComponent(href));
  }
}

/** A new member of that server, with a client for the API and one for WebDAV. */
export async function addDavMember(app) {
  const api = await app.addUser(`member${randomUUID().slice(0, 8)}`);
  return { api, dav: new DavClient(api) };
}

/** Runs rclone with the client's token: {status, stdout, stderr}, and its requests' `methods`. */
export async function tryRclone({ appliance, name, token }, vendor, ...args) {
  const env = {
    PATH: process.env.PATH,
    HOME: appliance.folder,
    RCLONE_WEBDAV_URL: `${appliance.url}/dav/`,
    RCLONE_WEBDAV_VENDOR: vendor,
    RCLONE_WEBDAV_USER: name,
    RCLONE_WEBDAV_PASS: pipe('rclone', ['obscure', '-'], token).toString().trim(),
  };
  const run = await launch(['rclone', '--retries=1', '--dump=headers', ...args], { env }).ended;
  const methods = [...run.stderr.matchAll(/([A-Z]+) \/dav\S* HTTP/g)].map((found) => found[1]);
  return { ...run, methods };
}

/** The same, for a run that must succeed. */
export async function rclone(...args) {
  const run = await tryRclone(...args);
  assert.equal(run.status, 0, run.stderr.match(/.*ERROR.*/g)?.join('\n'));
  return run;
}

export const uniqueRaw = () => Buffer.from(`II*\0\x10\0\0\0CR\x02\0${randomUUID()}`);
export const uniqueXmp = () => Buffer.from(`<x:xmpmeta><!-- ${randomUUID()} --></x:xmpmeta>`);

export function idle(app) {
  const open = `inbox WHERE state IN ('ready', 'delayed', 'running')`;
  return until('no job is left', () => app.count(open) === 0, 120_000); // ffmpeg runs last
}

/** The client's tiles once all is done, as {filename: photo}. */
export async function tiles(client, query = '') {
  await idle(client.appliance);
  const photos = expect(200, await client.get(`/photos?limit=1000${query}`));
  const byName = Object.fromEntries(photos.map((photo) => [photo.filename, photo]));
  assert.equal(Object.keys(byName).length, photos.length, 'two tiles have one name');
  return byName;
}

/** Each tile's name, with those of its companions. */
export async function families(client, query) {
  const photos = Object.values(await tiles(client, query));
  const names = (photo) => photo.companions.map((companion) => companion.filename).sort();
  return Object.fromEntries(photos.map((photo) => [photo.filename, names(photo)]));
}
