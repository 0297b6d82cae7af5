// Runs on: release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Webhook } from 'standardwebhooks';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { checkEvent, Receiver, report } from '../../support/receivers.js';
import { until } from '../../support/wait.js';

const titles = (events) => events.map(({ payload }) => payload.title);

test('webhooks', async (t) => {
  const { app, ann } = await startWithMember(t, { delivery_retry_delays: '10ms,10ms' });
  const root = await app.addUser('root', { admin: true });
  const deadLetters = async () => expect(200, await root.get('/admin/dlq'));
  const failures = (lane) => app.log.filter((line) => line.consumer === lane && line.error).length;

  async function subscribe(t, events = ['IssueCreated'], locate = (url) => url) {
    const receiver = await Receiver.open(t);
    const body = { url: locate(receiver.url), events };
    const hook = expect(201, await root.post('/admin/webhooks', body));
    t.after(() => root.delete(`/admin/webhooks/${hook.id}`));
    return { receiver, hook };
  }

  await t.test('only admins set them up, and bad input is named', async (t) => {
    const { receiver, hook } = await subscribe(t);
    expect(403, await ann.get('/admin/webhooks'));
    expect(403, await ann.post('/admin/webhooks', { url: receiver.url }));
    expect(403, await ann.post(`/admin/webhooks/${hook.id}/test`));
    expect(403, await ann.delete(`/admin/webhooks/${hook.id}`));
    const add = (fields) => root.post('/admin/webhooks', { url: receiver.url, ...fields });
    expectProblem(400, /URL/, await add({ url: `ftp://${receiver.host}` }));
    const discord = `${receiver.url}/api/webhooks/123456789012345678/token`;
    expectProblem(400, /alert_url/, await add({ url: discord }));
    for (const events of [[], 'PhotoReady', [7], ['Nothing'], ['ScanRequested']]) {
      expectProblem(400, /event type/, await add({ events }));
    }
  });

  await t.test('public events arrive signed, with their chain of causes', async (t) => {
    const all = await subscribe(t, null);
    const some = await subscribe(t, ['PhotoReady']);
    expect(202, await ann.upload(uniqueJpeg(), 'a.jpg', { 'x-correlation-id': 'trace-1234' }));
    const events = await all.receiver.accepts(3);
    assert.deepEqual(
      events.map((event) => checkEvent(event).eventType),
      ['PhotoCommitted', 'PhotoScanned', 'PhotoReady'],
    );
    for (const { body, headers, json } of all.receiver.requests) {
      assert.deepEqual(new Webhook(all.hook.secret).verify(body, headers), json);
      assert.throws(() => new Webhook(some.hook.secret).verify(body, headers));
      assert.equal(headers['webhook-id'], json.eventId);
      assert.equal(headers['x-correlation-id'], 'trace-1234');
      assert.equal(json.correlationId, 'trace-1234');
    }
    assert.equal(events[1].causationId, events[0].eventId);
    assert.equal(events[2].causationId, events[1].eventId);
    assert.deepEqual(await some.receiver.accepts(1), [events[2]]);
  });

  await t.test('each attempt is signed afresh', async (t) => {
    const { receiver, hook } = await subscribe(t);
    const stamp = ({ headers }) => headers['webhook-timestamp'];
    receiver.answer = (seen) => (stamp(seen) > stamp(receiver.requests[0] ?? seen) ? 200 : 503);
    await report(ann, 'again');
    const [event] = await receiver.accepts(1);
    for (const { body, headers } of receiver.requests) {
      assert.deepEqual(new Webhook(hook.secret).verify(body, headers), event);
      assert.equal(headers['webhook-id'], event.eventId);
    }
  });

  await t.test('a refused event dies alone, leaks no secret and is replayed', async (t) => {
    const path = '/in/hush0123456789abcdef?token=hush';
    const locate = (url) => url.replace('//', '//me:hush@') + path;
    const { receiver, hook } = await subscribe(t, null, locate);
    receiver.answer = ({ json }) => (json.payload.title === 'good' ? 200 : 307);
    await report(ann, 'bad', { 'x-correlation-id': 'trace-5678' });
    await report(ann, 'good');
    await until('it and its announcement die', async () => (await deadLetters()).length === 2);
    assert.deepEqual(titles(receiver.accepted), ['good']);
    assert.deepEqual(new Set(receiver.requests.map(({ url }) => url)), new Set([path]));
    assert.equal(app.count("outbox WHERE type = 'DeadLetterAdded'"), 1);

    const letter = (await deadLetters()).find(({ event }) => event.payload.title === 'bad');
    assert.equal(letter.attempts, 3);
    assert.match(letter.error, /307/);
    const news = checkEvent(receiver.requests.at(-1).json);
    assert.equal(news.payload.deadLetterId, letter.id);
    assert.equal(news.causationId, letter.event.eventId);
    assert.equal(news.correlationId, 'trace-5678');

    const paths = ['webhooks', 'audit', 'dlq', 'status', `dlq/${letter.id}`];
    const answers = await Promise.all(paths.map((path) => root.get(`/admin/${path}`)));
    for (const shown of [app.server.stderr, ...answers.map(({ bytes }) => String(bytes))]) {
      assert.doesNotMatch(shown, /hush|whsec_/);
    }
    assert.equal(hook.url, `${receiver.url}/in/***`);

    receiver.answer = () => 200;
    await app.admin('dlq', 'replay', letter.id);
    assert.deepEqual((await receiver.accepts(2))[1], letter.event);
  });

  await t.test('an event that a live receiver never answers dies too', async (t) => {
    const { receiver } = await subscribe(t);
    receiver.answer = ({ json }) => (json.payload.title === 'bad' ? 'hang up' : 200);
    await report(ann, 'bad');
    const letter = await until('it is a dead letter', async () => {
      const count = receiver.accepted.length;
      await report(ann, 'good');
      await receiver.accepts(count + 1);
      return (await deadLetters())[0];
    });
    assert.equal(letter.event.payload.title, 'bad');
  });

  await t.test('Retry-After holds back every event for that receiver', async (t) => {
    for (const status of [429, 500]) {
      const { receiver } = await subscribe(t);
      const moments = [];
      receiver.answer = ({ response }) => {
        response.setHeader('retry-after', '1');
        return moments.push(performance.now()) === 1 ? status : 200;
      };
      await report(ann, 'first');
      await report(ann, 'second');
      await receiver.accepts(2);
      assert.ok(moments[1] - moments[0] >= 990, `${status}: ${moments}`);
    }
  });

  await t.test('a receiver that refuses everything is called down', async (t) => {
    const { receiver } = await subscribe(t);
    const warning = async () =>
      (await app.admin('status')).warnings.find(({ code }) => code === 'receiver_down');
    receiver.answer = () => 404;
    for (const title of ['one', 'two']) await report(ann, title);
    assert.match((await until('it is down', warning)).message, /answered 404/);
    receiver.answer = () => 200;
    await report(ann, 'three');
    await until('it is back', async () => !(await warning()));
  });

  await t.test('410 pauses the webhook and keeps its events', async (t) => {
    const { receiver, hook } = await subscribe(t);
    receiver.answer = () => 410;
    await report(ann, 'kept');
    await until('it is paused', () => app.count(`pauses WHERE name = '${hook.lane}'`));
    receiver.answer = () => 200;
    await app.admin('resume', hook.lane);
    assert.deepEqual(titles(await receiver.accepts(1)), ['kept']);
    assert.equal(receiver.requests.length, 2);
  });

  await t.test('a slow receiver delays nothing, and can be removed meanwhile', async (t) => {
    const slow = await subscribe(t, null);
    const quick = await subscribe(t, null);
    slow.receiver.answer = () => 'hang';
    assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
    await quick.receiver.accepts(3);
    await until('it is asked', () => slow.receiver.requests.length > 0);
    assert.equal(failures(slow.hook.lane), 0);

    expect(204, await root.delete(`/admin/webhooks/${slow.hook.id}`));
    slow.receiver.requests[0].response.writeHead(500).end();
    await until('the delivery ends', () => failures(slow.hook.lane));
    assert.equal(app.count(`inbox WHERE consumer = '${slow.hook.lane}'`), 0);
    assert.equal(slow.receiver.requests.length, 1);
  });

  await t.test('events outlast receivers that are down, a restart and a kill', async (t) => {
    const [closed, busy, silent] = [await subscribe(t), await subscribe(t), await subscribe(t)];
    closed.receiver.down();
    busy.receiver.answer = () => 503;
    const sent = ['1', '2', '3', '4', '5'];
    silent.receiver.answer = () => 'hang up';
    for (const title of sent) await report(ann, title);
    await until('all have failed more often than a refusal may', () =>
      [closed, busy, silent].every(({ hook }) => failures(hook.lane) > 3),
    );
    await app.stop();

    // The kill is the last of as many interruptions as make other jobs poison.
    app.sql(`UPDATE inbox SET interruptions = 9, state = 'ready', due_steady = NULL
             WHERE consumer = '${silent.hook.lane}';`);
    silent.receiver.answer = () => 'hang';
    await app.start();
    await until('it hangs', () => silent.receiver.requests.at(-1).status === 'hang');
    await app.kill();
    assert.equal(app.count("inbox WHERE state = 'ready' AND attempts > 0"), 0);

    await closed.receiver.up();
    busy.receiver.answer = silent.receiver.answer = () => 200;
    await app.start();
    for (const { receiver } of [closed, busy, silent]) {
      assert.deepEqual(titles(await receiver.accepts(sent.length)), sent);
    }
    assert.deepEqual(await deadLetters(), []);
  });

  await t.test('the commands work with no server', async (t) => {
    const receiver = await Receiver.open(t);
    await app.stop();
    const added = await app.cli(['webhook', 'add', receiver.url, '--events', 'PhotoReady']);
    assert.match(added.stdout, /^whsec_\S+\n$/);
    const [hook] = await app.admin('webhook', 'list');
    assert.deepEqual([hook.events, hook.secret], [['PhotoReady'], undefined]);

    await app.admin('webhook', 'test');
    const [{ body, headers }] = receiver.requests;
    const event = checkEvent(new Webhook(added.stdout.trim()).verify(body, headers));
    assert.equal(event.payload.webhookId, hook.id);
    receiver.answer = () => 500;
    const refused = await app.cli(['webhook', 'test', hook.id]);
    assert.equal(refused.status, 1);
    assert.match(refused.stderr, /answered 500/);

    await app.admin('webhook', 'remove', hook.id);
    assert.equal(app.count('webhooks'), 0);
  });
});
