// Runs on: release.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, launch } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { freePort } from '../../support/proxies.js';
import { checkEvent, report } from '../../support/receivers.js';
import { reserve } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const KEY = 'sleetgarden:events';

test('Redis Streams', async (t) => {
  const port = String(await freePort());
  const app = new Appliance(t, {
    redis_url: `redis://:hush@127.0.0.1:${port}`,
    delivery_retry_delays: '10ms',
  });

  let redis;
  const ask = (...words) =>
    execFileSync('redis-cli', ['-h', '127.0.0.1', '-p', port, '--json', ...words], {
      env: { ...process.env, REDISCLI_AUTH: 'hush' },
    });
  async function startRedis() {
    const flags = ['--bind', '127.0.0.1', '--port', port, '--requirepass', 'hush', '--save', ''];
    redis = launch(['redis-server', ...flags], { cwd: path.dirname(app.configFile) });
    await until('Redis is up', () => redis.stdout.includes('Ready to accept'));
    ask('XGROUP', 'CREATE', KEY, 'readers', '0', 'MKSTREAM');
  }
  function stopRedis() {
    redis.child.kill('SIGKILL');
    return redis.ended;
  }
  t.after(stopRedis);

  async function take(count) {
    const events = [];
    await until(`${count} entries come`, () => {
      const answer = JSON.parse(
        ask('-2', 'XREADGROUP', 'GROUP', 'readers', 'me', 'STREAMS', KEY, '>'),
      );
      for (const [, fields] of answer?.[0][1] ?? []) {
        const event = checkEvent(JSON.parse(fields.at(-1)));
        const { eventId, eventType, correlationId } = event;
        const expected = Object.entries({ eventId, eventType, correlationId }).flat();
        assert.deepEqual(fields.slice(0, -1), [...expected, 'event']);
        events.push(event);
      }
      return events.length >= count;
    });
    return events;
  }

  await startRedis();
  await app.start();
  const ann = await app.addUser('ann');

  await t.test('a consumer group reads the public events, in order', async () => {
    await ann.add(uniqueJpeg());
    assert.deepEqual(await take(3), expect(200, await ann.get('/events')));
  });

  await t.test('events wait while Redis is down', async () => {
    await stopRedis();
    const sent = ['1', '2', '3'];
    for (const title of sent) await report(ann, title);
    const failures = () => app.log.filter((line) => line.consumer === 'redis' && line.error);
    await until('it has failed more often than a refusal may', () => failures().length > 2);
    await startRedis();
    assert.deepEqual(
      (await take(3)).map(({ payload }) => payload.title),
      sent,
    );
    assert.equal(app.count('dead_letters'), 0);
    assert.doesNotMatch(app.server.stderr, /hush/);
  });

  await t.test('an event that a command made with no server is sent at the start', async () => {
    await reserve(ann, uniqueJpeg());
    await app.stop();
    app.sql("UPDATE versions SET active_steady = 1 WHERE status = 'uploading';");
    await app.admin('reconcile');
    assert.equal(app.count("outbox WHERE type = 'PhotoExpired'"), 1);
    await app.start();
    assert.equal((await take(1))[0].eventType, 'PhotoExpired');
  });
});
