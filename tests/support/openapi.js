// Checks requests and answers against data/openapi.json.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { findRoute } from './routes.js';

const SHARED_PROBLEMS = [400, 401, 403, 408, 413, 415, 429];

export const document = JSON.parse(fs.readFileSync('data/openapi.json', 'utf8'));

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

export const operations = Object.entries(resolved(document.paths)).flatMap(
  ([path, { parameters: shared = [], ...methods }]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      parameters: [...shared, ...(operation.parameters ?? [])],
    })),
);

export function checkRequest({ operationId, parameters, requestBody }, target, body, headers) {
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

export function checkAnswer({ operationId, responses }, { status, headers, bytes, json }) {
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

/** "operationId status" of each answer that has been checked. */
export const seen = new Set();

/** Holds each of the client's answers against the document, and each request that succeeds. */
export function checked(client) {
  const send = client.request.bind(client);
  client.request = async (method, target, body, headers = {}) => {
    const path = target.startsWith('/s/') ? target : (client.prefix ?? '') + target;
    const operation = findRoute(operations, method, path);
    assert.ok(operation, `${method} ${path} is undocumented`);
    const answer = await send(method, path, body, headers);
    checkAnswer(operation, answer);
    if (answer.status < 400) checkRequest(operation, path, body, headers);
    seen.add(`${operation.operationId} ${answer.status}`);
    return answer;
  };
  return client;
}
