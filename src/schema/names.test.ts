import { expect, test } from "vitest";
import { ConfigMap, Namespace, Service } from "../kinds/index.ts";
import { isDnsLabel, isDnsSubdomain, isLabelKey, isLabelValue, isServiceName } from "./names.ts";
import { refusalOf, useServer } from "./server.fixture.ts";

const server = useServer();

const texts = ["a", "1a", "a-", "A", "a_b", "a.b", "a..b", "a.b/c", "a/b/c", "/a", "é", "a\n"];
texts.push(...[63, 64, 253, 254].map((length) => "a".repeat(length)));

test.each([
  [isDnsLabel, Namespace, (name) => ({ metadata: { name } })],
  [isDnsSubdomain, ConfigMap, (name) => ({ metadata: { name } })],
  [isServiceName, Service, (name) => ({ metadata: { name }, spec: { clusterIP: "None" } })],
  [isLabelKey, ConfigMap, (key) => ({ metadata: { name: "a", labels: { [key]: "" } } })],
  [isLabelValue, ConfigMap, (value) => ({ metadata: { name: "a", labels: { a: value } } })],
])("%o agrees with the API server", async (isValid, kind, objectWith) => {
  for (const text of texts) {
    const { metadata, ...rest } = objectWith(text);
    const object = { ...rest, metadata: { ...metadata, ...(kind !== Namespace && { namespace: server.namespace }) } };
    const refusal = await refusalOf(server.client.create(kind, object, { dryRun: true }));
    expect(isValid(text), text).toBe(refusal === undefined);
  }
});
