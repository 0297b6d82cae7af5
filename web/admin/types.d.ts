// What the routes under /admin send, as far as the page reads it.

/** The name and the owner of what an id stands for. Its id is null once it has been deleted. */
export interface About {
  kind: 'photo' | 'album' | 'link' | 'token' | 'issue' | 'webhook';
  id: string | null;
  name: string;
  owner: string | null;
  sender: string | null;
}

export interface FoundPhoto {
  about: About;
  createdAt: string;
}

export interface Replay {
  id: string;
  state: 'running' | 'parked' | 'succeeded' | 'retrying' | 'failed';
  error: string | null;
  about: About | null;
}

export interface Lane {
  name: string;
  label: string;
  waiting: number;
  delayed: number;
  running: number;
  oldestAt: string | null;
  paused: boolean;
  problem: string | null;
}

export interface Worker {
  state: 'starting' | 'ready' | 'idle' | 'loading' | 'down' | 'stopped';
  seccomp?: boolean;
  landlock?: boolean;
  signatures?: string;
  officialSignatures?: boolean;
}

export interface Rescan {
  state: 'running' | 'waiting' | 'done';
  problem: string | null;
  percent: number;
  files: number;
  infected: number;
  failed: number;
  endedAt: string | null;
}

export interface Status {
  version: string;
  ready: boolean;
  uploadsPaused: boolean;
  photos: Record<string, number>;
  oldestAt: Record<string, string | null>;
  lanes: Lane[];
  deadLetters: Record<string, number>;
  scanner: Worker;
  rescan: Rescan | null;
  renderer: Worker;
  disk: { freeBytes: number; minFreeBytes: number };
  backup: { scheduled: boolean; lastGoodAt: string | null };
  replica: {
    enabled: boolean;
    waiting: number;
    waitingBytes: number;
    lagSeconds: number;
    snapshotAt: string | null;
  } | null;
  warnings: import('../api/types.js').Warning[];
}

/** What every section is given. */
export interface SectionProps {
  status: Status;
  refresh: () => Promise<void>;
  /** What follows the section's name in the address. */
  subject: string;
}

export interface DeadLetter {
  id: string;
  about: About | null;
  consumerLabel: string;
  event: { eventType: string };
  failureClass: string;
  reason: string | null;
  error: string;
  attempts: number;
  lastFailedAt: string;
  runbook: string;
}

export interface Explanation {
  photoId: string;
  hold: boolean;
  about: About;
  status: string;
  deletedAt: string | null;
  history: import('../api/types.js').Step[];
  versions: {
    version: number;
    status: string;
    reason: string | null;
    next: { actor: string; action: string; at: string | null } | null;
  }[];
}

export interface Account {
  id: string;
  username: string;
  admin: boolean;
  disabled: boolean;
  hasSecondFactor: boolean;
  quotaBytes: number | null;
  usedBytes: number;
}

export interface Webhook {
  id: string;
  name: string;
  url: string;
  events: string[] | null;
  lane: string;
}

export interface AuditEntry {
  at: string;
  actor: string;
  action: string;
  subject: string | null;
  about: About | null;
  reason: string | null;
}
