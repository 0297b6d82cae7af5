// A link, as the API sends it.

export interface Link {
  id: string;
  url: string;
  qrUrl: string;
  title: string | null;
  albumId: string | null;
  photoId: string | null;
  photoCount: number | null;
  expiresAt: string | null;
  expired: boolean;
  hasPassword: boolean;
  allowView: boolean;
  allowDownload: boolean;
  allowLocation: boolean;
  allowUpload: boolean;
  maxFiles: number;
  maxBytes: number;
  usedFiles: number;
  usedBytes: number;
  createdAt: string;
}

/** What a link opens. With none of these, it is a drop box. */
export interface Target {
  photoId?: string;
  photoIds?: string[];
  albumId?: string;
}
