import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CONTAINER_CHECKS, POD_CHECKS, unhonouredFields, VOLUME_CHECKS } from "./unhonoured.ts";

test("only fields that ask for something are named", () => {
  const fields = unhonouredFields({
    hostNetwork: true,
    hostPID: false,
    securityContext: { seccompProfile: { type: "Unconfined" } },
    initContainers: [{ name: "init", ports: [{ containerPort: 1, hostPort: 1 }] }],
    containers: [{ name: "main", resources: { limits: {} }, securityContext: { allowPrivilegeEscalation: false } }],
    volumes: [
      { name: "disk", emptyDir: { sizeLimit: "1Mi" } },
      { name: "memory", emptyDir: { sizeLimit: "1Mi", medium: "Memory" } },
    ],
  });
  expect(fields).toEqual([
    "spec.hostNetwork",
    "spec.initContainers{init}.ports.hostPort",
    "spec.volumes{disk}.emptyDir.sizeLimit",
  ]);
});

test("the manual lists every field that is ignored", () => {
  const manual = readFileSync(new URL("../../../../docs/local-pods.md", import.meta.url), "utf8");
  const paths = Object.keys({ ...POD_CHECKS, ...CONTAINER_CHECKS, ...VOLUME_CHECKS });
  expect(paths.filter((path) => !manual.includes(`\`${path}\``))).toEqual([]);
});
