import { z } from "trimtab";
import { parseStored } from "./stored.ts";

export type Side = "own" | "alternate";

/** The generated passwords of one role. Rotation moves clients between its two logins, and changes the one not in use. */
export interface Keyring {
  /** The login that the role's Secret names. */
  readonly active: Side;
  readonly password: string;
  /** When the Secret began to name it, in milliseconds since the epoch. */
  readonly since: number;
  /** The password of the other login: the previous one or, once `staged`, the next. */
  readonly spare?: string | undefined;
  readonly staged?: boolean | undefined;
}

export interface Circumstances {
  readonly now: number;
  readonly periodMs: number | undefined;
  /** What the role's Secret holds. It has no password if that is missing or unusable. */
  readonly published: { readonly side: Side; readonly password: string | undefined } | undefined;
  /** Whether the primary has taken in the stored keyring. */
  readonly confirmed: boolean;
  /** A new password, in case one is needed. */
  readonly fresh: string;
}

export function otherSide(side: Side): Side {
  return side === "own" ? "alternate" : "own";
}

/**
 * A rotation takes two steps, so that the Secret never names a login that does not work yet.
 * The caller writes the role's Secret and then stores the result, and may fail between the two.
 */
export function nextKeyring(stored: Keyring | undefined, at: Circumstances): Keyring {
  const { now, periodMs, published, fresh } = at;
  const known: Keyring = stored ?? { active: published?.side ?? "own", password: fresh, since: now };
  const turned = (password: string): Keyring => ({
    active: otherSide(known.active),
    password,
    since: now,
    spare: known.password,
  });
  const password = published?.password ?? known.password;
  const overtaken = published?.password !== undefined && published.side !== known.active;
  const ring = overtaken ? turned(password) : { ...known, password };

  if (periodMs === undefined) return { active: ring.active, password, since: ring.since };
  if (!ring.staged) return now >= ring.since + periodMs ? { ...ring, spare: fresh, staged: true } : ring;
  return at.confirmed && ring.spare ? { ...turned(ring.spare), spare: password } : ring;
}

/** The key of the internal Secret under which the controller keeps the keyrings. Agents do not read it. */
export const KEYRINGS_KEY = "keyrings.json";

const keyringsSchema = z.object({
  format: z.literal(1),
  roles: z.array(
    z.tuple([
      z.string(),
      z.object({
        active: z.enum(["own", "alternate"]),
        password: z.string(),
        since: z.int(),
        spare: z.string().optional(),
        staged: z.boolean().optional(),
      }),
    ]),
  ),
});

export function formatKeyrings(keyrings: ReadonlyMap<string, Keyring>): string {
  // In a fixed order, since equal keyrings must give equal text.
  const roles = [...keyrings].map(([role, { active, password, since, spare, staged }]) => [
    role,
    { active, password, since, spare, staged },
  ]);
  return JSON.stringify({ format: 1, roles });
}

export function parseKeyrings(text: string): Map<string, Keyring> {
  return new Map(parseStored(keyringsSchema, text, "The list of generated passwords").roles);
}
