// The suite's servers would listen on every interface.
import net from 'node:net';

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function (port, ...rest) {
  if (typeof port !== 'number' || typeof rest[0] === 'string') return listen.call(this, port, ...rest);
  // Given a host, `listen` binds a moment later, and the suite reads the port at once.
  const handle = net._createServerHandle('127.0.0.1', port, 4);
  return listen.call(this, handle, ...rest);
};
