// A small case of each kind of abuse that `make stress` tries at full size.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { withoutDescriptors } from '../../stress/abuses.js';
import { judge } from '../../stress/flatness.js';
import { Library } from '../../stress/library.js';
import { answerOf, expect } from '../../support/client.js';
import { Crowd, headOf } from '../../support/crowds.js';
import { times } from '../../support/sources.js';
import { until } from '../../support/wait.js';

describe('under overload', () => {
  const library = new Library();
  before(() => library.open(1, { client_timeout: '10m', max_connections: 400 }));
  after(() => library.app.close());

  async function gather(t, count, text) {
    const crowd = new Crowd(library.app);
    t.after(() => crowd.leave());
    await crowd.add(count, text);
    for (const socket of crowd.sockets) socket.resume(); // to see the end
    return crowd;
  }

  const untilSomeAreCutOff = (crowd) =>
    until('some are cut off', () => crowd.sockets.some((socket) => socket.destroyed));

  test('clients that stall with large bodies are cut off before memory runs out', async (t) => {
    const head = headOf('POST', '/albums', { ...library.rex.headers, 'content-length': 250_000 });
    await untilSomeAreCutOff(await gather(t, 150, head + ' '.repeat(240_000)));
    await library.useAsAnn();
  });

  test('at the limit of connections, one that has stalled in a body is closed', async (t) => {
    const crowd = await gather(t, 400, headOf('POST', '/session', { 'content-length': 100 }));
    expect(200, await library.ann.get('/photos'));
    await untilSomeAreCutOff(crowd);
  });

  test('a commit reaches every waiting request, though there are more than one round wakes', async () => {
    const { ann } = library;
    const { last } = (await ann.get('/events?after=latest')).json;
    const answers = [];
    await times(100, (i) => {
      const request = ann.start('GET', `/events?after=${last}&wait=60`);
      answers[i] = answerOf(request);
      return new Promise((resolve) => request.end(resolve));
    });
    let left = answers.length;
    for (const answer of answers) answer.then(() => left--);
    await library.useAsAnn();
    await until('all are answered', () => left === 0);
    for (const answer of answers) assert.ok(expect(200, await answer).length > 0);
  });

  test('without descriptors, uploads are told to come back and no job is charged', async () => {
    for (const lane of ['scan', 'render']) await withoutDescriptors(library, lane);
  });
});

test('the soak tells growth from warming up and from noise', () => {
  const isFlat = (at) =>
    judge(
      Array.from({ length: 100 }, (_, i) => at(i)),
      { slack: 2, ceiling: 50 },
    ).isFlat;
  assert.ok(isFlat((i) => Math.min(i, 20) + (i % 10 === 0 ? 20 : 0)));
  assert.ok(!isFlat((i) => 20 + i / 10));
  assert.ok(!isFlat((i) => (i === 60 ? 51 : 20)));
});
