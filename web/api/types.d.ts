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
  rotation: 0 | 90 | 180 | 270;
  contentType: string | null;
  kind: 'photo' | 'graphic' | 'animation' | 'video' | 'panorama' | 'document' | null;
  durationMs: number | null;
  takenAt: string | null;
  sortAt: string;
  dateSource: 'edit' | 'sidecar' | 'capture' | 'name' | 'metadata' | 'modified' | 'uploaded';
  datePrecision: 'second' | 'day' | 'month' | 'year';
  createdAt: string;
  thumbHash: string | null;
  title: string | null;
  caption: string | null;
  tags: string[];
  people: string[];
  rating: number | null;
  camera: string | null;
  lens: string | null;
  exposure: Record<'seconds' | 'fNumber' | 'iso' | 'focalLengthMm', number | null> | null;
  place: Place | null;
  /** The guest whose upload made this photo. Null if its owner added it. */
  guest: string | null;
  /** Every guest who sent this file. Null if the server could not read them. */
  senders: string[] | null;
  /** Null through a link that allows no downloads. */
  originalUrl: string | null;
  downloadable: boolean;
  /** It waits in a lane that an admin has paused. */
  paused?: true;
  statusUrl: string;
  playbackUrl: string | null;
  motionUrl: string | null;
  /** Null for a picture that does not move. */
  playbackStatus: 'ready' | 'preparing' | 'on_demand' | 'failed' | 'off' | null;
  thumbs: Record<Variant, string> | null;
  previewUrl: string | null;
  /** Any member is told the owner. Only the owner gets the fields below it. */
  owner?: string;
  deletedAt?: string | null;
  purgeAt?: string | null;
  favourite?: boolean;
  archived?: boolean;
  hold?: boolean;
  replicatedAt?: string | null;
  version?: number;
  retryable?: boolean;
  partOf?: string | null;
  pending?: Pick<Photo, 'status' | 'reason' | 'message' | 'paused'> | null;
  companions?: Companion[] | null;
}

export interface Companion {
  problem?: string;
  id: string;
  filename: string;
  size: number;
  originalUrl: string;
}

export interface Month {
  month: string;
  count: number;
}

export interface Position {
  latitude: number;
  longitude: number;
}

export interface Place extends Position {
  /** The town. Far from any there is only a region or a country, and at sea not even that. */
  name: string | null;
  region: string | null;
  country: string | null;
}

export interface Version {
  version: number;
  current: boolean;
  status: string;
  reason: string | null;
  filename: string;
  size: number;
  createdAt: string;
  originalUrl: string;
  downloadable: boolean;
}

export interface Step {
  at: string;
  version: number;
  what: string;
  detail: string | null;
  actor: string;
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
  provider: string | null;
  limits: { maxPost: number; maxUpload: number };
  warnings: Warning[];
}

export interface Answer<Data> {
  data: Data;
  next?: string | null;
}

export interface Notification {
  id: string;
  message: string;
  photoId: string | null;
  kind: string;
  issueId: string | null;
  albumId: string | null;
  read: boolean;
  createdAt: string;
}

export interface Warning {
  code: string;
  title: string;
  message: string;
  fault?: boolean;
}

export interface Issue {
  replies: { author: string; text: string; createdAt: string }[];
  id: string;
  title: string;
  description: string;
  status: 'open' | 'closed';
  photoId: string | null;
  reporter: string;
  createdAt: string;
}
