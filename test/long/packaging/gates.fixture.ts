import { startCluster, until } from "trimtab/testing";
import { afterAll, beforeAll, expect } from "vitest";
import { Shell } from "../../../operators/postgres/src/walkthrough/shell.ts";

export const PATIENT = { timeoutMs: 120_000 };

/** A cluster that runs pods, for the tests of one file. */
export function usePods() {
  const site = {
    shell: (namespace) => new Shell(site.cluster, namespace),
    async namespace(name) {
      const shell = site.shell(name);
      await shell.kubectl("create", "namespace", name);
      await shell.kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted");
      return shell;
    },
  };
  beforeAll(async () => {
    site.cluster = await startCluster({ pods: "run" });
  });
  afterAll(() => site.cluster?.stop());
  return site;
}

export async function apply(shell, ...items) {
  const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  const { code, stderr } = await shell.tryKubectl(
    ["apply", "--server-side", "--force-conflicts", "--filename=-"],
    list,
  );
  if (code !== 0) throw new Error(stderr);
  return true;
}

/** The Gates of one group in a shell's namespace. */
export function gatesIn(shell, group) {
  const make = (name, version, spec) =>
    apply(shell, { apiVersion: `${group}/${version}`, kind: "Gate", metadata: { name }, spec });
  const read = async (name, version) => JSON.parse(await shell.field(`gates.${version}.${group}/${name}`, ".spec"));
  const refusal = () => make("shut", "v2", { text: "shut" }).catch(({ message }) => message);
  /** A new Gate is defaulted and reconciled by this image, and a bad one is refused. */
  async function work(name, image) {
    await until("a Gate is admitted", () => make(name, "v2", { text: name }), PATIENT);
    const data = async () => JSON.parse(await shell.field(`configmap/${name}`, ".data"));
    await until(`${image} has reconciled it`, async () => (await data()).image === image, PATIENT);
    expect(await read(name, "v2")).toMatchObject({ text: name, by: "webhook" });
    expect(await refusal()).toContain("the gate is shut");
  }
  return { make, read, refusal, work };
}
