// Clients that misbehave, many at a time.
import net from 'node:net';

const FROM = '127.0.0.2';
const AT_ONCE = 100; // well within the listener's backlog

export function headOf(method, path, headers = {}) {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${method} ${path} HTTP/1.1\r\nHost: localhost\r\n${lines.join('')}\r\n`;
}

/** Connections to an appliance that read nothing. */
export class Crowd {
  sockets = [];

  constructor(appliance) {
    this.port = Number(appliance.port);
  }

  /** Opens `count` more, which each say `text`. With `drip`, they add it once a second. */
  async add(count, text = '', drip = undefined) {
    const connect = () =>
      new Promise((resolve) => {
        const socket = net
          .connect({ port: this.port, host: '127.0.0.1', localAddress: FROM })
          .pause();
        const timer = drip && setInterval(() => socket.write(drip), 1000);
        socket.on('connect', resolve).on('error', resolve).write(text);
        socket.on('close', () => clearInterval(timer));
        this.sockets.push(socket);
      });
    for (let left = count; left > 0; left -= AT_ONCE) {
      await Promise.all(Array.from({ length: Math.min(left, AT_ONCE) }, connect));
    }
  }

  leave() {
    for (const socket of this.sockets.splice(0)) socket.destroy();
  }
}
