// The far ends of events and alerts. Each listens on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from './client.js';
import { shutDown } from './shut-down.js';
import { until } from './wait.js';

const schemaFolder = new URL('../../data/schemas/', import.meta.url);
const ajv = addFormats(new Ajv({ allowUnionTypes: true }));
for (const name of fs.readdirSync(schemaFolder)) {
  ajv.addSchema(JSON.parse(fs.readFileSync(new URL(name, schemaFolder))));
}

export const schemaNames = fs.readdirSync(schemaFolder).map((name) => name.replace('.json', ''));

/** Returns the event if it fits the schema of its type. Internal types have none. */
export function checkEvent(event) {
  const fits = ajv.validate(`${event.eventType}.json`, event);
  assert.ok(fits, `${ajv.errorsText()} in ${JSON.stringify(event)}`);
  return event;
}

/** The quickest way to cause one event. */
export async function report(client, title, headers) {
  return expect(201, await client.post('/issues', { title, description: 'Text.' }, headers));
}

/** An HTTP server that records what it is sent. */
export class Receiver {
  /** Gives the status for a request, or 'hang' or 'hang up'. Set it at any time. */
  answer = () => 204;
  /** {url, headers, body, json, status, response} */
  requests = [];

  #server = http.createServer((request, response) => this.#serve(request, response));

  static async open(t) {
    const receiver = new Receiver();
    await receiver.up();
    t.after(() => receiver.down());
    return receiver;
  }

  /** Listens, on the same port as before. */
  async up() {
    await once(this.#server.listen(this.port ?? 0, '127.0.0.1'), 'listening');
    this.port = this.#server.address().port;
    this.host = `127.0.0.1:${this.port}`;
    this.url = `http://${this.host}`;
  }

  down() {
    shutDown(this.#server);
  }

  /** The bodies that got a 2xx. */
  get accepted() {
    return this.requests.filter(({ status }) => status < 300).map(({ json }) => json);
  }

  async accepts(count) {
    await until(`${count} are accepted`, () => this.accepted.length >= count);
    return this.accepted;
  }

  async #serve(request, response) {
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const { url, headers } = request;
    const seen = { url, headers, body, json: JSON.parse(body), response };
    seen.status = this.answer(seen);
    this.requests.push(seen);
    if (seen.status === 'hang up') request.socket.destroy();
    else if (seen.status !== 'hang') response.writeHead(seen.status, { location: '/moved' }).end();
  }
}
