import { execFile } from "node:child_process";
import type { ExecResult, LocalCluster } from "trimtab/testing";

/** The real `kubectl` and `psql`, aimed at one namespace of a local cluster. */
export class Shell {
  readonly cluster: LocalCluster;
  readonly namespace: string;
  readonly signal: AbortSignal | undefined;

  constructor(cluster: LocalCluster, namespace: string, signal?: AbortSignal) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.signal = signal;
  }

  /** A failure is a `code`, not an error. */
  tryKubectl(args: readonly string[], input?: string): Promise<ExecResult> {
    const options = { env: { ...process.env, ...this.cluster.env }, signal: this.signal, maxBuffer: 64 * 2 ** 20 };
    return new Promise((resolve, reject) => {
      const child = execFile(
        "kubectl",
        [`--namespace=${this.namespace}`, ...args],
        options,
        (error, stdout, stderr) => {
          if (error && typeof error.code !== "number") reject(error);
          else resolve({ code: Number(error?.code ?? 0), stdout, stderr });
        },
      );
      child.stdin?.on("error", () => {}).end(input);
    });
  }

  async kubectl(...args: string[]): Promise<string> {
    return outputOf(`kubectl ${args[0]}`, await this.tryKubectl(args));
  }

  /** What a JSONPath template, without its braces, gives for `kubectl get WHAT`. */
  field(what: string, path: string, ...flags: string[]): Promise<string> {
    return this.kubectl("get", what, `--output=jsonpath={${path}}`, ...flags);
  }

  async secret(name: string, key: string): Promise<string> {
    return Buffer.from(await this.field(`secret/${name}`, `.data.${key.replace(".", "\\.")}`), "base64").toString();
  }

  /** Runs SQL over the cluster's network, as a client does. Columns are separated by `|`. */
  async psql(uri: string, sql: string): Promise<string> {
    const options = { env: { PGCONNECT_TIMEOUT: "5" }, signal: this.signal };
    return outputOf("psql", await this.cluster.exec(["psql", uri, ...psqlFlags(sql)], options));
  }

  /** Runs SQL as the superuser, inside a database pod. */
  psqlIn(pod: string, sql: string): Promise<string> {
    return this.kubectl("exec", pod, "--container=postgres", "--", "psql", ...psqlFlags(sql));
  }
}

function psqlFlags(sql: string): string[] {
  return ["--no-psqlrc", "--no-password", "--quiet", "--no-align", "--tuples-only", "--command", sql];
}

function outputOf(what: string, { code, stdout, stderr }: ExecResult): string {
  if (code !== 0) throw new Error(`${what} exited with ${code}: ${stderr.trim() || stdout.trim()}`);
  return stdout.trim();
}
