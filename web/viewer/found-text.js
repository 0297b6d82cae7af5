// The part of the details panel that shows the words that were read from a picture or a document.
import { useAnswer } from '../lib/answer.js';
import { html } from '../lib/html.js';
import { CopyField } from '../ui/copy-field.js';

/** @import { Photo } from '../api/types.js' */

/** @param {{ photo: Photo }} props */
function Words({ photo }) {
  const { data } = useAnswer(`${photo.statusUrl}/text`);
  if (!data?.text) return null;
  const label = photo.kind === 'document' ? 'Text in the document' : 'Text in the picture';
  return html`<${CopyField} label=${label} text=${data.text} isProse />`;
}

/**
 * The server gives the text only to those who may download the file.
 * @param {{ photo: Photo }} props
 */
export function FoundText({ photo }) {
  const mayHaveText = photo.status === 'ready' && photo.kind !== 'video' && photo.downloadable;
  return mayHaveText ? html`<${Words} key=${photo.version} photo=${photo} />` : null;
}
