// node tls_front.js PORT at-once|starttls: ends TLS for a loopback port, and prints its own.
import { readFileSync } from 'node:fs';
import net from 'node:net';
import tls from 'node:tls';

const [port, when] = process.argv.slice(2);
const secureContext = tls.createSecureContext({
  key: readFileSync('key.pem'),
  cert: readFileSync('cert.pem'),
});

function secure(socket) {
  const front = new tls.TLSSocket(socket, { isServer: true, secureContext });
  front.on('error', () => front.destroy());
  front.once('secure', () => {
    const back = net.connect(Number(port), '127.0.0.1');
    back.on('error', () => front.destroy());
    front.pipe(back).pipe(front);
  });
}

function offerStartTls(socket) {
  socket.write('220 front\r\n');
  socket.once('data', () => {
    socket.write('250-front\r\n250 STARTTLS\r\n');
    socket.once('data', () => {
      socket.write('220 go on\r\n');
      secure(socket);
    });
  });
}

const server = net.createServer(when === 'starttls' ? offerStartTls : secure);
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
