// A photo's date in words. Only the part that is known is shown.
import { wallClockFormat } from './format.js';

/** @import { Photo } from '../api/types.js' */
/** @typedef {Pick<Photo, 'sortAt' | 'datePrecision'>} Dated */

const year = wallClockFormat({ year: 'numeric' });
const month = wallClockFormat({ month: 'long', year: 'numeric' });
const shortDay = wallClockFormat({ day: 'numeric', month: 'short', year: 'numeric' });
const longDay = wallClockFormat({ dateStyle: 'long' });
const dayAndTime = wallClockFormat({ dateStyle: 'long', timeStyle: 'short' });
const weekday = wallClockFormat({ weekday: 'long' });

const PRECISIONS = {
  second: { period: 'YYYY-MM-DD', short: shortDay, long: dayAndTime },
  day: { period: 'YYYY-MM-DD', short: shortDay, long: longDay },
  month: { period: 'YYYY-MM', short: month, long: month },
  year: { period: 'YYYY', short: year, long: year },
};

/**
 * The day under whose heading the photo stands, or its month or year if no more is known.
 * @param {Dated} photo
 */
export const periodOf = ({ sortAt, datePrecision }) =>
  sortAt.slice(0, PRECISIONS[datePrecision].period.length);

/** @param {Dated} photo */
export const formatPeriod = ({ sortAt, datePrecision }) => PRECISIONS[datePrecision].short(sortAt);

/** @param {Dated} photo */
export const formatTaken = ({ sortAt, datePrecision }) => PRECISIONS[datePrecision].long(sortAt);

/**
 * Empty if the day is not known.
 * @param {Dated} photo
 */
export const formatWeekday = ({ sortAt, datePrecision }) =>
  ['second', 'day'].includes(datePrecision) ? weekday(sortAt) : '';
