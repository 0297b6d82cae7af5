import { Observable } from './observable.js';

class Changes extends Observable {
  announce() {
    this.changed();
  }
}

/** Whatever lists photos follows this. */
export const changes = new Changes();

/** Says that any list of photos may be out of date. It is cheap to call often. */
export const photosChanged = () => changes.announce();
