// What may stand between a browser and an appliance. Each listens on loopback and gives its `port`.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { launch } from './appliance.js';
import { until } from './wait.js';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Real nginx with its defaults, so it passes on only whole requests, and with `directives`. */
export async function startNginx(t, upstream, directives) {
  const placeholder = net.createServer();
  const port = await listen(placeholder);
  await once(placeholder.close(), 'close');

  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-nginx-'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  const config = `daemon off; master_process off; pid nginx.pid; error_log stderr emerg; events {}
    http {
      access_log off; ${temporary.map((kind) => `${kind}_temp_path temp;`).join(' ')}
      proxy_set_header Host $http_host; ${directives}
      server { listen 127.0.0.1:${port}; location / { proxy_pass http://127.0.0.1:${upstream.port}; } }
    }`;
  fs.writeFileSync(path.join(folder, 'nginx.conf'), config);

  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = launch(['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env });
  t.after(async () => {
    nginx.child.kill();
    await nginx.ended;
    fs.rmSync(folder, { recursive: true });
  });
  await until('nginx listens', () => {
    assert.equal(nginx.status, undefined, nginx.stderr);
    return fs.existsSync(path.join(folder, 'nginx.pid'));
  });
  return { port };
}

/** A TCP line that fails on demand. Set its fields at any time. */
export class Line {
  /** What browsers have sent through it. */
  sentBytes = 0;
  /** The line goes down when `sentBytes` passes this, until mend(). */
  breaksAt = Infinity;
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
