import { ApiError } from "../client/errors.ts";

/** Whether a write was refused because the object is not the one, or not the version, that it was meant for. */
export function isPreconditionFailure(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  // A patch that carries the UID of a predecessor reads to the server as an attempt to change the UID.
  if (error.reason === "Invalid") return error.causes.some(({ field }) => field === "metadata.uid");
  return error.reason === "Conflict" || error.reason === "AlreadyExists";
}
