import { isReady } from '../api/photos.js';
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Feed } from '../state/feed.js';
import { follow } from '../state/follow.js';
import { Library } from '../state/library.js';
import { UploadQueue } from '../state/upload-queue.js';
import { useEffect, useState } from '../vendor/hooks.js';
import { Arrivals } from './arrivals.js';
import { Banner } from './banner.js';
import { DropZone } from './drop-zone.js';
import { EmptyLibrary } from './empty-library.js';
import { FilePicker } from './file-picker.js';
import { NextPage } from './next-page.js';
import { Timeline } from './timeline.js';
import { TopBar } from './top-bar.js';
import { Viewer } from './viewer.js';

/** @import { SessionData } from '../api/types.js' */
/** @import { Session } from '../state/session.js' */

/**
 * A library and a queue that last as long as the component, so none of it outlives a sign-in.
 * @param {SessionData} data
 */
function usePhotos({ user, limits }) {
  const [library] = useState(() => new Library());
  const [feed] = useState(() => new Feed());
  const [queue] = useState(() => new UploadQueue(library, user?.id ?? '', limits.maxUpload));
  useChanges(library);
  useChanges(queue);

  useEffect(() => {
    /** @param {Event} event */
    const confirmLeaving = (event) => queue.busy && event.preventDefault();
    const stopFollowing = follow(library, feed);
    addEventListener('beforeunload', confirmLeaving);
    library.loadMore();
    return () => {
      removeEventListener('beforeunload', confirmLeaving);
      stopFollowing();
      queue.close();
    };
  }, [library, feed, queue]);
  return { library, feed, queue };
}

/** @param {{ session: Session, data: SessionData }} props */
export function Gallery({ session, data }) {
  const { library, feed, queue } = usePhotos(data);
  const [viewedId, setViewedId] = useState('');

  // A photo has one tile. While it is among the arrivals, the timeline leaves it out.
  const arrivals = queue.arrivals();
  const arrived = new Set(arrivals.flatMap(({ photo }) => photo ?? []));
  const timeline = library
    .timeline()
    .filter((photo) => !arrived.has(photo) && !queue.isSending(photo));
  const isEmpty = library.complete && arrivals.length + timeline.length === 0;

  /** @type {UploadQueue['add']} */
  const add = (files, folders) => {
    queue.add(files, folders);
    scrollTo({ top: 0 });
  };

  return html`
    <${TopBar} session=${session} feed=${feed}>
      <${FilePicker} label="Upload" onFiles=${add} />
    <//>
    <main class="gallery">
      ${data.warnings.map(({ code, message }) => html`<${Banner} key=${code} text=${message} />`)}
      <${Arrivals} arrivals=${arrivals} queue=${queue} library=${library} onOpen=${setViewedId} />
      <${Timeline} photos=${timeline} library=${library} onOpen=${setViewedId} />
      <${NextPage} library=${library} />
      ${isEmpty && html`<${EmptyLibrary} onFiles=${add} />`}
      <${DropZone} onFiles=${add} />
    </main>
    ${
      viewedId &&
      html`<${Viewer} photos=${[...arrived, ...timeline].filter(isReady)} firstId=${viewedId}
        onNearEnd=${() => library.loadMore()} onClose=${() => setViewedId('')} />`
    }
  `;
}
