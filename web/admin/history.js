import { Commands } from '../components/banner.js';
import { Field, Form } from '../components/dialog.js';
import { Card, tag } from '../components/parts.js';
import { Failure, Loading } from '../components/rows.js';
import { Story as Steps } from '../components/story.js';
import { useAnswer } from '../lib/answer.js';
import { formatMoment, inWords } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useState } from '../vendor/hooks.js';

/** @import { Fields } from '../components/dialog.js' */
/** @import { SectionProps, Story } from './types.js' */

/** @param {{ id: string }} props */
function PhotoStory({ id }) {
  const { data, error } = useAnswer(`/admin/photos/${id}/history`);
  if (!data) return error ? html`<${Failure} text=${error} />` : html`<${Loading} />`;
  const { owner, status, deletedAt, history, versions } = /** @type {Story} */ (data);

  const moves = versions
    .flatMap(({ next }) => next ?? [])
    .map(
      ({ actor, action, at }) => `Next: ${actor} ${action}${at ? ` (${formatMoment(at)})` : ''}.`,
    );

  return html`
    <h3>A photo of ${owner}’s${tag(inWords(status))}${deletedAt && tag('In the trash', 'warn')}</h3>
    <${Steps} steps=${history} hasVersions=${versions.length > 1} />
    ${moves.map((move) => html`<p class="note"><${Commands} text=${move} /></p>`)}
  `;
}

/** @param {SectionProps} props */
export function History({ subject }) {
  const [searches, setSearches] = useState(0);

  /** @param {Fields} fields */
  function show({ id }) {
    if (!/^[\w-]+$/.test(id.trim())) throw new Error('An id has only letters, digits and dashes.');
    location.hash = `history/${id.trim()}`;
    if (id.trim() === subject) setSearches(searches + 1);
  }

  return html`
    <${Card} title="Photo history" about="What happened to a photo, and whose move it is.">
      <${Form} action="Show history" onSubmit=${show}>
        <${Field} key=${subject} label="Photo or upload id" name="id" required defaultValue=${subject} />
      <//>
      ${subject && html`<${PhotoStory} key="${subject} ${searches}" id=${subject} />`}
    <//>
  `;
}
