// Typed text outlasts a reload, a lost connection and a dialog that closes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { becomes } from '../../support/wait.js';
import { stopIntercepting } from '../chromium.js';
import { addDays } from '../library.js';
import { startSignedIn } from '../start.js';

test('drafts', async (t) => {
  const { app, ann, visit, page } = await startSignedIn(t);
  const [first] = await addDays(ann, 2);
  const stored = async () => expect(200, await ann.get(`/photos/${first.id}`)).caption;
  const caption = page.getByLabel('Caption');
  const cutOffEdits = () =>
    page.route(/\/photos\//, (route) =>
      route.request().method() === 'PATCH' ? route.abort() : route.fallback(),
    );
  visit.expectErrors(/ERR_FAILED/);

  await t.test('a caption outlasts a reload', async () => {
    await visit.openViewer('1.jpg');
    await visit.button('Details').click();
    await cutOffEdits();
    await caption.fill('Low tide');
    await page.reload();
    await visit.sees('Not saved yet');
    await becomes(() => caption.inputValue(), 'Low tide');
    await stopIntercepting(page);
    await visit.button('Save').click();
    await visit.sees('Caption saved');
    assert.equal(await stored(), 'Low tide');
  });

  await t.test('a caption outlasts Next while offline, and can be discarded', async () => {
    await cutOffEdits();
    await caption.fill('High tide');
    await visit.button('Next').click();
    await visit.sees('kept as a draft');
    await visit.sees('2.jpg', page.getByRole('region', { name: 'Details' }));
    await becomes(() => caption.inputValue(), '');
    await stopIntercepting(page);
    await visit.button('Previous').click();
    await visit.sees('Not saved yet');
    await becomes(() => caption.inputValue(), 'High tide');
    await visit.assertAccessible();
    await visit.button('Discard').click();
    assert.deepEqual([await caption.inputValue(), await stored()], ['Low tide', 'Low tide']);
    await visit.button('Hide details').click();
  });

  await t.test('a report outlasts Escape, for its own account, until that signs out', async () => {
    const title = page.getByLabel('Title');
    async function titleOfReport(name) {
      await visit.signIn(name);
      await visit.button('Report a problem').click();
      return title.inputValue();
    }
    await titleOfReport(ann.name);
    await title.fill('Sideways');
    await page.getByLabel('What happened?').fill('It leans.');
    await page.keyboard.press('Escape');
    await visit.button('Report a problem').click();
    await becomes(() => page.getByLabel('What happened?').inputValue(), 'It leans.');

    const other = await app.addUser('drafter', { password: true });
    assert.equal(await titleOfReport(other.name), '');
    assert.equal(await titleOfReport(ann.name), 'Sideways');
    await page.keyboard.press('Escape');
    await page.getByLabel('Account', { exact: true }).click();
    await visit.button('Sign out').click();
    await visit.button('Sign in').waitFor();
    const hasDraft = () => page.evaluate(() => JSON.stringify(localStorage).includes('Sideways'));
    await becomes(hasDraft, false);
  });
});
