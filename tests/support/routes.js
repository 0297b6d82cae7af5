// The route table of the server, read from its source.
import assert from 'node:assert/strict';
import fs from 'node:fs';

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
  const patternOf = (path) => path.replace(/:\w+|\{\w+\}/g, '[^/]+').replace('*', '.+');
  return routes.find(
    (route) => route.method === method && RegExp(`^${patternOf(route.path)}/?$`).test(pathname),
  );
}
