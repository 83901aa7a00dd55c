import { resolve } from "node:path";
import { isJsonObject, type JsonObject } from "../../runtime/json.ts";
import { ConfigError } from "../errors.ts";
import { decodeText } from "../text.ts";
import type { Material } from "./credentials.ts";

/** A mapping in a kubeconfig, read field by field. Messages name the place and the field, and never quote a value. */
export class Section {
  /** Such as `user "admin" in /home/me/.kube/config`. */
  readonly where: string;
  readonly #fields: JsonObject;
  readonly #dir: string | undefined;

  /** `dir` is the folder of the file, and undefined for text that is not trusted. */
  constructor(fields: unknown, where: string, dir: string | undefined) {
    this.where = where;
    this.#dir = dir;
    const given = fields ?? {};
    if (!isJsonObject(given)) throw this.error("expected a mapping of fields");
    this.#fields = given;
  }

  error(problem: string): ConfigError {
    return new ConfigError(`${this.where}: ${problem}`);
  }

  /** The folder against which `field` is resolved. Untrusted text has none, and may not use such a field. */
  folderFor(field: string): string {
    if (this.#dir !== undefined) return this.#dir;
    throw this.error(
      `${field} is not allowed here, since it would use this machine's files or programs. Give token, or the -data form of each certificate`,
    );
  }

  value(field: string): unknown {
    return this.#fields[field] ?? undefined;
  }

  keys(): string[] {
    return Object.keys(this.#fields);
  }

  /** An empty string counts as absent. */
  text(field: string): string | undefined {
    const value = this.value(field);
    if (value === undefined || typeof value === "string") return value || undefined;
    throw this.error(`${field} must be text: put it in quotes`);
  }

  flag(field: string): boolean {
    const value = this.value(field) ?? false;
    if (typeof value === "boolean") return value;
    throw this.error(`${field} must be true or false, without quotes`);
  }

  texts(field: string): string[] {
    const values = this.#list(field);
    if (values.every((value) => typeof value === "string")) return values;
    throw this.error(`each item of ${field} must be text: put it in quotes`);
  }

  section(field: string, where: string = `${field} of ${this.where}`): Section {
    return new Section(this.value(field), where, this.#dir);
  }

  sections(field: string): Section[] {
    return this.#list(field).map((item, at) => new Section(item, `${field}[${at}] of ${this.where}`, this.#dir));
  }

  file(field: string): Material | undefined {
    const path = this.text(field);
    return path === undefined ? undefined : { file: resolve(this.folderFor(field), path) };
  }

  /** PEM text, from the file named by `field` or from the base64 in `field-data`. */
  pem(field: string): Material | undefined {
    const data = this.text(`${field}-data`);
    if (data === undefined) return this.file(field);
    if (this.text(field)) throw this.error(`give either ${field} or ${field}-data, not both`);
    const pem = decodeText(Buffer.from(data, "base64"));
    if (pem.includes("-----BEGIN ")) return pem;
    const hint = /^(DATA\+OMITTED|REDACTED)$/.test(data) ? `: write the file with "kubectl config view --raw"` : "";
    throw this.error(`${field}-data is not PEM text in base64${hint}`);
  }

  #list(field: string): unknown[] {
    const value = this.value(field) ?? [];
    if (Array.isArray(value)) return value;
    throw this.error(`${field} must be a list`);
  }
}
