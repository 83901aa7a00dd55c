import type { Kind } from "../../../schema/kind.ts";

/** A controller or a webhook to write, for a kind whose fields are not known. */
export interface Handler {
  /** The name to export it by. */
  readonly constant: string;
  /** Its own name, where that is not the kind in lower case. */
  readonly name: string | undefined;
  readonly kind: Kind;
  /** The name that the kind is exported by. */
  readonly kindConstant: string;
  /** How its file and its test import the kind, and the operator. */
  readonly kindModule: string;
  readonly entryModule: string;
  /** The prefix of the operator's labels. */
  readonly group: string;
}

/** What starts the options of a handler. */
export function nameOption({ name }: Handler): string {
  return name === undefined ? "" : `\n  name: ${JSON.stringify(name)},`;
}
