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

/**
 * A few words on why a photo is failed, rejected or blocked.
 * @param {{ status: string, reason?: string | null }} photo
 */
export const failureTitle = ({ status, reason }) =>
  status === 'blocked' ? 'Photo blocked' : (TITLES[reason ?? ''] ?? 'Could not be processed');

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
