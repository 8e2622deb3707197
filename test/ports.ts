import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A port on which nothing listens just now. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A way to a server that a test can cut and mend, as if the server had gone away. */
export async function cuttableLink(target) {
  const url = new URL(target);
  let { hostname, port } = url;
  const sockets = new Set();
  const server = createServer((near) => {
    const far = connect(Number(port), hostname);
    for (const [socket, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(socket);
      socket.on('error', () => other.destroy()).pipe(other);
    }
  });
  url.host = `127.0.0.1:${await freePort()}`;
  const mend = () => once(server.listen(Number(url.port), '127.0.0.1'), 'listening');
  const cut = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  /** The connections so far stay open, and carry nothing more. */
  const silence = () => {
    for (const socket of sockets) socket.unpipe();
  };
  /** Only for later connections, as when a name comes to mean another server. */
  const redirect = (other) => {
    ({ hostname, port } = new URL(other));
  };
  await mend();
  return { url: url.href, cut, mend, silence, redirect };
}
