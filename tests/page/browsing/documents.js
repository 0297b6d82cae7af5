// A PDF in the viewer, and the text that Details shows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lockedPdf, pdf } from '../../support/documents.js';
import { becomes } from '../../support/wait.js';
import { startSignedIn } from '../start.js';

test('a document offers its download and its text, and a locked one says so', async (t) => {
  const words = 'The <b>tenant</b> shall water the geraniums on every second Tuesday';
  const { app, visit, page } = await startSignedIn(t, {
    async prepare(ann) {
      await ann.appliance.admin('pause', 'text');
      await ann.add(lockedPdf(), 'locked.pdf');
      await ann.addReady(pdf([{ words }]), 'lease.pdf');
    },
  });
  await visit.sees('Locked with a password');
  await visit.button('lease.pdf').press('Enter');
  const download = page.getByRole('link', { name: 'Download the whole PDF' });
  await becomes(() => download.getAttribute('download'), 'lease.pdf');
  await download.click({ trial: true });

  await visit.button('Details').click();
  await visit.sees('PDF document');
  await app.admin('resume', 'text');
  const found = page.getByRole('group', { name: 'Text in the document' });
  await found.getByText(words).waitFor();
  assert.equal(
    await found.locator('p').evaluate((p) => getComputedStyle(p).whiteSpace),
    'pre-wrap',
  );
  await visit.copy(found.getByRole('button', { name: 'Copy' }));
  await visit.assertAccessible();
});
