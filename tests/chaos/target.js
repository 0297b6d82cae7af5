// An appliance that is killed and made to fail, and clients that retry until it answers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Appliance } from '../support/appliance.js';
import { Client, expect } from '../support/client.js';

const RETRY_FOR_MS = 60_000;
const LOST_CONNECTION = /ECONNRESET|ECONNREFUSED|EPIPE/;

/** The names of all failpoints, from the source. */
export function failpointNames(folder = new URL('../../src', import.meta.url).pathname) {
  const names = fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return failpointNames(file);
    const uses = fs.readFileSync(file, 'utf8').matchAll(/\b(?:SYS|FAULT)\(\s*"([^"]+)"/g);
    return [...uses].map(([, name]) => name);
  });
  return [...new Set(names)].sort();
}

/** Sends a request again after a lost connection or a 5xx, and revives the server for it. */
class RetryingClient extends Client {
  async request(...request) {
    const deadline = Date.now() + RETRY_FOR_MS;
    for (let tries = 1; ; tries++) {
      await this.appliance.revive();
      const answer = await super.request(...request).catch((error) => {
        if (!LOST_CONNECTION.test(error.code)) throw error;
        return { status: 599, bytes: error.message };
      });
      if (answer.status < 500) return { ...answer, tries };
      assert.ok(Date.now() < deadline, `${request[0]} ${request[1]}: ${answer.bytes}`);
      await pause(10);
    }
  }
}

export class Target extends Appliance {
  kills = 0;
  #reviving;

  constructor(t, settings = {}) {
    const unhurried = { reconcile_every: '1h', rate_limit: 0, workers: 2 };
    super(t, { ...unhurried, retry_delays: '10ms,10ms', ...settings });
    this.gate = path.join(this.folder, 'gate');
    this.orders = path.join(this.folder, 'orders');
    this.journal = path.join(this.folder, 'journal');
  }

  /** On a new port each time, since another test may have taken the old one. */
  start() {
    this.port = undefined;
    const { gate, orders, journal } = this;
    return super.start({
      env: { FAILPOINT_GATE: gate, FAILPOINT_ORDERS: orders, FAILPOINT_JOURNAL: journal },
    });
  }

  /** Starts the server unless it runs. It must not have ended for a reason of its own. */
  revive() {
    this.#reviving ??= this.#startUntilUp().finally(() => {
      this.#reviving = undefined;
    });
    return this.#reviving;
  }

  async #startUntilUp() {
    while (!this.isRunning || this.server.child.signalCode) {
      if (this.server) await this.#examineEnd();
      await this.start().catch((error) => {
        if (this.isRunning) throw error;
      });
    }
  }

  async #examineEnd() {
    await this.kill();
    const { status, stdout, stderr } = this.server;
    const wasMadeToRefuse = status === 1 && !stdout && stderr.includes('failpoint fired');
    assert.ok(status === 'SIGKILL' || status === 0 || wasMadeToRefuse, `${status}: ${stderr}`);
    if (status === 'SIGKILL') this.kills++;
  }

  /** Replaces what is armed, as FAILPOINTS would; hits count from here. */
  arm(list) {
    fs.writeFileSync(`${this.orders}.new`, list);
    fs.renameSync(`${this.orders}.new`, this.orders);
  }

  /** The hits while `work` runs with `list` armed, in order: {name, hit, action}. */
  async watch(list, work) {
    fs.writeFileSync(this.journal, '');
    this.arm(list);
    await work();
    this.arm('');
    return this.hits;
  }

  get hits() {
    const counts = {};
    const lines = fs.readFileSync(this.journal, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => {
      const [name, action] = line.split(' ');
      counts[name] = (counts[name] ?? 0) + 1;
      return { name, hit: counts[name], action };
    });
  }

  /** A retrying client of a new account. */
  async addUser(name, options) {
    await this.revive();
    return new RetryingClient(this, (await super.addUser(name, options)).headers);
  }

  /** Starts the server, and makes the account that `care` and `flush` use. */
  async open() {
    this.operator = await this.addUser('operator', { admin: true });
    return this;
  }

  /** Runs `fsck` or `reconcile` over the whole library, and returns the findings. */
  async care(verb) {
    const findings = [];
    for (let query = ''; ; ) {
      const answer = await this.operator.post(`/admin/${verb}${query}`);
      findings.push(...expect(200, answer).findings);
      if (!answer.json.next) return findings;
      query = `?cursor=${answer.json.next}`;
    }
  }

  /** Passes through the writer, and so waits for the gc after earlier commits. */
  async flush() {
    expect(404, await this.operator.delete('/photos/none'));
  }

  /** The events after a sequence number, oldest first, each with its `sequence`. */
  events(after = 0) {
    const rows = this.sql(`SELECT * FROM envelopes WHERE sequence > ${after} ORDER BY sequence;`);
    return rows.map(({ sequence, envelope }) => ({ sequence, ...JSON.parse(envelope) }));
  }

  get storedFiles() {
    return ['quarantine', 'originals', 'thumbs'].flatMap((area) => this.files(area));
  }
}
