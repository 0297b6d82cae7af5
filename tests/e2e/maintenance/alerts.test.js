// Runs on: release.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { SMTPServer } from 'smtp-server';
import { Appliance, isTestBuild, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { truncatedJpeg, writeDatedSignatures } from '../../support/fixtures.js';
import { Receiver, report } from '../../support/receivers.js';
import { times } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const HOUR_MS = 3_600_000;
const BAD_FILES = isTestBuild ? 30 : 500;

test('alerts', async (t) => {
  const pager = await Receiver.open(t);
  const { app, ann } = await startWithMember(t, {
    alert_url: `${pager.url}/page?token=hush`,
    reconcile_every: '100ms',
    delivery_retry_delays: '10ms',
    rate_limit: 0,
  });

  /** Every alert passes through here, so one too many fails the next expectation. */
  let seen = 0;
  async function expectAlert(name, status, message) {
    const alert = (await pager.accepts(seen + 1))[seen++];
    assert.deepEqual([alert.name, alert.status], [name, status], alert.message);
    assert.match(alert.message, message);
    const row = `alerts WHERE name = '${name}' AND is_raised = ${status === 'firing'}`;
    await until('it is noted', () => app.count(row));
  }
  const expectRelief = (name) => expectAlert(name, 'resolved', /^All is well again/);
  async function restartLater(hours) {
    await app.stop();
    app.sql(`UPDATE alerts SET sent_steady = sent_steady - ${hours * HOUR_MS};`);
    await app.start();
  }

  await t.test(`${BAD_FILES} bad files make one alert, and a restart makes none`, async () => {
    await ann.add(truncatedJpeg());
    await expectAlert('dead_letters', 'firing', /^Dead letters are waiting: 1 PERMANENT/);
    await times(10, async (i) => {
      for (let n = i ? 0 : 1; n < BAD_FILES / 10; n++)
        expect(202, await ann.upload(`bad ${i} ${n}`));
    });
    const failed = async () => expect(200, await ann.get('/photos?status=failed&limit=1000'));
    await until('all have failed', async () => (await failed()).length === BAD_FILES, 120_000);
    await app.restart();
  });

  await t.test('a receiver that is down is told of, and its return', async (t) => {
    const receiver = await Receiver.open(t);
    const { lane } = await app.admin('webhook', 'add', `${receiver.url}?token=hush`);
    receiver.answer = () => 503;
    await report(ann, 'waits');
    await expectAlert(`receiver_down:${lane}`, 'firing', /answered 503/);
    receiver.answer = () => 200;
    await expectRelief(`receiver_down:${lane}`);
    await app.admin('webhook', 'remove', lane.split(':')[1]);
    assert.equal(app.count("alerts WHERE name GLOB 'receiver*'"), 0);
  });

  await t.test('newer dead letters are told of after an hour, and old ones daily', async () => {
    await restartLater(1);
    await expectAlert('dead_letters', 'firing', new RegExp(`^Dead .* waiting: ${BAD_FILES} `));
    await restartLater(24);
    await expectAlert('dead_letters', 'firing', /^Still: /);
    await app.admin('dlq', 'discard', '--all', '--reason', 'junk');
    await expectRelief('dead_letters');
  });

  await t.test('an alert is sent again no sooner than its receiver asks', async () => {
    const moments = [];
    pager.answer = ({ response }) => {
      response.setHeader('retry-after', '1');
      return moments.push(performance.now()) === 1 ? 429 : 200;
    };
    app.settings.min_free = '1000000G';
    await app.restart();
    await expectAlert('disk_low', 'firing', /min_free/);
    assert.ok(moments[1] - moments[0] >= 990, `${moments}`);
    app.settings.min_free = '1M';
    await app.restart();
    await expectRelief('disk_low');
  });

  await t.test('a scanner that is down, and stale signatures', async () => {
    const junk = path.join(app.signatureDir, 'junk.ndb');
    fs.writeFileSync(junk, 'junk');
    await app.restart();
    await expectAlert('scanner_down', 'firing', /junk\.ndb/);
    writeDatedSignatures(app, Date.now() - 100.5 * 24 * HOUR_MS);
    fs.rmSync(junk);
    await expectRelief('scanner_down');
    await expectAlert('signatures_stale', 'firing', /100 days old/);
    writeDatedSignatures(app, Date.now());
    await app.restart();
    await expectRelief('signatures_stale');
  });

  await t.test('an alert that cannot be delivered waits, and causes no other', async () => {
    pager.answer = () => 500;
    app.settings.min_free = '1000000G';
    await app.restart();
    await until('it is tried again and again', () => pager.requests.length > seen + 4);
    pager.answer = () => 200;
    await expectAlert('disk_low', 'firing', /min_free/);
    assert.doesNotMatch(app.server.stderr, /hush/);
    app.settings.min_free = '1M';
    await app.restart();
    await expectRelief('disk_low');
    assert.equal(pager.accepted.length, seen);
    assert.doesNotMatch(JSON.stringify(pager.accepted), /hush/);
  });
});

test('alert_url', async (t) => {
  const app = new Appliance(t);
  const pager = await Receiver.open(t);
  await app.cli(['user', 'add', 'ann']);
  function tryUrl(url) {
    app.settings.alert_url = url;
    return app.admin('alert', 'test');
  }

  await t.test('takes ntfy and Gotify', async () => {
    await tryUrl(`ntfy://:tk_hush@${pager.host}/photos`);
    await tryUrl(`gotify://${pager.host}/Ahush`);
    const [ntfy, gotify] = pager.requests;
    assert.deepEqual([ntfy.url, ntfy.json.topic], ['/', 'photos']);
    assert.equal(ntfy.headers.authorization, 'Bearer tk_hush');
    assert.deepEqual([gotify.url, gotify.headers['x-gotify-key']], ['/message', 'Ahush']);
    for (const { json } of pager.requests) assert.match(json.message, /This is a test/);
  });

  await t.test('takes mail, through a self-signed relay on loopback', async (t) => {
    const mails = [];
    const server = new SMTPServer({
      disableReverseLookup: true,
      onAuth: ({ username, password }, _, done) => done(null, { user: `${username}:${password}` }),
      async onData(stream, { user, envelope, secure }, done) {
        mails.push({ user, secure, to: envelope.rcptTo[0].address, text: await text(stream) });
        done();
      },
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => server.close());
    await tryUrl(`smtp://me:hush@127.0.0.1:${server.server.address().port}?to=ann@example.org`);
    assert.deepEqual([mails[0].user, mails[0].to], ['me:hush', 'ann@example.org']);
    assert.equal(mails[0].secure, true);
    assert.match(mails[0].text, /^Subject: Sleetgarden: a test/m);
  });

  await t.test('a test that is refused fails, and says why', async () => {
    pager.answer = () => 403;
    await assert.rejects(tryUrl(pager.url), /answered 403/);
    delete app.settings.alert_url;
    await assert.rejects(app.admin('alert', 'test'), /No alert_url/);
  });

  await t.test('a bad URL stops the start, and its password is not shown', async () => {
    for (const key of ['alert_url', 'redis_url']) {
      for (const url of [`odd://me:hush@${pager.host}`, `smtp://me:hush@${pager.host}`, 'hush']) {
        const run = await app.cli(['--set', `${key}=${url}`, 'serve'], { timeout: 20_000 });
        assert.notEqual(run.status, 0);
        assert.match(run.stderr, new RegExp(key));
        assert.doesNotMatch(run.stdout + run.stderr, /hush/);
      }
    }
  });
});
