// Gives an account that has no time zone the browser's.
import { call } from '../api/client.js';

/**
 * UTC is left unset, because browsers that hide their zone claim to be there. A failure is not worth
 * a message: the next visit tries again, and the Account page shows the zone in use.
 */
export async function adoptTimeZone() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (timeZone === 'UTC') return;
  try {
    const { data: account } = await call('GET', '/account');
    if (account.timeZone === null) await call('PATCH', '/account', { timeZone });
  } catch {}
}
