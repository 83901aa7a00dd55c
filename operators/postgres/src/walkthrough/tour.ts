import { messageOf } from "trimtab";
import { until } from "trimtab/testing";
import type { Shell } from "./shell.ts";

export const NAME = "orders-db";
export const NAMESPACE = "prod";

const PATIENCE_S = 240;

/** Text to equal, or a pattern to match. */
type Expected = string | RegExp;

export function say(line: string = ""): void {
  process.stdout.write(`${line}\n`);
}

export function progress(text: string): void {
  say(`   ..  ${text}`);
}

/** Runs checks against `orders-db` and narrates them. A check that fails throws. */
export class Tour {
  readonly shell: Shell;

  constructor(shell: Shell) {
    this.shell = shell;
  }

  check(claim: string, actual: string, expected: Expected): void {
    requireMatch(claim, actual, expected);
    say(`   ok  ${claim}`);
  }

  /** For what takes a moment to come true. */
  async eventually(claim: string, probe: () => Promise<string>, expected: Expected): Promise<void> {
    const options = { timeoutMs: PATIENCE_S * 1000, signal: this.shell.signal };
    await until(claim, async () => requireMatch(claim, await probe(), expected), options);
    say(`   ok  ${claim}`);
  }

  /** `kubectl wait`, with each thing that the cluster says it waits for. */
  async waitForReady(): Promise<void> {
    const { shell } = this;
    let [shown, waiting] = ["", true];
    const narrate = async (): Promise<void> => {
      const message = await shell.field(`pgc/${NAME}`, '.status.conditions[?(@.type=="Reconciling")].message');
      if (waiting && message && message !== shown) progress(message);
      shown = message;
    };
    const timer = setInterval(() => narrate().catch(() => {}), 3000);
    try {
      await shell.kubectl("wait", "--for=condition=Ready", `pgc/${NAME}`, `--timeout=${PATIENCE_S}s`);
    } finally {
      waiting = false;
      clearInterval(timer);
    }
  }

  /** The application's URI, as the Secret has it, and the same for the read-only Service. */
  async uris(): Promise<{ readWrite: string; readOnly: string }> {
    const readWrite = await this.shell.secret(`${NAME}-app`, "uri");
    return { readWrite, readOnly: readWrite.replace(`@${NAME}-rw.`, `@${NAME}-ro.`) };
  }

  /** What a reader needs in order to see why a check failed. */
  async diagnosis(): Promise<string> {
    const commands = [
      ["get", "pgc", "--output=jsonpath={.items[*].status}"],
      ["get", "pods", "--all-namespaces", "--output=wide"],
      ["events", "--types=Warning"],
      ["logs", `--selector=app.kubernetes.io/instance=${NAME}`, "--container=postgres", "--prefix", "--tail=15"],
    ];
    const outputs = await Promise.all(commands.map((args) => this.shell.kubectl(...args).catch(messageOf)));
    return outputs.join("\n\n");
  }
}

function requireMatch(claim: string, actual: string, expected: Expected): true {
  if (typeof expected === "string" ? actual === expected : expected.test(actual)) return true;
  const wanted = typeof expected === "string" ? JSON.stringify(expected) : String(expected);
  throw new Error(`Not so: ${claim}. Expected ${wanted}, and got ${JSON.stringify(actual)}`);
}
