// Runs the real programs, each test with its own data folder and loopback port.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Client, expect } from './client.js';
import { until } from './wait.js';

export const build = path.resolve(process.env.TEST_BUILD ?? 'build');
export const program = path.join(build, 'sleetgarden');

/** The sanitizer build is also the one with failpoints. */
export const isTestBuild = fs.readFileSync(program).includes('FAILPOINT_GATE');
export const needsFailpoints = {
  skip: !isTestBuild && 'needs the sanitizer build, for its failpoints',
};
export const needsRelease = { skip: isTestBuild && 'needs the release build' };

export const PASSWORD = 'correct horse battery';
const SANITIZER_REPORT = /Sanitizer|runtime error:|sleetgarden: fatal/;

/** Starts a program. Its stdout and stderr grow as it runs; `ended` resolves with its status. */
export function launch([command, ...args], { input = '', ...options } = {}) {
  const child = spawn(command, args, options);
  const run = { child, stdout: '', stderr: '', status: undefined };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      run[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  run.ended = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      run.status = code ?? signal;
      resolve(run);
    });
  });
  return run;
}

/**
 * Starts a program in a session of its own, as a service has, so that nice workers do not yield to
 * every other test. Ctrl-C cannot reach it there, so it is killed when this process ends.
 */
export const launchApart = (command, options) =>
  launch(['/usr/bin/setpriv', '--pdeathsig', 'KILL', ...command], { detached: true, ...options });

export class Appliance {
  /** `t` is the test that cleans up afterwards; without one, call close(). */
  constructor(t, settings = {}) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-'));
    this.dataDir = path.join(this.folder, 'data');
    this.signatureDir = path.join(this.folder, 'signatures');
    this.configFile = path.join(this.folder, 'sleetgarden.conf');
    fs.mkdirSync(this.signatureDir);
    fs.writeFileSync(this.configFile, '');
    this.settings = { signature_dirs: this.signatureDir, min_free: '1M', ...settings };
    this.stranger = new Client(this);
    t?.after(() => this.close());
  }

  command(...args) {
    const settings = Object.entries({ listen: `127.0.0.1:${this.port ?? 0}`, ...this.settings });
    const flags = settings.flatMap(([key, value]) => ['--set', `${key}=${value}`]);
    return [program, '--data', this.dataDir, '--config', this.configFile, ...flags, ...args];
  }

  /** Starts `serve`, on the same port as before. `wrapper` is a command to run it under. */
  async start({ env = {}, wrapper = [] } = {}) {
    const server = launchApart([...wrapper, ...this.command('serve')], {
      env: { PATH: process.env.PATH, ASAN_OPTIONS: 'detect_stack_use_after_return=1', ...env },
    });
    this.server = server;
    this.pid = server.child.pid;
    [, this.port] = await until('the server listens', () => {
      assert.equal(server.status, undefined, `serve ended: ${server.stderr}`);
      return server.stdout.match(/listening on http:\/\/\S+:(\d+)/);
    });
    this.url = `http://127.0.0.1:${this.port}`;
    this.setupUrl = server.stdout.match(/http\S+\/setup#\S+/)?.[0];
    return this;
  }

  get isRunning() {
    return this.server !== undefined && this.server.status === undefined;
  }

  /** The log so far, parsed. */
  get log() {
    const lines = this.server.stderr.split('\n').slice(0, -1);
    return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  }

  async end(signal) {
    this.server.child.kill(signal);
    await this.server.ended;
    assert.doesNotMatch(this.server.stderr, SANITIZER_REPORT);
  }

  async stop() {
    await this.end('SIGTERM');
    assert.equal(this.server.status, 0, this.server.stderr.slice(-2000));
  }

  kill() {
    return this.end('SIGKILL');
  }

  async restart(options) {
    if (this.isRunning) await this.stop();
    return this.start(options);
  }

  async close() {
    try {
      if (this.isRunning) await this.stop();
      assert.doesNotMatch(this.server?.stderr ?? '', SANITIZER_REPORT);
    } finally {
      fs.rmSync(this.folder, { recursive: true, force: true });
    }
  }

  /** Runs a command to its end: {status, stdout, stderr}. */
  async cli(args, { env = {}, ...options } = {}) {
    const run = await launchApart(this.command(...args), { env, ...options }).ended;
    assert.doesNotMatch(run.stderr, SANITIZER_REPORT);
    return run;
  }

  /** Runs a command that must succeed, and returns its JSON `data`. */
  async admin(...args) {
    const run = await this.cli([...args, '--json']);
    assert.equal(run.status, 0, run.stderr + run.stdout);
    return JSON.parse(run.stdout).data;
  }

  async withToken(name, scope) {
    const { token } = await this.admin('token', 'create', name, '--scope', scope);
    return Object.assign(new Client(this, { authorization: `Bearer ${token}` }), { name, token });
  }

  /** Makes an account and returns a client with its token. With `password`, it has PASSWORD. */
  async addUser(name, { admin = false, password = false } = {}) {
    const flags = [...(admin ? ['--admin'] : []), ...(password ? ['--password-stdin'] : [])];
    const run = await this.cli(['user', 'add', name, ...flags], {
      input: password ? PASSWORD : '',
    });
    assert.equal(run.status, 0, run.stderr);
    return this.withToken(name, admin ? 'admin' : 'write');
  }

  /** A client with a session cookie. */
  async signIn(username, password = PASSWORD) {
    const answer = await this.stranger.post('/session', { username, password });
    expect(200, answer);
    return new Client(this, { cookie: answer.headers['set-cookie'][0].split(';')[0] });
  }

  /** Rows from the database. Write only while the server is stopped. */
  sql(statement) {
    const mode = this.isRunning ? ['-readonly'] : [];
    const file = path.join(this.dataDir, 'sleetgarden.db');
    const output = execFileSync('sqlite3', [...mode, '-json', '-cmd', '.timeout 5000', file], {
      input: statement,
      maxBuffer: 1 << 28,
    });
    return JSON.parse(output.toString() || '[]');
  }

  count(rows) {
    return this.sql(`SELECT count(*) AS n FROM ${rows};`)[0].n;
  }

  /** How many descriptors the server holds of a file. */
  countOpen(file) {
    const folder = `/proc/${this.pid}/fd`;
    const { dev, ino } = fs.statSync(file);
    return fs
      .readdirSync(folder)
      .map((fd) => fs.statSync(`${folder}/${fd}`, { throwIfNoEntry: false }))
      .filter((open) => open?.dev === dev && open.ino === ino).length;
  }

  /** The paths of the files under a folder of the library. */
  files(folder) {
    const walk = (dir) =>
      fs.readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
        const file = path.join(dir, entry.name);
        return entry.isDirectory() ? walk(file) : [file];
      });
    return walk(path.join(this.dataDir, folder));
  }
}

/** Gives the appliance the runner's migrated database, as a library of its own. */
function copyEmptyDatabase(app, file) {
  fs.mkdirSync(app.dataDir, { mode: 0o700 });
  fs.copyFileSync(file, path.join(app.dataDir, 'sleetgarden.db'));
  app.sql(`PRAGMA synchronous = OFF; DELETE FROM meta WHERE name GLOB 'steady_*';
    UPDATE meta SET value = lower(hex(randomblob(16))) WHERE name = 'library_id';`);
}

/** A running appliance with no account yet. For a true first start, use `new Appliance`. */
export function startAppliance(t, settings = {}, options = {}) {
  const app = new Appliance(t, settings);
  if (process.env.EMPTY_DATABASE) copyEmptyDatabase(app, process.env.EMPTY_DATABASE);
  return app.start(options);
}

/** A running appliance, and a client of its member `ann`. */
export async function startWithMember(t, settings = {}, options = {}) {
  const app = await startAppliance(t, settings, options);
  return { app, ann: await app.addUser('ann') };
}
