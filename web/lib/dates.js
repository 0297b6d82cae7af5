const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

// A moment of the server's, in the browser's zone.

/** @param {string} time */
export const formatDate = (time) => DATE.format(new Date(time));

/** @param {string} time */
export const formatDateTime = (time) => DATE_TIME.format(new Date(time));
