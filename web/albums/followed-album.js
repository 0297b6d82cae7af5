// One album's data, which its page keeps up to date.
import { call } from '../api/client.js';
import { Resource } from '../state/resource.js';

/** @import { Album } from './types.js' */

/** @extends {Resource<Album>} */
export class FollowedAlbum extends Resource {
  /** @param {string} id */
  constructor(id) {
    super(`/albums/${id}`);
  }

  /**
   * Makes a request whose answer is the album.
   * @type {(method: string, subpath: string, body: object) => Promise<void>}
   */
  async change(method, subpath, body) {
    this.set((await call(method, this.path + subpath, body)).data);
  }
}
