// What the page says about waits, refusals and work that is not finished. Each part also runs
// alone; together they share the start of a browser.
// Runs on: release.
import './telling/wording.js';
import './telling/drafts.js';
import './telling/waits.js';
import './telling/files.js';
import './telling/guests.js';
