import { renameSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { connect } from "../../../src/client/index.ts";
import { kindAt } from "../../../src/schema/kind.ts";
import { project, USER_ENV } from "../../project.fixture.ts";
import { DevCommand } from "./dev-command.ts";

/**
 * A Note keeps its text in a ConfigMap, after `mark` from another file. `parts` are pieces of source: `top` runs first,
 * `fields` join the spec, `declared` joins the controller's options, and `first` opens its reconcile.
 */
export function notesSource(name, { top = "", fields = "", declared = "", first = "", webhooks, versions } = {}) {
  return `import { defineController, defineKind, defineOperator, defineWebhook, z } from "trimtab";
import { ConfigMap, Secret, Service } from "trimtab/kinds";
import { mark } from "./mark.ts";
${top}
const named = { group: "${name}.example.com", kind: "Note" };
const old = {
  kind: defineKind({ ...named, version: "v1", spec: z.object({ words: z.string() }) }),
  toStorage: ({ spec }) => ({ spec: { text: spec.words } }),
  fromStorage: ({ spec }) => ({ spec: { words: spec.text } }),
};
const Note = defineKind({ ...named, version: "v2", spec: z.object({ text: z.string(), ${fields} }), versions: [${versions ? "old" : ""}] });
const notes = defineController(Note, {
  owns: [ConfigMap, Secret],
  ${declared}
  async reconcile(note, ctx) {
    ${first}
    await ctx.apply(ConfigMap, { data: { text: mark + note.spec.text } });
  },
});
const validate = (note, request) => { if (note.spec.text === "rude") request.deny(mark + "be polite"); };
export default defineOperator({ name: "${name}", controllers: [notes], webhooks: [${webhooks ? "defineWebhook(Note, { validate })" : ""}] });
`;
}

/** A project with that operator. `start` runs `trimtab dev` in it, until the test ends. */
export function developer(name, parts) {
  const made = project();
  // On a busy machine, dev could see a file that is written in place while it is empty.
  const write = (path, text) => {
    made.write(`${path}~`, text);
    renameSync(join(made.dir, `${path}~`), join(made.dir, path));
  };
  const save = (changed) => write("src/operator.ts", notesSource(name, changed));
  const saveMark = (mark) => write("src/mark.ts", `export const mark = ${JSON.stringify(mark)};`);
  save(parts);
  saveMark("1:");
  const start = (args = [], env = {}) => {
    const dev = new DevCommand(made.dir, args, { ...USER_ENV, ...env });
    onTestFinished(() => dev.stop(), 60_000);
    return dev;
  };
  const noteAt = (version) => kindAt(`${name}.example.com/${version}`, "Note", "notes", "Namespaced");
  return { ...made, write, save, saveMark, start, Note: noteAt("v2"), OldNote: noteAt("v1") };
}

export async function adminOf({ kubeconfig }) {
  const client = await connect({ kubeconfig });
  onTestFinished(() => client.close());
  return client;
}

/** The flags that name a local cluster as anyone's cluster would be named. */
export async function contextOf({ kubeconfig }) {
  const [, context] = /^current-context: (.*)$/m.exec(await readFile(kubeconfig, "utf8"));
  return [`--kubeconfig=${kubeconfig}`, `--context=${context}`];
}

/** Everything that a browser would be sent. */
export function listenTo(inspector) {
  const heard = { text: "", objects: [], passes: new Map() };
  const request = get(new URL("events", inspector), (response) => {
    createInterface(response)
      .on("error", () => {})
      .on("line", (line) => {
        if (!line.startsWith("data: ")) return;
        heard.text += line;
        const { objects, entries } = JSON.parse(line.slice("data: ".length));
        heard.objects = objects?.items ?? heard.objects;
        for (const entry of entries) if (entry.type === "pass") heard.passes.set(entry.id, entry);
      });
  });
  onTestFinished(() => void request.on("error", () => {}).destroy());
  return heard;
}
