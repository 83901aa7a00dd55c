import "reflect-metadata";
import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";
import { CLUSTER_DOMAIN, type NodeIdentity, nodeAddress } from "../node-agent/config.ts";
import { API_SERVICE_ADDRESS, CONTROL_PLANE_ADDRESS } from "./plan.ts";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" } as const;
const DAY_MS: number = 86_400_000;

function newKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}

/** The SEC 1 form, which every Kubernetes release can read as a service account key. */
function pemOf(keys: webcrypto.CryptoKeyPair): string {
  return KeyObject.from(keys.privateKey).export({ type: "sec1", format: "pem" }).toString();
}

function serving(hosts: readonly string[]): x509.Extension[] {
  return [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(hosts.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }))),
  ];
}

/** A new certificate authority and all that it signs for one cluster, as PEM text by file name. */
export async function issueCertificates(nodes: readonly NodeIdentity[], now: number): Promise<Record<string, string>> {
  const terms = {
    notBefore: new Date(now - DAY_MS),
    notAfter: new Date(now + 3650 * DAY_MS),
    signingAlgorithm: ALGORITHM,
  };
  const caKeys = await newKeys();
  const ca = await x509.X509CertificateGenerator.createSelfSigned({
    ...terms,
    name: "CN=trimtab-ca",
    keys: caKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
      await x509.SubjectKeyIdentifierExtension.create(caKeys.publicKey),
    ],
  });
  const files: Record<string, string> = {
    "ca.crt": `${ca.toString("pem")}\n`,
    "ca.key": pemOf(caKeys),
    "service-accounts.key": pemOf(await newKeys()),
  };
  const issue = async (name: string, subject: string, extensions: x509.Extension[]): Promise<void> => {
    const keys = await newKeys();
    const certificate = await x509.X509CertificateGenerator.create({
      ...terms,
      subject,
      issuer: ca.subject,
      publicKey: keys.publicKey,
      signingKey: caKeys.privateKey,
      extensions: [
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        await x509.AuthorityKeyIdentifierExtension.create(caKeys.publicKey),
        ...extensions,
      ],
    });
    files[`${name}.crt`] = `${certificate.toString("pem")}\n`;
    files[`${name}.key`] = pemOf(keys);
  };
  const client = [new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth])];
  const serviceNames = ["", ".default", ".default.svc", `.default.svc.${CLUSTER_DOMAIN}`].map(
    (end) => `kubernetes${end}`,
  );
  const apiHosts = ["localhost", "127.0.0.1", CONTROL_PLANE_ADDRESS, API_SERVICE_ADDRESS, ...serviceNames];
  await issue("apiserver", "CN=kube-apiserver", serving(apiHosts));
  await issue(
    "kubelet",
    "CN=kubelet",
    serving(["localhost", ...nodes.flatMap((node) => [node.name, nodeAddress(node)])]),
  );
  await issue("admin", "O=system:masters, CN=admin", client);
  await issue("system", "O=system:masters, CN=trimtab:control-plane", client);
  return files;
}
