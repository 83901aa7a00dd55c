import type { LogFields } from "./log.ts";

const COLOURS: Readonly<Record<string, number>> = { debug: 90, info: 32, warn: 33, error: 31 };
const DIM: number = 2;

/** A log entry as a person reads it: the time, the level, the object, the message, then the other fields. */
export function readableLine(entry: LogFields, coloured: boolean): string {
  const paint = (code: number | undefined, text: string): string => (coloured ? `\x1b[${code}m${text}\x1b[0m` : text);
  const { time, level, msg, stack, reconcileID: _, ...fields } = entry;
  const { kind, namespace, name, controller: __, ...others } = fields;
  const isAboutAnObject = typeof kind === "string" && typeof name === "string";
  const subject = isAboutAnObject ? `${kind} ${namespace ? `${namespace}/` : ""}${name}: ` : "";
  const pairs = Object.entries(isAboutAnObject ? others : fields).map(
    ([key, value]) =>
      ` ${paint(DIM, `${inert(key)}=`)}${inert(/^[^\s"]+$/.test(`${value}`) && typeof value === "string" ? value : JSON.stringify(value))}`,
  );
  const frames = typeof stack === "string" ? stack.split("\n").filter((line) => /^\s+at /.test(line)) : [];
  const label = paint(COLOURS[String(level)], String(level).toUpperCase().padEnd(5));
  const head = `${paint(DIM, String(time).slice(11, 23))} ${label} ${inert(`${subject}${msg}`)}${pairs.join("")}`;
  return `${[head, ...frames.map((frame) => paint(DIM, inert(frame)))].join("\n")}\n`;
}

/** Users' text must not move the cursor, or pass for a line of its own. */
function inert(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, (char) =>
    char === "\n" ? "\\n" : `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}
