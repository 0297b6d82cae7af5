// Runs on: release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { eicar, truncatedJpeg } from '../../support/fixtures.js';
import { report } from '../../support/receivers.js';

test('issues and notifications', async (t) => {
  const { app, ann } = await startWithMember(t);
  const [bob, root] = await Promise.all([app.addUser('bob'), app.addUser('root', { admin: true })]);
  const list = async (client, path) => expect(200, await client.get(path));
  const ids = async (client, path) => (await list(client, path)).map(({ id }) => id);
  const post = (client, fields, headers) =>
    client.post('/issues', { title: 'T', description: 'D', ...fields }, headers);
  const failed = await ann.add(truncatedJpeg());

  await t.test('bad input is named, and leaves nothing', async () => {
    for (const [name, tooLong] of Object.entries({ title: 501, description: 20_001 })) {
      for (const value of [undefined, '', ' \n', 7, 'x'.repeat(tooLong)]) {
        expectProblem(400, new RegExp(name), await post(ann, { [name]: value }));
      }
    }
    expect(404, await post(bob, { photoId: failed.id }));
    expectProblem(400, /status/, await ann.get('/issues?status=odd'));
    assert.deepEqual(await list(root, '/issues'), []);
  });

  await t.test('members see and close their own, and admins all', async () => {
    const [hers, his] = [await report(ann, 'hers'), await report(bob, 'his')];
    const close = (client, { id }) =>
      client.request('PATCH', `/issues/${id}`, { status: 'closed' });
    assert.deepEqual(await ids(ann, '/issues'), [hers.id]);
    assert.deepEqual(await ids(root, '/issues'), [his.id, hers.id]);
    expect(404, await ann.get(`/issues/${his.id}`));
    expect(404, await close(ann, his));
    assert.equal(expect(200, await close(ann, hers)).status, 'closed');
    assert.deepEqual(await ids(root, '/issues?status=open'), [his.id]);
    assert.deepEqual(expect(200, await close(root, his)), expect(200, await close(root, his)));
    assert.equal(app.count("audit WHERE action = 'issue.close'"), 2);
  });

  await t.test('text stays text, and a retry makes no second issue', async () => {
    const fields = {
      title: `<b>%s%n</b> '; -- "é" 🌨`,
      description: '{"a": 1}\n\n\\n <script>',
      photoId: failed.id,
    };
    const key = { 'idempotency-key': 'once' };
    const issue = expect(201, await post(ann, fields, key));
    assert.deepEqual(issue, { ...issue, ...fields, status: 'open', reporter: 'ann' });
    assert.deepEqual(expect(201, await post(ann, fields, key)), issue);
    expect(422, await post(ann, {}, key));
    await idle(app);
    const [newest] = await list(root, '/notifications');
    assert.equal(newest.message, `ann reported a problem: ${fields.title}`);
    assert.deepEqual([newest.issueId, newest.photoId], [issue.id, failed.id]);
  });

  await t.test('each notification goes to its audience', async () => {
    await bob.add(eicar());
    await idle(app);
    const kinds = async (client) => (await list(client, '/notifications')).map(({ kind }) => kind);
    assert.deepEqual(await kinds(ann), ['upload_failed']);
    assert.deepEqual(await kinds(bob), ['upload_blocked', 'issue_closed']);
    assert.deepEqual(await kinds(root), Array(3).fill('issue_created'));
  });

  await t.test("read marks are each reader's own, and only move forward", async () => {
    const unread = async (client) => (await client.get('/notifications')).json.unread;
    const [, middle, oldest] = await ids(root, '/notifications');
    for (const upTo of [middle, oldest]) {
      expect(204, await root.post('/notifications/read', { upTo }));
      const marks = (await list(root, '/notifications')).map(({ read }) => read);
      assert.deepEqual(marks, [false, true, true]);
    }
    expect(204, await ann.post('/notifications/read', {}));
    assert.deepEqual(await Promise.all([ann, bob, root].map(unread)), [0, 2, 1]);
  });

  await t.test('an event that is delivered again makes no second notification', async () => {
    const before = app.sql('SELECT * FROM notifications;');
    await app.stop();
    app.sql("UPDATE inbox SET state = 'ready' WHERE consumer = 'notifications';");
    await app.start();
    await idle(app);
    assert.deepEqual(app.sql('SELECT * FROM notifications;'), before);
    const [{ n }] = app.sql(
      "SELECT sum(value) AS n FROM tallies WHERE name = 'events_duplicate_total';",
    );
    assert.equal(n, before.filter(({ kind }) => kind !== 'issue_closed').length);
  });
});

test('a reporter hears of a reply and of a closing, unless it is her own', async (t) => {
  const { app, ann } = await startWithMember(t);
  const root = await app.addUser('root', { admin: true });
  const close = (client, { id }) => client.request('PATCH', `/issues/${id}`, { status: 'closed' });
  const [issue, withdrawn] = [await report(ann, 'Too dark'), await report(ann, 'Never mind')];
  const reply = (text) => root.post(`/admin/issues/${issue.id}/replies`, { text });

  for (const text of [undefined, ' \n', 'x'.repeat(20_001)]) expect(400, await reply(text));
  const texts = ['Which <b>one</b>?\nThe heron?', 'Fixed.'];
  for (const text of texts) expect(201, await reply(text));
  expect(200, await close(root, issue));
  expect(200, await close(ann, withdrawn));

  const { replies } = expect(200, await ann.get(`/issues/${issue.id}`));
  assert.deepEqual(
    replies.map(({ author, text }) => [author, text]),
    texts.map((text) => ['root', text]),
  );
  assert.deepEqual(
    expect(200, await ann.get('/notifications')).map(({ kind, issueId }) => [kind, issueId]),
    ['issue_closed', 'issue_replied'].map((kind) => [kind, issue.id]),
  );
});
