// Getting photos in, and hearing of them. Each part also runs alone; together they
// share the start of a browser.
// Runs on: release.
import './uploading/uploads.js';
import './uploading/resuming.js';
import './uploading/events.js';
import './uploading/safety.js';
import './uploading/installed.js';
import './uploading/other-sites.js';
