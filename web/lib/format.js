// Dates and sizes as people read them.

export const DAY_MS = 86_400_000;
export const GB = 2 ** 30;

/**
 * The date and time as written, without its offset. Such texts sort in time order.
 * @param {string} time
 */
export const wallClock = (time) => time.slice(0, 'YYYY-MM-DDThh:mm:ss'.length);

/** @param {string} time */
export const dayOf = (time) => time.slice(0, 'YYYY-MM-DD'.length);

/**
 * Reading and showing a wall clock as UTC keeps the browser's own zone out of it.
 * @param {Intl.DateTimeFormatOptions} options
 * @returns {(time: string) => string}
 */
export function wallClockFormat(options) {
  const format = new Intl.DateTimeFormat(undefined, { ...options, timeZone: 'UTC' });
  return (time) => {
    const date = new Date(`${wallClock(time)}Z`);
    // An invalid date would throw, and one photo must not take a whole list with it.
    return Number.isNaN(date.getTime()) ? 'Unknown date' : format.format(date);
  };
}

export const formatMonth = wallClockFormat({ month: 'short', year: 'numeric' });

/**
 * In binary units, as the server's settings are.
 * @param {number} bytes
 */
export function formatSize(bytes) {
  const units = ['bytes', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const amount = (bytes / 1024 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 });
  return `${amount} ${units[power]}`;
}

/**
 * For when something happened on the server, in the browser's zone.
 * @param {Intl.DateTimeFormatOptions} options
 * @returns {(time: string) => string}
 */
function momentFormat(options) {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (time) => format.format(new Date(time));
}

export const formatDate = momentFormat({ dateStyle: 'medium' });
export const formatDateTime = momentFormat({ dateStyle: 'medium', timeStyle: 'short' });
export const formatMoment = momentFormat({ dateStyle: 'medium', timeStyle: 'medium' });

/**
 * How long ago, in its largest unit.
 * @param {string} time
 */
export function formatAge(time) {
  const seconds = Math.max(Date.now() - Date.parse(time), 0) / 1000;
  const units = Object.entries({ d: 86_400, h: 3600, min: 60 });
  const [unit, size] = units.find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/**
 * As on a player: 0:07, 12:34, 1:02:03.
 * @param {number} milliseconds
 */
export function formatDuration(milliseconds) {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  const hours = Math.floor(seconds / 3600);
  const clock = new Date(seconds * 1000).toISOString().slice(14, 19);
  return hours > 0 ? `${hours}:${clock}` : clock.replace(/^0/, '');
}

/**
 * "OPERATOR_REQUIRED" as "Operator required".
 * @param {string} name
 */
export const inWords = (name) =>
  name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll('_', ' ');

/**
 * "1 photo", "2,000 photos".
 * @type {(count: number, noun: string) => string}
 */
export const countOf = (count, noun) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

/**
 * "a, b and c". The page's words are English, whatever the browser's language.
 * @param {string[]} items
 */
export const formatList = (items) => new Intl.ListFormat('en-GB').format(items);
