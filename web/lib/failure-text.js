// Words for the reasons why a photo can fail.

/** @type {Record<string, string>} */
const TITLES = {
  malware: 'Upload blocked',
  unscannable: 'Could not be scanned',
  checksum_mismatch: 'Damaged on the way',
  unsupported_format: 'Unsupported format',
  corrupt: 'Damaged file',
  truncated: 'Incomplete file',
  too_large: 'Picture too large',
  payload_missing: 'Original missing',
};

/** @param {{ message?: string | null }} photo */
export const isLocked = ({ message }) =>
  Boolean(message?.includes('(This is a PDF that is locked'));

/**
 * A few words on why a photo is failed, rejected or blocked.
 * @param {{ status: string, reason?: string | null, message?: string | null }} photo
 */
export function failureTitle(photo) {
  if (photo.status === 'blocked') return 'Photo blocked';
  if (isLocked(photo)) return 'Locked with a password';
  return TITLES[photo.reason ?? ''] ?? 'Could not be processed';
}

/**
 * What a failure means, and what to do about it. The owner's `message` ends with a detail in
 * brackets, which may count bytes or name a setting, and which the photo's history also shows. Only
 * a malware's name and a sentence that says what kind of file it is are kept.
 * @param {{ reason?: string | null, message?: string | null }} photo
 */
export function failureAdvice({ reason, message }) {
  const [, advice, detail] = /^(.*?) \((.*)\)$/s.exec(message ?? '') ?? [];
  if (!detail || reason === 'malware') return message ?? '';
  const kind = /^This is .*?\.(?= |$)/.exec(detail);
  return kind ? `${kind[0]} ${advice}` : advice;
}
