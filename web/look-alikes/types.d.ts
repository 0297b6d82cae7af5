// What the routes under /similar send.
import type { ReadyPhoto } from '../api/types.js';

/** What a photo has that another cannot take over. */
export type Caution =
  'link' | 'companions' | 'motion' | 'versions' | 'pages' | 'text' | 'shared' | 'private';

export interface Group {
  /** The best first. */
  photos: ReadyPhoto[];
  /** By the id of each photo. */
  cautions: Record<string, Caution[]>;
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
