// The words below the picture in the viewer.
import { html } from '../lib/html.js';

/** @import { Photo } from '../api/types.js' */

/**
 * The caption, and for a document that the viewer shows only one page of it.
 * @param {{ photo: Photo }} props
 */
export function Footnote({
  photo: { caption, kind, status, downloadable, originalUrl, filename },
}) {
  const isDocument = kind === 'document' && status === 'ready';
  if (!caption && !isDocument) return null;
  const download = html`<a href=${originalUrl} download=${filename}>Download the whole PDF</a>`;
  return html`<p class="viewer-words">
    ${caption && html`<bdi>${caption}</bdi>`}
    ${isDocument && html`<span class="viewer-page">First page. ${downloadable && download}</span>`}
  </p>`;
}
