import type { Span } from "@opentelemetry/api";
import type { Client } from "../client/client.ts";
import { traceRequests } from "../controller/tracing.ts";
import { abortable } from "../runtime/abortable.ts";
import type { Clock } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import { copyJson, type JsonObject } from "../runtime/json.ts";
import type { Logger } from "../runtime/log.ts";
import { Scrubber } from "../runtime/redact.ts";
import { isCustomKind } from "../schema/define-kind.ts";
import { type Kind, kindId } from "../schema/kind.ts";
import { type AdmissionRequest, isHousekeeping, readAdmissionRequest } from "./admission-request.ts";
import type { Admission, Webhook } from "./define-webhook.ts";
import { patchBetween } from "./json-patch.ts";
import { readerFor } from "./reader.ts";
import { HttpError, type Route } from "./route.ts";
import type { Phase } from "./site.ts";

/** An object and its predecessor, of 3 MiB each, and the rest of the review. */
const BODY_BYTES: number = 7 * 2 ** 20;
/** The share of its time-out that a handler gets, so that our answer comes before the API server gives up. */
const HANDLER_SHARE: number = 0.9;

export interface ReviewOptions {
  readonly client: Client;
  /** The operator's own user name. */
  readonly account: string;
  readonly log: Logger;
  readonly clock: Clock;
  readonly onThrow: () => void;
}

interface Denial {
  readonly message: string;
  readonly field: string | undefined;
}

export function admissionRoute(phase: Phase, webhook: Webhook, options: ReviewOptions): Route {
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    bodyBytes: BODY_BYTES,
    async answer(body: JsonObject, span: Span): Promise<object> {
      const request = readAdmissionRequest(webhook.kind, body);
      span.setAttributes({
        "trimtab.object.kind": webhook.kind.kind,
        "trimtab.object.name": request.name,
        "k8s.namespace.name": request.namespace,
        "trimtab.review.operation": request.operation,
        "trimtab.review.dry_run": request.dryRun,
      });
      const response = await review(phase, webhook, request, options, span);
      span.setAttribute("trimtab.review.allowed", response.allowed);
      return response;
    },
  };
}

async function review(
  phase: Phase,
  webhook: Webhook,
  request: AdmissionRequest,
  { client, account, clock, onThrow, ...options }: ReviewOptions,
  span: Span,
): Promise<{ readonly allowed: boolean } & JsonObject> {
  const { operation, object, old, user, dryRun, namespace, name } = request;
  const onWrite = phase === "mutate" ? webhook.default : webhook.validate;
  const handler = operation !== "delete" ? onWrite : phase === "validate" ? webhook.validateDelete : undefined;
  if (!handler || isHousekeeping(request, account)) return { allowed: true };

  const subject = phase === "mutate" ? copyJson(object) : object;
  const scrubber = new Scrubber();
  const seen = (kind: Kind, each: object): void => void (kindId(kind) === "v1/Secret" && scrubber.learn(each));
  for (const each of [object, subject, old ?? {}]) seen(webhook.kind, each);
  const log = scrubber.guard(options.log, { webhook: webhook.name, operation, namespace, name, review: request.uid });
  const ending = new AbortController();
  const { signal } = ending;
  const ms = webhook.timeoutMs * HANDLER_SHARE;
  const cancel = clock.after(ms, () => ending.abort(new Error(`it gave no answer within ${ms / 1000} s`)));
  const denials: Denial[] = [];
  const warnings: string[] = [];
  const admission: Admission<Kind, Kind> = {
    ...readerFor(webhook, namespace, client.with({ signal, onRequest: traceRequests(span) }), seen),
    operation,
    old: old as Admission["old"],
    user,
    dryRun,
    log,
    signal,
    deny: (message: string, field?: string): void => void denials.push({ message: scrubber.scrub(message), field }),
    // The API server drops a warning that has a line break.
    warn: (message: string): void => void warnings.push(scrubber.scrub(message).replaceAll(/\s+/g, " ")),
  };
  try {
    await abortable(Promise.resolve(handler(subject as never, admission as never)), signal);
    if (denials.length === 0) return { allowed: true, warnings, ...patchFields(object, subject) };
  } catch (error) {
    // Defaulting comes before the schema's checks, whose message says more than a handler's TypeError.
    const premature = phase === "mutate" && error instanceof TypeError && breaksSchema(webhook.kind, object);
    if (premature && denials.length === 0) return { allowed: true };
    if (!signal.aborted) onThrow();
    log.error("the webhook failed", { error });
    // A refusal stands, even where the failure policy would let a failure pass.
    if (denials.length === 0) throw new HttpError(500, `Webhook ${webhook.name}: ${scrubber.scrub(messageOf(error))}`);
  } finally {
    cancel();
    ending.abort(new Error("The review has ended"));
  }
  const status = refusalOf(denials, webhook.kind, request);
  log.info("denied", { user: user.username, cause: status.message });
  return { allowed: false, warnings, status };
}

function patchFields(object: JsonObject, changed: JsonObject): object {
  const patch = object === changed ? [] : patchBetween(object, copyJson(changed));
  if (patch.length === 0) return {};
  return { patchType: "JSONPatch", patch: Buffer.from(JSON.stringify(patch)).toString("base64") };
}

function breaksSchema(kind: Kind, object: JsonObject): boolean {
  return isCustomKind(kind) && !kind.definition.spec.safeParse(object.spec).success;
}

/** Problems with fields read like the API server's own. Any other refusal is a matter of policy. */
function refusalOf(denials: readonly Denial[], { group, kind }: Kind, { name }: AdmissionRequest): JsonObject {
  const message = denials.map((each) => (each.field ? `${each.field}: ${each.message}` : each.message)).join("; ");
  if (denials.some(({ field }) => !field)) return { code: 403, reason: "Forbidden", message };
  const causes = denials.map((each) => ({ reason: "FieldValueInvalid", ...each }));
  return { code: 422, reason: "Invalid", message, details: { group, kind, name, causes } };
}
