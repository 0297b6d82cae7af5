// What an admin is shown has names and owners, and says how a replay went.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { guestOf, share } from '../../support/links.js';
import { originalOf } from '../../support/maintenance.js';
import { Receiver, report } from '../../support/receivers.js';
import { until } from '../../support/wait.js';

test('names in place of ids', async (t) => {
  const { app, ann } = await startWithMember(t, { delivery_retry_delays: '10ms' });
  const root = await app.addUser('root', { admin: true });
  const say = async (...args) => {
    const { stdout, stderr } = await app.cli(args);
    return stdout + stderr;
  };
  const letterOf = (name) =>
    until('there is a dead letter', async () =>
      (await app.admin('dlq', 'list')).find(({ about }) => about?.name === name),
    );

  await t.test('a guest’s dead letter, wherever it shows', async () => {
    const gus = await guestOf(app, await share(ann, { allowUpload: true }), 'Gus');
    const { id } = expect(202, await gus.upload(truncatedJpeg(), 'half.jpg'));
    const letter = await letterOf('half.jpg');
    const about = { kind: 'photo', id, name: 'half.jpg', owner: 'ann', sender: 'Gus' };
    assert.deepEqual(letter.about, about);

    const named = /half\.jpg of ann, sent by Gus/;
    assert.match(await say('dlq', 'list'), named);
    assert.match(await say('dlq', 'show', letter.id), named);
    await app.admin('dlq', 'discard', letter.id, '--reason', 'junk');
    assert.match(await say('audit', '--limit', '1'), named);
    for (const wanted of [letter.id, id, 'HALF.JPG', 'DCIM/half.jpg']) {
      const text = await say('explain', wanted);
      assert.match(text, named);
      assert.match(text, /dead letter discarded/);
    }
  });

  await t.test('explain lists the photos that share a name, however it is composed', async () => {
    const composed = 'café.jpg';
    const first = await ann.add(uniqueJpeg(), composed.normalize('NFD'));
    assert.equal((await app.admin('explain', composed)).photoId, first.id);
    const second = await root.add(uniqueJpeg(), composed);
    const run = await app.cli(['explain', composed]);
    assert.equal(run.status, 1);
    assert.match(run.stderr, new RegExp(`${second.id}.* of root\n${first.id}.* of ann\n`));
  });

  await t.test('the audit trail keeps the names of what is gone', async () => {
    const photo = await ann.add(uniqueJpeg(), 'gone.jpg');
    const link = expect(201, await ann.post('/shares', { photoId: photo.id, title: 'For Bo' }));
    const token = await app.admin('token', 'create', 'ann', '--name', 'Phone');
    const issue = await report(ann, 'Too dark');
    expect(204, await ann.delete(`/shares/${link.id}`));
    await app.admin('token', 'revoke', token.id);
    await root.request('PATCH', `/issues/${issue.id}`, { status: 'closed' });
    await ann.delete(`/photos/${photo.id}?permanent=true`);

    const entries = await app.admin('audit', '--limit', '4');
    assert.deepEqual(
      entries.map(({ action, subject, about }) => [action, subject, about.name, about.id]),
      [
        ['photo.purge', photo.id, 'gone.jpg', null],
        ['issue.close', issue.id, 'Too dark', issue.id],
        ['token.revoke', token.id, 'Phone', null],
        ['share.revoke', link.id, 'For Bo', null],
      ],
    );
    assert.ok(entries.every(({ about }) => about.owner === 'ann'));

    const invitation = expect(201, await root.post('/admin/invitations', { name: 'cyd' }));
    expect(204, await root.delete(`/admin/invitations/${invitation.id}`));
    assert.match(await say('audit', '--limit', '1'), /user\.uninvite +cyd/);
  });

  await t.test('a webhook goes by its host, without its secrets', async (t) => {
    const receiver = await Receiver.open(t);
    const url = `http://me:hush@${receiver.host}/hush?token=hush`;
    const add = (type) => app.admin('webhook', 'add', url, '--events', type);
    const [hook, other] = [await add('IssueCreated'), await add('PhotoExpired')];
    assert.deepEqual([hook.name, other.name], [receiver.host, `${receiver.host}-2`]);

    receiver.answer = () => 400;
    await report(ann, 'refused');
    const letter = await letterOf(hook.name);
    await app.admin('pause', `webhook:${hook.name}`);
    assert.equal(app.count(`pauses WHERE name = '${hook.lane}'`), 1);
    for (const args of [['status'], ['dlq', 'list'], ['audit', '--limit', '1']]) {
      const text = await say(...args);
      assert.ok(text.includes(hook.name), text);
      assert.doesNotMatch(text, /hush/);
    }
    assert.match(await say('dlq', 'replay', letter.id), /cannot run yet.*lane is paused/s);
    for (const { name } of [hook, other]) await app.admin('webhook', 'remove', name);
    assert.equal(app.count('webhooks') + app.count('pauses'), 0);
  });

  await t.test('a replay says how it went, and its success ends the failure’s notice', async () => {
    const notices = async ({ id }) =>
      expect(200, await ann.get('/notifications')).filter(({ photoId }) => photoId === id);
    const broken = await ann.add(truncatedJpeg(), 'broken.jpg');
    const text = await say('dlq', 'replay', (await letterOf('broken.jpg')).id);
    assert.match(text, /1 failed again\.\n +broken\.jpg of ann: \w/);
    await app.admin('drain');
    await app.admin('resume', 'all');
    assert.equal((await notices(broken)).length, 1);

    for (const isNoticeLate of [false, true]) {
      const [bytes, name] = [uniqueJpeg(), `lost ${isNoticeLate}.jpg`];
      await app.admin('pause', 'render');
      if (isNoticeLate) await app.admin('pause', 'notifications');
      const { statusUrl } = expect(202, await ann.upload(bytes, name));
      const photo = await until('it is scanned', async () => {
        const { data } = await ann.get(statusUrl);
        return data.status === 'scanned' && data;
      });
      fs.rmSync(originalOf(app, photo));
      await app.admin('resume', 'render');
      const letter = await letterOf(name);
      assert.match(await say('fsck'), new RegExp(`original_missing .*${name} of ann`));
      if (!isNoticeLate) await until('she is told', async () => (await notices(photo)).length);

      fs.writeFileSync(originalOf(app, photo), bytes);
      const { replays } = await app.admin('dlq', 'replay', letter.id);
      assert.deepEqual([replays[0].state, replays[0].error], ['succeeded', null]);
      await app.admin('resume', 'all');
      await app.admin('drain');
      await app.admin('resume', 'all');
      assert.deepEqual(await notices(photo), []);
    }
  });

  await t.test('a reason of only spaces is refused wherever one is given', async () => {
    const { id } = await ann.add(uniqueJpeg());
    for (const reason of [' ', '\t\u00a0\u3000']) {
      for (const [method, address, fields] of [
        ['POST', '/admin/dlq/discard', { all: true }],
        ['POST', '/admin/dlq/replay', { all: true }],
        ['POST', '/admin/pause', { name: 'scan' }],
        ['POST', '/admin/resume', { name: 'scan' }],
        ['POST', `/admin/photos/${id}/release`],
        ['PUT', `/admin/photos/${id}/hold`],
      ]) {
        expectProblem(400, /blank/, await root.request(method, address, { ...fields, reason }));
      }
    }
    assert.match(await say('dlq', 'discard', '--all', '--reason', '  '), /must not be blank/);
  });

  await t.test('a guest’s file that a rescan blocks names its sender', async () => {
    const mark = 'a-line-that-a-later-signature-matches';
    const hal = await guestOf(app, await share(ann, { allowUpload: true }), 'Hal');
    const { id } = expect(202, await hal.upload(uniqueJpeg(mark)));
    await ann.settled(id);
    const rule = `Img.Test.Later:0:*:${Buffer.from(mark).toString('hex')}\n`;
    fs.writeFileSync(path.join(app.signatureDir, 'later.ndb'), rule);
    await app.restart();
    await app.cli(['rescan']);
    const notice = await until('she is told', async () =>
      expect(200, await ann.get('/notifications')).find(({ photoId }) => photoId === id),
    );
    assert.match(notice.message, /now blocked.* Hal sent it\.$/);
  });

  await t.test('a quota is saved as it was meant, or not at all', async () => {
    const quota = async (...size) => (await app.admin('user', 'quota', 'ann', ...size)).quotaBytes;
    assert.equal(await quota('1,5', 'GB'), 1.5 * 2 ** 30);
    assert.equal(await quota('500 MB'), 500 * 2 ** 20);
    await assert.rejects(quota('1,5'), /with its unit/);
    for (const size of ['1,500 MB', '1.500M']) await assert.rejects(quota(size), /thousands/);
  });
});
