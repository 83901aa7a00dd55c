import { delimiter } from "node:path";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { systemClock } from "../../runtime/clock.ts";
import { silentLogger } from "../../runtime/log.ts";
import type { Environment } from "./access.ts";
import { scratchFolder } from "./files.fixture.ts";
import { type ConfigChoice, locateAccess } from "./locate.ts";
import { proxyFor } from "./proxy.ts";

async function load(choice: ConfigChoice, env: Environment = {}, accountDir = "/nonexistent") {
  const access = await locateAccess(choice, { env, accountDir, clock: systemClock, log: silentLogger });
  const { headers } = await access.credentials.load(new AbortController().signal);
  return { server: access.endpoint.url.href, namespace: access.namespace, ...headers };
}

function config({ name = "main", cluster = {}, user = {} as object, context = {} } = {}) {
  return stringify({
    "current-context": name,
    clusters: [{ name, cluster: { server: `https://${name}.example.com`, ...cluster } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name, ...context } }],
  });
}

const pem = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";

describe("finding the configuration", () => {
  test("a path comes first, then KUBECONFIG, the pod's account and the home folder", async () => {
    const { dir, write } = scratchFolder();
    write(".kube/config", config({ name: "home" }));
    write("token", "t");
    write("ca.crt", pem);
    const home = { HOME: dir };
    const pod = { ...home, KUBERNETES_SERVICE_HOST: "fd00::1", KUBERNETES_SERVICE_PORT: "6443" };
    const listed = { ...pod, KUBECONFIG: write("listed", config({ name: "listed" })) };
    const kubeconfig = write("given", config({ name: "given" }));
    const found = [load({ kubeconfig }, listed, dir), load({}, listed, dir), load({}, pod, dir), load({}, home, dir)];
    expect((await Promise.all(found)).map(({ server }) => new URL(server).host)).toEqual([
      "given.example.com",
      "listed.example.com",
      "[fd00::1]:6443",
      "home.example.com",
    ]);
  });

  test("with nothing found, the message says what to set", async () => {
    const HOME = scratchFolder().dir;
    await expect(load({}, { HOME })).rejects.toThrow("Set KUBECONFIG");
    await expect(load({}, { HOME, KUBERNETES_SERVICE_HOST: "::1" })).rejects.toThrow("automountServiceAccountToken");
    await expect(load({}, { KUBECONFIG: `${HOME}/typo` })).rejects.toThrow("typo, but no such file exists");
    await expect(load({ kubeconfig: `${HOME}/typo` })).rejects.toThrow("typo (ENOENT)");
    await expect(load({}, { KUBECONFIG: config() })).rejects.toThrow("KUBECONFIG takes the path of a file");
  });

  test("in a list, the first file to define a name wins it whole, with paths from its own folder", async () => {
    const { write } = scratchFolder();
    write("b/token", "from-b");
    const files = [
      "/nonexistent",
      write("empty", ""),
      write("a/config", "contexts: [{ name: main, context: { cluster: other, user: main } }]"),
      write("b/config", config({ user: { tokenFile: "token" }, context: { namespace: "hidden" } })),
      write("c/config", config({ name: "other", context: { namespace: "prod" } })),
    ];
    const env = { KUBECONFIG: files.join(delimiter) };
    const server = "https://other.example.com/";
    expect(await load({}, env)).toEqual({ server, namespace: "default", authorization: "Bearer from-b" });
    expect(await load({ context: "other" }, env)).toEqual({ server, namespace: "prod" });
    await expect(load({ context: "typo" }, env)).rejects.toThrow(
      'no context "typo". Its contexts are: "other", "main"',
    );
  });
});

describe("a kubeconfig", () => {
  const text = config({ user: { token: "t" } });
  const windows = `\uFEFF${text.replaceAll("\n", "\r\n")}`;

  test.for([Buffer.from(windows), Buffer.from(windows, "utf16le"), Buffer.from(windows, "utf16le").swap16()])(
    "saved on Windows reads as a clean one (%#)",
    async (bytes) => {
      expect(await load({ kubeconfig: scratchFolder().write("config", bytes) })).toEqual(
        await load({ kubeconfigText: text }),
      );
    },
  );

  test.for([
    [{ username: "me", password: "pw" }, `Basic ${btoa("me:pw")}`],
    [{ "auth-provider": { name: "oidc", config: { "id-token": "t" } } }, "Bearer t"],
  ] as const)("with the user %j sends %s", async ([user, authorization]) => {
    expect(await load({ kubeconfigText: config({ user }) })).toMatchObject({ authorization });
  });

  test("sends no credential over plain HTTP", async () => {
    const kubeconfigText = config({ cluster: { server: "localhost:8001" }, user: { token: "t" } });
    expect(await load({ kubeconfigText })).toEqual({ server: "http://localhost:8001/", namespace: "default" });
  });

  test.for([
    [config({ cluster: { server: "" } }), "server must be a URL"],
    [config({ cluster: { "proxy-url": "ftp://me:hunter2@proxy" } }), "proxy-url is not the URL of a proxy"],
    [config({ cluster: { "insecure-skip-tls-verify": "false" } }), "must be true or false"],
    [config({ cluster: { "certificate-authority-data": "DATA+OMITTED" } }), "view --raw"],
    [config({ cluster: { "certificate-authority-data": btoa(pem), "certificate-authority": "ca" } }), "not both"],
    [config({ cluster: { "certificate-authority-data": btoa(pem), "insecure-skip-tls-verify": true } }), "not both"],
    [config({ user: { "client-key-data": btoa(pem) } }), "must be given together"],
    [config({ user: { "client-key-data": btoa(pem), "client-certificate-data": btoa(pem) } }), "not a matching PEM"],
    [config({ user: { "client-key": "-----BEGIN hunter2", "client-certificate-data": btoa(pem) } }), "cannot read"],
    [config({ user: { token: "hunter2\nX-Other: 1" } }), "holds a line break"],
    [config({ user: { token: ["hunter2"] } }), "token must be text"],
    [config({ user: { "auth-provider": { name: "gcp" } } }), "Use the provider's credential plugin"],
    [config({ context: { user: "typo" } }), 'no user "typo"'],
    ['users:\n- user:\n    token: "hunter2', "config:3:20: a quote"],
    ["users:\n- user:\n    token: *hunter2", "alias"],
    ["users: [{ name: a }, { name: a }]", 'two users are named "a"'],
    [`${text}---\n${text}`, "list them in KUBECONFIG"],
    ["kind: Secret", "not a kubeconfig"],
    ["hunter2", "expected a mapping"],
    ["", "current-context is not set"],
  ])("that is wrong is explained without its secrets (%#)", async ([wrong = "", problem = ""]) => {
    const error = await load({ kubeconfig: scratchFolder().write("config", wrong) }).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "ConfigError", message: expect.stringContaining(problem) });
    expect(inspect(error)).not.toContain("hunter2");
  });

  test.for([
    { user: { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "true" } } },
    { user: { tokenFile: "token" } },
    { user: { "client-certificate": "cert", "client-key-data": btoa(pem) } },
    { user: { "client-certificate-data": btoa(pem), "client-key": "key" } },
    { cluster: { "certificate-authority": "ca" } },
  ])("given as text may not use %j", async (parts) => {
    await expect(load({ kubeconfigText: config(parts) })).rejects.toThrow("this machine's files or programs");
  });
});

test.for([
  ["api.example.com", "", true],
  ["localhost", "", false],
  ["127.0.0.2", "", false],
  ["[::1]", "", false],
  ["api.example.com", "*", false],
  ["api.example.com", "other, EXAMPLE.com", false],
  ["api.example.com", "*.example.com", false],
  ["example.com", ".example.com", true],
  ["badexample.com", "example.com", true],
  ["example.com:6443", "example.com:6443", false],
  ["example.com", "example.com:6443", true],
  ["10.96.0.1", "10.96.0.0/12", false],
  ["10.96.0.1", "10.0.0.0/16,0.1,10.0.0.0/99", true],
  ["10.96.0.1", "10.96.0.1:443", false],
  ["[fd00::1]", "fd00::/8", false],
  ["[fd00::1]", "fd00:0::1", false],
  ["[fd00::1]", "[fd00::1]:443", false],
] as const)("%s with NO_PROXY=%s goes through the proxy: %s", ([host, no_proxy, proxied]) => {
  const proxy = proxyFor(new URL(`https://${host}`), { https_proxy: "proxy:3128", HTTP_PROXY: "other", no_proxy });
  expect(proxy?.href).toBe(proxied ? "http://proxy:3128/" : undefined);
});
