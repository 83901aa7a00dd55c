/** What a new project and its first kind are called. Each has been checked. */
export interface ProjectNames {
  /** The name of the operator, and of its npm package. */
  readonly name: string;
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** The contents of files, by their paths from a project's root. */
export type ProjectFiles = ReadonlyMap<string, string | Uint8Array>;
