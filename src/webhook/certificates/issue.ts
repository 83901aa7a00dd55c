import "reflect-metadata";
import { createPrivateKey, KeyObject, randomUUID, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

/* Import this file only at the moment of issuing: an operator that never does is spared the library's memory. */

const P256 = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" } as const;

interface Pair {
  readonly cert: string;
  readonly key: string;
}

/** A new key and its certificate, as PEM: a server's if there is a signer, else an authority's. */
export async function issue(
  expires: number,
  server?: { readonly signer: Pair; readonly hosts: readonly string[] },
): Promise<Pair> {
  const { subtle } = webcrypto;
  const { publicKey, privateKey } = await subtle.generateKey(P256, true, ["sign", "verify"]);
  const subject = `CN=webhook ${server ? "server" : "authority"} ${randomUUID()}`;
  const signerKey = server && createPrivateKey(server.signer.key).export({ type: "pkcs8", format: "der" });
  const names = server?.hosts.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }) as const);
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: server ? new x509.X509Certificate(server.signer.cert).subject : subject,
    // However far the API server's clock is behind ours, the certificate has begun.
    notBefore: new Date(0),
    notAfter: new Date(expires),
    signingAlgorithm: P256,
    publicKey,
    signingKey: signerKey ? await subtle.importKey("pkcs8", signerKey, P256, false, ["sign"]) : privateKey,
    extensions: names
      ? [
          new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
          new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
          new x509.SubjectAlternativeNameExtension(names),
        ]
      : [
          new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
          new x509.BasicConstraintsExtension(true, 0, true),
          await x509.SubjectKeyIdentifierExtension.create(publicKey),
        ],
  });
  const key = KeyObject.from(privateKey).export({ type: "pkcs8", format: "pem" }).toString();
  return { cert: `${certificate.toString("pem")}\n`, key };
}
