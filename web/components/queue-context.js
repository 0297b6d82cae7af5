import { createContext } from '../vendor/preact.js';

/** @import { UploadQueue } from '../state/upload-queue.js' */

/** The signed-in member's uploads. A link's page has none. */
export const QueueContext = createContext(/** @type {UploadQueue | null} */ (null));
