import { randomUUID } from "node:crypto";
import { messageOf } from "trimtab";
import { ApiError, hasReason } from "trimtab/client";
import { REQUEST_ANNOTATION } from "../api/names.ts";
import { type Cluster, PostgresCluster } from "../api/postgres-cluster.ts";
import { parseRequest, type Request } from "../protocol/request.ts";
import type { Changing } from "./arguments.ts";
import { hindrance } from "./conditions.ts";
import { changeCluster, requireAwake, type Target } from "./target.ts";
import { asText, report } from "./terminal.ts";
import { type Verdict, waitFor } from "./waiting.ts";

interface Outcome {
  readonly done: boolean;
  /** The operator's answer. */
  readonly message: string;
  readonly primary?: string;
  readonly term?: number;
}

/** The term that a request would be for. Throws if none can be made now. */
export function termForRequest(target: Target): number {
  const { cluster, name } = target;
  requireAwake(target);
  const term = cluster.status?.term;
  if (term === undefined) throw new Error(`${name} has no database yet. ${hindrance(cluster, "It has no term")}.`);
  if (hasOpenRequest(cluster)) {
    throw new Error(`Another request to ${name} is under way. If nobody waits for it, run "${removal(target)}".`);
  }
  return term;
}

/** Asks the operator for a new primary, waits for it, and reports. The request does not outlast the command. */
export async function requestPrimary(
  target: Target,
  wish: Pick<Request, "action" | "member">,
  options: Changing,
): Promise<void> {
  const request: Request = { format: 1, id: randomUUID(), term: termForRequest(target), ...wish };
  const text = JSON.stringify(request);
  let answer: string | undefined;
  const judge = (cluster: Cluster): Verdict<Outcome> => {
    answer ??= answerTo(request, cluster);
    if (answer === undefined) {
      if (cluster.metadata.annotations?.[REQUEST_ANNOTATION] === text)
        return { waiting: "The operator has not answered yet" };
      throw new Error("Somebody else has removed or replaced the request.");
    }
    return options.wait
      ? judgeElection(request, answer, cluster, target.cluster)
      : { done: { done: false, message: answer } };
  };
  const afterwards = (): string =>
    answer === undefined
      ? "The request is withdrawn. Check that the operator runs."
      : `The request had been accepted, so the primary may still change: see "kubectl pgc status ${target.name}".`;

  await changeCluster(target, { annotations: { [REQUEST_ANNOTATION]: text } }).catch(async (error: unknown) => {
    // Unless the API server said no, the write may have landed.
    if (!(error instanceof ApiError && error.code < 500)) await withdraw(target, text);
    throw error;
  });
  const { timeout } = options;
  const outcome = await waitFor(target, { timeout, judge, afterwards }).finally(() => withdraw(target, text));
  const line = outcome.done ? `${outcome.primary} is the primary, in term ${outcome.term}.` : `Accepted: ${answer}`;
  report(target.terminal, options, { name: target.name, ...outcome }, [line]);
}

function answerTo({ id }: Request, { status }: Cluster): string | undefined {
  if (status?.request?.id !== id) return undefined;
  if (!status.request.accepted) throw new Error(`The operator refuses: ${status.request.message}`);
  return status.request.message;
}

function judgeElection(request: Request, message: string, cluster: Cluster, earlier: Cluster): Verdict<Outcome> {
  const { term: before, member } = request;
  const { term = before, primary, members = [] } = cluster.status ?? {};
  const serves = members.some(({ name, state }) => name === primary && state === "Serving");
  if (term <= before || primary === undefined || !serves) return { waiting: hindrance(cluster, message) };
  if (member !== undefined && primary !== member) throw new Error(`${primary} has become the primary, not ${member}.`);
  if (member === undefined && primary === earlier.status?.primary) throw new Error(`${primary} was elected again.`);
  return { done: { done: true, message, primary, term } };
}

function hasOpenRequest({ metadata, status }: Cluster): boolean {
  try {
    const { id, term } = parseRequest(metadata.annotations?.[REQUEST_ANNOTATION] ?? "");
    return term === status?.term && !(status.request?.id === id && !status.request.accepted);
  } catch {
    // There is none, or one that the operator cannot read either.
    return false;
  }
}

/** An operator that is down must not find the request hours later. Somebody else's is left alone. */
async function withdraw(target: Target, text: string): Promise<void> {
  const path = `/metadata/annotations/${REQUEST_ANNOTATION.replace("/", "~1")}`;
  try {
    await target.client.patch(PostgresCluster, target.cluster.metadata, {
      json: [
        { op: "test", path, value: text },
        { op: "remove", path },
      ],
    });
  } catch (error) {
    if (hasReason(error, "Invalid", "NotFound")) return;
    const warning = `warning: the request could not be withdrawn, and may still be carried out: ${messageOf(error)}`;
    target.terminal.err(asText([`${warning}. Run "${removal(target)}".`]));
  }
}

function removal({ namespace, name }: Target): string {
  return `kubectl annotate -n ${namespace} pgc/${name} ${REQUEST_ANNOTATION}-`;
}
