import { createPrivateKey, X509Certificate } from "node:crypto";

/** A certificate and its key, as PEM. */
export interface Identity {
  readonly cert: string;
  readonly key: string;
}

/** What the replicas share. */
export interface Keyring {
  readonly authority: Identity;
  readonly server: Identity;
  /** Being made known to the API servers. It signs nothing until they all trust it. */
  readonly next?: Identity | undefined;
  /** Still trusted, for a replica that has yet to see the new server certificate. */
  readonly retired?: { readonly cert: string; readonly until: number } | undefined;
}

export type Step = "start over" | "renew the server certificate" | "add an authority" | "change over" | "retire";

type Data = Readonly<Record<string, string>>;

const FORMAT: string = "1";
const HOUR_MS: number = 3_600_000;
const AUTHORITY_MS: number = 10 * 365 * 24 * HOUR_MS;
const SERVER_MS: number = 365 * 24 * HOUR_MS;

/** What is due, if anything. `settled`: every API server has had time to see the keyring's bundle. */
export function nextStep(ring: Keyring, hosts: readonly string[], now: number, settled: boolean): Step | undefined {
  const left = (identity: Identity): number => expiryOf(identity) - now;
  if (left(ring.authority) <= 0) return "start over";
  const server = new X509Certificate(ring.server.cert);
  const fits = hosts.every((host) => server.checkHost(host) ?? (host === "127.0.0.1" && server.checkIP(host)));
  if (!fits || left(ring.server) < SERVER_MS / 3) return "renew the server certificate";
  if (ring.next) return settled ? "change over" : undefined;
  if (left(ring.authority) < AUTHORITY_MS / 3) return "add an authority";
  return ring.retired && ring.retired.until <= now ? "retire" : undefined;
}

export async function take(
  step: Step,
  ring: Keyring | undefined,
  hosts: readonly string[],
  now: number,
): Promise<Keyring> {
  const { issue } = await import("./issue.ts");
  const signedBy = async (authority: Identity): Promise<Keyring> => ({
    authority,
    server: await issue(now + SERVER_MS, { signer: authority, hosts }),
  });
  if (!ring || step === "start over") return signedBy(await issue(now + AUTHORITY_MS));
  if (step === "renew the server certificate") return { ...ring, ...(await signedBy(ring.authority)) };
  if (step === "add an authority") return { ...ring, next: ring.next ?? (await issue(now + AUTHORITY_MS)) };
  if (step === "retire" || !ring.next) return { ...ring, retired: undefined };
  return { ...(await signedBy(ring.next)), retired: { cert: ring.authority.cert, until: now + HOUR_MS } };
}

/** The `caBundle`. Oldest first, so that a change-over leaves it as it is. */
export function bundleOf({ retired, authority, next }: Keyring): string {
  return Buffer.from([retired, authority, next].map((each) => each?.cert ?? "").join("")).toString("base64");
}

export function expiryOf({ cert }: Identity): number {
  return Date.parse(new X509Certificate(cert).validTo);
}

/** The data of the Secret. */
export function encodeKeyring({ server, authority, next, retired }: Keyring): Data {
  const texts = {
    format: FORMAT,
    "tls.crt": server.cert,
    "tls.key": server.key,
    "ca.crt": authority.cert,
    "ca.key": authority.key,
    "next-ca.crt": next?.cert,
    "next-ca.key": next?.key,
    "retired-ca.crt": retired?.cert,
    "retired-until": retired && new Date(retired.until).toISOString(),
  };
  const present = Object.entries(texts).flatMap(([key, text]) =>
    text ? [[key, Buffer.from(text).toString("base64")]] : [],
  );
  return Object.fromEntries(present);
}

/**
 * Gives nothing for data that is damaged. Of a later format it gives only `tls.crt` and `tls.key`, which every format
 * has: the replica that wrote it looks after the rest.
 */
export function decodeKeyring(data: Data): Keyring | { readonly server: Identity } | undefined {
  const text = (key: string): string => Buffer.from(data[key] ?? "", "base64").toString();
  const pair = (stem: string): Identity => {
    const identity = { cert: text(`${stem}.crt`), key: text(`${stem}.key`) };
    if (new X509Certificate(identity.cert).checkPrivateKey(createPrivateKey(identity.key))) return identity;
    throw new Error("not a pair");
  };
  try {
    const server = pair("tls");
    if (Number(text("format")) > Number(FORMAT)) return { server };
    const authority = pair("ca");
    if (!new X509Certificate(server.cert).verify(new X509Certificate(authority.cert).publicKey)) return undefined;
    const retired = text("retired-ca.crt")
      ? { cert: text("retired-ca.crt"), until: Date.parse(text("retired-until")) || 0 }
      : undefined;
    return { server, authority, next: data["next-ca.crt"] ? pair("next-ca") : undefined, retired };
  } catch {
    return undefined;
  }
}
