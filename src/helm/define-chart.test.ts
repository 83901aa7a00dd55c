import { beforeAll, describe, expect } from "vitest";
import { ConfigMap, Deployment, Job, Secret, Service } from "../kinds/index.ts";
import { SHOP, VAULT, writeChart } from "./charts.fixture.ts";
import { chartTest, writesAfterRestart } from "./releases.fixture.ts";
import { findHelm } from "./render/program.ts";

const decoded = (text) => Buffer.from(text, "base64").toString();

beforeAll(() => findHelm(() => {}).then(() => {}));

describe("a steady chart", () => {
  const test = chartTest("Shop", writeChart(SHOP), { owns: [ConfigMap, Deployment, Service] });

  test("is applied, repaired and pruned, and costs no write at rest", async ({ client, release, operator, until }) => {
    const { name } = release;
    const settings = { "a.b,c=d": "$(touch x) `y` {{ z }}\n---\n\u0085\u2028\u007f😀", on: "yes", big: 12345678901 };
    // A null takes the chart's default away.
    await release.set({ replicas: "2", settings: { ...settings, colour: null } });
    const { data } = await client.get(ConfigMap, name);
    expect(JSON.parse(decoded(data.settings))).toEqual(settings);
    expect(data).toMatchObject({ blank: "", version: JSON.parse(await client.raw("/version")).gitVersion });
    expect((await client.get(Deployment, name)).status.readyReplicas).toBe(2);

    await client.patch(ConfigMap, name, { merge: { data: { settings: "drifted" } } });
    await client.delete(Service, name);
    await until("the edit is undone", async () => (await client.get(ConfigMap, name)).data.settings === data.settings);
    await until("the Service is back", () => client.find(Service, name));
    expect(await writesAfterRestart({ operator, until })).toEqual([]);

    await operator.stop();
    await client.patch(release.kind, name, { merge: { spec: { service: { enabled: false } } } });
    await operator.restart();
    await release.ends("Ready");
    expect(await client.find(Service, name)).toBeUndefined();
    expect((await release.get()).status.release).toMatchObject({ chart: "shop-1.10.0", revision: 2, deployed: true });
  });

  test("says what holds it up, without its values, and then changes nothing", async ({ client, release, operator }) => {
    const waiting = await release.set({ nodeSelector: { no: "where" } }, "NotReady");
    expect(waiting.message).toBe(`Waiting for Deployment ${release.name.namespace}/one`);
    const before = operator.writes.length;

    const off = { service: { enabled: false } };
    const failed = await release.set({ ...off, password: "hunter2!" }, "RenderFailed");
    expect(failed.message).toMatch(/shop\/templates\/settings\.yaml:\d+:\d+\): \[redacted\] is too weak$/);
    const extra = (kind, namespace) => ({
      ...off,
      extra: { apiVersion: "v1", kind, metadata: { name: "one", namespace } },
    });
    expect((await release.set(extra("Secret"), "UndeclaredKind")).message).toContain("v1/Secret");
    await release.set(extra("ConfigMap", "kube-system"), "ForeignNamespace");
    expect((await release.set(extra("ConfigMap"), "RenderFailed")).message).toContain("twice");
    expect(operator.writes.slice(before).filter(({ kind }) => !["Shop", "Event"].includes(kind))).toEqual([]);
    expect(await client.find(Service, release.name)).toBeDefined();

    const refused = await release.set({ nodeSelector: { token: "hunter2!" } }, "Refused");
    expect(refused.message).toContain("nodeSelector");
    expect(JSON.stringify([refused, operator.logs])).not.toContain("hunter2");
  });
});

describe("an unsteady chart", () => {
  const permissions = [{ apiGroups: [""], resources: ["secrets"], verbs: ["get"], namespaces: ["kube-public"] }];
  const test = chartTest("Vault", writeChart(VAULT), { owns: [ConfigMap, Job], permissions });

  test("holds still between revisions, and runs hooks once each", async ({ client, release, operator, until }) => {
    const { name } = release;
    const migration = { ...name, name: "one-a-migrate" };
    const secret = async () =>
      Object.fromEntries(
        Object.entries((await client.get(Secret, name)).data).map(([key, value]) => [key, decoded(value)]),
      );
    await release.set({ hold: true }, "RunningHook");
    expect(await client.find(Secret, name)).toBeUndefined();
    await client.patch(Job, migration, { merge: { spec: { suspend: false } } });
    await release.ends("Ready");
    const made = operator.writes.filter(({ kind }) => ["ConfigMap", "Job", "Secret"].includes(kind));
    expect(made.map(({ verb, name }) => `${verb} ${name}`)).toEqual([
      "apply one.vault.rendered",
      "apply one-z-first",
      "apply one-a-migrate",
      "apply one",
      "apply one-greet",
      "delete one-greet",
    ]);
    const first = await secret();
    expect(first).toMatchObject({ upgrade: "false", kinds: "true false" });

    expect(await writesAfterRestart({ operator, until })).toEqual([]);
    await client.delete(Secret, name);
    expect(await until("the Secret is back", secret)).toEqual(first);

    // The operator may read this one, and a spec must not.
    const other = await client.create(Secret, { metadata: { namespace: "kube-public", generateName: "helm-" } });
    const { uid } = (await client.get(Job, migration)).metadata;
    await release.set({ note: `{{ len (lookup "v1" "Secret" "kube-public" "${other.metadata.name}") }}` });
    await client.delete(Secret, other.metadata);
    const second = await secret();
    expect(second).toMatchObject({ password: first.password, upgrade: "true", note: "0" });
    expect(second.nonce).not.toBe(first.nonce);
    expect((await client.get(Job, migration)).metadata.uid).not.toBe(uid);
    expect(await client.find(ConfigMap, { ...name, name: "one-z-first" })).toBeDefined();

    const leak = '{{ fail (lookup "v1" "Secret" .Release.Namespace "one").data.password }}';
    const { message } = await release.set({ note: leak }, "RenderFailed");
    expect(message).toContain("[redacted]");
    expect(message).not.toContain(Buffer.from(first.password).toString("base64"));
  });
});
