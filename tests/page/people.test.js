// Accounts, and what they share and administer. Each part also runs alone; together they
// share the start of a browser.
// Runs on: release.
import './people/accounts.js';
import './people/albums.js';
import './people/mix-ups.js';
import './people/links.js';
import './people/following.js';
import './people/own-account.js';
import './people/partners.js';
import './people/phone.js';
import './people/sign-in.js';
import './people/admin.js';
import './people/admin-feedback.js';
import './people/faults.js';
import './people/off-site.js';
