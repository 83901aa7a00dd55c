import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { dnsLabel, durationMs } from "trimtab";
import { MAX_REPLICAS, memberNames } from "../api/names.ts";
import type { Reporting } from "./terminal.ts";

/** The options of a command that changes something. */
export interface Changing extends Reporting {
  readonly wait: boolean;
  readonly timeout: string;
}

function parseLabel(what: string, text: string): string {
  if (dnsLabel().safeParse(text).success) return text;
  throw new InvalidArgumentError(`${what} has only lower-case letters, digits and inner dashes, and at most 63.`);
}

export function parseClusterName(text: string): string {
  return parseLabel("A cluster's name", text);
}

export function parseNamespace(text: string): string {
  return parseLabel("A namespace", text);
}

/** An empty value, as an unset shell variable gives, would mean the default: perhaps another cluster. */
export function parseText(text: string): string {
  if (text === "") throw new InvalidArgumentError("It must not be empty.");
  return text;
}

function parseTimeout(text: string): string {
  try {
    if (durationMs(text) > 0) return text;
  } catch {
    // The message below serves for both.
  }
  throw new InvalidArgumentError("Write a time above zero with its unit, such as 90s or 10m.");
}

/** Adds a command whose first argument is a PostgresCluster's name. */
export function clusterCommand(program: Command, name: string, description: string): Command {
  const cluster = new Argument("<cluster>", "the PostgresCluster's name");
  return program.command(name).description(description).addArgument(cluster.argParser(parseClusterName));
}

export function jsonOption(): Option {
  return new Option("--json", "print the result as JSON");
}

/** Adds a cluster command that takes the options of `Changing`. */
export function changeCommand(program: Command, name: string, description: string, timeout: string): Command {
  return clusterCommand(program, name, description)
    .option("--timeout <time>", "how long to wait", parseTimeout, timeout)
    .option("--no-wait", "return once the change has been accepted")
    .addOption(jsonOption());
}

/** Reports wrong usage if `pod` is given, and is no name that a member of this cluster could have. */
export function checkMember(command: Command, cluster: string, pod: string | undefined): void {
  if (pod === undefined || memberNames(cluster, MAX_REPLICAS).includes(pod)) return;
  command.error(`error: ${JSON.stringify(pod)} is not a member of ${cluster}. Name a pod, such as ${cluster}-1.`);
}
