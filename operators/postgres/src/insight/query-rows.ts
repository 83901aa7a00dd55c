import type { OwnersQuery } from "../protocol/queries.ts";
import type { Family } from "./exposition.ts";

export const MOST_ROWS: number = 200;

/** A query's result, with each value as PostgreSQL prints it. */
export interface Table {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly (string | null)[])[];
}

const VALUE = "value";
const LABEL_NAME: RegExp = /^(?!__)[A-Za-z_][A-Za-z0-9_]*$/;
const NUMBER: RegExp = /^(-?\d+(\.\d+)?(e[-+]?\d+)?|NaN|-?Infinity)$/;
const TRUTH: ReadonlyMap<string, number> = new Map([
  ["t", 1],
  ["f", 0],
]);

/** Throws for what Prometheus would refuse, which would cost the whole page. No error repeats the data. */
export function familyFor({ name, type, help }: OwnersQuery, { columns, rows }: Table): Family {
  const badName = columns.find((column) => !LABEL_NAME.test(column));
  if (badName !== undefined) throw new Error(`column ${JSON.stringify(badName)} cannot be a label: rename it with AS`);
  const twice = columns.find((column, at) => columns.indexOf(column) !== at);
  if (twice !== undefined) throw new Error(`it has two columns named ${twice}`);
  const valueAt = columns.indexOf(VALUE);
  if (valueAt < 0) throw new Error(`it has no column named ${VALUE}`);
  if (rows.length > MOST_ROWS) throw new Error(`it gives more than ${MOST_ROWS} rows`);

  const samples = rows.flatMap((row) => {
    const text = row[valueAt] ?? undefined;
    if (text === undefined) return [];
    const value = NUMBER.test(text) ? Number(text) : TRUTH.get(text);
    if (value === undefined) throw new Error(`its ${VALUE} is neither a number nor a boolean`);
    const pairs = columns.map((column, at) => [column, row[at] ?? ""] as const);
    return [{ labels: Object.fromEntries(pairs.filter(([column]) => column !== VALUE)), value }];
  });
  const distinct = new Set(samples.map(({ labels }) => JSON.stringify(labels)));
  if (distinct.size < samples.length) throw new Error("two of its rows have the same labels");
  return {
    name: `pgc_custom_${name}`,
    type: type === "Counter" ? "counter" : "gauge",
    help: help?.trim() || `Query ${name} of spec.monitoring.`,
    samples,
  };
}
