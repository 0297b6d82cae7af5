// The server's own tables, as tests/programs/tables.c prints them, and a client of its Unix socket.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { relative } from 'node:path';
import { build, isTestBuild, program } from './appliance.js';
import { Client } from './client.js';

/** `make test` builds the printer. A file that is run by hand after a plain `make` builds it here. */
function printTables() {
  const printer = `${build}/programs/tables`;
  const builtMs = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (builtMs(printer) < builtMs(program)) {
    const kind = fs.readFileSync(program).includes('__asan_init') ? 'SANITIZE=1' : 'FAULTS=1';
    const flags = [`BUILD=${relative('.', build)}`, ...(isTestBuild ? [kind] : [])];
    execFileSync('make', [...flags, relative('.', printer)]);
  }
  return execFileSync(printer, { encoding: 'utf8' });
}

/** {version, routes, names}, where `names` has the values of each enum by its OpenAPI name. */
export const tables = JSON.parse(printTables());
export const routeTable = tables.routes;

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
