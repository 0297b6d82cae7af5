// Gives components the upload queue without passing it down as a prop.
import { createContext } from '../vendor/preact.js';

/** @import { UploadQueue } from './queue.js' */

/** The signed-in member's uploads. A link's page has none. */
export const QueueContext = createContext(/** @type {UploadQueue | null} */ (null));
