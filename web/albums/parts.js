// What the album screens have in common.

import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Thumbnail } from '../ui/thumbnail.js';

/** @import { Fields } from '../ui/dialog.js' */
/** @import { Album } from './types.js' */

/** @param {{ album: Album, side: number }} props The side is in CSS pixels, at most. */
export function Cover({ album: { cover }, side }) {
  return html`
    <span class="album-cover">
      ${
        cover?.thumbs
          ? html`<${Thumbnail} photo=${cover} box=${{ width: side, height: side }} />`
          : html`<${Icon} name="album" />`
      }
    </span>
  `;
}

/** @param {Album} album */
function sharingOf({ role, owner, members, hasLink }) {
  if (role !== 'owner') return `Shared by ${owner}${hasLink ? ' · Public link' : ''}`;
  const people =
    members.length > 2 ? `${members.length} people` : members.map((it) => it.name).join(' and ');
  const ways = [people && `with ${people}`, hasLink && 'by link'].filter(Boolean);
  return ways.length > 0 && `Shared ${ways.join(', ')}`;
}

/**
 * An album's subtitle: how many photos it has, who else sees it, and whether guests can add to it.
 * @param {Album} album
 */
export const describe = (album) =>
  [countOf(album.photoCount, 'photo'), sharingOf(album), album.hasDropBox && 'Drop box open']
    .filter(Boolean)
    .join(' · ');

/**
 * Asks for an album's title, and closes once `onSubmit` has taken it.
 * @param {object} props
 * @param {string} props.heading
 * @param {string} props.action
 * @param {string} [props.title] What it is so far.
 * @param {(title: string) => Promise<unknown>} props.onSubmit
 * @param {() => void} props.onClose
 */
export function TitleDialog({ heading, action, title, onSubmit, onClose }) {
  /** @type {(fields: Fields, changed: Set<string>) => Promise<void>} */
  async function submit(fields, changed) {
    if (changed.has('title')) await onSubmit(fields.title.trim());
    onClose();
  }
  return html`
    <${Dialog} title=${heading} onClose=${onClose}>
      <${Form} action=${action} onSubmit=${submit}>
        <${Field} label="Title" name="title" required maxlength="200" dir="auto" defaultValue=${title} />
      <//>
    <//>
  `;
}

/**
 * Asks for an album's description, and closes once `onSubmit` has taken it.
 * @param {object} props
 * @param {string | null} props.description What it is so far.
 * @param {(description: string) => Promise<unknown>} props.onSubmit
 * @param {() => void} props.onClose
 */
export function DescriptionDialog({ description, onSubmit, onClose }) {
  /** @type {(fields: Fields, changed: Set<string>) => Promise<void>} */
  async function submit(fields, changed) {
    if (changed.has('description')) await onSubmit(fields.description);
    onClose();
  }
  return html`
    <${Dialog} title="Describe this album" onClose=${onClose}>
      <${Form} action="Save" onSubmit=${submit}>
        <${Field} label="Description" name="description" tag="textarea" rows="5" dir="auto"
          defaultValue=${description ?? ''}
          hint="Everyone who can see the album can read this, also through a link." />
      <//>
    <//>
  `;
}
