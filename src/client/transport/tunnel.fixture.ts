import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { onTestFinished } from "vitest";

/**
 * A forward proxy on loopback that wants the login `me:p@ss`. It notes where each client asked to go, and connects it
 * to `port` on loopback whatever it asked.
 */
export async function startForwarder(scheme: string, port: number, tls: { cert: string; key: string }) {
  const asked: string[] = [];
  const sockets = new Set<Socket>();
  const serve = async (socket: Socket) => {
    sockets.add(socket.on("error", () => {}));
    const next = async () => ((await once(socket, "data")) as [Buffer])[0];
    const [target, accepted] = await (scheme === "socks5" ? socks5(socket, next) : httpConnect(socket, next));
    if (!target) return void socket.end();
    asked.push(target);
    const onward = connect(port, "127.0.0.1").on("error", () => socket.destroy());
    sockets.add(onward);
    socket.write(accepted ?? "");
    socket.pipe(onward).pipe(socket);
  };
  const server = scheme === "https" ? createTlsServer(tls, serve) : createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, asked };
}

type Verdict = Promise<[target?: string, accepted?: string | Buffer]>;

async function httpConnect(socket: Socket, next: () => Promise<Buffer>): Verdict {
  const head = String(await next());
  if (head.includes(`Proxy-Authorization: Basic ${btoa("me:p@ss")}\r\n`)) {
    return [/^CONNECT (\S+) HTTP/.exec(head)?.[1], "HTTP/1.1 200 OK\r\nVia: test\r\n\r\n"];
  }
  socket.write("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
  return [];
}

async function socks5(socket: Socket, next: () => Promise<Buffer>): Verdict {
  await next();
  socket.write(Buffer.from([5, 2]));
  const welcome = String(await next()) === "\x01\x02me\x04p@ss";
  socket.write(Buffer.from([1, welcome ? 0 : 1]));
  if (!welcome) return [];
  const request = await next();
  const address = request.subarray(4, -2);
  const host = request[3] === 3 ? address.subarray(1) : request[3] === 1 ? address.join(".") : address.toString("hex");
  return [`${host}:${request.readUInt16BE(request.length - 2)}`, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0])];
}
