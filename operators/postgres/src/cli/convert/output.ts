import { Document, Scalar, visit } from "yaml";
import { plain } from "../terminal.ts";
import type { Conversion, Converted } from "./conversion.ts";
import type { Finding } from "./field.ts";

const HEADINGS: readonly (readonly [Finding["type"], string])[] = [
  ["supply", "You must supply"],
  ["dropped", "Not carried over"],
  ["note", "Works differently"],
];

/** The lines of a YAML file with every result, each under a comment that lists what it lacks. */
export function manifestLines({ clusters }: Conversion): string[] {
  return clusters.flatMap(({ manifest, findings }) => {
    // Kubernetes reads YAML 1.1, in which a plain `off` is no text.
    const document = new Document(manifest, { version: "1.1", aliasDuplicateObjects: false });
    visit(document, {
      Scalar(_, node): void {
        // Only there does an escape, which the terminal gets in place of a control character, keep its meaning.
        if (typeof node.value === "string" && plain(node.value) !== node.value) node.type = Scalar.QUOTE_DOUBLE;
      },
    });
    const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, directives: false });
    const lacking = findings.filter(({ type }) => type === "supply");
    return [
      "---",
      ...lacking.map(({ field, message }) => `# Supply ${field}: ${message}`),
      ...text.split("\n").slice(0, -1),
    ];
  });
}

export function reportLines({ clusters, skipped }: Conversion): string[] {
  const rest = skipped.length > 0 ? ["Not converted:", ...skipped.map((title) => `  ${title}`)] : [];
  return [...clusters.flatMap(linesAbout), ...rest];
}

function linesAbout({ source, findings }: Converted): string[] {
  const sections = HEADINGS.flatMap(([wanted, heading]) => {
    const lines = findings
      .filter(({ type }) => type === wanted)
      .map(({ field, message }) => `    ${field}: ${message}`);
    return lines.length > 0 ? [`  ${heading}:`, ...lines] : [];
  });
  const ignored = findings.filter(({ type }) => type === "ignored").map(({ field }) => field);
  const rest = ignored.length > 0 ? ["  Ignored, as empty, default or bookkeeping:", `    ${ignored.join(", ")}`] : [];
  return [source, ...sections, ...rest, ""];
}
