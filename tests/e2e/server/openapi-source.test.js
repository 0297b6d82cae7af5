// The OpenAPI description says what the route table and the other C tables say.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { document, operations } from '../../support/openapi.js';
import { routeTable } from '../../support/routes.js';

const read = (file) => fs.readFileSync(file, 'utf8');

const shapeOf = ({ method, path }) => `${method} ${path.replace(/:\w+|\{\w+\}|\*/g, '{}')}`;
// OpenAPI has no way to name WebDAV's methods, so all of /dav is left to dav.test.js.
const routes = routeTable.filter(({ path }) => !path.startsWith('/dav'));

test('the description and the source have the same routes', () => {
  assert.deepEqual(operations.map(shapeOf).sort(), routes.map(shapeOf).sort());
  assert.equal(new Set(operations.map((o) => o.operationId)).size, operations.length);
});

test('each route has its scopes, its JSON body and its Idempotency-Key', () => {
  const credentials = {
    ANYONE: '',
    MAY_UPLOAD: 'token:upload token:write token:admin session:',
    MAY_SEE_STATUS: 'token:upload token:read token:write token:admin session:',
    MAY_READ: 'token:read token:write token:admin session:',
    MAY_EDIT: 'token:write token:admin session:',
    MAY_SEE_METRICS: 'token:metrics token:admin session:admin',
    MAY_ADMINISTER: 'token:admin session:admin',
    MAY_MANAGE_OWN_TOKENS: 'session:',
    MAY_MANAGE_ALL_TOKENS: 'session:admin',
    MAY_OPEN_LINK: '',
    MAY_VISIT_LINK: 'linkPassword:',
    MAY_BE_GUEST: 'guest:',
    MAY_HANDLE_FILES: '',
  };
  for (const route of routes) {
    const shape = shapeOf(route);
    const { security, tags, requestBody, parameters } = operations.find(
      (o) => shapeOf(o) === shape,
    );
    const ways = security.flatMap(Object.entries).map((way) => way.join(':'));
    assert.equal(ways.join(' '), credentials[route.access], shape);
    assert.equal(tags.includes('commands'), route.access === 'MAY_HANDLE_FILES', shape);
    const takesJson = requestBody?.content['application/json'] !== undefined;
    assert.equal(takesJson, /BODY_JSON|PASSWORD_STEPS/.test(route.steps), shape);
    const takesKey = parameters.some(({ name }) => name === 'Idempotency-Key');
    assert.equal(takesKey, /\.creates|UPLOAD_STEPS/.test(route.steps), shape);
  }
});

test('the description and the source have the same names for things, and the same version', () => {
  for (const [file, table, ...schemas] of [
    ['model/status.c', 'status_names', 'Status'],
    ['model/failure.c', 'reason_names', 'Reason'],
    ['model/failure.c', 'failure_class_names', 'FailureClass'],
    ['model/account.c', 'scope_names', 'Scope'],
    ['model/lane.c', 'consumer_names', 'Consumer'],
    ['model/event.c', 'event_type_names', 'EventType', 'InternalEventType'],
    ['api/accounts/issues.c', 'statuses', 'IssueStatus'],
    ['api/core/problem.c', 'problems', 'ErrorCode'],
  ]) {
    const [, rows] = read(`src/${file}`).match(RegExp(` ${table}\\[\\w*\\] = \\{([^;]*);`));
    const names = [...rows.matchAll(/"(\w+)"/g)].map(([, name]) => name);
    const listed = schemas.flatMap((name) => document.components.schemas[name].enum);
    assert.deepEqual(new Set(listed), new Set(names), table);
  }
  assert.ok(read('src/base/release.h').includes(`"${document.info.version}"`));
});
