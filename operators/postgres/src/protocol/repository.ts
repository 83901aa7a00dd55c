import { z } from "trimtab";
import { parseStored } from "./stored.ts";

/** The key of the agents' Secret that holds the cluster's own `Repository`. */
export const REPOSITORY_KEY = "repository.json";

/** A folder of archives, with all that it takes to reach it. */
export const repositorySchema = z.object({
  format: z.literal(1),
  /** In the bucket, or else in the pod. */
  path: z.string().startsWith("/"),
  s3: z
    .object({
      bucket: z.string(),
      region: z.string(),
      host: z.string(),
      port: z.int(),
      uriStyle: z.enum(["host", "path"]),
      ca: z.string().optional(),
      /** Without it, the pod's web identity logs in. */
      key: z.object({ id: z.string(), secret: z.string() }).optional(),
    })
    .optional(),
  passphrase: z.string().optional(),
});

export type Repository = z.output<typeof repositorySchema>;

export function parseRepository(text: string): Repository {
  return parseStored(repositorySchema, text, `The Secret's ${REPOSITORY_KEY}`);
}
