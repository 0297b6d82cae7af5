// The viewer's editors for the caption and the date. An edit never changes the file itself.

import { editPhoto } from '../api/photos.js';
import { wallClock } from '../lib/format.js';
import { html } from '../lib/html.js';
import { photosEdited } from '../state/changes.js';
import { attempt, toast } from '../state/toasts.js';
import { Dialog, Field, Form } from '../ui/dialog.js';
import { useLayoutEffect, useRef } from '../vendor/hooks.js';

/** @import { Photo } from '../api/types.js' */
/** @import { Fields } from '../ui/dialog.js' */

/**
 * Saves on Enter, and on leaving the field or the photo in any way.
 * @param {{ photo: Photo }} props
 */
export function CaptionEditor({ photo }) {
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const draft = useRef(/** @type {string | null} */ (null));
  /** The caption that the draft started from. */
  const base = useRef('');

  async function save() {
    const caption = draft.current;
    if (caption === null) return;
    draft.current = null;
    if (caption === base.current) return;
    if (await attempt(() => editPhoto(photo.id, { caption }))) {
      base.current = caption;
      toast('Caption saved');
    } else {
      draft.current ??= caption;
    }
    photosEdited();
  }

  useLayoutEffect(() => {
    if (!field.current || draft.current !== null) return;
    base.current = photo.caption ?? '';
    field.current.value = base.current;
  }, [photo.caption]);
  useLayoutEffect(() => save, []);

  function onInput() {
    draft.current = field.current?.value.trim() ?? null;
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const isDone = event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey);
    if (!isDone || event.isComposing) return;
    event.preventDefault();
    field.current?.closest('section')?.focus();
  }

  return html`<textarea class="caption-field" ref=${field} rows="1" dir="auto" aria-label="Caption"
    placeholder="Add a caption" onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${save} />`;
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
