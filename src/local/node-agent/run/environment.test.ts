import fc from "fast-check";
import { expect, test } from "vitest";
import { podWith } from "../pod.fixture.ts";
import type { ContainerSpec } from "../pod.ts";
import { type EnvironmentSources, environmentFor, expand } from "./environment.ts";

const service = (namespace: string, name: string, clusterIP: string): EnvironmentSources["services"][number] => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { ...podWith().metadata, namespace, name },
  spec: { clusterIP, ports: [{ name: "main-port", port: 443 }] },
});

async function environmentOf(
  fields: Partial<ContainerSpec>,
  services: EnvironmentSources["services"] = [],
  enableServiceLinks = true,
) {
  const container = { name: "main", ...fields };
  const environment = await environmentFor(podWith({ containers: [container], enableServiceLinks }), container, {
    addresses: { hostIP: "10.244.1.1", podIP: "10.244.1.2" },
    services,
    read: async (_kind, name) =>
      name === "there" ? new Map(Object.entries({ A: Buffer.from("$(B)"), E: Buffer.from("") })) : undefined,
  });
  return Object.fromEntries(environment);
}

test.for([
  ["$(A)-$(A)", "1-1"],
  ["$(MISSING)", "$(MISSING)"],
  ["$$(A)", "$(A)"],
  ["$$$(A)", "$1"],
  ["$A $(A", "$A $(A"],
  ["$(NESTED)", "$(A)"],
])("%s expands to %s", ([text = "", expanded]) => {
  expect(expand(text, new Map(Object.entries({ A: "1", NESTED: "$(A)" })))).toBe(expanded);
});

test("doubling its dollar signs keeps any text as it is", () => {
  const texts = fc.string({ unit: fc.constantFrom("$", "(", ")", "A") });
  const survives = (text: string) => expand(text.split("$").join("$$"), new Map([["A", "1"]])) === text;
  fc.assert(fc.property(texts, survives), { seed: 1 });
});

test("a variable sees those before it, and what a reference gives is not expanded", async () => {
  const env = [
    { name: "EARLY", value: "$(B)" },
    { name: "B", value: "b" },
    { name: "SECRET", valueFrom: { secretKeyRef: { name: "there", key: "A" } } },
    { name: "EMPTY", valueFrom: { secretKeyRef: { name: "there", key: "E" } } },
    { name: "SKIPPED", valueFrom: { configMapKeyRef: { name: "there", key: "no", optional: true } } },
    { name: "TIER", valueFrom: { fieldRef: { fieldPath: "metadata.labels['tier']" } } },
  ];
  expect(await environmentOf({ env })).toEqual({ EARLY: "$(B)", B: "b", SECRET: "$(B)", EMPTY: "", TIER: "front" });
});

test("a required key that is missing is named", async () => {
  const env = [{ name: "X", valueFrom: { secretKeyRef: { name: "there", key: "no" } } }];
  await expect(environmentOf({ env })).rejects.toThrow("couldn't find key no in Secret prod/there");
});

test.for([
  ["requests.cpu", "0", "1"],
  ["requests.cpu", "1m", "250"],
  ["limits.memory", "1Mi", "1536"],
  ["requests.memory", "0", "0"],
  ["limits.cpu", "0", "64"],
])("%s in units of %s is %s", async ([resource = "", divisor, value]) => {
  const resources = { requests: { cpu: "250m" }, limits: { memory: "1.5Gi" } };
  const env = [{ name: "X", valueFrom: { resourceFieldRef: { resource, divisor } } }];
  expect(await environmentOf({ resources, env })).toEqual({ X: value });
});

test("Services of the pod's namespace are linked unless it declines, and the API server always", async () => {
  const services = [
    service("default", "kubernetes", "10.96.0.1"),
    service("prod", "my-db", "10.96.0.2"),
    service("prod", "headless", "None"),
    service("other", "far", "10.96.0.3"),
  ];
  const hosts = (environment: object) => Object.keys(environment).filter((name) => name.endsWith("_HOST"));
  const linked = await environmentOf({}, services);
  expect(hosts(linked)).toEqual(["KUBERNETES_SERVICE_HOST", "MY_DB_SERVICE_HOST"]);
  expect(linked).toMatchObject({ MY_DB_PORT: "tcp://10.96.0.2:443", MY_DB_SERVICE_PORT_MAIN_PORT: "443" });
  expect(hosts(await environmentOf({}, services, false))).toEqual(["KUBERNETES_SERVICE_HOST"]);
});
