// Gets a member's consent before their photos go into an album that has a public link.
import { call } from '../api/client.js';
import { Observable } from '../state/observable.js';

/** @import { Album } from './types.js' */

class LinkConsent extends Observable {
  /** @type {{ album: Album, answer: (agrees: boolean) => void }[]} The first is on the screen. */
  questions = [];
  /** @type {Set<string>} The albums for which the member has agreed, since the page was loaded. */
  #agreed = new Set();

  /**
   * Resolves to whether the photos may be added. The album is fetched again, since the link may be
   * newer than the page. If that fails, what the page knows decides.
   * @param {Album} known
   * @returns {Promise<boolean>}
   */
  async mayAddTo(known) {
    if (known.role === 'owner' || this.#agreed.has(known.id)) return true;
    const { data: album } = await call('GET', `/albums/${known.id}`).catch(() => ({ data: known }));
    if (!album.hasLink) return true;
    return new Promise((answer) => {
      this.questions.push({ album, answer });
      this.changed();
    });
  }

  /** @type {(albumId: string, agrees: boolean) => void} Answers every question about the album. */
  answer(albumId, agrees) {
    if (agrees) this.#agreed.add(albumId);
    for (const { album, answer } of this.questions) if (album.id === albumId) answer(agrees);
    this.questions = this.questions.filter(({ album }) => album.id !== albumId);
    this.changed();
  }

  /** Called at sign-out, so that one person's consent does not carry over to the next. */
  reset() {
    for (const { album } of this.questions) this.answer(album.id, false);
    this.#agreed.clear();
  }
}

export const linkConsent = new LinkConsent();
