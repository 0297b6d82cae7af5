// Text with a Copy button.
import { html } from '../lib/html.js';
import { useEffect, useId, useRef, useState } from '../vendor/hooks.js';
import { Icon } from './icon.js';

const CONFIRMATION_MS = 2500;

/**
 * A plain-HTTP origin has no navigator.clipboard, but may copy what is selected.
 * @param {Element} element
 */
async function copyTextOf(element) {
  getSelection()?.selectAllChildren(element);
  try {
    await navigator.clipboard.writeText(element.textContent ?? '');
    return true;
  } catch {
    return document.execCommand('copy');
  }
}

/**
 * Text that is meant to be pasted elsewhere.
 * @param {{ label: string, text: string, isProse?: boolean }} props
 */
export function CopyField({ label, text, isProse }) {
  const code = useRef(/** @type {Element | null} */ (null));
  const [outcome, setOutcome] = useState(/** @type {'' | 'copied' | 'refused'} */ (''));
  const id = useId();

  useEffect(() => {
    if (outcome !== 'copied') return;
    const timer = setTimeout(setOutcome, CONFIRMATION_MS, '');
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    const isCopied = await copyTextOf(/** @type {Element} */ (code.current));
    if (isCopied) getSelection()?.removeAllRanges();
    setOutcome(isCopied ? 'copied' : 'refused');
  }

  return html`
    <div class="copy-field" role="group" aria-labelledby=${id}>
      <span id=${id}>${label}</span>
      <button type="button" class="button small" aria-live="polite" onClick=${copy}>
        <${Icon} name=${outcome === 'copied' ? 'check' : 'copy'} />
        ${outcome === 'copied' ? 'Copied' : 'Copy'}
      </button>
      ${
        isProse
          ? html`<p class="prose" ref=${code} dir="auto" tabindex="0">${text}</p>`
          : html`<code ref=${code}>${text}</code>`
      }
      ${
        outcome === 'refused' &&
        html`<small role="alert">This browser lets no page copy. The text is selected for you.</small>`
      }
    </div>
  `;
}
