// What may stand between a browser and an appliance. Each listens on loopback and gives its `port`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { launchApart } from './appliance.js';
import { Client } from './client.js';
import { until } from './wait.js';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

export async function freePort() {
  const placeholder = net.createServer();
  const port = await listen(placeholder);
  await once(placeholder.close(), 'close');
  return port;
}

/** `configure` is given the folder, and returns the contents of the `http` block. */
export async function runNginx(configure) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-nginx-'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  const config = `daemon off; master_process off; pid nginx.pid; error_log stderr emerg; events {}

    http {
      access_log off; ${temporary.map((kind) => `${kind}_temp_path temp;`).join(' ')}
      ${configure(folder)}
    }`;
  fs.writeFileSync(path.join(folder, 'nginx.conf'), config);

  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = launchApart(['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env });
  await until('nginx listens', () => {
    assert.equal(nginx.status, undefined, nginx.stderr);
    return fs.existsSync(path.join(folder, 'nginx.pid'));
  });
  return async () => {
    nginx.child.kill();
    await nginx.ended;
    fs.rmSync(folder, { recursive: true });
  };
}

/** Real nginx with its defaults, so it passes on only whole requests, and with `directives`. */
export async function startNginx(t, upstream, directives) {
  const port = await freePort();
  const stop = await runNginx(
    () => `proxy_set_header Host $http_host; ${directives}
      server { listen 127.0.0.1:${port}; location / { proxy_pass http://127.0.0.1:${upstream.port}; } }`,
  );
  t.after(stop);
  return { port };
}

/** Real nginx on a file of contrib/nginx/, after `edit`. The caller calls `stop`. */
export async function startNginxExample(name, upstream, { port, edit }) {
  const example = fs.readFileSync(path.join('contrib/nginx', name), 'utf8');
  const [, host] = example.match(/server_name (\S+);/);
  let ca;
  const stop = await runNginx((folder) => {
    const key = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem';
    const request = `req -x509 ${key} -out fullchain.pem -subj /CN=${host}`;
    execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'pipe' });
    ca = fs.readFileSync(path.join(folder, 'fullchain.pem'));
    return edit(example)
      .replace('listen 443', `listen 127.0.0.1:${port}`)
      .replaceAll('http://127.0.0.1:8420', upstream.url)
      .replaceAll(/\/etc\/letsencrypt\/live\/[^/]+|\/var\/cache/g, folder);
  });
  return { host, port, ca, stop, url: `https://${host}:${port}` };
}

/** A client of such an example. It comes from an address of its own, which is not the proxy's. */
export class Outsider extends Client {
  static ADDRESS = '127.0.0.9';

  start(method, target, headers = {}) {
    const { host, port, ca, url } = this.appliance;
    return https.request({
      ...{ host: '127.0.0.1', port, servername: host, ca, agent: false },
      localAddress: Outsider.ADDRESS,
      method,
      path: target.replace(url, ''),
      headers: { host: `${host}:${port}`, ...this.headers, ...headers },
    });
  }
}

/** A TCP line that fails on demand. Set its fields at any time. */
export class Line {
  /** What browsers have sent through it. */
  sentBytes = 0;
  /** The line goes down when `sentBytes` passes this, until mend(). */
  breaksAt = Infinity;
  /** The connection that takes `sentBytes` past this stays open, but carries nothing more. */
  fallsSilentAt = Infinity;
  /** A request with more bytes is cut off, as by a short timeout on a slow link. */
  longestRequest = Infinity;
  /** Answers that match are lost, and their connection with them. */
  loses = null;

  #sockets = new Set();

  static async open(t, upstream) {
    const line = new Line();
    const server = net.createServer({ noDelay: true }, (near) => line.#carry(near, upstream.port));
    line.port = await listen(server);
    t.after(() => {
      server.close();
      line.#cutAll();
    });
    return line;
  }

  get isDown() {
    return this.sentBytes > this.breaksAt;
  }

  mend() {
    this.breaksAt = Infinity;
  }

  #cutAll() {
    for (const socket of this.#sockets) socket.destroy();
  }

  #carry(near, port) {
    if (this.isDown) return near.destroy();
    const far = net.connect({ port, host: '127.0.0.1', noDelay: true });
    const cut = () => [near, far].map((socket) => socket.destroy());
    let requestBytes = 0;

    near.on('data', (bytes) => {
      this.sentBytes += bytes.length;
      requestBytes += bytes.length;
      if (this.sentBytes > this.fallsSilentAt) {
        this.fallsSilentAt = Infinity;
        near.unpipe(far).pause();
      }
      if (this.isDown) this.#cutAll();
      else if (requestBytes > this.longestRequest) cut();
    });
    far.on('data', (bytes) => {
      requestBytes = 0;
      if (this.loses?.test(bytes.toString('latin1'))) cut();
    });
    for (const socket of [near, far]) {
      this.#sockets.add(socket.on('error', cut).on('close', () => this.#sockets.delete(socket)));
    }
    return near.pipe(far).pipe(near);
  }
}
