// Signals that tell every list of photos to refresh.

import { Observable } from './observable.js';

class Signal extends Observable {
  send() {
    this.changed();
  }
}

export const changes = new Signal();
export const edits = new Signal();

/** Any list may be out of date, and catches up at its own pace. It is cheap to call often. */
export const photosChanged = () => changes.send();

/** Refreshes lists at once, for a change that the person has just made and is waiting to see. */
export const photosEdited = () => edits.send();
