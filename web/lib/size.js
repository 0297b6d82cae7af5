// Reads a size as a person types it.

const POWERS = { b: 0, k: 1, m: 2, g: 3, t: 4 };
const SIZE = /^(\d+|\d*[.,]\d+)\s*(?:([kmgt])(?:i?b)?|(b)(?:ytes?)?)?$/;

/** In "1,500" and "1.500" the mark may stand for thousands or for decimals. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/**
 * Takes "500 MB", "1.5 TB" or "1,5", in binary units as the server's settings do. A number alone
 * means GB. Anything else throws an Error that says what to type.
 * @param {string} text
 * @returns {number} Bytes.
 */
export function parseSize(text) {
  const typed = text.normalize('NFKC').trim();
  const [, number, prefix, byte] = typed.toLowerCase().match(SIZE) ?? [];
  if (!number) throw new Error(`“${typed}” is not a size. Type one such as 500 MB or 1.5 GB.`);

  const amount = Number(number.replace(',', '.'));
  if (AMBIGUOUS.test(number)) {
    const whole = number.replace(/[.,]/, '');
    const rounded = Number(amount.toFixed(2));
    throw new Error(`“${number}” can be read in two ways. Type ${whole} or ${rounded}.`);
  }
  const unit = /** @type {keyof typeof POWERS} */ (prefix ?? byte ?? 'g');
  const bytes = Math.round(amount * 1024 ** POWERS[unit]);
  if (!Number.isSafeInteger(bytes)) throw new Error(`“${typed}” is more than any disk holds.`);
  return bytes;
}
