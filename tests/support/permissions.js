// Who may use each route. A request is "METHOD TARGET", perhaps with a JSON body after it; $name
// stands for an object. The tables are written out, not read from the server's, so as to check it.

const OWNERS = 'write admin session adminSession member memberSession';
const READERS = `read ${OWNERS}`;
const UPLOADERS = `upload ${OWNERS}`;
const BROWSERS = 'session adminSession memberSession';
const ADMINS = 'admin adminSession command';
const SEEN = '{"id":"$photo","version":1}';
const TREE = '/remote.php/dav/files/ann';
const CHUNKS = '/remote.php/dav/uploads/ann/$chunks';

/** The callers that get past the access check, and the requests. */
export const ACCOUNT_ROUTES = [
  [UPLOADERS, 'POST /photos', 'PUT /photos/upload/a.jpg'],
  [`upload ${READERS}`, 'GET /photos/$photo', 'GET /photos?ids=$photo', 'GET /uploads/$upload'],
  [READERS, 'GET /photos', 'GET /photos?album=$album', 'GET /photos?q=$word'],
  [READERS, 'GET /months?album=$album', 'GET /months?q=$word'],
  [READERS, 'GET /tags', 'GET /people', 'GET /towns', 'GET /suggestions?q=$word'],
  [READERS, 'GET /places', 'GET /gazetteer?q=Oslo', 'GET /map'],
  [READERS, 'GET /photos/$photo/original', 'GET /photos/$photo/original?version=1'],
  [
    READERS,
    'GET /thumbs/$photo/s.webp',
    'GET /photos/$photo/preview',
    'GET /photos/$photo/text',
    'GET /photos/$photo/versions',
  ],
  [READERS, 'GET /photos/$photo/history'],
  [READERS, 'GET /photos/$photo/playback', 'POST /photos/$photo/playback'],
  [OWNERS, 'PATCH /photos/$photo {"caption":"Mine"}', 'POST /photos/$photo/retry'],
  [OWNERS, 'PATCH /photos/$photo {"favourite":true}'],
  [OWNERS, 'POST /photos/batch {"action":"favourite","photoIds":["$photo"]}'],
  [OWNERS, 'POST /photos/$photo/restore', 'DELETE /photos/$photo/versions/1'],
  [OWNERS, 'POST /photos/$photo/detach', 'DELETE /photos/$photo', 'DELETE /trash'],

  [READERS, 'GET /similar'],
  [OWNERS, 'POST /similar/keep {"photoIds":["$photo"]}'],
  [OWNERS, `POST /similar/merge {"keep":${SEEN},"trash":[${SEEN}]}`],

  [UPLOADERS, 'POST /uploads {"filename":"a.jpg","size":9,"replaces":"$photo"}'],
  [UPLOADERS, 'POST /uploads/$upload/finalize', 'DELETE /uploads/$upload'],
  [UPLOADERS, 'POST /tus/', 'HEAD /tus/$tus', 'PATCH /tus/$tus', 'DELETE /tus/$tus'],

  [READERS, 'GET /albums?photo=$photo', 'GET /albums/$album', 'GET /members'],
  [OWNERS, 'POST /albums {"title":"Mine","photoIds":["$photo"]}'],
  [OWNERS, 'PATCH /albums/$album {"title":"Mine"}', 'DELETE /albums/$album'],
  [OWNERS, 'POST /albums/$album/photos {"photoIds":["$photo"]}'],
  [OWNERS, 'POST /albums/$album/photos/remove {"photoIds":["$photo"]}'],
  [OWNERS, 'PUT /albums/$album/members/bob', 'DELETE /albums/$album/members/bob'],

  [OWNERS, 'GET /shares?albumId=$album', 'GET /shares?photoId=$photo'],
  [OWNERS, 'POST /shares {"photoId":"$photo"}', 'POST /shares {"albumId":"$album"}'],
  [OWNERS, 'GET /shares/$link', 'GET /shares/$link/qr.svg', 'DELETE /shares/$link'],
  [OWNERS, 'PATCH /shares/$link {"title":"Mine"}', 'POST /shares {"photoIds":["$photo"]}'],

  [READERS, 'POST /zips {"photoIds":["$photo"]}', 'POST /zips {"albumId":"$album"}'],
  [READERS, 'POST /zips/$zip/photos {"photoIds":[]}', 'GET /zips/$zip'],

  [`upload ${READERS}`, 'PROPFIND /dav', 'GET /dav', 'PROPFIND /dav/$file', 'GET /dav/$file'],
  [UPLOADERS, 'PROPPATCH /dav/$file', 'MOVE /dav/$file', 'MKCOL /dav/$file', 'LOCK /dav/$file'],
  [UPLOADERS, 'UNLOCK /dav/a.jpg', 'COPY /dav/$file', 'PUT /dav/$file', 'DELETE /dav/$file'],

  [`upload ${READERS}`, 'GET /ocs/v2.php/cloud/user', 'GET /ocs/v2.php/core/getapppassword'],
  [`upload ${READERS}`, 'GET /remote.php/dav', `PROPFIND ${TREE}`, `GET ${TREE}`],
  [`upload ${READERS}`, `PROPFIND ${TREE}/$otherFile`, `GET ${TREE}/$otherFile`],
  [
    UPLOADERS,
    ...['PROPPATCH', 'MOVE', 'COPY', 'MKCOL', 'LOCK', 'PUT', 'DELETE'].map(
      (method) => `${method} ${TREE}/$otherFile`,
    ),
  ],
  [UPLOADERS, `UNLOCK ${TREE}/a.jpg`, 'DELETE /ocs/v2.php/core/apppassword'],
  [UPLOADERS, `MKCOL ${CHUNKS}`, `PROPFIND ${CHUNKS}`, `MOVE ${CHUNKS}/.file`],
  [UPLOADERS, `PUT ${CHUNKS}/1`, `DELETE ${CHUNKS}/1`, `DELETE ${CHUNKS}`],

  [READERS, 'GET /events?after=$event', 'GET /notifications', 'GET /issues', 'GET /issues/$issue'],
  [OWNERS, 'POST /notifications/read', 'PATCH /issues/$issue {"status":"closed"}'],
  [OWNERS, 'POST /issues {"title":"Blurred","description":"Very.","photoId":"$photo"}'],

  [READERS, 'GET /account', 'GET /account/partners', 'GET /photos?owner=nobody'],
  [OWNERS, 'PUT /account/partners/nobody', 'DELETE /account/partners/nobody'],
  [OWNERS, 'PATCH /account/partners/nobody {"inTimeline":true}'],
  [OWNERS, 'PATCH /account {"timeZone":"Europe/Berlin"}'],
  [BROWSERS, 'POST /account/password', 'GET /tokens', 'POST /tokens', 'DELETE /tokens/$token'],
  [BROWSERS, 'GET /devices', 'POST /devices', 'POST /devices/approvals', 'DELETE /devices/$device'],
  [BROWSERS, 'GET /account/sign-in', 'POST /account/totp', 'POST /account/totp/confirm'],
  [BROWSERS, 'DELETE /account/totp', 'POST /account/oidc', 'DELETE /account/oidc'],
  ['adminSession command', 'DELETE /admin/users/nobody/totp'],
  [ADMINS, 'GET /admin/invitations', 'POST /admin/invitations', 'DELETE /admin/invitations/none'],
  [BROWSERS, 'GET /sessions', 'DELETE /sessions/$session', 'DELETE /sessions'],
  ['adminSession command', 'GET /admin/tokens', 'POST /admin/tokens'],
  ['adminSession command', 'DELETE /admin/tokens/$otherToken'],

  [`metrics ${ADMINS}`, 'GET /metrics'],
  [ADMINS, 'GET /admin/users', 'POST /admin/users', 'PATCH /admin/users/nobody'],
  [ADMINS, 'GET /admin/users/nobody/removal'],
  [ADMINS, 'DELETE /admin/users/nobody', 'GET /admin/status', 'GET /admin/audit'],
  [ADMINS, 'GET /admin/migrations', 'GET /admin/watched', 'GET /admin/dlq', 'GET /admin/dlq/none'],
  [ADMINS, 'GET /admin/dlq/replays', 'GET /admin/photos?filename=a.jpg'],
  [ADMINS, 'POST /admin/issues/$issue/replies {"text":"Thanks."}'],
  [ADMINS, 'POST /admin/dlq/replay', 'POST /admin/dlq/discard', 'POST /admin/signals'],
  [ADMINS, 'GET /admin/photos/$photo/history', 'POST /admin/photos/$photo/release {"reason":"x"}'],
  [ADMINS, 'PUT /admin/photos/$photo/hold', 'DELETE /admin/photos/$photo/hold'],
  [ADMINS, 'POST /admin/reconcile', 'POST /admin/fsck', 'POST /admin/rerender'],
  [ADMINS, 'GET /admin/replica', 'POST /admin/replica/sync', 'POST /admin/replica/verify'],
  [ADMINS, 'POST /admin/rescan', 'GET /admin/rescan'],
  [ADMINS, 'POST /admin/pause', 'POST /admin/resume', 'GET /admin/drain'],
  [ADMINS, 'GET /admin/webhooks', 'POST /admin/webhooks', 'DELETE /admin/webhooks/none'],
  [ADMINS, 'POST /admin/webhooks/none/test', 'POST /admin/alerts/test'],

  ['command', 'PUT /admin/chores/none', 'GET /admin/backup/database'],
  ['command', 'GET /admin/backup/files/$storedFile'],
  ['command', 'GET /admin/backup/places', 'PUT /admin/backup/places'],
  ['command', 'POST /admin/restores/ann/photos/none', 'PATCH /admin/restores/ann/photos/none'],
  ['command', 'PUT /admin/restores/ann/photos/none/file', 'PUT /admin/restores/ann/albums/none'],
  ['command', 'GET /admin/imports/ann', 'GET /admin/imports/ann/hashes/$sha256'],
  ['command', 'GET /admin/imports/ann/files', 'PUT /admin/imports/ann/files'],
  ['command', 'GET /admin/imports/ann/photos/$photo', 'PATCH /admin/imports/ann/photos/none'],
  ['command', 'GET /admin/exports/ann', 'GET /admin/exports/ann/photos'],
  ['command', 'GET /admin/exports/ann/photos/$photo/original'],
];

/** What a request gets that brings no credential for it. */
export const OPEN_ROUTES = [
  [200, 'GET /', 'GET /admin', 'GET /setup', 'GET /app/photos/$photo', 'GET /assets/main.js'],
  [200, 'GET /openapi.json', 'GET /healthz', 'GET /readyz', 'GET /session'],
  [200, 'OPTIONS /dav', 'OPTIONS /dav/$file', `OPTIONS ${TREE}`],
  [200, 'GET /status.php', 'GET /ocs/v2.php/cloud/capabilities', 'POST /index.php/login/v2'],
  [204, 'GET /index.php/204'],
  [404, 'POST /index.php/login/v2/poll'],
  [204, 'DELETE /session', 'OPTIONS /tus/', 'OPTIONS /tus/$tus'],
  [
    200,
    'GET /invitation',
    'GET /oidc/callback',
    'GET /manifest.webmanifest',
    'GET /service-worker.js',
  ],
  [400, 'POST /session', 'POST /invitations/check', 'POST /invitations/accept'],
  [403, 'POST /oidc/second-factor'],
  [409, 'POST /oidc/start', 'POST /oidc/finish'],
  [403, 'POST /setup', 'PUT /uploads/$upload/bytes', 'GET /cdn/$photo/s.webp'],
];

/** Under /s/TOKEN: what a visitor must have come to, and the requests. */
export const LINK_ROUTES = [
  ['nothing', 'OPTIONS /tus/', 'OPTIONS /tus/any'],
  ['link', 'GET /', 'GET /info', 'POST /unlock'],
  ['password', 'GET /months', 'GET /photos', 'GET /photos/$photo', 'GET /photos/$photo/original'],
  ['password', 'GET /photos/$photo/preview', 'GET /photos/$photo/text'],
  ['password', 'GET /thumbs/$photo/s.webp', 'POST /guest', 'GET /events'],
  ['password', 'GET /photos/$photo/playback', 'POST /photos/$photo/playback'],
  ['password', 'POST /zips {"photoIds":["$photo"]}', 'POST /zips {"albumId":"$album"}'],
  ['password', 'POST /zips/$zip/photos {"photoIds":[]}', 'GET /zips/$zip'],
  ['name', 'GET /uploads?ids=$upload', 'POST /photos', 'PUT /photos/upload/a.jpg'],
  ['name', 'POST /tus/', 'HEAD /tus/$tus', 'PATCH /tus/$tus', 'DELETE /tus/$tus'],
];
