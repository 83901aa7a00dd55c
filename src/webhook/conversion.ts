import { type Span, SpanStatusCode } from "@opentelemetry/api";
import { messageOf } from "../runtime/errors.ts";
import type { JsonObject } from "../runtime/json.ts";
import type { CustomKind } from "../schema/define-kind.ts";
import { convertObject } from "../schema/versions.ts";
import type { ReviewOptions } from "./admission.ts";
import { HttpError, objectAt, type Route } from "./route.ts";

/** One review can hold a whole list. */
const BODY_BYTES: number = 32 * 2 ** 20;

export function conversionRoute(kinds: readonly CustomKind[], { log, onThrow }: ReviewOptions): Route {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "ConversionReview",
    bodyBytes: BODY_BYTES,
    answer({ desiredAPIVersion: wanted, objects }: JsonObject, span: Span): object {
      if (typeof wanted !== "string") throw new HttpError(400, "request.desiredAPIVersion must be text");
      if (!Array.isArray(objects)) throw new HttpError(400, "request.objects must be a list");
      span.setAttribute("trimtab.review.objects", objects.length);
      const convertedObjects: JsonObject[] = [];
      for (const [index, item] of objects.entries()) {
        const object = objectAt(`request.objects[${index}]`, item);
        const { namespace, name } = objectAt(`request.objects[${index}].metadata`, object.metadata);
        const kind = kinds.find((each) => each.kind === object.kind && wanted.startsWith(`${each.group}/`));
        if (!kind) throw new HttpError(400, `request.objects[${index}] is of no kind that this operator converts`);
        try {
          convertedObjects.push(convertObject(kind, object, wanted));
        } catch (error) {
          const what = `${kind.kind} ${[namespace, name].filter(Boolean).join("/")} to ${wanted}`.slice(0, 640);
          const message = `cannot convert ${what}: ${messageOf(error)}`;
          onThrow();
          log.error(`cannot convert ${what}`, { error });
          span.setStatus({ code: SpanStatusCode.ERROR, message });
          return { result: { status: "Failure", message } };
        }
      }
      return { result: { status: "Success" }, convertedObjects };
    },
  };
}
