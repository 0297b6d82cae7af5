// Creates the things whose secret is shown only once: tokens, webhooks and invitations.
import { call } from './client.js';

/**
 * The server keeps no secret for a repeated request. So if the first answer was lost, the repeat
 * names something that nobody can use. That one is deleted, and another is made in its place.
 * @param {string} path
 * @param {object} body
 * @param {string} secretField
 */
export async function createWithSecret(path, body, secretField) {
  const { data } = await call('POST', path, body);
  if (data[secretField]) return data;
  await call('DELETE', `${path}/${data.id}`);
  return (await call('POST', path, body)).data;
}
