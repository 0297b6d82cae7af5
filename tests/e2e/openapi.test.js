// The OpenAPI description says what the route table, the C tables and a real server say.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { after, before, describe, test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { PASSWORD, startAppliance } from '../support/appliance.js';
import { Client, expect } from '../support/client.js';
import { finalize, reserve, TUS, tusCreate, tusHead, tusPatch } from '../support/doors.js';
import { eicar, sha256, truncatedJpeg, uniqueJpeg, withTags } from '../support/fixtures.js';
import { findRoute, routeTable } from '../support/routes.js';
import { until } from '../support/wait.js';

const NOTHING = '01900000-0000-7000-8000-000000000000';
const SHARED_PROBLEMS = [400, 401, 403, 408, 413, 415, 429];

const read = (file) => fs.readFileSync(file, 'utf8');
const document = JSON.parse(read('data/openapi.json'));

/** Puts in place what each $ref names. */
function resolved(node) {
  if (Array.isArray(node)) return node.map(resolved);
  if (node === null || typeof node !== 'object') return node;
  const { $ref, ...rest } = node;
  const [, , kind, name] = $ref?.split('/') ?? [];
  const target = $ref ? document.components[kind][name] : {};
  assert.ok(target, `${$ref} names nothing`);
  const fields = Object.entries(rest).map(([key, value]) => [key, resolved(value)]);
  return { ...($ref && resolved(target)), ...Object.fromEntries(fields) };
}

/** The document lets objects gain fields; here one that it does not name is an error. */
function closed(schema, isPart = false) {
  const copy = { ...schema, ...(!isPart && { unevaluatedProperties: false }) };
  if (schema.items) copy.items = closed(schema.items);
  if (schema.properties) {
    const fields = Object.entries(schema.properties);
    copy.properties = Object.fromEntries(fields.map(([name, field]) => [name, closed(field)]));
  }
  for (const key of ['allOf', 'anyOf']) {
    if (schema[key]) copy[key] = schema[key].map((part) => closed(part, true));
  }
  return copy;
}

const ajv = addFormats(new Ajv({ strictTypes: false, code: { optimize: false } }));
const validators = new Map();

function validate(what, schema, value) {
  const key = JSON.stringify(schema);
  if (!validators.has(key)) validators.set(key, ajv.compile(closed(schema)));
  const check = validators.get(key);
  if (!check(value)) assert.fail(`${what}: ${JSON.stringify([check.errors, value])}`);
}

const operations = Object.entries(resolved(document.paths)).flatMap(
  ([path, { parameters: shared = [], ...methods }]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      parameters: [...shared, ...(operation.parameters ?? [])],
    })),
);

function checkRequest({ operationId, parameters, requestBody }, target, body, headers) {
  const query = new URL(target, 'http://localhost').searchParams;
  for (const name of query.keys()) {
    const isKnown = parameters.some((p) => p.in === 'query' && p.name === name);
    assert.ok(isKnown, `${operationId}: undocumented ?${name}=`);
  }
  for (const { name } of parameters.filter((p) => p.required && p.in !== 'path')) {
    assert.ok(query.has(name) || name.toLowerCase() in headers, `${operationId} needs no ${name}`);
  }
  if (body === undefined) return assert.ok(!requestBody?.required, `${operationId} needs no body`);
  const { content } = requestBody;
  if (Buffer.isBuffer(body)) return assert.ok(content[headers['content-type']] ?? content['*/*']);
  validate(`request of ${operationId}`, content['application/json'].schema, body);
}

function checkAnswer({ operationId, responses }, { status, headers, bytes, json }) {
  const what = `${status} of ${operationId}`;
  const response = responses[status] ?? (SHARED_PROBLEMS.includes(status) && responses.default);
  assert.ok(response, `${what}: undocumented status`);
  for (const [name, { required, schema }] of Object.entries(response.headers ?? {})) {
    const value = headers[name.toLowerCase()]?.toString();
    if (value === undefined) assert.ok(!required, `${what}: no ${name}`);
    else validate(`${name} in ${what}`, schema, schema.type === 'integer' ? Number(value) : value);
  }
  if (!response.content) return assert.equal(bytes.length, 0, `${what}: undocumented body`);
  const media = response.content[headers['content-type']?.split(';')[0]];
  assert.ok(media, `${what}: undocumented type ${headers['content-type']}`);
  if (json !== undefined && media.schema) validate(what, media.schema, json);
}

const seen = new Set();

/** Holds each answer against the document, and each request that succeeds. */
class CheckedClient extends Client {
  async request(method, target, body, headers = {}) {
    const operation = findRoute(operations, method, target);
    assert.ok(operation, `${method} ${target} is undocumented`);
    const answer = await super.request(method, target, body, headers);
    checkAnswer(operation, answer);
    if (answer.status < 400) checkRequest(operation, target, body, headers);
    seen.add(`${operation.operationId} ${answer.status}`);
    return answer;
  }
}

describe('the description and the source', () => {
  const shapeOf = ({ method, path }) => `${method} ${path.replace(/:\w+|\{\w+\}|\*/g, '{}')}`;

  test('they have the same routes', () => {
    assert.deepEqual(operations.map(shapeOf).sort(), routeTable.map(shapeOf).sort());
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
    };
    for (const route of routeTable) {
      const shape = shapeOf(route);
      const { security, requestBody, parameters } = operations.find((o) => shapeOf(o) === shape);
      const ways = security.flatMap(Object.entries).map((way) => way.join(':'));
      assert.equal(ways.join(' '), credentials[route.access], shape);
      const takesJson = requestBody?.content['application/json'] !== undefined;
      assert.equal(takesJson, /BODY_JSON|PASSWORD_STEPS/.test(route.steps), shape);
      const takesKey = parameters.some(({ name }) => name === 'Idempotency-Key');
      assert.equal(takesKey, /\.creates|UPLOAD_STEPS/.test(route.steps), shape);
    }
  });

  test('they have the same names for things, and the same version', () => {
    for (const [file, table, ...schemas] of [
      ['model/status.c', 'status_names', 'Status'],
      ['model/failure.c', 'reason_names', 'Reason'],
      ['model/failure.c', 'failure_class_names', 'FailureClass'],
      ['model/account.c', 'scope_names', 'Scope'],
      ['model/lane.c', 'consumer_names', 'Consumer'],
      ['model/event.c', 'event_type_names', 'EventType', 'InternalEventType'],
      ['api/issues.c', 'statuses', 'IssueStatus'],
      ['api/problem.c', 'problems', 'ErrorCode'],
    ]) {
      const [, rows] = read(`src/${file}`).match(RegExp(` ${table}\\[\\w*\\] = \\{([^;]*);`));
      const names = [...rows.matchAll(/"(\w+)"/g)].map(([, name]) => name);
      const listed = schemas.flatMap((name) => document.components.schemas[name].enum);
      assert.deepEqual(new Set(listed), new Set(names), table);
    }
    assert.ok(read('src/base/release.h').includes(`"${document.info.version}"`));
  });
});

describe('the description and a real server', () => {
  let receiverStatus = 204;
  const receiver = http.createServer((request, response) => {
    request.resume().on('end', () => response.writeHead(receiverStatus).end());
  });
  let receiverUrl;
  let app;
  let stranger;
  let boss;
  let ann;
  let photo;

  before(async () => {
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    receiverUrl = `http://127.0.0.1:${receiver.address().port}/`;
    app = await startAppliance(null, { alert_url: receiverUrl, max_post: '1M' });
    stranger = new CheckedClient(app);
    expect(200, await stranger.get('/session'));
    const first = { token: app.setupUrl.split('#')[1], username: 'boss', password: PASSWORD };
    const { headers } = await stranger.post('/setup', first);
    expect(403, await stranger.post('/setup', first));
    boss = new CheckedClient(app, { cookie: headers['set-cookie'][0].split(';')[0] });
    expect(201, await boss.post('/admin/users', { username: 'ann', admin: false }));
    const { token } = expect(201, await boss.post('/admin/tokens', { username: 'ann' }));
    ann = new CheckedClient(app, { authorization: `Bearer ${token}` });
    photo = await ann.add(withTags(uniqueJpeg(), '-DateTimeOriginal=2020:01:02 03:04:05'));
  });
  after(async () => {
    receiver.close();
    receiver.closeAllConnections();
    await app.close();
  });

  async function getAll(client, ...targets) {
    for (const target of targets) expect(200, await client.get(target));
  }

  test('the page, the downloads and the service', async () => {
    assert.deepEqual((await stranger.get('/openapi.json')).json, document);
    const files = ['/', '/admin', '/setup', '/assets/main.js', '/openapi.json'];
    for (const target of [...files, photo.thumbs.s, `${photo.originalUrl}?download=true`]) {
      const { etag } = (await ann.get(target)).headers;
      expect(304, await ann.get(target, { 'if-none-match': etag }));
    }
    expect(206, await ann.get(`${photo.originalUrl}?version=1`, { range: 'bytes=0-9' }));
    expect(416, await ann.get(photo.originalUrl, { range: 'bytes=99999999-' }));
    await getAll(boss, '/healthz', '/readyz', '/metrics', '/admin/migrations');
  });

  test('photos', async () => {
    const bytes = uniqueJpeg();
    for (const status of [202, 200]) {
      expect(status, await ann.request('PUT', '/photos/upload/a.jpg?modifiedAt=1000', bytes));
    }
    expect(200, await ann.upload(bytes));
    expect(413, await ann.post('/photos', undefined, { 'content-length': 1 << 30 }));
    await ann.add(eicar());
    const failed = await ann.add(truncatedJpeg());
    expect(202, await ann.post(`${failed.statusUrl}/retry`));
    expect(409, await ann.post(`${photo.statusUrl}/retry`));
    expect(204, await ann.delete(photo.statusUrl));
    await getAll(ann, '/photos?trash=true', '/photos?limit=1', '/photos?status=failed,rejected');
    expect(200, await ann.post(`${photo.statusUrl}/restore`));
    await ann.settled(failed.id);
    await getAll(ann, `${failed.statusUrl}/history`, `/photos?ids=${photo.id}`);
  });

  test('reservations and signals', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(ann, bytes, { replaces: photo.id, contentType: 'image/jpeg' });
    await getAll(ann, `/uploads/${upload.uploadId}`, `${photo.statusUrl}/versions`);
    await getAll(boss, `/admin/photos/${upload.uploadId}/history`);
    expect(409, await finalize(ann, upload));
    expect(403, await stranger.request('PUT', `${upload.uploadUrl}0`, bytes));
    expect(204, await stranger.request('PUT', upload.uploadUrl, bytes));
    const signal = { eventId: 'one', eventType: 'ObjectCreated', key: upload.storageKey };
    expect(202, await boss.post('/admin/signals', signal));
    expect(202, await finalize(ann, upload, { sha256: sha256(bytes) }));
    expect(422, await finalize(ann, upload, { sha256: sha256('other') }));
    expect(409, await ann.delete(`/uploads/${upload.uploadId}`));
    const unwanted = await reserve(ann, bytes, { commit: 'auto', modifiedAt: 1000 });
    expect(204, await ann.delete(`/uploads/${unwanted.uploadId}`));
  });

  test('tus', async () => {
    const bytes = uniqueJpeg();
    const path = await tusCreate(ann, bytes.length, { filename: 'a.jpg' });
    for (const target of ['/tus/', path]) expect(204, await stranger.request('OPTIONS', target));
    expect(412, await ann.post('/tus/'));
    expect(409, await tusPatch(ann, path, 1, bytes));
    const wrongSum = { 'upload-checksum': `md5 ${Buffer.alloc(16).toString('base64')}` };
    expect(460, await tusPatch(ann, path, 0, bytes, wrongSum));
    expect(204, await tusPatch(ann, path, 0, bytes.subarray(0, 10)));
    expect(200, await tusHead(ann, path));
    expect(204, await ann.delete(path, TUS));
    expect(410, await tusHead(ann, path));
  });

  test('issues, notifications and events', async () => {
    const report = { title: 'Sideways', description: 'It lies on its side.' };
    expect(201, await ann.post('/issues', report));
    expect(404, await ann.post('/issues', { ...report, photoId: NOTHING }));
    const { id } = expect(201, await ann.post('/issues', { ...report, photoId: photo.id }));
    expect(200, await boss.request('PATCH', `/issues/${id}`, { status: 'closed' }));
    await getAll(ann, '/issues?status=open', `/issues/${id}`, '/notifications');
    const note = await until(
      'the bell rings',
      async () => (await boss.get('/notifications')).data[0],
    );
    expect(204, await boss.post('/notifications/read', { upTo: note.id }));
    await getAll(ann, '/events', '/events?limit=1&wait=1', '/events?after=latest');
    expect(404, await ann.get(`/events?after=${NOTHING}`));

    const request = ann.start('GET', '/events', { accept: 'text/event-stream' }).end();
    const [{ statusCode, headers }] = await once(request, 'response');
    request.destroy();
    checkAnswer(findRoute(operations, 'GET', '/events'), { status: statusCode, headers });
  });

  test('accounts', async () => {
    const bob = { username: 'bob', password: PASSWORD };
    expect(401, await stranger.post('/session', bob));
    expect(201, await boss.post('/admin/users', bob));
    expect(409, await boss.post('/admin/users', { username: 'bob' }));
    expect(200, await stranger.post('/session', bob));
    expect(204, await stranger.delete('/session'));
    for (const quotaBytes of [1, null]) {
      expect(200, await boss.request('PATCH', '/admin/users/ann', { quotaBytes, disabled: false }));
      expect(quotaBytes ? 507 : 202, await ann.upload(uniqueJpeg()));
    }
    expect(409, await boss.delete('/admin/users/ann'));
    expect(204, await boss.delete('/admin/users/bob?deletePhotos=true'));
    for (const path of ['/tokens', '/admin/tokens']) {
      const body = { scope: 'read', name: 'frame', ...(path !== '/tokens' && { username: 'ann' }) };
      const key = { 'idempotency-key': path };
      const { id } = expect(201, await boss.post(path, body, key));
      assert.equal(expect(201, await boss.post(path, body, key)).token, null);
      expect(422, await boss.post(path, { ...body, name: 'other' }, key));
      await getAll(boss, path, '/admin/users', '/session');
      expect(204, await boss.delete(`${path}/${id}`));
    }
  });

  test('webhooks and alerts', async () => {
    expect(201, await boss.post('/admin/webhooks', { url: receiverUrl, events: ['PhotoExpired'] }));
    const { id } = expect(201, await boss.post('/admin/webhooks', { url: receiverUrl }));
    await getAll(boss, '/admin/webhooks');
    for (const status of [502, 200]) {
      receiverStatus = status;
      expect(status, await boss.post(`/admin/webhooks/${id}/test`));
      expect(status, await boss.post('/admin/alerts/test'));
    }
    expect(204, await boss.delete(`/admin/webhooks/${id}`));
  });

  test('dead letters, pauses and care', async () => {
    await ann.add(truncatedJpeg());
    const [{ id }] = expect(200, await boss.get('/admin/dlq?class=PERMANENT'));
    expect(200, await boss.post('/admin/dlq/replay', { all: true, limit: 1, dryRun: true }));
    expect(200, await boss.post('/admin/dlq/discard', { ids: [id], reason: 'damaged' }));
    expect(409, await boss.post('/admin/dlq/replay', { ids: [id] }));
    expect(404, await boss.post('/admin/dlq/replay', { ids: [NOTHING] }));
    expect(200, await boss.post('/admin/pause', { name: 'uploads', reason: 'backup' }));
    expect(503, await ann.upload(uniqueJpeg()));
    expect(503, await stranger.get('/readyz'));
    await getAll(boss, `/admin/dlq/${id}`, '/admin/status', '/admin/drain?wait=30', '/admin/audit');
    expect(200, await boss.post('/admin/resume', { name: 'all' }));
    for (const file of app.files('.')) if (file.endsWith('.webp')) fs.rmSync(file);
    assert.ok(expect(200, await boss.post('/admin/fsck?repair=false')).findings.length > 0);
    expect(200, await boss.post('/admin/reconcile'));
    expect(202, await boss.post('/admin/rerender'));
  });

  test('every operation for a stranger, and for an id or a body that is wrong', async () => {
    for (const { method, path, security, requestBody } of operations) {
      const target = path.replace('{file}', 's.webp').replace(/\{\w+\}/, NOTHING);
      if (security.length === 0) continue;
      expect(401, await stranger.request(method, target, undefined, TUS));
      if (path.includes('{id}') && !requestBody?.required) {
        expect(404, await boss.request(method, target, undefined, TUS));
      } else if (requestBody?.content['application/json']) {
        expect(400, await boss.request(method, target, []));
      }
    }
  });

  test('an answer or a request that departs from the description is caught', async () => {
    const operation = findRoute(operations, 'GET', photo.statusUrl);
    const answer = await ann.get(photo.statusUrl);
    const withFields = (fields) => ({ json: { data: { ...answer.data, ...fields } } });
    for (const [change, complaint] of [
      [withFields({ extra: 1 }), /unevaluatedProperty":"extra/],
      [withFields({ thumbs: { ...photo.thumbs, xl: '' } }), /unevaluatedProperty":"xl/],
      [withFields({ size: undefined }), /missingProperty":"size/],
      [withFields({ createdAt: null }), /must be string/],
      [withFields({ status: 'lost' }), /allowed values/],
      [{ status: 201 }, /undocumented status/],
      [{ headers: { 'content-type': 'text/plain' } }, /undocumented type/],
    ]) {
      assert.throws(() => checkAnswer(operation, { ...answer, ...change }), complaint);
    }
    await assert.rejects(ann.get('/photos?colour=red'), /undocumented \?colour/);
    await assert.rejects(ann.post('/notifications/read', { colour: 'red' }), /"colour"/);
  });

  test('every success of every operation has been seen', () => {
    const successes = operations.flatMap(({ operationId, responses }) => {
      const statuses = Object.keys(responses).filter((status) => status < 400);
      assert.ok(statuses.length > 0, operationId);
      return statuses.map((status) => `${operationId} ${status}`);
    });
    assert.deepEqual(
      successes.filter((success) => !seen.has(success)),
      [],
    );
  });
});
