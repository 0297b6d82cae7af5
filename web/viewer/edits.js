// The viewer's editor for the caption. An edit never changes the file itself.

import { messageOf } from '../api/client.js';
import { editPhoto } from '../api/photos.js';
import { loadDraft, saveDraft } from '../lib/drafts.js';
import { html } from '../lib/html.js';
import { photosEdited } from '../state/changes.js';
import { toast } from '../state/toasts.js';
import { useLayoutEffect, useRef, useState } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */

/**
 * Saves on Enter, and on leaving the field or the photo in any way. Until the server has it, the
 * text is a draft. A draft from earlier is shown but not sent unasked, since the caption may have
 * been changed elsewhere in the meantime.
 * @param {{ photo: Photo }} props
 */
export function CaptionEditor({ photo }) {
  const draftName = `caption ${photo.id}`;
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const hasTyped = useRef(false);
  /** The caption that the server is known to have. */
  const saved = useRef('');
  const [isUnsaved, setUnsaved] = useState(false);

  function dropDraft() {
    saveDraft(draftName, null);
    setUnsaved(false);
  }

  async function save() {
    const caption = loadDraft(draftName);
    hasTyped.current = false;
    if (caption === null || caption === saved.current) return dropDraft();
    try {
      await editPhoto(photo.id, { caption });
      saved.current = caption;
      if (loadDraft(draftName) === caption) dropDraft();
      toast('Caption saved');
    } catch (problem) {
      setUnsaved(true);
      toast(`The caption is kept as a draft. ${messageOf(problem)}`);
    }
    photosEdited();
  }

  const saveIfTyped = () => hasTyped.current && save();

  function show() {
    if (!field.current || hasTyped.current) return;
    saved.current = photo.caption ?? '';
    const draft = loadDraft(draftName) ?? saved.current;
    field.current.value = draft;
    if (draft === saved.current) dropDraft();
    else setUnsaved(true);
  }

  useLayoutEffect(show, [photo.caption]);
  useLayoutEffect(() => saveIfTyped, []);

  function onInput() {
    hasTyped.current = true;
    saveDraft(draftName, field.current?.value.trim() ?? null);
  }

  const leaveField = () => field.current?.closest('section')?.focus();

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const isEnter = event.key === 'Enter' && !event.shiftKey;
    if ((!isEnter && event.key !== 'Escape') || event.isComposing) return;
    event.preventDefault();
    if (isEnter) save();
    leaveField();
  }

  function discard() {
    dropDraft();
    show();
    leaveField();
  }

  return html`
    <textarea class="caption-field" ref=${field} rows="1" dir="auto" aria-label="Caption"
      placeholder="Add a caption" onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${saveIfTyped} />
    ${
      isUnsaved &&
      html`<div class="actions caption-draft">
        <small>Not saved yet</small>
        <button type="button" class="button small" onClick=${() => save().then(leaveField)}>Save</button>
        <button type="button" class="button small quiet" onClick=${discard}>Discard</button>
      </div>`
    }
  `;
}
