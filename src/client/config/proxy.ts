import { BlockList, isIP } from "node:net";
import { ConfigError } from "../errors.ts";
import { type Address, addressOf } from "../transport/dial.ts";
import type { Environment } from "./access.ts";

/** `text` as the URL of a proxy. Messages leave it out, since it may hold a password. */
export function parseProxy(text: string, origin: string): URL {
  const full = text.includes("://") ? text : `http://${text}`;
  if (/^(https?|socks5h?):\/\/./i.test(full) && URL.canParse(full)) return new URL(full);
  throw new ConfigError(`${origin} is not the URL of a proxy: write http://, https:// or socks5:// and host:port`);
}

/** The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose for `server`, by the rules that kubectl follows. */
export function proxyFor(server: URL, env: Environment): URL | undefined {
  const variable = server.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = (env[variable] || env[variable.toLowerCase()])?.trim();
  if (!proxy) return undefined;
  const address = addressOf(server);
  const exceptions = (env.NO_PROXY || env.no_proxy || "").toLowerCase().split(/[\s,]+/);
  if (isLoopback(server) || exceptions.some((entry) => covers(entry, address))) return undefined;
  return parseProxy(proxy, variable);
}

export function isLoopback(server: URL): boolean {
  return /^(localhost|\[::1\]|127(\.\d+){3})$/.test(server.hostname);
}

function covers(entry: string, { host, port }: Address): boolean {
  if (entry === "*") return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return inNetwork(host, network, Number(bits));
  const [, written = entry, onlyPort] = (isIP(entry) ? null : /^(.*):(\d+)$/.exec(entry)) ?? [];
  const name = written.replace(/^\[|\]$|^\*(?=\.)/g, "");
  if (name === "" || (onlyPort && Number(onlyPort) !== port)) return false;
  if (isIP(name) || isIP(host)) return inNetwork(host, name, isIP(name) === 4 ? 32 : 128);
  return name.startsWith(".") ? host.endsWith(name) : host === name || host.endsWith(`.${name}`);
}

function inNetwork(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (version === 0 || version !== isIP(host) || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const range = new BlockList();
  range.addSubnet(network, bits, family);
  return range.check(host, family);
}
