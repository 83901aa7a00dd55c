import { z } from "zod";
import { CAPABILITIES, type Operator } from "../../operator/define-operator.ts";
import { paragraph } from "../reference/describe-crds.ts";

const ICON: RegExp = /^data:(image\/(?:png|jpeg|gif|svg\+xml));base64,([A-Za-z0-9+/]+=*)$/;
const TEXT = z.string().min(1);
/** An entry's types are stripped and not checked, and a catalog would refuse the bundle only much later. */
const LISTING = z.strictObject({
  displayName: TEXT.optional(),
  provider: TEXT.optional(),
  capability: z.enum(CAPABILITIES).optional(),
  categories: z.array(TEXT).optional(),
  maintainers: z.array(z.strictObject({ name: TEXT, email: z.email() })).optional(),
  links: z.array(z.strictObject({ name: TEXT, url: z.url() })).optional(),
  icon: z
    .string()
    .regex(ICON, "write a data URL of a PNG, JPEG, GIF or SVG image, as data:image/png;base64,...")
    .optional(),
});

/** The annotations and the fields of a ClusterServiceVersion that a catalog shows. */
export function listingFor(operator: Operator): { readonly annotations: object; readonly spec: object } {
  const { name, group, description = `The ${name} operator` } = operator;
  const { data, error } = LISTING.safeParse(operator.olm ?? {});
  if (!data) {
    const [issue] = error.issues;
    throw new Error(`Operator ${name}: ${["olm", ...(issue?.path ?? [])].join(".")}: ${issue?.message}`);
  }
  const { displayName = name, provider = group, capability = "Basic Install", categories, maintainers, links } = data;
  const [, mediatype, base64data] = ICON.exec(data.icon ?? "") ?? [];
  return {
    annotations: { capabilities: capability, categories: categories?.join() || undefined, description },
    spec: {
      displayName,
      // Consoles read this one as Markdown.
      description: paragraph(description),
      provider: { name: provider },
      maintainers,
      links,
      icon: base64data && [{ mediatype, base64data }],
    },
  };
}
