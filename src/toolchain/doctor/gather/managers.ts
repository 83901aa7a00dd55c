import type { Definition } from "../facts/definition.ts";
import { patientOf } from "../facts/patient.ts";
import type { Reader } from "./reader.ts";

const SAMPLE: number = 20;

/** Who wrote the status and finalizers of a kind's first few objects. It is a hint, so a failure is no gap. */
export async function readManagers(reader: Reader, { kind, name }: Definition): Promise<string[]> {
  const managers = await reader.attempt(`list ${name}`, [], async () => {
    for await (const { items } of reader.client.pages(kind, { metadataOnly: true, pageSize: SAMPLE })) {
      return items
        .map(patientOf)
        .flatMap(({ statusManagers, finalizers }) => [
          ...statusManagers,
          ...finalizers.flatMap(({ manager }) => manager ?? []),
        ]);
    }
    return [];
  });
  return managers ?? [];
}
