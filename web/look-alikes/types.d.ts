// What the routes under /similar send.
import type { ReadyPhoto } from '../api/types.js';

export interface Group {
  /** The best first. */
  photos: ReadyPhoto[];
  linkedIds: string[];
  keptIds: string[];
}

/** What a merge has changed about the photo that stays. */
export interface Undo {
  edits: object;
  albums: { albumId: string; added: boolean; coverPhotoId: string | null }[];
}

/** The owner's choice for one group. The first of `kept` takes over from the others. */
export interface Decision {
  group: Group;
  kept: ReadyPhoto[];
  trashed: ReadyPhoto[];
}
