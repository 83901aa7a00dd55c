import { createPrivateKey, X509Certificate } from "node:crypto";
import { childNames } from "../api/names.ts";
import type { Credentials } from "../protocol/credentials.ts";
import type { Identity } from "./issue.ts";

/** What the servers show, and what their clients trust. */
export type Tls = Pick<Credentials, "ca.crt" | "tls.crt" | "tls.key">;

/** The library is large, and most passes have nothing to issue. */
const issuing = (): Promise<typeof import("./issue.ts")> => import("./issue.ts");

export async function newAuthority(cluster: string, now: Date): Promise<Identity> {
  return (await issuing()).issueAuthority(cluster, now);
}

/** Every name by which a client or a standby may reach a server. */
export function hostsOf(cluster: string, namespace: string): string[] {
  const { readWrite, readOnly, pooler, headless } = childNames(cluster);
  return [readWrite, readOnly, pooler, `*.${headless}`].flatMap((service) => serviceHosts(service, namespace));
}

export function serviceHosts(service: string, namespace: string): string[] {
  return ["", `.${namespace}`, `.${namespace}.svc`, `.${namespace}.svc.cluster.local`].map(
    (domain) => service + domain,
  );
}

/** When two thirds of a certificate's life are over. */
export function renewalOf(cert: string): Date {
  const { validFrom, validTo } = new X509Certificate(cert);
  return new Date((Date.parse(validFrom) + 2 * Date.parse(validTo)) / 3);
}

/**
 * Keeps the servers' certificate until it is due, even under a new authority: clients that trust only the old one then
 * have until its renewal to pick up the bundle, which holds both. One that lacks a name is replaced early, if no
 * client can mind.
 */
export async function tlsFor(stored: Partial<Tls>, authority: Identity, hosts: string[], now: Date): Promise<Tls> {
  const { "tls.crt": cert = "", "tls.key": key = "", "ca.crt": bundle = "" } = stored;
  const trusted = [
    authority.cert,
    ...(bundle.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----\n/g) ?? []),
  ];
  const issuer = trusted.find((candidate) => vouchesFor(candidate, { cert, key }));
  if (issuer && renewalOf(cert) > now && (issuer !== authority.cert || hasNames(cert, hosts))) {
    return { "ca.crt": [...new Set([authority.cert, issuer])].join(""), "tls.crt": cert, "tls.key": key };
  }
  const fresh = await (await issuing()).issueServer(authority, hosts, now);
  if (!vouchesFor(authority.cert, fresh)) throw new Error("its key does not belong to its certificate");
  return { "ca.crt": authority.cert, "tls.crt": fresh.cert, "tls.key": fresh.key };
}

function hasNames(cert: string, hosts: readonly string[]): boolean {
  const names = new X509Certificate(cert).subjectAltName?.split(", ") ?? [];
  return hosts.every((host) => names.includes(`DNS:${host}`));
}

function vouchesFor(authority: string, { cert, key }: Identity): boolean {
  try {
    const parsed = new X509Certificate(cert);
    return parsed.verify(new X509Certificate(authority).publicKey) && parsed.checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}
