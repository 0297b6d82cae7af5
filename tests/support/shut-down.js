/** Closes an HTTP server at once, without waiting for the connections that are kept alive. */
export function shutDown(server) {
  server.close();
  server.closeAllConnections();
}
