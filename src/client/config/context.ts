import { ConfigError } from "../errors.ts";
import type { Headers } from "../transport/exchange.ts";
import type { Access, Endpoint, Environment } from "./access.ts";
import { type CredentialSources, Credentials } from "./credentials.ts";
import type { Kubeconfig } from "./kubeconfig.ts";
import type { Surroundings } from "./locate.ts";
import { pluginFrom } from "./plugin.ts";
import { isLoopback, parseProxy, proxyFor } from "./proxy.ts";
import type { Section } from "./section.ts";

/** Access by one context of a kubeconfig: the one named, else the current one. */
export function accessFrom(config: Kubeconfig, name: string | undefined, { env, clock, log }: Surroundings): Access {
  const pick = (role: string, entries: ReadonlyMap<string, Section>, wanted: string | undefined): Section => {
    const entry = wanted === undefined ? undefined : entries.get(wanted);
    if (entry) return entry;
    const field = role === "context" ? "current-context" : `the context's ${role}`;
    const problem = wanted === undefined ? `${field} is not set` : `there is no ${role} ${JSON.stringify(wanted)}`;
    const names = [...entries.keys()].map((each) => JSON.stringify(each));
    const known = entries.size > 0 ? `Its ${role}s are: ${names.join(", ")}` : `It has no ${role}s`;
    throw new ConfigError(`${config.source}: ${problem}. ${known}`);
  };
  const context = pick("context", config.contexts, name || config.currentContext);
  const cluster = pick("cluster", config.clusters, context.text("cluster"));
  const userName = context.text("user");
  const user = userName === undefined ? undefined : pick("user", config.users, userName);

  const ca = cluster.pem("certificate-authority");
  const endpoint = endpointOf(cluster, ca !== undefined || user?.pem("client-certificate") !== undefined, env);
  if (ca && endpoint.insecure)
    throw cluster.error("give a certificate authority or insecure-skip-tls-verify, not both");
  const login = user && loginOf(user, cluster, env);
  // Over plain HTTP, anyone on the way could read a credential.
  const sources = endpoint.url.protocol === "https:" ? { ca, ...login } : { headers: user && impersonationOf(user) };
  return {
    endpoint,
    credentials: new Credentials({ origin: context.where, ...sources }, clock, log),
    namespace: context.text("namespace") ?? "default",
  };
}

function endpointOf(cluster: Section, hasCertificates: boolean, env: Environment): Endpoint {
  const server = cluster.text("server")?.trim() ?? "";
  const insecure = cluster.flag("insecure-skip-tls-verify");
  const full = server.includes("://") ? server : `${hasCertificates || insecure ? "https" : "http"}://${server}`;
  if (!/^https?:\/\//i.test(full) || !URL.canParse(full)) {
    throw cluster.error("server must be a URL such as https://example.com:6443");
  }
  const url = new URL(full);
  const proxyUrl = cluster.text("proxy-url");
  const proxy = proxyUrl ? parseProxy(proxyUrl, `${cluster.where}: proxy-url`) : proxyFor(url, env);
  // On loopback, packing and unpacking cost more time than they save.
  const compression = !cluster.flag("disable-compression") && (proxy !== undefined || !isLoopback(url));
  return { url, serverName: cluster.text("tls-server-name"), insecure, proxy, compression };
}

function loginOf(user: Section, cluster: Section, env: Environment): Omit<CredentialSources, "origin"> {
  const [cert, key] = [user.pem("client-certificate"), user.pem("client-key")];
  if (!cert !== !key) throw user.error("client-certificate and client-key must be given together");
  if (user.value("exec") && user.value("auth-provider")) throw user.error("give exec or auth-provider, not both");
  const token = user.file("tokenFile") ?? user.text("token") ?? providedToken(user);
  if (token === "REDACTED") throw user.error(`the token is left out: write the file with "kubectl config view --raw"`);
  const username = user.text("username");
  if (token && username) throw user.error("give a token or a username and password, not both");
  const basic = username && `Basic ${Buffer.from(`${username}:${user.text("password") ?? ""}`).toString("base64")}`;
  const plugin = user.value("exec") ? pluginFrom(user.section("exec"), cluster, env) : undefined;
  return {
    cert,
    key,
    token,
    // As in kubectl, a credential given in place wins over the plugin.
    plugin: token || basic || cert ? undefined : plugin,
    headers: { ...impersonationOf(user), ...(basic && { authorization: basic }) },
  };
}

function providedToken(user: Section): string | undefined {
  if (!user.value("auth-provider")) return undefined;
  const provider = user.section("auth-provider");
  const token = provider.text("name") === "oidc" ? provider.section("config").text("id-token") : undefined;
  if (token) return token;
  throw provider.error("only oidc with an id-token is supported. Use the provider's credential plugin, under exec");
}

function impersonationOf(user: Section): Headers {
  const extra = user.section("as-user-extra");
  const fields: [string, string[]][] = [
    ["user", [user.text("as") ?? []].flat()],
    ["uid", [user.text("as-uid") ?? []].flat()],
    ["group", user.texts("as-groups")],
    ...extra.keys().map((key): [string, string[]] => [`extra-${escapeHeaderName(key)}`, extra.texts(key)]),
  ];
  const given = fields.filter(([, values]) => values.length > 0);
  if (given.length > 0 && !user.text("as")) throw user.error("as-uid, as-groups and as-user-extra need as");
  if (given.some(([, values]) => /\p{Control}/u.test(values.join("")))) {
    throw user.error("a name to impersonate holds a control character");
  }
  // Node writes each character of a header as one byte, and the server reads UTF-8.
  const asBytes = (value: string): string => Buffer.from(value).toString("latin1");
  return Object.fromEntries(given.map(([name, values]) => [`impersonate-${name}`, values.map(asBytes)]));
}

function escapeHeaderName(key: string): string {
  return key.replace(/[^a-z0-9._-]+/g, (run) => Buffer.from(run).toString("hex").replace(/../g, "%$&"));
}
