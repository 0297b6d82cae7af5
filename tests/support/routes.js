// The route table of the server, read from its source, and the client of its Unix socket.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import { Client } from './client.js';

const rows = fs.readFileSync('src/api/routes.c', 'utf8').match(/^\s*\{".*/gm);

/** Each route: {method, path, access, steps}, where `steps` is the rest of its row. */
export const routeTable = rows.map((row) => {
  const fields = row.match(/"(\w+)",\s*"(\S+)",\s*(\w+),(.*)/);
  assert.ok(fields, `unreadable route: ${row}`);
  const [, method, path, access, steps] = fields;
  return { method, path, access, steps };
});

/** The first of `routes` that takes a request, as the server's router would choose. */
export function findRoute(routes, method, target) {
  const { pathname } = new URL(target, 'http://localhost');
  const patternOf = (path) => path.replace(/\*|\{key\}/, '.+').replace(/:\w+|\{\w+\}/g, '[^/]+');
  return routes.find(
    (route) => route.method === method && RegExp(`^${patternOf(route.path)}/?$`).test(pathname),
  );
}

/** Calls the routes as the commands do. */
export class CommandLine extends Client {
  start(method, path, headers) {
    const socketPath = `${this.appliance.dataDir}/sleetgarden.sock`;
    return http.request({ socketPath, method, path, headers, agent: false });
  }
}
