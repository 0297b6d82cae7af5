// Shows the questions of link-consent.js.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Dialog, Form } from '../ui/dialog.js';
import { linkConsent } from './link-consent.js';

export function LinkConsentDialog() {
  useChanges(linkConsent);
  const album = linkConsent.questions[0]?.album;
  if (!album) return null;
  return html`
    <${Dialog} key=${album.id} title="This album has a public link"
      onClose=${() => linkConsent.answer(album.id, false)}>
      <${Form} action="Add anyway" onSubmit=${() => linkConsent.answer(album.id, true)}>
        <p>
          ${album.owner} has made a link to <strong><bdi>${album.title}</bdi></strong>. Anyone who
          has that link can see the photos that you add, without an account.
        </p>
      <//>
    <//>
  `;
}
