// Titles for the reasons why a photo can fail.

/** @type {Record<string, string>} */
const TITLES = {
  malware: 'Upload blocked',
  unscannable: 'Could not be scanned',
  checksum_mismatch: 'Damaged on the way',
  unsupported_format: 'Unsupported format',
  corrupt: 'Damaged picture',
  truncated: 'Incomplete file',
  too_large: 'Picture too large',
  payload_missing: 'Original missing',
};

/**
 * A few words on why a photo is failed, rejected or blocked.
 * @param {{ status: string, reason?: string | null }} photo
 */
export const failureTitle = ({ status, reason }) =>
  status === 'blocked' ? 'Photo blocked' : (TITLES[reason ?? ''] ?? 'Could not be processed');
