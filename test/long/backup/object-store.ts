import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { until } from "trimtab/testing";
import type { RepositorySpec } from "../../../operators/postgres/src/api/repository.ts";
import { issueAuthority, issueServer } from "../../../operators/postgres/src/controllers/issue.ts";
import { Shell } from "../../../operators/postgres/src/walkthrough/shell.ts";
import { type CondaPackages, condaFolder } from "../../../src/local/tools/conda.ts";

const MINIO: CondaPackages = { title: "MinIO", specs: ["minio-server==2025.01.20.14.49.07"] };
const IMAGE: string = "localhost/minio:test";
const BUCKET: string = "backups";
const PORT: number = 9000;
const STORE_SECRET: string = "object-store";

/** MinIO with one bucket, in a namespace beside that of its clients, which gets a Secret with all that they need. */
export class ObjectStore {
  readonly secretKey: string = randomBytes(16).toString("hex");
  readonly passphrase: string = `${randomBytes(16).toString("hex")} #$HOME="'`;
  #shell: Shell | undefined;

  get shell(): Shell {
    if (!this.#shell) throw new Error("The object store has not been started");
    return this.#shell;
  }

  get repository(): RepositorySpec {
    const credentialsSecret = { name: STORE_SECRET, accessKeyIdKey: "id", secretAccessKeyKey: "secret" };
    const s3 = { bucket: BUCKET, region: "us-east-1", endpoint: `${this.#host}:${PORT}`, workloadIdentity: false };
    return {
      s3: { ...s3, credentialsSecret, caSecret: { name: STORE_SECRET, key: "ca.crt" } },
      encryptionSecret: { name: STORE_SECRET, key: "passphrase" },
    };
  }

  get #host(): string {
    return `minio.${this.shell.namespace}.svc.cluster.local`;
  }

  /** @param node where it runs, if faults must spare it */
  async start(clients: Shell, node?: string): Promise<void> {
    const { cluster } = clients;
    this.#shell = new Shell(cluster, `${clients.namespace}-store`);
    const copy = { "/usr/local/bin/minio": join(await condaFolder(MINIO, {}), "bin/minio") };
    await cluster.loadImage(IMAGE, { from: "node:24-trixie-slim", copy });
    const authority = await issueAuthority("minio", new Date());
    const { cert, key } = await issueServer(authority, [this.#host], new Date());
    await this.shell.kubectl("create", "namespace", this.shell.namespace);
    await create(this.shell, secret("tls", { "public.crt": cert, "private.key": key }), ...this.#objects(node));
    // With the line ends that files have.
    const login = { id: "tester\r\n", secret: `${this.secretKey}\n`, passphrase: this.passphrase };
    await create(clients, secret(STORE_SECRET, { ...login, "ca.crt": authority.cert }));
    await this.resume();
  }

  /** Kills the server, and keeps it down. */
  async kill(): Promise<void> {
    await this.shell.kubectl("scale", "statefulset/minio", "--replicas=0");
    await this.shell.kubectl("wait", "--for=delete", "pod/minio-0", "--timeout=60s");
  }

  async resume(): Promise<void> {
    await this.shell.kubectl("scale", "statefulset/minio", "--replicas=1");
    const ready = async (): Promise<boolean> =>
      (await this.shell.field("statefulset/minio", ".status.readyReplicas")) === "1";
    await until("MinIO is ready", ready, { timeoutMs: 120_000 });
  }

  /** A digest of the names and contents of all that is stored of an archive. */
  digestOf(archive: string): Promise<string> {
    const script = `find /data/${BUCKET} -type f -path '*/${archive}/*' -exec sha256sum {} + | sort | grep . | sha256sum`;
    return this.shell.kubectl("exec", "minio-0", "--", "bash", "-o", "pipefail", "-c", script);
  }

  #objects(node: string | undefined): object[] {
    const [metadata, labels] = [{ name: "minio" }, { app: "minio" }];
    const env = {
      MINIO_ROOT_USER: "tester",
      MINIO_ROOT_PASSWORD: this.secretKey,
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
    };
    // The shell ignores SIGTERM, so the pod's end is a crash.
    const script = `mkdir -p /data/${BUCKET} /tmp/certs; cp /tls/* /tmp/certs; minio server /data --quiet --certs-dir /tmp/certs; exit 1`;
    const container = {
      name: "minio",
      image: IMAGE,
      command: ["sh", "-c", script],
      env: Object.entries(env).map(([name, value]) => ({ name, value })),
      readinessProbe: { tcpSocket: { port: PORT }, periodSeconds: 1 },
      volumeMounts: ["data", "tls"].map((name) => ({ name, mountPath: `/${name}` })),
    };
    const pod = {
      containers: [container],
      volumes: [{ name: "tls", secret: { secretName: "tls" } }],
      // With none, the pod's object would be gone before its process.
      terminationGracePeriodSeconds: 1,
      nodeSelector: node && { "kubernetes.io/hostname": node },
    };
    const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "20Gi" } } };
    const spec = {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod },
      volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claim }],
    };
    return [
      { apiVersion: "v1", kind: "Service", metadata, spec: { selector: labels, ports: [{ port: PORT }] } },
      { apiVersion: "apps/v1", kind: "StatefulSet", metadata, spec },
    ];
  }
}

export function secret(name: string, stringData: Readonly<Record<string, string>>): object {
  return { apiVersion: "v1", kind: "Secret", metadata: { name }, stringData };
}

export async function create(shell: Shell, ...items: object[]): Promise<void> {
  const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  const { code, stderr } = await shell.tryKubectl(["create", "--filename=-"], list);
  if (code !== 0) throw new Error(stderr);
}
