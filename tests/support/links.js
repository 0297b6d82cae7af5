// The other side of a link: a visitor with no account, who keeps the link's cookies.
import { Browser, expect } from './client.js';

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
