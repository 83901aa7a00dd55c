import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { hostsOf, newAuthority, renewalOf, tlsFor } from "./certificates.ts";

const now = new Date("2030-01-01T00:00:00Z");
const hosts = hostsOf("db", "prod");
const [first, second] = [await newAuthority("db", now), await newAuthority("db", now)];
const tls = await tlsFor({}, first, hosts, now);

test("the servers' certificate names this cluster's Services and pods, and nothing else", () => {
  const cert = new X509Certificate(tls["tls.crt"]);
  const named = ["db-rw", "db-ro.prod.svc.cluster.local", "db-2.db-pods.prod.svc", "db-rw.test.svc", "other-rw"];
  expect(named.filter((host) => cert.checkHost(host))).toEqual(named.slice(0, 3));
  expect(cert.checkIssued(new X509Certificate(first.cert))).toBe(true);
});

test("it is kept until it is due, under a new CA too, and both CAs are trusted until then", async () => {
  expect(await tlsFor(tls, first, hosts, now)).toEqual(tls);
  const bridged = await tlsFor(tls, second, hosts, now);
  expect(bridged).toEqual({ ...tls, "ca.crt": second.cert + first.cert });
  expect(await tlsFor(bridged, second, hosts, now)).toEqual(bridged);

  const renewed = await tlsFor(bridged, second, hosts, renewalOf(tls["tls.crt"]));
  expect(renewed["ca.crt"]).toBe(second.cert);
  expect(new X509Certificate(renewed["tls.crt"]).checkIssued(new X509Certificate(second.cert))).toBe(true);
});

test("a certificate with the wrong key is replaced, and a CA with the wrong key is an error", async () => {
  expect((await tlsFor({ ...tls, "tls.key": second.key }, first, hosts, now))["tls.crt"]).not.toBe(tls["tls.crt"]);
  await expect(tlsFor({}, { ...first, key: second.key }, hosts, now)).rejects.toThrow(/key does not belong/);
});

test("a certificate that lacks a name is replaced at once, unless that would also change its CA", async () => {
  const more = [...hosts, "db-new"];
  expect(new X509Certificate((await tlsFor(tls, first, more, now))["tls.crt"]).checkHost("db-new")).toBe("db-new");
  expect((await tlsFor(tls, second, more, now))["tls.crt"]).toBe(tls["tls.crt"]);
});
