import { expect, test } from "vitest";
import { podWith } from "../pod.fixture.ts";
import type { PodSpec, VolumeSpec } from "../pod.ts";
import { asProjected, project } from "./projection.ts";

async function filesOf(volume: Omit<VolumeSpec, "name">, securityContext?: PodSpec["securityContext"]) {
  const files = await project(podWith({ securityContext }), asProjected({ name: "v", ...volume }) ?? {}, {
    read: async (_kind, name) =>
      name === "there" ? new Map(Object.entries({ a: Buffer.from("1"), b: Buffer.from("2") })) : undefined,
    token: async () => "jwt",
  });
  return [...files].map(([path, { data, mode }]) => `${path} ${mode.toString(8)} ${data}`);
}

const token = { projected: { sources: [{ serviceAccountToken: { path: "token" } }] } };
const labels = { downwardAPI: { items: [{ path: "l", fieldRef: { fieldPath: "metadata.labels" } }] } };

test.for([
  [{ configMap: { name: "there" } }, {}, ["a 644 1", "b 644 2"]],
  [{ secret: { secretName: "there", items: [{ key: "b", path: "x/y", mode: 0o600 }] } }, {}, ["x/y 600 2"]],
  [{ secret: { secretName: "there", defaultMode: 0o600 } }, { fsGroup: 1 }, ["a 640 1", "b 640 2"]],
  [{ secret: { secretName: "absent", optional: true } }, {}, []],
  [{ configMap: { name: "there", optional: true, items: [{ key: "c", path: "c" }] } }, {}, []],
  [labels, {}, ['l 644 app="say \\"hi\\""\ntier="front"']],
  [token, {}, ["token 644 jwt"]],
  [token, { runAsUser: 5 }, ["token 600 jwt"]],
  [token, { fsGroup: 5 }, ["token 640 jwt"]],
] as const)("volume %j under %j holds %j", async ([volume, securityContext, files]) => {
  expect(await filesOf(volume, securityContext)).toEqual(files);
});

test("a required key that is missing is named", async () => {
  const secret = { secretName: "there", items: [{ key: "c", path: "c" }] };
  await expect(filesOf({ secret })).rejects.toThrow("references non-existent secret key: c");
});
