import { resolve } from "node:path";
import { isJsonObject } from "../../runtime/json.ts";
import type { ConfigError } from "../errors.ts";
import { parseObject } from "../json.ts";
import { decodeText } from "../text.ts";
import type { Environment } from "./access.ts";
import type { CredentialSources, Issued } from "./credentials.ts";
import type { Section } from "./section.ts";

const API_VERSIONS: readonly string[] = ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"];
const LARGEST_OUTPUT_BYTES: number = 2 ** 20;
/** Long enough for a person to log in with a browser. */
const LONGEST_RUN_MS: number = 5 * 60_000;

interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Environment;
  readonly interactive: boolean;
}

/** The credential plugin that the `exec` section of a user describes. */
export function pluginFrom(exec: Section, cluster: Section, env: Environment): CredentialSources["plugin"] {
  const dir = exec.folderFor("exec");
  const written = exec.text("command");
  if (!written) throw exec.error("command is missing");
  const apiVersion = exec.text("apiVersion") ?? "";
  if (!API_VERSIONS.includes(apiVersion)) throw exec.error(`apiVersion must be ${API_VERSIONS.join(" or ")}`);
  const mode = exec.text("interactiveMode") ?? "IfAvailable";
  if (!/^(Never|IfAvailable|Always)$/.test(mode))
    throw exec.error("interactiveMode must be Never, IfAvailable or Always");
  const command = /[/\\]/.test(written) ? resolve(dir, written) : written;
  const args = exec.texts("args");
  const added = Object.fromEntries(exec.sections("env").map((item) => [item.text("name"), item.text("value") ?? ""]));

  return async (ca: string | undefined, signal: AbortSignal): Promise<Issued> => {
    const fail = (problem: string): ConfigError => exec.error(`the credential plugin ${written} ${problem}`);
    const interactive = mode !== "Never" && (await import("node:tty")).isatty(0);
    if (mode === "Always" && !interactive) throw fail("needs a terminal, and standard input is not one");
    const spec = { interactive, cluster: exec.flag("provideClusterInfo") ? clusterInfo(cluster, ca) : undefined };
    const KUBERNETES_EXEC_INFO = JSON.stringify({ apiVersion, kind: "ExecCredential", spec });
    const program = { command, args, env: { ...env, ...added, KUBERNETES_EXEC_INFO }, interactive };
    const output = await run(program, signal).catch((error: NodeJS.ErrnoException) => {
      signal.throwIfAborted();
      if (error.code === "ENOENT")
        throw fail(`was not found. ${exec.text("installHint") ?? "Install it, or mend PATH"}`);
      throw fail(error.code ? `cannot be run (${error.code})` : error.message);
    });
    return issuedBy(output, apiVersion, fail);
  };
}

function clusterInfo(cluster: Section, ca: string | undefined): object {
  const extension = cluster
    .sections("extensions")
    .find((item) => item.text("name") === "client.authentication.k8s.io/exec");
  const passedOn = ["server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression"];
  return {
    ...Object.fromEntries(passedOn.map((field) => [field, cluster.value(field)])),
    "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
    config: extension?.value("extension"),
  };
}

/** The plugin's standard output. Its standard error is this process's, where its prompts and complaints belong. */
async function run({ command, args, env, interactive }: Program, signal: AbortSignal): Promise<string> {
  const { spawn } = await import("node:child_process");
  return new Promise<string>((done, reject) => {
    const child = spawn(command, args, { env, signal, stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"] });
    const stop = (error: Error): void => {
      clearTimeout(limit);
      child.kill("SIGKILL");
      child.stdout.destroy();
      reject(error);
    };
    const limit = setTimeout(() => stop(new Error(`did not finish within ${LONGEST_RUN_MS / 1000} s`)), LONGEST_RUN_MS);
    const chunks: Buffer[] = [];
    let size = 0;
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LARGEST_OUTPUT_BYTES) stop(new Error(`printed more than ${LARGEST_OUTPUT_BYTES} bytes`));
    });
    child.on("error", stop).once("close", (code, killedBy) => {
      clearTimeout(limit);
      if (code === 0) done(decodeText(Buffer.concat(chunks)));
      else reject(new Error(killedBy ? `was ended by ${killedBy}` : `failed with exit code ${code}`));
    });
  });
}

function issuedBy(output: string, apiVersion: string, fail: (problem: string) => ConfigError): Issued {
  const reply = parseObject(output);
  if (reply?.kind !== "ExecCredential") throw fail("did not print an ExecCredential in JSON");
  if (reply.apiVersion !== apiVersion) throw fail(`answered with another apiVersion than ${apiVersion}`);
  const status = isJsonObject(reply.status) ? reply.status : {};
  const [token, cert, key, expiry] = ["token", "clientCertificateData", "clientKeyData", "expirationTimestamp"].map(
    (field) => (typeof status[field] === "string" && status[field]) || undefined,
  );
  if (!cert !== !key || (!token && !cert)) throw fail("must give a token, or both a certificate and a key");
  const expiresAt = expiry === undefined ? undefined : Date.parse(expiry);
  if (Number.isNaN(expiresAt)) throw fail("gave an expirationTimestamp that is not a time");
  return { token, cert, key, expiresAt };
}
