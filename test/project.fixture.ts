import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));
const TRIMTAB = join(CHECKOUT, "bin/trimtab.js");

/** A user's shell has none of what npm and Vitest put in this process's environment. */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_registry)|VITEST|NODE_ENV$|FORCE_COLOR$)/.test(name),
  ),
);

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A folder outside the checkout, which is removed after the file's tests. */
export function project(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "trimtab project "));
  folders.push(dir);
  const write = (path, text) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const run = (command, args, env = {}) =>
    new Promise((resolve) => {
      execFile(command, args, { cwd: dir, env: { ...USER_ENV, ...env } }, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
  const succeed = async (command, args, env) => {
    const { code, stdout, stderr } = await run(command, args, env);
    if (code !== 0) throw new Error(`${command} ${args.join(" ")} ended with ${code}\n${stdout}\n${stderr}`);
    return stdout;
  };
  return { dir, write, run, succeed, trimtab: (...args) => run(process.execPath, [TRIMTAB, ...args]) };
}

/** The source of a small operator: a Note keeps its text in a ConfigMap. */
export function noteOperator(group) {
  return `import { defineController, defineKind, defineOperator, TerminalError, z } from "trimtab";
import { ConfigMap } from "trimtab/kinds";

const Note = defineKind({ group: "${group}", version: "v1", kind: "Note", spec: z.object({ text: z.string() }) });

const notes = defineController(Note, {
  owns: [ConfigMap],
  async reconcile(note, ctx): Promise<void> {
    if (note.spec.text === "") throw new TerminalError("Empty", "Write something");
    await ctx.apply(ConfigMap, { data: { text: note.spec.text } });
  },
});

export default defineOperator({ name: "notes", controllers: [notes] });
`;
}
