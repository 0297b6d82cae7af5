// The OpenAPI description says what the route table and the other C tables say.
// Runs on: release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { document, operations } from '../../support/openapi.js';
import { routeTable, tables } from '../../support/routes.js';

const { schemas } = document.components;
const shapeOf = ({ method, path }) => `${method} ${path.replace(/:\w+|\{\w+\}|\*/g, '{}')}`;
// OpenAPI has no way to name WebDAV's methods, so WebDAV and Nextcloud's protocol are left out.
const WEBDAV = /^\/(dav|remote\.php|ocs)\b/;
const routes = routeTable.filter(({ path }) => !WEBDAV.test(path) && !path.includes('.php'));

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
    assert.equal(takesJson, route.takesJson, shape);
    const takesKey = parameters.some(({ name }) => name === 'Idempotency-Key');
    assert.equal(takesKey, route.creates, shape);
  }
});

test('a route has the traits of the others under its prefix', () => {
  for (const route of routeTable) {
    const shape = shapeOf(route);
    assert.equal(route.isForAdmins, route.path.startsWith('/admin/'), shape);
    assert.equal(route.hasLinkToken, route.path.startsWith('/s/:token'), shape);
    assert.equal(route.takesBasicAuth, WEBDAV.test(route.path), shape);
    assert.equal(route.allowsMethodOverride, route.path.includes('/tus'), shape);
  }
});

test('the description and the source have the same names for things, and the same version', () => {
  for (const [name, values] of Object.entries(tables.names)) {
    const internal = name === 'EventType' ? ['ObjectCreated'] : [];
    assert.deepEqual(new Set([...schemas[name].enum, ...internal]), new Set(values), name);
  }
  assert.equal(document.info.version, tables.version);
});

test('the description has the statuses of an issue that the server offers', async (t) => {
  const { ann } = await startWithMember(t);
  const { detail } = (await ann.get('/issues?status=none')).json;
  assert.ok(detail.endsWith(`: ${schemas.IssueStatus.enum.join(', ')}.`), detail);
});
