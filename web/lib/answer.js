// A hook that fetches one resource from the API.
import { call, messageOf } from '../api/client.js';
import { useEffect, useState } from '../vendor/hooks.js';

/**
 * Fetches `path` once. Give the component a key if `path` can change.
 * @param {string} path
 */
export function useAnswer(path) {
  const [data, setData] = useState(/** @type {any} */ (null));
  const [error, setError] = useState('');
  useEffect(() => {
    call('GET', path).then(
      (answer) => setData(answer.data),
      (problem) => setError(messageOf(problem)),
    );
  }, [path]);
  return { data, setData, error };
}
