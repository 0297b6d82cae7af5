// The dialog that removes an account, and deletes its photos or gives them to another.
import { call } from '../api/client.js';
import { countOf, formatList, formatSize } from '../lib/format.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Resource } from '../state/resource.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { Failure, Loading, useListing } from '../ui/rows.js';
import { useEffect, useState } from '../vendor/hooks.js';

/**
 * @typedef {object} Contents What an account holds, and so what its removal affects.
 * @property {number} photos
 * @property {number} trashed
 * @property {number} held
 * @property {number} usedBytes
 * @property {number} albums
 * @property {number} sharedAlbumCount
 * @property {{ title: string, members: string[] }[]} sharedAlbums The first of them.
 * @property {number} photosInOthersAlbums
 * @property {number} links
 */

/** No username has a space, so this choice cannot be mistaken for one. */
const DELETE = 'delete for good';

/** @param {{ contents: Contents }} props */
function Summary({ contents }) {
  const { photos, trashed, held, usedBytes, albums, sharedAlbums, links } = contents;
  const lent = contents.photosInOthersAlbums;
  const unlisted = contents.sharedAlbumCount - sharedAlbums.length;
  return html`
    <ul class="account-contents">
      <li>${countOf(photos, 'photo')} and ${trashed.toLocaleString()} in the trash, ${formatSize(usedBytes)} in all</li>
      ${held > 0 && html`<li>${countOf(held, 'photo')} under a legal hold, which cannot be deleted</li>`}
      ${lent > 0 && html`<li>${countOf(lent, 'photo')} in other people’s albums</li>`}
      <li>
        ${countOf(albums, 'album')}
        ${
          sharedAlbums.length > 0 &&
          html`<ul>
            ${sharedAlbums.map(({ title, members }) => html`<li>“<bdi>${title}</bdi>”, shared with ${formatList(members)}</li>`)}
            ${unlisted > 0 && html`<li>and ${countOf(unlisted, 'more shared album')}</li>`}
          </ul>`
        }
      </li>
      <li>${countOf(links, 'link')}</li>
    </ul>
  `;
}

/**
 * What the account holds. It follows changes, but not those of the removal itself.
 * @type {(path: string, isRemoving: boolean) => Resource<Contents>}
 */
function useContents(path, isRemoving) {
  const [contents] = useState(() => new Resource(`${path}/removal`));
  useChanges(contents);
  useEffect(() => {
    if (isRemoving) return;
    contents.reload();
    return contents.follow();
  }, [isRemoving]);
  return contents;
}

/** @param {string} choice */
function consequenceOf(choice) {
  if (choice === DELETE)
    return 'This cannot be undone. Photos that others added to the albums stay in their own libraries.';
  return (
    choice && `The albums keep their members. The photos leave any album that ${choice} cannot see.`
  );
}

/**
 * @param {object} props
 * @param {string} props.username
 * @param {() => Promise<void>} props.onChange Called even after a failure, which may disable it.
 * @param {() => void} props.onClose
 */
export function RemoveAccountDialog({ username, onChange, onClose }) {
  const path = `/admin/users/${encodeURIComponent(username)}`;
  const accounts = useListing('/admin/users?limit=1000');
  const [choice, setChoice] = useState('');
  const [isRemoving, setRemoving] = useState(false);
  const { data: contents, error } = useContents(path, isRemoving);

  async function remove() {
    let query = '';
    if (choice === DELETE) query = '?deletePhotos=true';
    else if (choice) query = `?giveTo=${encodeURIComponent(choice)}`;
    setRemoving(true);
    try {
      await call('DELETE', path + query);
      onClose();
    } catch (problem) {
      setRemoving(false);
      throw problem;
    } finally {
      await onChange();
    }
  }

  const recipients = accounts.items?.filter((it) => !it.disabled && it.username !== username) ?? [];
  /** @param {Contents} contents */
  const form = (contents) => html`
    <${Form} action="Remove account" tone="grave" onSubmit=${remove}>
      <${Summary} contents=${contents} />
      ${
        contents.usedBytes + contents.albums > 0 &&
        html`<${Field} label="The photos and albums" tag="select" required value=${choice}
          hint=${consequenceOf(choice)}
          onChange=${(/** @type {{ target: HTMLSelectElement }} */ { target }) => setChoice(target.value)}>
          <option value="">Choose what happens to them</option>
          ${recipients.map((it) => html`<option value=${it.username}>Give them to ${it.username}</option>`)}
          <option value=${DELETE} disabled=${contents.held > 0}>Delete them for good</option>
        <//>`
      }
      <p>The account’s links and tokens stop working. To keep everything, disable it instead.</p>
      <p class="note" role="status">
        ${isRemoving ? 'Removing. A large library takes a while; keep this page open.' : null}
      </p>
    <//>
  `;

  return html`
    <${Dialog} title="Remove ${username}?" onClose=${onClose}>
      ${contents ? form(contents) : !error && html`<${Loading} />`}
      <${Failure} text=${error || accounts.error} />
    <//>
  `;
}
