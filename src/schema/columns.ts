type Scalar = string | number | boolean;

/** The dotted paths, up to five fields deep, at which `T` holds a `Leaf`. */
export type PathTo<T, Leaf, Depth extends unknown[] = []> = Depth["length"] extends 5
  ? never
  : T extends Scalar | readonly unknown[]
    ? never
    : {
        [Key in keyof T & string]: NonNullable<T[Key]> extends Leaf
          ? Key
          : `${Key}.${PathTo<NonNullable<T[Key]>, Leaf, [...Depth, unknown]>}`;
      }[keyof T & string];

type MetadataPath =
  | `metadata.${"name" | "namespace" | "uid" | "generation" | "creationTimestamp" | "deletionTimestamp"}`
  | `metadata.${"labels" | "annotations"}.${string}`;

export type ColumnPath<Stored> = PathTo<Stored, Scalar> | MetadataPath;

export type ColumnType = "string" | "integer" | "number" | "boolean" | "date";

interface ColumnOptions {
  readonly description?: string;
  /** Shown only by `kubectl get -o wide`. */
  readonly wide?: boolean;
}

/** A column of `kubectl get`: a field, a condition, or any JSONPath, which is not checked. */
export type Column<Path extends string = string> =
  | Path
  | (ColumnOptions & { readonly path: Path })
  | (ColumnOptions & { readonly condition: string; readonly show?: "status" | "reason" | "message" })
  | (ColumnOptions & { readonly jsonPath: string; readonly type: ColumnType });
