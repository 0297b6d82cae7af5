import { html } from '../lib/html.js';
import { AccountMenu } from './account-menu.js';
import { FilePicker } from './file-picker.js';

/** @import { Session } from '../state/session.js' */

/** @param {{ session: Session, onFiles: (files: File[]) => void }} props */
export function TopBar({ session, onFiles }) {
  return html`
    <header class="top-bar">
      <h1><img src="/assets/icon.svg" alt="" width="30" height="30" />Sleetgarden</h1>
      <${FilePicker} label="Upload" onFiles=${onFiles} />
      <${AccountMenu} session=${session} />
    </header>
  `;
}
