// Every API route refuses the parameters and fields that it does not know, and takes all that its
// description names.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { guestOf } from '../../support/links.js';
import { operations } from '../../support/openapi.js';
import { CommandLine } from '../../support/routes.js';

const UNKNOWN = /There is no (parameter|field)/;
const LENIENT = [
  /^OPTIONS /,
  /^GET \/(|admin|setup|app\/.*|assets\/.*|openapi\.json|healthz|readyz)$/,
  /^GET \/(thumbs|cdn)\/|qr\.svg$/,
  /^GET \/s\/\{token\}(|\/thumbs\/.*|\/zips\/.*|.*\/original|.*\/playback|.*\/preview)$/,
  /^GET \/(invitation|oidc\/callback|manifest\.webmanifest|service-worker\.js)$/,
];
const isStrict = ({ method, path }) => !LENIENT.some((kind) => kind.test(`${method} ${path}`));
const schemaOf = ({ requestBody }) => requestBody?.content['application/json']?.schema;
const fieldsOf = (schema) => [
  ...Object.keys(schema.properties ?? {}),
  ...(schema.allOf ?? []).flatMap(fieldsOf),
];

describe('unknown input', () => {
  let app;
  let ann;
  let guest;
  let photo;

  /** Sends the operation as someone who may use it. Its ids name nothing. */
  function send({ method, path, tags }, query, body) {
    const target = path.replace('/s/{token}', guest.prefix).replace(/\{\w+\}/g, 'none') + query;
    const caller = path.startsWith('/s/') ? guest : ann;
    const client = tags.includes('commands') ? new CommandLine(app) : caller;
    return client.request(method, target, body, { 'tus-resumable': '1.0.0' });
  }

  before(async () => {
    app = await startAppliance(undefined, { rate_limit: 0 });
    await app.addUser('ann', { admin: true, password: true });
    ann = await app.signIn('ann');
    photo = await ann.addReady(uniqueJpeg());
    const album = expect(201, await ann.post('/albums', { title: 'A', photoIds: [photo.id] }));
    const link = expect(201, await ann.post('/shares', { albumId: album.id, allowUpload: true }));
    guest = await guestOf(app, link, 'Gus');
  });
  after(() => app.close());

  test('each route refuses a parameter, and no documented one', async () => {
    for (const operation of operations.filter(isStrict)) {
      const names = operation.parameters.filter((p) => p.in === 'query').map((p) => p.name);
      const answer = await send(operation, `?${[...names, 'stray'].join('&')}=1`);
      assert.equal(answer.status, 400, operation.operationId);
      if (operation.method === 'HEAD') continue;
      assert.match(answer.json.detail, /no parameter \?stray=/, operation.operationId);
    }
  });

  test('each route refuses a field, and no documented one', async () => {
    const takesNoFile = (o) => !o.requestBody || schemaOf(o);
    // Routes that first look for an upload answer 404 before they read a body.
    const hasBody = (o) =>
      o.method !== 'HEAD' && !/\/tus|^cancelUpload/.test(o.operationId + o.path);
    for (const operation of operations.filter(isStrict).filter(takesNoFile).filter(hasBody)) {
      const names = [...fieldsOf(schemaOf(operation) ?? {}), 'stray'];
      const answer = await send(operation, '', Object.fromEntries(names.map((n) => [n, null])));
      assert.equal(answer.status, 400, operation.operationId);
      assert.match(answer.json.detail, /no field "stray"/, operation.operationId);
    }
  });

  test('the refusal names what was probably meant, and nothing is done', async () => {
    const discard = { all: true, reason: 'test', dryrun: true };
    expectProblem(400, /nearest is "dryRun"/, await ann.post('/admin/dlq/discard', discard));
    expectProblem(400, /nearest is \?favourite=/, await ann.get('/photos?favorite=true'));
    expectProblem(400, /JSON body/, await ann.post('/admin/dlq/replay?dryRun=true', { all: true }));
    const misplaced = await ann.request('DELETE', `/photos/${photo.id}`, { permanent: true });
    expectProblem(400, /belongs in the address/, misplaced);
    assert.equal(expect(200, await ann.get(`/photos/${photo.id}`)).deletedAt, null);
  });

  test('a stranger is asked to sign in first', async () => {
    const answer = await app.stranger.get('/photos?stray=1');
    expect(401, answer);
    assert.doesNotMatch(answer.json.detail, UNKNOWN);
  });

  test('pages, links and thumbnails ignore what others add to their address', async () => {
    const shared = guest.prefix;
    for (const path of [
      ...['/', '/app/albums', '/assets/main.js', '/healthz', `/thumbs/${photo.id}/s.webp`],
      ...[shared, `${shared}/thumbs/${photo.id}/s.webp`, `${shared}/photos/${photo.id}/original`],
    ]) {
      expect(200, await ann.get(`${path}?fbclid=x&utm_source=y`));
    }
  });
});
