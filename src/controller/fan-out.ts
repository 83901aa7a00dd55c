import type { Change } from "../cache/view.ts";
import { kindId } from "../schema/kind.ts";
import { keyOf } from "../schema/object.ts";
import type { Cause } from "./context.ts";
import type { Declaration } from "./declaration.ts";
import type { Author } from "./pass.ts";
import type { Priority } from "./queue.ts";
import type { Station } from "./station.ts";
import { causeOf, hasNews, isWorthAPass, passesPredicate } from "./triggers.ts";
import type { Role } from "./watches.ts";

export interface Sighting {
  /** The id of the cluster. */
  readonly place: string;
  readonly role: Role;
  readonly declaration: Declaration;
  readonly change: Change;
  readonly echoOf: Author | undefined;
}

/** The objects that a change calls to be reconciled: itself, its owner, and those that read it. */
export function* fanOut(
  { controller, ownership, reads }: Station,
  { place, role, declaration, change, echoOf }: Sighting,
): Iterable<readonly [key: string, cause: Cause, priority: Priority]> {
  const { old, current, initial } = change;
  const author = echoOf?.controller === controller ? echoOf : undefined;
  const priority: Priority = initial ? "low" : "normal";
  const subject = current ?? old;
  if (role !== "primary" && !passesPredicate(declaration, change)) return;
  if (role === "primary" && subject) {
    const key = keyOf(subject.metadata);
    const bookkeeping = author?.quiet === true && author.key === key;
    if (!old || !current || isWorthAPass(controller, ownership, old, current, bookkeeping)) {
      yield [key, causeOf("object", change, subject), hasNews(controller, subject) ? "normal" : priority];
    }
  }
  for (const object of [current, old]) {
    if (!object) continue;
    const owner = role === "owns" ? ownership.ownerKeyOf(object) : undefined;
    // The pass that wrote a child has already seen the result.
    if (owner !== undefined && owner !== author?.key) yield [owner, causeOf("child", change, object), priority];
    for (const reader of reads.readersOf(place + kindId(declaration.kind), object, owner)) {
      if (!(author?.quiet && reader === author.key)) yield [reader, causeOf("read", change, object), priority];
    }
  }
}
