/** A kind's definition cannot become a CRD. The message names the kind and the field, and says what to write. */
export class SchemaError extends Error {
  override readonly name = "SchemaError";
  /** Where in the kind: `spec.ports[].name`, or an option of `defineKind` such as `columns.Size`. */
  readonly field: string;
  readonly problem: string;

  constructor(field: string, problem: string, kind?: string) {
    super(`${[kind, field].filter(Boolean).join(" ")}: ${problem}`);
    this.field = field;
    this.problem = problem;
  }
}
