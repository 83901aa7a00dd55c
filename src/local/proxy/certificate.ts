import { systemClock } from "../../runtime/clock.ts";
import { issueCertificates } from "../cluster/certificates.ts";

/** PEM text. */
export interface ServingCertificate {
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

/** A certificate for 127.0.0.1 and localhost, from an authority of its own. */
export async function loopbackCertificate(): Promise<ServingCertificate> {
  const files = await issueCertificates([], systemClock.now());
  const { "ca.crt": ca = "", "apiserver.crt": cert = "", "apiserver.key": key = "" } = files;
  return { ca, cert, key };
}
