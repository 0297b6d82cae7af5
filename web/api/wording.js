// The page's words for the server's refusals. A problem's `detail` is written for scripts and
// admins too, so it may quote a JSON field, give a limit in bytes, or name a setting or a command.
// Every message in the page passes through here, and a detail that no rule matches is shown as it is.

/** @type {Record<string, string>} What forms call the JSON fields whose names are not plain. */
const FIELD_LABELS = {
  currentPassword: 'current password',
  expiresAt: 'expiry date',
  newPassword: 'new password',
  takenAt: 'date',
  timeZone: 'time zone',
  url: 'address',
};

/** @param {string} field */
const labelOf = (field) => FIELD_LABELS[field] ?? field;

const ANY = /^/;

/**
 * Each rule is a problem's code, a pattern for its detail, and the words to show. The first that
 * matches is used. A function is given what the pattern captured.
 * @type {[string, RegExp, string | ((captured: string) => string)][]}
 */
const RULES = [
  ['invalid_request', /^A password needs at least (\d+)/, passwordRule],
  ['invalid_request', /^(?:The|A) (.+) may have at most \d+ bytes/, tooLong],
  ['invalid_request', /(?:needs|needs an?|Give your) "(\w+)"/, missing],
  ['invalid_request', /^"(\w+)" must not be blank/, missing],
  ['invalid_request', /^"expiresAt" is in the past/, 'Choose an expiry date in the future.'],
  ['invalid_request', /^\?(?:from|to)=/, 'That date cannot be used. Check it, then try again.'],
  ['invalid_request', /^"(\w+)"/, unusable],
  ['too_large', /^This body/, 'That is too much text. Shorten it, then try again.'],
  ['unauthenticated', /Authorization/, 'You have been signed out. Sign in again.'],
  ['unauthenticated', /^Give your name first/, 'Give your name first.'],
  [
    'not_found',
    /^There is no (\w+|dead letter) with that id/,
    (thing) => `That ${thing} is no longer here.`,
  ],
  ['idempotency_key_in_use', ANY, 'The server is still working on that. Try again in a moment.'],
  ['too_many_requests', /a second/, 'The server is busy. Try again in a moment.'],
  ['too_many_requests', /too many changes/, 'You have made too many changes lately. Try later.'],
  ['too_many_open_uploads', ANY, 'Too many uploads are unfinished. Try again in a moment.'],
  ['paused', /`sleetgarden/, 'The library is paused until an admin has checked its files.'],
  ['disk_full', ANY, 'The server has no room left. An admin needs to make some.'],
  ['internal_error', ANY, 'Something went wrong on the server. Try again, or tell an admin.'],
];

/** @param {string} characters */
function passwordRule(characters) {
  return `Choose a password of at least ${characters} characters, and no longer than a few sentences.`;
}

/** @param {string} name */
function tooLong(name) {
  return `The ${name} is too long. Shorten it, then try again.`;
}

/** @param {string} field */
function missing(field) {
  return `Fill in the ${labelOf(field)}.`;
}

/** @param {string} field */
function unusable(field) {
  return `Check the ${labelOf(field)}, then try again.`;
}

/** Faults of the server itself. The admin page keeps their details, which say what to repair. */
const SERVER_FAULTS = ['paused', 'disk_full', 'internal_error'];

/** @type {(code: string, detail: string) => string} */
export function inPlainWords(code, detail) {
  if (location.pathname === '/admin' && SERVER_FAULTS.includes(code)) return detail;
  for (const [ruleCode, pattern, words] of RULES) {
    const match = ruleCode === code && pattern.exec(detail);
    if (match) return typeof words === 'string' ? words : words(match[1]);
  }
  return detail;
}
