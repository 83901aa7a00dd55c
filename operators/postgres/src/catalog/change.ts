/** One thing to put right. */
export type Change = {
  readonly kind: "role" | "database" | "extension";
  readonly name: string;
} & (
  | { /** Several statements run as one transaction. */ readonly sql: string }
  | { /** Why it is not done. */ readonly refusal: string }
);

/** Text that stays one name, whatever it holds. */
export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
