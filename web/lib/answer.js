// A hook that fetches one resource from the API.
import { Resource } from '../state/resource.js';
import { useEffect, useMemo } from '../vendor/hooks.js';
import { useChanges } from './hooks.js';

/**
 * Fetches `path`, and follows the server's changes for as long as the component lasts.
 * @param {string} path
 * @returns {{ data: any, setData: (data: any) => void, error: string, isGone: boolean }}
 */
export function useAnswer(path) {
  const resource = useMemo(() => new Resource(path), [path]);
  useChanges(resource);
  useEffect(() => {
    resource.reload();
    return resource.follow();
  }, [resource]);
  const { data, error, isGone } = resource;
  return { data, setData: (changed) => resource.set(changed), error, isGone };
}
