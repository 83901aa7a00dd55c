import { PARAMETER_NAME } from "./reserved.ts";

/** Server parameters by name. */
export type Parameters = Readonly<Record<string, string>>;

const ESCAPES: Readonly<Record<string, string>> = { "'": "''", "\\": "\\\\", "\n": "\\n", "\r": "\\r" };

/** Later layers win, whatever the letter case of a name. */
export function mergeParameters(...layers: readonly Parameters[]): Parameters {
  return Object.fromEntries(
    layers.flatMap((layer) => Object.entries(layer).map(([name, value]) => [name.toLowerCase(), value])),
  );
}

/** The text of a postgresql.conf, one line a parameter. Throws for what that format cannot hold. */
export function renderConf(parameters: Parameters): string {
  const lines = Object.entries(parameters).map(([name, value]) => {
    if (!PARAMETER_NAME.test(name)) throw new RangeError(`${JSON.stringify(name)} is not the name of a parameter`);
    if (value.includes("\0")) throw new RangeError(`the value of parameter "${name}" has a NUL character`);
    return `${name} = '${value.replace(/['\\\n\r]/g, (character) => ESCAPES[character] ?? character)}'\n`;
  });
  return lines.join("");
}
