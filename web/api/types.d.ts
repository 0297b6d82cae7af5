// What the server sends, as far as the page reads it.

export type Variant = 's' | 'm' | 'l';

export interface Photo {
  id: string;
  status: 'scanning' | 'scanned' | 'ready' | 'failed' | 'rejected' | 'blocked';
  reason: string | null;
  message: string | null;
  filename: string;
  size: number;
  width: number | null;
  height: number | null;
  contentType: string | null;
  kind: 'photo' | 'graphic' | 'animation' | 'video' | 'panorama' | null;
  durationMs: number | null;
  takenAt: string | null;
  sortAt: string;
  deletedAt: string | null;
  originalUrl: string;
  downloadable: boolean;
  thumbs: Record<Variant, string> | null;
}

export interface ReadyPhoto extends Photo {
  status: 'ready';
  width: number;
  height: number;
  thumbs: Record<Variant, string>;
}

/** The answer to an upload. */
export interface Receipt extends Photo {
  duplicate?: boolean;
  restored?: boolean;
}

export interface SessionData {
  user: { id: string; username: string; admin: boolean } | null;
  setupNeeded: boolean;
  limits: { maxPost: number; maxUpload: number };
  warnings: { code: string; message: string }[];
}

export interface Answer<Data> {
  data: Data;
  next?: string | null;
}

export interface Notification {
  id: string;
  message: string;
  photoId: string | null;
  issueId: string | null;
  read: boolean;
  createdAt: string;
}

export interface Issue {
  id: string;
  title: string;
  description: string;
  status: 'open' | 'closed';
  photoId: string | null;
  reporter: string;
  createdAt: string;
}
