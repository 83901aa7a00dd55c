import { messageOf } from "trimtab";
import { REQUEST_ANNOTATION } from "../api/names.ts";
import type { Cluster } from "../api/postgres-cluster.ts";
import { type Answer, answer } from "../protocol/answer.ts";
import type { ClusterRecord } from "../protocol/record.ts";
import { parseRequest, type Request } from "../protocol/request.ts";
import type { Seat } from "./members.ts";
import { type RecordContext, swapRecord } from "./record.ts";

/** Answers a switchover or a promotion that has been asked for, once. Gives the record as it then is. */
export async function answerRequest(
  cluster: Cluster,
  record: ClusterRecord | undefined,
  seats: readonly Seat[],
  ctx: RecordContext,
): Promise<ClusterRecord | undefined> {
  const text = cluster.metadata.annotations?.[REQUEST_ANNOTATION];
  if (text === undefined) return record;
  let request: Request;
  try {
    request = parseRequest(text);
  } catch (error) {
    ctx.status.request = { id: "", accepted: false, message: messageOf(error) };
    return record;
  }
  const { id, action } = request;
  if (ctx.status.request?.id === id) return record;
  if (record?.request === id) {
    ctx.status.request = { id, accepted: true, message: "It has been carried out" };
    return record;
  }

  const candidates = seats.map(({ name, pod, report }) => ({ name, address: pod?.status?.podIP, report }));
  const { message, next }: Answer = record ? answer(request, record, candidates) : { message: "There is no record" };
  if (next) await swapRecord(cluster, next, ctx);
  ctx.status.request = { id, accepted: next !== undefined, message };
  if (next && action === "switchover") ctx.event("SwitchingOver", message);
  else ctx.event(next ? "DataLossAccepted" : "RequestRefused", message, { type: "Warning" });
  return next ?? record;
}
