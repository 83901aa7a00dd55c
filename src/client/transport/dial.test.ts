import { readFile } from "node:fs/promises";
import { inspect } from "node:util";
import { describe, expect } from "vitest";
import { ConfigMap } from "../../kinds/index.ts";
import { loopbackCertificate } from "../../local/proxy/certificate.ts";
import { failureOf, follow, labelled, selector, test } from "../cluster.fixture.ts";
import { startForwarder } from "./tunnel.fixture.ts";

describe.for(["http", "https", "socks5"])("through a %s proxy", (scheme) => {
  test.for([false, true])("all works (HTTP/1.1: %s)", async (http1Only, { proxied, open, namespace }) => {
    const { proxy } = await proxied({ http1Only });
    const tls = await loopbackCertificate();
    const forwarder = await startForwarder(scheme, Number(new URL(proxy.url).port), tls);
    const ca = atob(
      JSON.parse(await readFile(proxy.kubeconfig, "utf8")).clusters[0].cluster["certificate-authority-data"],
    );
    const through = async (login: string, server: string) => {
      const cluster = {
        server,
        "tls-server-name": "localhost",
        "proxy-url": `${scheme}://${login}@${forwarder.address}`,
        "certificate-authority-data": btoa(`${ca}\n${tls.ca}`),
      };
      return open({ kubeconfig: await proxy.kubeconfigWith({ cluster, namespace }) });
    };

    const client = await through("me:p%40ss", "https://localhost:6443");
    const watch = await follow(client);
    const text = "ä".repeat(200_000);
    await client.create(ConfigMap, labelled("a", { text }));
    await watch.sees("ADDED a");
    // An answer of this size comes compressed.
    expect((await client.list(ConfigMap, { namespace, selector })).items[0]?.data?.text).toBe(text);
    expect(proxy.seen({ verb: "list" })).toMatchObject([{ headers: { "accept-encoding": "gzip" } }]);
    await (await through("me:p%40ss", "https://[::1]")).raw("/livez");
    const ipv6 = scheme === "socks5" ? `${"1".padStart(32, "0")}:443` : "[::1]:443";
    expect([...new Set(forwarder.asked)]).toEqual(["localhost:6443", ipv6]);

    const refusal = await failureOf((await through("me:hunter2", "https://localhost:6443")).raw("/livez"));
    expect(refusal.message).toMatch(/through the proxy 127.0.0.1.*password/);
    expect(inspect(refusal)).not.toContain("hunter2");
  });
});

test("the server's certificate must be from the authority, and for the name", async ({ proxied, open }) => {
  const { proxy } = await proxied();
  const ask = async (cluster: object) =>
    (await open({ kubeconfig: await proxy.kubeconfigWith({ cluster }) })).raw("/livez");
  const stranger = btoa((await loopbackCertificate()).ca);
  await expect(ask({ "certificate-authority-data": stranger })).rejects.toThrow("not from the configured certificate");
  await expect(ask({ "tls-server-name": "other.example.com" })).rejects.toThrow("or set tls-server-name");
  expect(proxy.seen()).toEqual([]);
  expect(await ask({ "certificate-authority-data": "", "insecure-skip-tls-verify": true })).toBe("ok");
});

test("a path in the server's URL goes before every request", async ({ proxied, open }) => {
  const { proxy } = await proxied();
  const cluster = { server: `${proxy.url}/k8s/clusters/c-1/` };
  const client = await open({ kubeconfig: await proxy.kubeconfigWith({ cluster }) });
  await client.find(ConfigMap, { namespace: "prod", name: "a" });
  expect(proxy.seen()).toMatchObject([{ path: "/k8s/clusters/c-1/api/v1/namespaces/prod/configmaps/a" }]);
});
