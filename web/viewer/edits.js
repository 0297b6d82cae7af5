// The viewer's editors for the caption and the date. An edit never changes the file itself.

import { messageOf } from '../api/client.js';
import { editPhoto } from '../api/photos.js';
import { loadDraft, saveDraft } from '../lib/drafts.js';
import { wallClock } from '../lib/format.js';
import { html } from '../lib/html.js';
import { photosEdited } from '../state/changes.js';
import { attempt, toast } from '../state/toasts.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { useLayoutEffect, useRef, useState } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */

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
      html`<div class="actions">
        <small>Not saved yet</small>
        <button type="button" class="button small" onClick=${() => save().then(leaveField)}>Save</button>
        <button type="button" class="button small quiet" onClick=${discard}>Discard</button>
      </div>`
    }
  `;
}

/** @param {{ photo: Photo, onClose: () => void }} props */
export function DateDialog({ photo, onClose }) {
  const shown = wallClock(photo.sortAt);

  /** @param {string | null} takenAt */
  async function save(takenAt) {
    await editPhoto(photo.id, { takenAt });
    photosEdited();
    onClose();
  }

  /**
   * The field leaves out seconds that are zero. The offset stays as it was.
   * @type {(fields: Fields, changed: Set<string>) => unknown}
   */
  function submit({ time }, changed) {
    if (!changed.has('time')) return onClose();
    return save(wallClock(`${time}:00`) + (photo.takenAt?.slice(shown.length) ?? ''));
  }

  return html`
    <${Dialog} title="Edit date" onClose=${onClose}>
      <${Form} action="Save" onSubmit=${submit}>
        <${Field} label="Date and time" name="time" type="datetime-local" step="1" required
          max="9999-12-31T23:59:59" defaultValue=${shown} hint="As a clock showed it where the photo was taken." />
      <//>
      <button type="button" class="button quiet" onClick=${() => attempt(() => save(null))}>
        Use the file’s own date
      </button>
    <//>
  `;
}
