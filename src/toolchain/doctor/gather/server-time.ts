import type { Client } from "../../../client/client.ts";
import { ApiError } from "../../../client/errors.ts";
import { SelfSubjectReview } from "../../../kinds/index.ts";
import type { Clock } from "../../../runtime/clock.ts";

const FIRST_ANSWER_MS: number = 8000;
/** The server's time is in whole seconds, and takes a while to arrive. */
const NOISE_MS: number = 3000;

/**
 * Makes first contact, and throws if the cluster is out of reach. Gives a function that tells the API server's time,
 * so that a wrong clock on this machine makes no Lease look stale.
 */
export async function serverTime(client: Client, clock: Clock): Promise<() => number> {
  const impatient = client.with({ timeoutMs: FIRST_ANSWER_MS });
  await impatient.raw("/version").catch((error: unknown) => {
    if (!(error instanceof ApiError && error.code === 403)) throw error;
  });
  const review = await impatient.create(SelfSubjectReview, {}).catch((error: unknown) => {
    // Servers before 1.28 have no such review.
    if (!(error instanceof ApiError) || error.code === 401) throw error;
  });
  const skew = Date.parse(review?.metadata.creationTimestamp ?? "") - clock.now();
  return () => clock.now() + (Math.abs(skew) > NOISE_MS ? skew : 0);
}
