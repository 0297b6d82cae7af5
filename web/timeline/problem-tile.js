// The layout of a tile that shows an error in place of a picture.
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';

/**
 * Stands in for a picture: what went wrong, and what can be done about it.
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.name
 * @param {string} props.message
 * @param {boolean} [props.isMalware]
 * @param {string} [props.thumbnailUrl] Shows which picture is meant, if it was ever rendered.
 * @param {string | null} [props.downloadUrl]
 * @param {unknown} [props.badge] Ends the row of buttons.
 * @param {unknown} [props.children] Follow the name, on its line.
 * @param {false | (() => void)} [props.onOpen] Makes the name a button.
 * @param {false | (() => unknown)} [props.onRetry]
 * @param {false | (() => unknown)} [props.onRemove]
 * @param {false | (() => unknown)} [props.onDismiss]
 * @param {false | (() => void)} [props.onReport]
 */
export function ProblemTile({ title, name, message, isMalware, badge, children, ...props }) {
  const { thumbnailUrl, downloadUrl, onOpen, onRetry, onRemove, onDismiss, onReport } = props;
  const { run, busy, error } = useAction();

  const fileName = html`<bdi class="file-name" title=${name}>${name}</bdi>`;

  /** @type {(label: string, action: false | undefined | (() => unknown)) => unknown} */
  const button = (label, action) =>
    action &&
    html`<button type="button" class="button small" aria-disabled=${busy}
      onClick=${() => run(action)}>${label}</button>`;

  return html`
    <div class=${isMalware ? 'problem malware' : 'problem'} role="group" aria-label=${name}>
      ${thumbnailUrl && html`<img src=${thumbnailUrl} alt="" />`}
      <strong><${Icon} name=${isMalware ? 'shield' : 'warning'} />${title}</strong>
      <div class="problem-name">
        ${onOpen ? html`<button type="button" class="problem-link" onClick=${onOpen}>${fileName}</button>` : fileName}
        ${children}
      </div>
      <p aria-live="polite">${error || message}</p>
      <div class="problem-actions">
        ${button('Try again', onRetry)}
        ${
          downloadUrl &&
          html`<a class="button small" href=${downloadUrl} download=${name}>Download</a>`
        }
        ${button('Remove', onRemove)}
        ${button('Dismiss', onDismiss)}
        ${badge}
        ${
          onReport &&
          html`<button type="button" class="button small square" aria-label="Report this photo"
            title="Report this photo" onClick=${onReport}><${Icon} name="flag" /></button>`
        }
      </div>
    </div>
  `;
}
