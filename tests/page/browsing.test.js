// Looking at photos, and putting them in order. Each part also runs alone; together they
// share the start of a browser.
// Runs on: release.
import './browsing/timeline.js';
import './browsing/viewer.js';
import './browsing/videos.js';
import './browsing/documents.js';
import './browsing/organising.js';
import './browsing/search.js';
import './browsing/dates.js';
import './browsing/annotations.js';
import './browsing/editing.js';
import './browsing/exploring.js';
import './browsing/places.js';
import './browsing/deleting.js';
import './browsing/companions.js';
