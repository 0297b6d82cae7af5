// An album, as the API sends it.
import type { Variant } from '../api/types.js';

export interface Member {
  name: string;
  role: 'view' | 'add';
}

export interface Album {
  id: string;
  title: string;
  description: string | null;
  order: 'newest' | 'oldest';
  owner: string;
  role: 'owner' | Member['role'];
  photoCount: number;
  coverPhotoId: string | null;
  cover: {
    thumbs: Record<Variant, string>;
    thumbHash: string | null;
    width: number;
    height: number;
  } | null;
  members: Member[];
  hasLink: boolean;
  hasDropBox: boolean;
}
