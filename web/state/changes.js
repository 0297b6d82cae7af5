// Word that photos have changed, for whatever lists them.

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

/** The same for what the person has just done, and is waiting to see. */
export const photosEdited = () => edits.send();
