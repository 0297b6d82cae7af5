// The other side of a link: a visitor with no account, who keeps the link's cookies.
import { Browser, expect } from './client.js';
import { until } from './wait.js';

export class Visitor extends Browser {
  constructor(appliance, link) {
    super(appliance);
    this.prefix = new URL(link.url).pathname;
  }

  /** A path that does not name a link is taken to be under this one. */
  start(method, path, headers) {
    return super.start(method, path.startsWith('/s/') ? path : this.prefix + path, headers);
  }
}

/** A link that expires soon. A request that comes too late is repeated with more time. */
export function shareBriefly(owner, fields) {
  let leftMs = 1000;
  return until('the link is made before its end', async () => {
    leftMs *= 2;
    const expiresAt = new Date(Date.now() + leftMs);
    const answer = await owner.post('/shares', { ...fields, expiresAt });
    return !/in the past/.test(answer.json.detail ?? '') && expect(201, answer);
  });
}

export async function share(owner, fields) {
  return expect(201, await owner.post('/shares', fields));
}

export async function visit(owner, fields) {
  return new Visitor(owner.appliance, await share(owner, fields));
}

export async function guestOf(appliance, link, name) {
  const guest = new Visitor(appliance, link);
  expect(201, await guest.post('/guest', { name }));
  return guest;
}

export async function albumOf(owner, title, photos = []) {
  return expect(201, await owner.post('/albums', { title, photoIds: photos.map(({ id }) => id) }));
}

export async function idsAt(client, path) {
  return expect(200, await client.get(path)).map(({ id }) => id);
}
