import { dnsSubdomain, withRules, z } from "trimtab";

export function secretKey(): z.ZodString {
  return z
    .string()
    .max(253)
    .regex(/^[-._a-zA-Z0-9]+$/);
}

/** One value of a Secret in the object's own namespace. */
export function secretValue(key: string): z.ZodObject<{ name: z.ZodString; key: z.ZodDefault<z.ZodString> }> {
  return z.object({ name: dnsSubdomain(), key: secretKey().default(key) });
}

const s3 = withRules(
  z.object({
    bucket: z
      .string()
      .max(63)
      .regex(/^[a-z0-9][a-z0-9.-]+[a-z0-9]$/, 'write the name alone, such as "backups", with no s3:// and no path')
      .describe("It must exist."),
    region: z
      .string()
      .max(63)
      .regex(/^[a-z0-9-]+$/, 'write a region, such as "eu-west-1"')
      .default("us-east-1")
      .describe("The bucket's region."),
    endpoint: z
      .string()
      .max(270)
      .regex(
        /^(https:\/\/)?[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?\/?$/,
        'write a host that speaks HTTPS, with its port unless that is 443, such as "minio.storage.svc:9000"',
      )
      .optional()
      .describe("A server other than Amazon's. It must speak HTTPS."),
    uriStyle: z
      .enum(["Host", "Path"])
      .optional()
      .describe("Where a request names the bucket. Path if there is an endpoint, and otherwise Host."),
    caSecret: secretValue("ca.crt").optional().describe("The CA of the endpoint, if it is not a public one."),
    credentialsSecret: z
      .object({
        name: dnsSubdomain(),
        accessKeyIdKey: secretKey().default("AWS_ACCESS_KEY_ID"),
        secretAccessKeyKey: secretKey().default("AWS_SECRET_ACCESS_KEY"),
      })
      .optional()
      .describe("A Secret with an access key."),
    workloadIdentity: z
      .boolean()
      .default(false)
      .describe("Logs in with the web identity token that the platform gives the pods. See serviceAccountAnnotations."),
  }),
  {
    rule: "has(self.credentialsSecret) != self.workloadIdentity",
    message: "write either credentialsSecret or workloadIdentity: true",
  },
);

export const repositorySpec = withRules(
  z.object({
    s3: s3.optional().describe("An object store that speaks S3."),
    volume: z
      .object({ claimName: dnsSubdomain() })
      .optional()
      .describe("A claim that every pod mounts, so with several nodes it must be ReadWriteMany."),
    path: z
      .string()
      .max(200)
      .regex(
        /^\/?([\w-][\w.-]*(\/[\w-][\w.-]*)*\/?)?$/,
        'write folders of letters, digits, dots, dashes and underscores, such as "prod/postgres"',
      )
      .optional()
      .describe("A folder in the bucket or the volume. Each cluster's files are under PATH/NAMESPACE/NAME."),
    encryptionSecret: secretValue("passphrase")
      .optional()
      .describe(
        "Encrypts all files with AES-256. It cannot change for an archive, and nothing is restored without it.",
      ),
  }),
  { rule: "has(self.s3) != has(self.volume)", message: "write either s3 or volume" },
);

export type RepositorySpec = z.output<typeof repositorySpec>;
