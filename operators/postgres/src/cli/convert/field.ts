/** What the owner must know about one field. */
export interface Finding {
  /**
   * `supply`: a value that only the owner can give. `dropped`: it is not in the result. `note`: something works in
   * another way. `ignored`: it says nothing, being a default or the API server's own.
   */
  readonly type: "supply" | "dropped" | "note" | "ignored";
  /** A path in the result for `supply`, and otherwise in the input. A companion's path starts with its kind and name. */
  readonly field: string;
  readonly message: string;
}

export type Mapping = Readonly<Record<string, unknown>>;

/** Every collection of a PostgresCluster holds fewer, and trying each entry of a huge one would take long. */
export const MAX_ENTRIES: number = 500;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * One place in a manifest, which may hold nothing. Reading it settles nothing: whatever has been neither used nor
 * dropped in the end is reported by `dropRest`, so no field can be lost in silence. Findings never quote a value.
 */
export class Field {
  readonly path: string;
  /** Undefined for null too. */
  readonly value: unknown;
  readonly #findings: Finding[];
  readonly #children: Map<string, Field> = new Map();
  readonly #separator: string;
  #isSettled: boolean = false;

  constructor(value: unknown, findings: Finding[], path: string, separator: string = ".") {
    this.value = value ?? undefined;
    this.path = path;
    this.#findings = findings;
    this.#separator = separator;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  at(...keys: readonly string[]): Field {
    return keys.reduce((field: Field, key) => field.#child(key), this);
  }

  entries(): [string, Field][] {
    const mapping = this.#as(isMapping, "a mapping") ?? {};
    return this.#bounded(Object.keys(mapping)).map((key) => [key, this.#child(key)]);
  }

  items(): Field[] {
    const list: readonly unknown[] = this.#as(Array.isArray, "a list") ?? [];
    return this.#bounded(list).map((item, index) => this.#keep(String(index), item, `${this.path}[${index}]`));
  }

  text(): string | undefined {
    return this.#as((value) => typeof value === "string", "text");
  }

  flag(): boolean | undefined {
    return this.#as((value) => typeof value === "boolean", "true or false");
  }

  integer(): number | undefined {
    return this.#as((value): value is number => Number.isSafeInteger(value), "a whole number");
  }

  /** What `options` has for this field's text. */
  choice<Value>(options: Readonly<Record<string, Value>>): Value | undefined {
    const text = this.text();
    if (text !== undefined && Object.hasOwn(options, text)) return options[text];
    this.drop(`Only ${Object.keys(options).join(", ")} can be carried over.`);
    return undefined;
  }

  /** The result says what this field said. */
  use(): void {
    this.#isSettled = true;
  }

  note(message: string): void {
    this.#findings.push({ type: "note", field: this.path, message });
  }

  drop(message: string): void {
    this.#settle("dropped", message);
  }

  ignore(message: string): void {
    this.#settle("ignored", message);
  }

  /** Drops the named parts of this field, each for its reason. */
  dropEach(reasons: Readonly<Record<string, string>>): void {
    for (const [key, reason] of Object.entries(reasons)) this.at(key).drop(reason);
  }

  /** Ignores the parts of this field that have the value which they would have anyway. */
  ignoreDefaults(defaults: Mapping): void {
    for (const [key, usual] of Object.entries(defaults)) {
      if (isMapping(usual)) this.at(key).ignoreDefaults(usual);
      else if (this.at(key).value === usual) this.at(key).ignore("It is the default.");
    }
  }

  dropRest(): void {
    if (this.#isSettled || !this.exists) return;
    if (typeof this.value === "object" && Object.keys(this.value ?? {}).length === 0) this.ignore("It is empty.");
    else if (this.#children.size === 0) this.drop("A PostgresCluster has nothing like it.");
    else if (!isMapping(this.value)) for (const item of this.items()) item.dropRest();
    else for (const key of Object.keys(this.value)) this.#child(key).dropRest();
  }

  #settle(type: Finding["type"], message: string): void {
    if (this.exists && !this.#isSettled) this.#findings.push({ type, field: this.path, message });
    this.#isSettled = true;
  }

  #as<Value>(is: (value: unknown) => value is Value, expected: string): Value | undefined {
    if (is(this.value)) return this.value;
    this.drop(`It should be ${expected}.`);
    return undefined;
  }

  #bounded<Item>(items: readonly Item[]): readonly Item[] {
    if (items.length <= MAX_ENTRIES) return items;
    this.drop(`It has more than ${MAX_ENTRIES} entries.`);
    return [];
  }

  #child(key: string): Field {
    const mapping = this.#as(isMapping, "a mapping");
    const step = /^[\w-]+$/.test(key) ? `${this.#separator}${key}` : `[${JSON.stringify(key)}]`;
    const value = mapping && Object.hasOwn(mapping, key) ? mapping[key] : undefined;
    return this.#keep(`.${key}`, value, `${this.path}${step}`);
  }

  #keep(id: string, value: unknown, path: string): Field {
    const child = this.#children.get(id) ?? new Field(value, this.#findings, path);
    this.#children.set(id, child);
    return child;
  }
}
