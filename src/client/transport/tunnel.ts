import { isIP, isIPv4, isIPv6, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Address } from "./dial.ts";

const LONGEST_PROXY_ANSWER: number = 16_384;

const SOCKS_FAILURES: readonly string[] = [
  "succeeded",
  "general failure",
  "not allowed by its rules",
  "network unreachable",
  "host unreachable",
  "connection refused",
  "timed out",
  "command not supported",
  "address type not supported",
];

/** Asks the proxy at the other end of `socket` to connect it to `target`. */
export function openTunnel(socket: Socket, proxy: URL, target: Address): Promise<void> {
  const [user, password] = [percentDecode(proxy.username), percentDecode(proxy.password)];
  return proxy.protocol.startsWith("socks5")
    ? socks5(socket, target, user, password)
    : httpConnect(socket, target, user, password);
}

async function httpConnect(socket: Socket, { host, port }: Address, user: string, password: string): Promise<void> {
  const authority = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const login = user && `Proxy-Authorization: Basic ${Buffer.from(`${user}:${password}`).toString("base64")}\r\n`;
  socket.write(`CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n${login}\r\n`);
  let head = "";
  while (!/\n\r?\n$/.test(head.slice(-3))) {
    if (head.length >= LONGEST_PROXY_ANSWER) throw new Error("the proxy's answer has no end");
    head += (await take(socket, 1)).toString("latin1");
  }
  const code = /^HTTP\/1\.[01] (\d{3})/.exec(head)?.[1];
  if (!code) throw new Error("the proxy does not speak HTTP");
  if (!code.startsWith("2")) {
    throw new Error(`the proxy answered ${code}${code === "407" ? ": put a valid user:password in its URL" : ""}`);
  }
}

/** RFC 1928, with the login of RFC 1929. The proxy resolves the name. */
async function socks5(socket: Socket, { host, port }: Address, user: string, password: string): Promise<void> {
  const [NO_LOGIN, LOGIN] = [0, 2];
  socket.write(Buffer.from(user ? [5, 2, NO_LOGIN, LOGIN] : [5, 1, NO_LOGIN]));
  const [version, method] = await take(socket, 2);
  if (version !== 5) throw new Error("the proxy does not speak SOCKS5");
  if (method === LOGIN && user) {
    socket.write(Buffer.from([1, ...counted(user), ...counted(password)]));
    if ((await take(socket, 2))[1] !== 0) throw new Error("the proxy refused the user and password in its URL");
  } else if (method !== NO_LOGIN) {
    throw new Error("the proxy wants a login: put user:password in its URL");
  }
  const address = isIP(host) ? [isIPv4(host) ? 1 : 4, ...bytesOf(host)] : [3, ...counted(host)];
  socket.write(Buffer.from([5, 1, 0, ...address, port >> 8, port & 0xff]));
  const [, result = 1, , addressType] = await take(socket, 4);
  if (result !== 0) throw new Error(`the proxy answered: ${SOCKS_FAILURES[result] ?? `failure ${result}`}`);
  const boundLength = addressType === 1 ? 4 : addressType === 4 ? 16 : (await take(socket, 1)).readUInt8();
  await take(socket, boundLength + 2);
}

function counted(text: string): number[] {
  const bytes = Buffer.from(text);
  if (bytes.length > 255) throw new Error("SOCKS5 takes no user, password or host name longer than 255 bytes");
  return [bytes.length, ...bytes];
}

/** The bytes of an address as `URL` writes it, which never mixes the two notations. */
function bytesOf(address: string): number[] {
  if (isIPv4(address)) return address.split(".").map(Number);
  const [front = [], back = []] = address.split("::").map((part) => part.split(":").filter(Boolean));
  const groups = [...front, ...Array<string>(8 - front.length - back.length).fill("0"), ...back];
  return [...Buffer.from(groups.map((group) => group.padStart(4, "0")).join(""), "hex")];
}

/** Reads exactly `count` bytes, and leaves the rest for the protocol that follows. */
async function take(socket: Socket, count: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(count);
    if (bytes?.length === count) return bytes;
    if (bytes || socket.destroyed || socket.readableEnded) {
      throw socket.errored ?? new Error("the proxy closed the connection");
    }
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        socket.off("readable", wake).off("close", wake);
        resolve();
      };
      socket.on("readable", wake).on("close", wake);
    });
  }
}
